//! Names that are misspelt, and code that has no effect: each is reported once, and correct code never.

mod absent;
mod code;
mod files;
mod habits;
mod names;

use serde_json::{Value, json};

use crate::support::json::scene;
use crate::support::{Cart, Ran};

/// `e`, which has the tag `foe`, and a floor.
const STAGE: &str = "e = scene.find('hero')\n";

fn arm() -> Value {
    let events = json!([{ "t": 0, "until": 0.5, "name": "strike" }, { "t": 0.6, "name": "thud" }]);
    json!({
        "veduta": "model/1",
        "parts": [
            { "shape": "box", "size": [1, 1, 1], "name": "sleeve", "material": "cloth", "bone": "elbow" },
            { "shape": "box", "size": [1, 1, 1], "name": "sleeve", "variant": "torn", "material": "#5a9e6f" },
        ],
        "bones": [{ "name": "elbow" }],
        "animations": { "idle": { "length": 1, "events": events } },
    })
}

/// The script starts at line 2.
fn staged(lua: &str) -> Cart {
    let hero = json!({ "name": "hero", "model": "arm", "anim": "idle", "tags": ["foe", "player"] });
    let floor = json!({ "name": "cave", "hitbox": [[-9, -2, -9], [9, -1, 9]], "tags": ["solid"] });
    Cart::new(&format!("{STAGE}{lua}"))
        .with_json("arm.json", arm())
        .with_json("cloth.json", json!({ "veduta": "material/1" }))
        .with_json("main.json", scene(json!([hero, floor])))
}

impl Ran {
    #[track_caller]
    fn warns_once(self, words: &[&str]) {
        let ran = self.passes().says(words);
        assert_eq!(ran.stderr.lines().filter(|line| line.starts_with("warning")).count(), 1, "{}", ran.stderr);
    }
}

impl Cart {
    /// Both a run and a strict check.
    #[track_caller]
    fn always_warns(&self, words: &[&str]) {
        self.run(9).warns_once(words);
        self.console(&["check", "--strict"]).fails_with(words).says(&["0 errors, 1 warning"]);
    }

    #[track_caller]
    fn never_warns(&self) {
        let script = String::from_utf8(self.read("main.lua")).unwrap();
        assert_eq!(self.run(9).passes().stderr, "", "{script}");
        self.console(&["check", "--strict"]).passes();
    }
}
