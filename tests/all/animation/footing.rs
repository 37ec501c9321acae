//! Feet that hang on the root, and feet on a deck that moves.

use serde_json::{Value, json};

use crate::support::assert_near;
use crate::support::json::with;
use crate::support::puppets::{play, walker};
use crate::support::rigs::report;

fn standing() -> Value {
    let planted = json!([{"t": 0, "value": 1}]);
    walker(json!({"stand": {"length": 1, "loop": true, "curves": {"plant_l": planted, "plant_r": planted}}}))
}

/// The same biped, with its feet on `parent`. Its shins are 0.4 long, and nothing marks their ends.
fn with_feet_on(parent: Option<&str>) -> Value {
    let mut model = standing();
    let bones = model["bones"].as_array_mut().unwrap();
    bones[0]["parent"] = "root".into();
    bones.splice(..0, [json!({"name": "armature"}), json!({"name": "root", "parent": "armature"})]);
    for bone in bones.iter_mut().filter(|bone| bone["name"].as_str().unwrap().starts_with("foot")) {
        bone.as_object_mut().unwrap().remove("parent");
        parent.into_iter().for_each(|parent| bone["parent"] = parent.into());
    }
    model
}

/// Prints the left sole, the end of the left shin and the head.
const LEG: &str = r#"function watch()
    print(sole(e, "l")) print(e:bone_position("shin_l", 0, -0.4, 0)) return e:bone_position("head") end "#;

#[test]
fn a_foot_that_hangs_elsewhere_finds_a_step_or_a_target_and_its_leg_follows() {
    for parent in [Some("root"), Some("hips"), None] {
        let step = r#"scene.spawn{hitbox = {{0, -1, -1}, {1, 0.2, 1}}, tags = {"floor"}} e.grounded, e.ground = true, "floor""#;
        let rows = play(with_feet_on(parent), 0, &format!("{LEG}{step}")).numbers();
        assert_near(&rows.concat(), &[0.1, 0.2, 0.0, 0.1, 0.3, 0.0, 0.0, 1.6, 0.0], 1e-3);
        // Out of range, the foot stays on its leg.
        let reach = r#"e:reach("foot_l", 0.1, 0.6, 0.3) at[1] = function() e:reach("foot_l", 0.1, 1, 5) end"#;
        let rows = play(with_feet_on(parent), 1, &format!("{LEG}{reach}")).numbers();
        assert_near(&rows[..2].concat(), &[0.1, 0.5, 0.3, 0.1, 0.6, 0.3], 1e-3);
        assert_near(&rows[3..5].concat(), &[0.1, 0.9, 0.9, 0.1, 1.0, 0.9], 1e-3);
    }
}

#[test]
fn a_foot_on_the_root_is_locked_with_its_leg() {
    let script = r#"e.anim, e.foot_lock = "stand", true function every() e:move(0, 0, 0.1) end"#;
    let rows = play(with_feet_on(Some("root")), 3, &format!("{LEG}{script}")).numbers();
    let head = 0.7 + (0.81f64 - 0.09).sqrt();
    assert_near(&rows[9..].concat(), &[0.1, 0.0, 0.0, 0.1, 0.1, 0.0, 0.0, head, 0.3], 1e-3);
}

#[test]
fn the_report_names_each_foots_leg_whatever_the_bones_are_called() {
    let legs = |model: Value| -> Vec<String> {
        let feet = report(model)["feet"].as_array().unwrap().clone();
        feet.iter().flat_map(|foot| ["thigh", "shin"].map(|key| foot[key].as_str().unwrap().into())).collect()
    };
    let nameless = with_feet_on(Some("root")).to_string().replace("shin_", "b").replace("thigh_", "a");
    assert_eq!(legs(serde_json::from_str(&nameless).unwrap()), ["al", "bl", "ar", "br"]);
    assert_eq!(legs(standing()), ["thigh_l", "shin_l", "thigh_r", "shin_r"]);
    let feet = |shin: &str| with(with_feet_on(None), json!({"feet": [{"bone": "foot_l", "shin": shin}]}));
    assert_eq!(legs(feet("shin_r")), ["thigh_r", "shin_r"]);
    play(feet("armature"), 0, "").fails_with(&["feet[0].shin", "cannot be the shin"]);
}

/// `deck` sails along X and turns a quarter in 30 ticks, while `e` shuffles 0.3 m forward on it.
const VOYAGE: &str = r#"e.anim, e.foot_lock = "stand", true
    function every() deck:move(0.1, 0.01, 0) deck:set_rotation(0, 3 * engine.tick, 0) shuffle(0.01 * engine.tick) end
    function watch() return sole(e, "l") end "#;

#[test]
fn a_locked_foot_holds_on_a_parent_or_a_solid_that_moves() {
    let on_parent = "deck = scene.spawn{} e.parent, e.carried = deck, true function shuffle(z) e.z = z end";
    let on_solid = r#"deck = scene.spawn{hitbox = {{-2, -1, -2}, {2, 0, 2}}, tags = {"deck"}} e.grounded, e.ground = true, "deck"
        function shuffle(z)
          local yaw = select(2, deck:rotation())
          e:set_position(deck.x + z * math.sin(math.rad(yaw)), deck.y, z * math.cos(math.rad(yaw))) e:set_rotation(0, yaw, 0)
        end"#;
    for setup in [on_parent, on_solid] {
        assert_near(&play(standing(), 30, &format!("{VOYAGE}{setup}")).numbers()[30], &[3.0, 0.3, -0.1], 1e-3);
    }
}

#[test]
fn a_locked_foot_stays_where_it_is_when_the_parent_changes() {
    let script = r#"e.anim, e.foot_lock, e.carried, e.parent = "stand", true, true, scene.spawn{}
        at[1] = function() e.parent:move(1, 0, 0) end
        at[2] = function() e.parent, e.x = scene.spawn{position = {5, 0, 0}}, -3.9 end
        at[3] = function() e.parent:move(0, 0, 2) end function watch() return sole(e, "l") end"#;
    assert_near(&play(standing(), 3, script).numbers()[2..].concat(), &[1.1, 0.0, 0.0, 1.1, 0.0, 2.0], 1e-3);
}

#[test]
fn a_stride_counts_the_way_over_the_deck() {
    let model = walker(json!({"walk": {"length": 1, "loop": true, "stride": 2}}));
    let script = r#"e.anim = "walk" local deck = scene.spawn{hitbox = {{-9, -1, -9}, {9, 0, 9}}, tags = {"deck"}}
        function every() deck:move(0.3, 0, 0) e:move(e.parent and 0 or 0.3, 0, engine.tick > 2 and 0.2 or 0) end
        function watch() return e.anim_time end "#;
    for setup in ["e.parent, e.carried = deck, true", r#"e.grounded, e.ground = true, "deck""#] {
        let times = play(model.clone(), 4, &format!("{script}{setup}")).numbers().concat();
        assert_near(&times, &[0.0, 0.0, 0.0, 0.1, 0.2], 1e-5);
    }
    // One that is not carried walks where its parent goes.
    let times = play(model, 2, &format!("{script}e.parent = deck")).numbers().concat();
    assert_near(&times, &[0.0, 0.15, 0.3], 1e-5);
}
