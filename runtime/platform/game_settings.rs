//! What a player has changed in one game's menu. It is stored as a `settings/1` file that is read over the shared one.

use serde_json::{Map, Value, json};

use super::bindings::{COMMANDS, KeyUse};
use super::settings::{FORMAT, Settings};
use crate::source::Faults;
use crate::world::input::{Button, Player};

impl Settings {
    /// These settings with a game's own. The console's keys stay, so that the menu can always be opened.
    pub fn with_changes(&self, file: &str, bytes: &[u8]) -> Result<Self, Faults> {
        let mut changed = self.clone().read_over(file, bytes)?;
        for purpose in COMMANDS.iter().map(|&(_, command, ..)| KeyUse::Command(command)) {
            changed.keys.rebind(purpose, &self.keys.controls_of(purpose));
        }
        Ok(changed)
    }

    /// The file that turns `shared` into these. It has only what differs, so the rest goes on following `shared`.
    pub fn changes_from(&self, shared: &Self) -> String {
        let mut players = Vec::from(Player::ALL.map(|player| {
            let keys = differences([self, shared], |it, button| it.keys.names(KeyUse::Button(player, button)));
            let pad = differences([self, shared], |it, button| it.pads[player.index()].names(button));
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

fn differences(both: [&Settings; 2], names: impl Fn(&Settings, Button) -> Vec<&'static str>) -> Map<String, Value> {
    let changed = Button::ALL.into_iter().filter(|&button| names(both[0], button) != names(both[1], button));
    changed.map(|button| (button.name().into(), json!(names(both[0], button)))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::bindings::Command;
    use crate::platform::event::{Key, PadButton};
    use crate::platform::names::{KEYS, PAD_BUTTONS};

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

    #[test]
    fn any_run_of_changes_is_read_back_as_it_was_written() {
        let (mut random, mut game) = (fastrand::Rng::with_seed(1), shared());
        assert_eq!(game.changes_from(&shared()), "{\n  \"veduta\": \"settings/1\",\n  \"players\": []\n}\n");
        for _ in 0..100 {
            let (player, button) = (Player::ALL[random.usize(..4)], Button::ALL[random.usize(..12)]);
            let key = random.choice(KEYS).unwrap().1;
            if !matches!(game.keys.use_of(key), Some(KeyUse::Command(_))) {
                game.keys.assign(KeyUse::Button(player, button), key);
            }
            game.pads[player.index()].assign(button, random.choice(PAD_BUTTONS).unwrap().1);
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
