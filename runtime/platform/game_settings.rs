//! One game's settings: the shared ones, then its cart's `buttons`, then what the player has changed in its menu. Those
//! changes are stored as a `settings/1` file.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::bindings::{COMMANDS, KeyUse};
use super::settings::{FORMAT, Scope, Settings};
use crate::assets::buttons::Buttons;
use crate::source::Faults;
use crate::world::input::{Button, Player};

impl Settings {
    /// These settings with a cart's buttons. A key that the player has given to the console stays the console's.
    pub fn for_cart(&self, buttons: &Arc<Buttons>) -> Self {
        let mut settings = Self { buttons: buttons.clone(), ..self.clone() };
        let mut keys = buttons.keys.clone();
        for (_, list) in &mut keys {
            list.retain(|&key| !matches!(self.keys.use_of(key), Some(KeyUse::Command(_))));
        }
        settings.keys.apply(&keys, |button| KeyUse::Button(Player::ONE, button));
        settings.pads.iter_mut().for_each(|pad| pad.apply(&buttons.pad, |button| button));
        settings
    }

    /// These settings with a game's own. The console's keys stay, so that the menu can always be opened.
    pub fn with_changes(&self, file: &str, bytes: &[u8]) -> Result<Self, Faults> {
        let mut changed = self.clone().read_over(file, bytes, Scope::Game)?;
        for purpose in COMMANDS.iter().map(|&(_, command, ..)| KeyUse::Command(command)) {
            changed.keys.rebind(purpose, &self.keys.controls_of(purpose));
        }
        Ok(changed)
    }

    /// The file that turns `shared` into these. It has only what differs, so the rest goes on following `shared`.
    pub fn changes_from(&self, shared: &Self) -> String {
        let mut players = Vec::from(Player::ALL.map(|player| {
            let key = |button| KeyUse::Button(player, button);
            let keys = differences(
                [self, shared],
                |it, button| it.keys.names(key(button)),
                |button| self.keys != shared.keys && self.keys.is_shared(key(button)),
            );
            let [own_pad, shared_pad] = [self, shared].map(|it| &it.pads[player.index()]);
            let pad = differences(
                [self, shared],
                |it, button| it.pads[player.index()].names(button),
                |button| own_pad != shared_pad && own_pad.is_shared(button),
            );
            let devices = [("keys", keys), ("pad", pad)].into_iter().filter(|(_, buttons)| !buttons.is_empty());
            devices.map(|(device, buttons)| (device.to_owned(), Value::Object(buttons))).collect::<Map<_, _>>()
        }));
        while players.pop_if(|player| player.is_empty()).is_some() {}
        let mut file = json!({ "veduta": FORMAT, "players": players });
        if self.volume != shared.volume {
            file["volume"] = json!((f64::from(self.volume) * 100.0).round() / 100.0);
        }
        format!("{file:#}\n")
    }
}

