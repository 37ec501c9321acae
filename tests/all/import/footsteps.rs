//! Plant curves and foot events, found from the motion.

use serde_json::{Value, json};

use super::assert_plays;
use super::files::biped;
use crate::support::Cart;
use crate::support::json::with;

/// A second of walking 1 m. The left foot is down from 0 to 0.6 and the right from 0.5 to 0.1, so they pass each other
/// at 0.3 and 0.8. The feet are keyed against the hips, which travel or not.
fn walk(travels: bool, fields: Value) -> Cart {
    let keys = |keys: &[(f64, f64, f64)]| -> Value {
        keys.iter().map(|(t, y, z)| json!({"t": t, "position": [0., y, z]})).collect()
    };
    let clip = json!({"length": 1, "loop": true, "footsteps": true, "tracks": {
        "hips": keys(&[(0., 0., 0.), (1., 0., if travels { 1. } else { 0. })]),
        "foot_l": keys(&[(0., 0., 0.3), (0.6, 0., -0.3), (0.8, 0.2, 0.), (1., 0., 0.3)]),
        "foot_r": keys(&[(0., 0., -0.2), (0.1, 0., -0.3), (0.3, 0.2, 0.), (0.5, 0., 0.3), (1., 0., -0.2)]),
    }});
    let main = "local e = scene.spawn{model = 'm', anim = 'walk'}
        function game.update() for _, name in ipairs(e:anim_events()) do print(engine.tick, name) end end";
    Cart::new(main).with_json("m.json", biped(0.5, json!({"animations": {"walk": with(clip, fields)}})))
}

#[test]
fn the_four_events_and_the_curves_are_found_on_the_move_and_on_the_spot() {
    for cart in [walk(true, json!({"root_motion": "hips"})), walk(false, json!({}))] {
        assert_eq!(
            cart.run(61).lines(),
            ["1 contact_l", "18 passing_l", "30 contact_r", "48 passing_r", "60 contact_l"]
        );
        let wanted: [(f64, &[f64]); 5] =
            [(0.05, &[1., 1.]), (0.3, &[1., 0.]), (0.55, &[1., 1.]), (0.8, &[0., 1.]), (1., &[1., 1.])];
        assert_plays(&cart, "walk", "e:curve('plant_l'), e:curve('plant_r')", &wanted);
    }
}

#[test]
fn what_the_author_marked_is_kept() {
    let marks = json!({"events": [{"t": 0.25, "name": "passing_l"}], "curves": {"plant_l": [{"t": 0, "value": 0.5}]}});
    let cart = walk(false, marks);
    assert_eq!(cart.run(30).lines(), ["1 contact_l", "15 passing_l", "30 contact_r"]);
    assert_plays(&cart, "walk", "e:curve('plant_l')", &[(0.3, &[0.5])]);
}
