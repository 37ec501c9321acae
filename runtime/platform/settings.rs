//! The player's own settings: one `settings/1` file that holds for every cart.

use super::bindings::{Bindings, COMMANDS, KeyBindings, KeyUse, PadBindings};
use super::event::Key;
use super::names::{KEYS, PAD_BUTTONS};
use crate::source::{Document, Faults, Node};
use crate::world::input::{Button, Player};

pub const FORMAT: &str = "settings/1";
pub const SETTINGS_FIELDS: &[&str] = &["veduta", "players", "pad", "console", "mouse_speed", "volume"];
pub const PLAYER_FIELDS: &[&str] = &["keys", "pad"];

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub keys: KeyBindings,
    pub pads: [PadBindings; Player::COUNT],
    pub mouse_speed: f64,
    pub volume: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { keys: Bindings::default(), pads: Default::default(), mouse_speed: 1.0, volume: 1.0 }
    }
}

impl Settings {
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Faults> {
        Self::default().read_over(file, bytes)
    }

    /// What the file doesn't name stays as it is.
    pub fn read_over(self, file: &str, bytes: &[u8]) -> Result<Self, Faults> {
        Document::parse(file, bytes)?.read(|node| Self::read(node, self))
    }

    fn read(node: Node, mut settings: Self) -> Option<Self> {
        let fields = node.object(SETTINGS_FIELDS)?;
        fields.required("veduta", |node| match node.text()? {
            FORMAT => Some(()),
            other => node.fail(format!("this console reads {FORMAT:?}, not {other:?}")),
        })?;
        let mut keys_named = Vec::new();
        fields.optional("pad", |node| settings.pads.iter_mut().try_for_each(|pad| read_pad(node, pad)));
        fields.optional("console", |node| {
            let commands = COMMANDS.iter().map(|&(name, command, ..)| (name, KeyUse::Command(command)));
            rebind(node, &commands.collect::<Vec<_>>(), KEYS, &mut settings.keys, &mut keys_named)
        });
        for (number, node) in (1..).zip(fields.optional("players", Node::items).into_iter().flatten()) {
            match Player::numbered(number) {
                Some(player) => settings.read_player(node, player, &mut keys_named),
                None => node.fail(format!("there are only {} players; remove this one", Player::COUNT)),
            };
        }
        settings.mouse_speed =
            fields.optional("mouse_speed", |node| node.within(0.01..=100.0)).map_or(settings.mouse_speed, f64::from);
        settings.volume = fields.optional("volume", |node| node.within(0.0..=1.0)).unwrap_or(settings.volume);
        Some(settings)
    }

    fn read_player(&mut self, node: Node, player: Player, keys_named: &mut Vec<Key>) -> Option<()> {
        let fields = node.object(PLAYER_FIELDS)?;
        let buttons = Button::ALL.map(|button| (button.name(), KeyUse::Button(player, button)));
        fields.optional("keys", |node| rebind(node, &buttons, KEYS, &mut self.keys, keys_named));
        fields.optional("pad", |node| read_pad(node, &mut self.pads[player.index()]))
    }
}

fn read_pad(node: Node, pad: &mut PadBindings) -> Option<()> {
    rebind(node, &Button::ALL.map(|button| (button.name(), button)), PAD_BUTTONS, pad, &mut Vec::new())
}

/// Reads `{"use": ["control", …]}`. `named` gathers the controls, since the file may give each only one use.
fn rebind<Control: Copy + PartialEq, Use: Copy + PartialEq>(
    node: Node,
    uses: &[(&str, Use)],
    controls: &[(&str, Control)],
    bindings: &mut Bindings<Control, Use>,
    named: &mut Vec<Control>,
) -> Option<()> {
    let fields = node.object(&uses.iter().map(|&(name, _)| name).collect::<Vec<_>>())?;
    let mut read_control = |node: Node| {
        let control = node.choice(controls)?;
        if named.contains(&control) {
            return node.fail(format!("{:?} is given two uses; keep one of them", node.text()?));
        }
        named.push(control);
        Some(control)
    };
    for &(name, purpose) in uses {
        if let Some(chosen) = fields.optional(name, |node| node.list(&mut read_control)) {
            bindings.rebind(purpose, &chosen);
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
