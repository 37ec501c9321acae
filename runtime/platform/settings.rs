//! The player's own settings: one `settings/1` file that holds for every cart.

use std::sync::Arc;

use serde_json::Value as Json;

use super::bindings::{COMMANDS, KeyBindings, KeyUse};
use super::event::Key;
use crate::assets::buttons::names::{KEYS, PAD_BUTTONS};
use crate::assets::buttons::{Bindings, Buttons, PadBindings};
use crate::source::types::*;
use crate::source::{Document, Entry, Faults, Fields, Node, fields, schema};
use crate::world::input::{Button, Player};

pub const FORMAT: &str = "settings/1";

fields! {
    pub struct SettingsFields(FORMAT) {
        /// Up to four.
        players: Node<'a> = raw(|| schema::between(0, Player::COUNT, PlayerFields::schema()));
        /// Every player's gamepad.
        pad: Node<'a> = raw(|| buttons_schema(PAD_BUTTONS));
        /// The window's own keys.
        console: Node<'a> = raw(commands_schema);
        /// Scales mouse look.
        mouse_speed: f32 = within(0.01, 100.0), default 1.0;
        /// Scales all sound.
        volume: f32 = within(0.0, 1.0), default 1.0;
    }

    struct PlayerFields {
        /// This player's keys.
        keys: Node<'a> = raw(|| buttons_schema(KEYS));
        /// This player's gamepad.
        pad: Node<'a> = raw(|| buttons_schema(PAD_BUTTONS));
    }
}

fn buttons_schema<Control>(controls: &[(&str, Control)]) -> Json {
    let entry = |name| Entry::new(name, schema::list(schema::choices(controls)), "What presses this button.");
    schema::object_with(Button::NAMES.map(entry))
}

fn commands_schema() -> Json {
    schema::object_with(
        COMMANDS.iter().map(|&(name, .., about)| Entry::new(name, schema::list(schema::choices(KEYS)), about)),
    )
}

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// Those of the cart that these settings are for.
    pub buttons: Arc<Buttons>,
    pub keys: KeyBindings,
    pub pads: [PadBindings; Player::COUNT],
    pub mouse_speed: f64,
    pub volume: f32,
}

impl Default for Settings {
    fn default() -> Self {
        let fields = SettingsFields::default();
        Self {
            buttons: Arc::default(),
            keys: KeyBindings::default(),
            pads: Default::default(),
            mouse_speed: fields.mouse_speed().into(),
            volume: fields.volume(),
        }
    }
}

/// Which file is being read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    /// The one that a person writes.
    Shared,
    /// One that a game's menu wrote. It may share a key between buttons as the cart does, and name a button that the
    /// cart has since dropped.
    Game,
}

impl Settings {
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Faults> {
        Self::default().read_over(file, bytes, Scope::Shared)
    }

    /// What the file doesn't name stays as it is.
    pub(super) fn read_over(self, file: &str, bytes: &[u8], scope: Scope) -> Result<Self, Faults> {
        Document::parse(file, bytes)?.read(|node| Self::read(node, self, scope))
    }

    fn read(node: Node, mut settings: Self, scope: Scope) -> Option<Self> {
        let fields = SettingsFields::read(node)?;
        node.map()?.required("veduta", |node| match node.text()? {
            FORMAT => Some(()),
            other => node.fail(format!("this console reads {FORMAT:?}, not {other:?}")),
        })?;
        let mut keys_named = Vec::new();
        fields.pad().and_then(|node| Player::ALL.into_iter().try_for_each(|it| settings.read_pad(node, it, scope)));
        fields.console().and_then(|node| {
            let commands = COMMANDS.iter().map(|&(name, command, ..)| (name, KeyUse::Command(command)));
            rebind(node, &commands.collect::<Vec<_>>(), KEYS, &mut settings.keys, &mut keys_named, scope)
        });
        for (number, node) in (1..).zip(fields.players().and_then(Node::items).into_iter().flatten()) {
            match Player::numbered(number) {
                Some(player) => settings.read_player(node, player, &mut keys_named, scope),
                None => node.fail(format!("there are only {} players; remove this one", Player::COUNT)),
            };
        }
        if fields.mouse_speed.is_some() {
            settings.mouse_speed = fields.mouse_speed().into();
        }
        if fields.volume.is_some() {
            settings.volume = fields.volume();
        }
        Some(settings)
    }

