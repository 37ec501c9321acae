//! Skeletons that are easily taken for something else.

use serde_json::{Value, json};

use super::files::model;
use super::{assert_plays, report};
use crate::support::Cart;

/// Bones that hang one on another from `parent`, on both sides. `~` in a name is its side's letter.
fn limbs(parent: &str, joints: &[(&str, [f64; 3])]) -> Vec<Value> {
    let side = |(letter, sign): (&'static str, f64)| {
        joints.iter().scan(parent.to_owned(), move |parent, (name, [x, y, z])| {
            let name = name.replace('~', letter);
            Some(json!({"name": name, "parent": std::mem::replace(parent, name.clone()), "position": [x * sign, y, z]}))
        })
    };
    [("l", 1.0), ("r", -1.0)].into_iter().flat_map(side).collect()
}

fn column(joints: &[(&str, [f64; 3])]) -> Vec<Value> {
    let mut bones: Vec<Value> = joints.iter().map(|(name, place)| json!({"name": name, "position": place})).collect();
    (1..bones.len()).for_each(|at| bones[at]["parent"] = joints[at - 1].0.into());
    bones
}

fn body(bones: &[Vec<Value>], fields: Value) -> Value {
    model(json!({"bones": bones.concat(), "parts": [{"shape": "box", "size": [0.1, 0.1, 0.1]}]}), fields)
}

fn roles(model: Value) -> Value {
    report(&Cart::new("").with_json("m.json", model), "m")["humanoid"].take()
}

#[test]
fn a_quadruped_is_no_humanoid_in_flight_or_with_splayed_legs() {
    let back = column(&[("hips", [0., 1., 0.]), ("chest", [0., 1., 1.]), ("head", [0., 1.1, 1.5])]);
    let trailing =
        limbs("hips", &[("thigh_~", [0.2, 1., 0.]), ("shin_~", [0.2, 0.9, -0.4]), ("foot_~", [0.2, 0.9, -0.8])]);
    let tucked =
        [("front_thigh_~", [0.2, 1., 1.]), ("front_shin_~", [0.2, 0.8, 0.7]), ("front_foot_~", [0.2, 0.8, 1.])];
    assert_eq!(roles(body(&[back.clone(), trailing, limbs("chest", &tucked)], json!({}))), Value::Null);

    let splayed = |parent, names: [&str; 3], z| {
        limbs(parent, &[(names[0], [0.2, 1., z]), (names[1], [0.9, 0.8, z]), (names[2], [1.4, 0., z])])
    };
    let hind = splayed("hips", ["thigh_~", "shin_~", "foot_~"], 0.);
    let fore = splayed("chest", ["upperarm_~", "forearm_~", "hand_~"], 1.);
    assert_eq!(roles(body(&[back, hind, fore], json!({}))), Value::Null);
}

#[test]
fn a_weapon_is_no_forearm_when_names_say_nothing() {
    let back = column(&[("bassin", [0., 1., 0.]), ("torse", [0., 1.2, 0.]), ("tête", [0., 1.6, 0.])]);
    let legs = limbs("bassin", &[("cuisse ~", [0.1, 1., 0.]), ("jambe ~", [0.1, 0.5, 0.]), ("pied ~", [0.1, 0., 0.])]);
    let arm = [
        ("bras ~", [0.2, 1.5, 0.]),
        ("main ~", [0.4, 1.5, 0.]),
        ("arme ~", [0.75, 1.5, 0.]),
        ("pointe ~", [0.75, 1.5, 0.6]),
    ];
    let found = roles(body(&[back, legs, limbs("torse", &arm)], json!({})));
    assert_eq!(["upper_arm_l", "lower_arm_l", "hand_l"].map(|role| &found[role]), ["bras l", "main l", "arme l"]);
}

#[test]
fn stubs_that_move_the_body_above_them_are_legs() {
    let bones = [column(&[("body", [0., 0.2, 0.])]), limbs("body", &[("leg_~", [0.4, 0.3, 0.])])].concat();
    let part = |bone, x: f64, height: f64| json!({"shape": "box", "size": [0.4, height, 0.4], "position": [x, height / 2., 0], "bone": bone});
    let parts = [part("body", 0., 2.), part("leg_l", 0.4, 1.), part("leg_r", -0.4, 1.)];
    let wanted = json!({"hips": "body", "upper_leg_l": "leg_l", "upper_leg_r": "leg_r"});
    assert_eq!(roles(model(json!({"bones": bones}), json!({"parts": parts}))), wanted);
}

#[test]
fn the_head_stays_over_the_pelvis_however_the_trunk_is_divided() {
    let legs = limbs("hips", &[("thigh_~", [0.1, 1., 0.]), ("shin_~", [0.1, 0.5, 0.]), ("foot_~", [0.1, 0., 0.])]);
    let figure = |waist: f64, fields| {
        body(
            &[column(&[("hips", [0., 1., 0.]), ("spine", [0., waist, 0.]), ("head", [0., 1.8, 0.])]), legs.clone()],
            fields,
        )
    };
    // The lender's waist is halfway up. It tilts its hips back by 25° and its back forward as much.
    let pitch = |degrees: f64| json!([{"t": 0, "rotation_deg": [degrees, 0, 0]}]);
    let tracks = json!({"hips": pitch(-25.), "spine": pitch(50.), "thigh_l": pitch(25.), "thigh_r": pitch(25.)});
    let cart = Cart::new("").with_json("z.json", figure(1.4, json!({"animations": {"slouch": {"tracks": tracks}}})));
    let cart = cart.with_json("m.json", figure(1.05, json!({"animations_from": [{"model": "z", "bones": "auto"}]})));
    let lean = "(function(_, y, z) return math.atan(z, y - 1) end)(e:bone_position('head'))";
    assert_plays(&cart, "slouch", lean, &[(0., &[0.09])]);
}
