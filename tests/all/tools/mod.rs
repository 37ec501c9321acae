//! The commands. `picture/` tests `render`, and `window/` those that open one.

mod bench;
mod check;
mod expectations;
mod exports;
mod fuzz;
mod goldens;
mod inspect;
mod mcp;
mod motion;
mod outputs;
mod play;
mod queries;
mod recording;
mod rollback;
mod setup;
pub mod shipping;
mod spans;
mod suites;

use serde_json::{Value, json};

use crate::support::{Cart, Ran};

/// An arm a metre long that hangs from [0, 1, 0], and takes half a second to swing up to +X.
fn arm() -> Value {
    json!({
        "veduta": "model/1",
        "parts": [{ "shape": "box", "name": "sleeve", "size": [0.2, 1, 0.2], "position": [0, 0.5, 0], "bone": "arm" }],
        "bones": [{ "name": "arm", "position": [0, 1, 0] }, { "name": "hand.x", "parent": "arm", "position": [0, 0, 0] }],
        "animations": {
            "rest": { "length": 1, "loop": true, "tracks": {} },
            "up": { "tracks": { "arm": [{ "t": 0, "rotation_deg": [0, 0, 0] }, { "t": 0.5, "rotation_deg": [0, 0, 90] }] } },
        },
    })
}

/// `a` raises the arm and `b` lowers it.
fn waver() -> Cart {
    let main = r##"
        local e = scene.spawn{name = "e", model = "arm", anim = "rest", material = "#ff0000", tags = {"b", "a"},
          position = {1, 2, 3}, state = {score = 3, bag = {"key", "map"}, home = {x = 1}}}
        scene.spawn{name = "rider", parent = e, bone = "hand.x"}
        function game.update()
          if input.pressed("a") then e.anim = "up"; trace("raised", {by = "a"}) end
          if input.pressed("b") then e.anim = "rest" end
        end"##;
    Cart::new(main).with_json("arm.json", arm())
}

fn scenario(ticks: u32, mut fields: Value) -> Value {
    (fields["veduta"], fields["ticks"]) = ("scenario/1".into(), ticks.into());
    fields
}

fn passing() -> Value {
    scenario(3, json!({ "invariants": ["finite_positions"] }))
}

impl Cart {
    #[track_caller]
    fn plays(&self, ticks: u32, fields: Value, flags: &[&str]) -> Ran {
        self.write("case.scenario.json", format!("{:#}", scenario(ticks, fields)));
        self.console(&[&["scenario", "case.scenario.json"], flags].concat())
    }
}
