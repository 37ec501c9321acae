//! A biped for the tests of animation and motion, and a way to watch a model tick by tick.

use serde_json::{Value, json};

use super::{Cart, Ran};

/// Hips at a height of 1, with legs of 0.5 and 0.4 at x = ±0.1 whose soles are on y = 0, a head, and two arms.
pub fn walker(clips: Value) -> Value {
    let mut bones = vec![
        json!({"name": "hips", "position": [0, 1, 0]}),
        json!({"name": "head", "parent": "hips", "position": [0, 1.6, 0]}),
    ];
    for (side, sign) in [("l", 1.0), ("r", -1.0)] {
        let limbs = [
            (0.1, [("thigh", 1.0), ("shin", 0.5), ("foot", 0.1)]),
            (0.2, [("arm", 1.5), ("forearm", 1.2), ("hand", 0.9)]),
        ];
        for (x, joints) in limbs {
            let mut parent = "hips".to_owned();
            for (name, y) in joints {
                let name = format!("{name}_{side}");
                bones.push(json!({"name": name, "parent": std::mem::replace(&mut parent, name.clone()), "position": [x * sign, y, 0]}));
            }
        }
    }
    let feet = ["l", "r"]
        .map(|side| json!({"bone": format!("foot_{side}"), "sole": [0, -0.1, 0], "curve": format!("plant_{side}")}));
    let part = json!({"shape": "box", "size": [0.4, 1.8, 0.4], "position": [0, 0.9, 0], "bone": "hips"});
    json!({"veduta": "model/1", "bones": bones, "feet": feet, "parts": [part], "animations": clips})
}

/// A cart whose script has `e`, an entity of the model `m`. `at[tick]` and `every` run in `game.update`, and `watch`
/// at the end of each tick. `angle(e)` is the roll of [`super::rigs::arm`], and `sole(e, side)` is where a sole is.
pub fn staged(model: Value, script: &str) -> Cart {
    let main = format!(
        r#"e, at = scene.spawn{{model = "m"}}, {{}} {script}
        function game.update() if at[engine.tick] then at[engine.tick]() end if every then every() end end
        function game.late_update() if watch then print(watch()) end end"#
    );
    let helpers = r#"function angle(e) return select(3, e:bone_rotation("arm")) end
        function sole(e, side) return e:bone_position("foot_" .. side, 0, -0.1, 0) end "#;
    Cart::new(&(helpers.replace('\n', " ") + &main)).with_json("m.json", model)
}

pub fn play(model: Value, ticks: u32, script: &str) -> Ran {
    staged(model, script).run(ticks)
}

/// The first number of each of those rows.
pub fn picked(rows: &[Vec<f64>], ticks: &[usize]) -> Vec<f64> {
    ticks.iter().map(|&tick| rows[tick][0]).collect()
}