    fn read_player(&mut self, node: Node, player: Player, keys_named: &mut Vec<Key>, scope: Scope) -> Option<()> {
        let fields = PlayerFields::read(node)?;
        let uses: Vec<_> = self.buttons.all().map(|it| (self.buttons.name(it), KeyUse::Button(player, it))).collect();
        fields.keys().and_then(|node| rebind(node, &uses, KEYS, &mut self.keys, keys_named, scope));
        fields.pad().and_then(|node| self.read_pad(node, player, scope))
    }

    fn read_pad(&mut self, node: Node, player: Player, scope: Scope) -> Option<()> {
        let uses: Vec<_> = self.buttons.all().map(|button| (self.buttons.name(button), button)).collect();
        rebind(node, &uses, PAD_BUTTONS, &mut self.pads[player.index()], &mut Vec::new(), scope)
    }
}

/// Reads `{"use": ["control", …]}`. `named` gathers the controls that the file has given a use so far.
fn rebind<Control: Copy + PartialEq, Use: Copy + PartialEq>(
    node: Node,
    uses: &[(&str, Use)],
    controls: &[(&str, Control)],
    bindings: &mut Bindings<Control, Use>,
    named: &mut Vec<Control>,
    scope: Scope,
) -> Option<()> {
    let fields = match scope {
        Scope::Shared => node.object(&uses.iter().map(|&(name, _)| name).collect::<Vec<_>>())?,
        Scope::Game => node.map()?,
    };
    for &(name, purpose) in uses {
        let read_control = |node: Node| {
            let control = node.choice(controls)?;
            if !named.contains(&control) {
                named.push(control);
                bindings.unbind(&[control]);
            } else if scope == Scope::Shared {
                return node.fail(format!("{:?} is given two uses; keep one of them", node.text()?));
            }
            Some(control)
        };
        if let Some(chosen) = fields.optional(name, |node| node.list(read_control)) {
            bindings.set(purpose, &chosen);
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::bindings::Command;
    use crate::platform::event::PadButton;

    fn fault(fields: &str) -> String {
        Settings::parse("s.json", format!(r#"{{"veduta": "settings/1", {fields}}}"#).as_bytes())
            .unwrap_err()
            .to_string()
    }

    #[test]
    fn the_first_version_still_reads_and_changes_only_what_it_names() {
        let settings = Settings::parse("s.json", include_bytes!("../../tests/samples/settings-1.json")).unwrap();
        let keys = |player: usize, button| settings.keys.describe(KeyUse::Button(Player::ALL[player - 1], button));
        assert_eq!([keys(1, Button::A), keys(1, Button::B), keys(1, Button::X)], ["J", "K Space", "C"]);
        assert_eq!([keys(1, Button::Up), keys(2, Button::Up)], ["W", "Up"]);
        assert_eq!(settings.keys.use_of(Key::KeyP), Some(KeyUse::Command(Command::Pause)));
        assert_eq!([Key::F4, Key::F5, Key::KeyZ].map(|key| settings.keys.use_of(key)), [None; 3]);
        let east = settings.pads.each_ref().map(|pad| pad.use_of(PadButton::East));
        assert_eq!(east, [Some(Button::A), None, Some(Button::A), Some(Button::A)]);
        assert_eq!((settings.mouse_speed, settings.volume), (2.0, 0.5));
    }

    #[test]
    fn mistakes_are_located_and_explained() {
        assert!(fault(r#""console": {"pause": ["Spcae"]}"#).starts_with("s.json:1:48: console.pause[0]"));
        assert!(fault(r#""console": {"pause": ["Spcae"]}"#).contains("\"Space\""));
        assert!(fault(r#""console": {"pause": ["P"]}, "players": [{"keys": {"a": ["P"]}}]"#).contains("two uses"));
        assert!(fault(r#""players": [{}, {}, {}, {}, {}]"#).contains("players[4]: there are only 4"));
        assert!(fault(r#""pad": {"jump": ["south"]}"#).contains("unknown field \"jump\""));
        let later = Settings::parse("s.json", br#"{"veduta": "settings/2"}"#).unwrap_err();
        assert!(later.to_string().contains("not \"settings/2\""));
    }
}