/// A button that `is_shared` is written although unchanged, or reading the other would take their common control.
fn differences(
    [changed, base]: [&Settings; 2],
    names: impl Fn(&Settings, Button) -> Vec<&'static str>,
    is_shared: impl Fn(Button) -> bool,
) -> Map<String, Value> {
    let written = changed.buttons.all().filter(|&it| names(changed, it) != names(base, it) || is_shared(it));
    written.map(|button| (changed.buttons.name(button).into(), json!(names(changed, button)))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::buttons::names::{KEYS, PAD_BUTTONS};
    use crate::platform::bindings::Command;
    use crate::platform::event::{Key, PadButton};
    use crate::source::Document;

    fn shared() -> Settings {
        Settings::parse("s.json", include_bytes!("../../tests/samples/settings-1.json")).unwrap()
    }

    #[test]
    fn the_first_version_still_reads_and_leaves_the_rest_to_the_shared_file() {
        let game = shared().with_changes("g.json", include_bytes!("../../tests/samples/game-settings-1.json")).unwrap();
        let keys = |player: usize, button| game.keys.describe(KeyUse::Button(Player::ALL[player - 1], button));
        assert_eq!([keys(1, Button::A), keys(1, Button::X), keys(3, Button::Up)], ["J", "LeftShift", "I"]);
        assert_eq!(game.pads[0].use_of(PadButton::LeftThumb), Some(Button::Select));
        assert_eq!((game.volume, game.mouse_speed), (0.3, 2.0));
    }

    #[test]
    fn a_game_cannot_take_the_key_that_opens_its_menu() {
        let file = br#"{"veduta": "settings/1", "players": [{"keys": {"a": ["Escape", "M"]}}]}"#;
        let game = shared().with_changes("g.json", file).unwrap();
        let uses = [Key::Escape, Key::KeyM].map(|key| game.keys.use_of(key).unwrap());
        assert_eq!(uses, [KeyUse::Command(Command::Leave), KeyUse::Button(Player::ONE, Button::A)]);
        assert_eq!(game.volume, 0.5);
    }

    fn cart(buttons: &str) -> Arc<Buttons> {
        Arc::new(Document::parse("cart.json", buttons.as_bytes()).unwrap().read(Buttons::read).unwrap())
    }

    #[test]
    fn a_cart_takes_keys_from_other_players_and_not_from_the_console() {
        // The sample has pause on P, `a` on J alone, and player 2 on the arrows.
        let game = shared().for_cart(&cart(r#"{"dodge": {"keys": ["P", "Up", "J"]}}"#));
        let uses = |key| game.keys.uses_of(key).collect::<Vec<_>>();
        let [dodge, a] = [Button::Own(0), Button::A].map(|button| KeyUse::Button(Player::ONE, button));
        assert_eq!(uses(Key::KeyP), [KeyUse::Command(Command::Pause)]);
        assert_eq!((uses(Key::ArrowUp), uses(Key::KeyJ)), (vec![dodge], vec![a, dodge]));
    }

    #[test]
    fn a_file_opens_after_its_cart_has_gained_or_lost_a_button() {
        let defaults = shared().for_cart(&cart(r#"{"new": {"keys": ["N", "LeftShift"]}, "dodge": {}}"#));
        let old = defaults.with_changes("g.json", include_bytes!("../../tests/samples/game-settings-1.json")).unwrap();
        let keys = |it: &Settings, button| it.keys.describe(KeyUse::Button(Player::ONE, button));
        assert_eq!([keys(&old, Button::X), keys(&old, Button::Own(0))], ["LeftShift", "N"]);
        let file = br#"{"veduta": "settings/1", "players": [{"keys": {"gone": ["G"], "dodge": ["H"]}}]}"#;
        let game = defaults.with_changes("g.json", file).unwrap();
        assert_eq!((keys(&game, Button::Own(1)).as_str(), game.keys.use_of(Key::KeyG)), ("H", None));
    }

    #[test]
    fn any_run_of_changes_to_buttons_that_share_controls_is_read_back() {
        let defaults = shared().for_cart(&cart(
            r#"{"p": {"keys": ["J", "M"], "pad": ["east"]}, "q": {"keys": ["M", "K"], "pad": ["east", "north"]}}"#,
        ));
        let buttons = [Button::A, Button::B, Button::Y, Button::Own(0), Button::Own(1)];
        for seed in 0..40 {
            let (mut random, mut game) = (fastrand::Rng::with_seed(seed), defaults.clone());
            for _ in 0..5 {
                let (player, button) = (Player::ALL[random.usize(..2)], random.choice(buttons).unwrap());
                let key = random.choice([Key::KeyJ, Key::KeyK, Key::KeyM, Key::KeyV, Key::KeyO]).unwrap();
                game.keys.assign(KeyUse::Button(player, button), key, button.is_own());
                game.pads[player.index()].assign(button, PAD_BUTTONS[random.usize(..5)].1, button.is_own());

                let read = defaults.with_changes("g.json", game.changes_from(&defaults).as_bytes()).unwrap();
                for (player, button) in Player::ALL.into_iter().flat_map(|player| buttons.map(|it| (player, it))) {
                    let controls = |it: &Settings| {
                        (it.keys.names(KeyUse::Button(player, button)), it.pads[player.index()].names(button))
                    };
                    assert_eq!(controls(&read), controls(&game), "seed {seed}");
                }
            }
        }
    }

    #[test]
    fn any_run_of_changes_is_read_back_as_it_was_written() {
        let (mut random, mut game) = (fastrand::Rng::with_seed(1), shared());
        assert_eq!(game.changes_from(&shared()), "{\n  \"veduta\": \"settings/1\",\n  \"players\": []\n}\n");
        for _ in 0..100 {
            let (player, button) = (Player::ALL[random.usize(..4)], Button::STANDARD[random.usize(..12)]);
            let key = random.choice(KEYS).unwrap().1;
            if !matches!(game.keys.use_of(key), Some(KeyUse::Command(_))) {
                game.keys.assign(KeyUse::Button(player, button), key, button.is_own());
            }
            game.pads[player.index()].assign(button, random.choice(PAD_BUTTONS).unwrap().1, button.is_own());
            game.volume = f32::from(random.u8(..=10)) / 10.0;

            let read = shared().with_changes("g.json", game.changes_from(&shared()).as_bytes()).unwrap();
            assert_eq!(read.volume, game.volume);
            assert!(KEYS.iter().all(|&(_, key)| read.keys.use_of(key) == game.keys.use_of(key)));
            for (read, pad) in read.pads.iter().zip(&game.pads) {
                assert!(PAD_BUTTONS.iter().all(|&(_, control)| read.use_of(control) == pad.use_of(control)));
            }
        }
    }
}
