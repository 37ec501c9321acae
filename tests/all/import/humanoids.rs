//! Roles, and retargeting between humanoids.

use fastrand::Rng;
use glam::Vec3;
use serde_json::{Value, json};

use super::figures::{Figure, KEYS};
use super::files::{biped, model};
use super::{assert_plays, report};
use crate::support::json::each;
use crate::support::{Cart, assert_near};

/// The joints that are measured: each limb's three, and then the hips and the head.
const JOINTS: [&str; 14] = [
    "upper_arm_l",
    "lower_arm_l",
    "hand_l",
    "upper_arm_r",
    "lower_arm_r",
    "hand_r",
    "upper_leg_l",
    "lower_leg_l",
    "foot_l",
    "upper_leg_r",
    "lower_leg_r",
    "foot_r",
    "hips",
    "head",
];
const FEET: [usize; 2] = [8, 11];

/// Lua that prints a line for each key of a clip: where `JOINTS` are, and then a point straight above the head.
fn watch(model: &str, clip: &str, figure: &Figure) -> String {
    let joints = JOINTS.map(|joint| format!("{{e:bone_position('{}')}}", figure.bone(joint).unwrap())).join(", ");
    let [x, y, z] = figure.within("head", Vec3::Y * figure.leg).to_array();
    let crown = format!("{{e:bone_position('{}', {x}, {y}, {z})}}", figure.bone("head").unwrap());
    format!(
        "do local e = scene.spawn{{model = '{model}'}} e:play('{clip}', {{loop = false}})
        for _, t in ipairs{{{}}} do
          e.anim_time = t
          local row = {{}}
          for _, point in ipairs{{{joints}, {crown}}} do table.move(point, 1, 3, #row + 1, row) end
          print(table.unpack(row))
        end end\n",
        KEYS.map(|t| t.to_string()).join(", ")
    )
}

/// For each use of [`watch`] and each key, the points.
fn watched(cart: &Cart, main: &str) -> Vec<Vec<Vec<Vec3>>> {
    cart.write("main.lua", main);
    let points =
        |row: &Vec<f64>| row.chunks(3).map(|point| Vec3::from_slice(&[0, 1, 2].map(|at| point[at] as f32))).collect();
    cart.run(0).numbers().chunks(KEYS.len()).map(|rows| rows.iter().map(points).collect()).collect()
}

fn degrees(a: Vec3, b: Vec3) -> f32 {
    a.normalize().angle_between(b.normalize()).to_degrees()
}

#[track_caller]
fn assert_follows(own: &[Vec3], lender: &[Vec3], figure: &Figure, case: &str) {
    for joint in (0..12).filter(|joint| joint % 3 != 2) {
        let off = degrees(own[joint + 1] - own[joint], lender[joint + 1] - lender[joint]);
        assert!(off < 1.0, "{case}: {} is {off}° off", JOINTS[joint]);
    }
    let (trunk, head) = (degrees(own[13] - own[12], Vec3::Y), degrees(own[14] - own[13], Vec3::Y));
    assert!(trunk < 5.0 && head < 5.0, "{case}: the trunk leans {trunk}° and the head {head}°");
    let gap = (own[FEET[0]].y.min(own[FEET[1]].y) - figure.ankle) / figure.leg;
    assert!(gap.abs() < 0.01, "{case}: the lower foot is {gap} legs above the floor");
}

fn adapter(source: &str, fields: Value) -> Value {
    model(json!({"source": source}), fields)
}

#[test]
fn any_humanoid_has_its_roles_found() {
    let (cart, mut wanted) = (Cart::new(""), Vec::new());
    let roles: Vec<&str> =
        JOINTS.into_iter().chain(["spine", "shoulder_l", "toes_r", "thumb_1_r", "index_3_l"]).collect();
    for seed in 0..60 {
        let figure = Figure::random(&mut Rng::with_seed(seed));
        cart.write(&format!("m{seed}.glb"), if seed % 4 == 0 { figure.with_z_up().glb() } else { figure.file.glb() });
        wanted.push(roles.iter().map(|role| figure.bone(role).unwrap_or("nil")).collect::<Vec<_>>().join(","));
    }
    let list = roles.iter().map(|role| format!("tostring(roles.{role})")).collect::<Vec<_>>().join(", ");
    let main = format!(
        "for i = 0, 59 do local roles = mesh.info('m' .. i).humanoid or {{}} print(table.concat({{{list}}}, ',')) end"
    );
    let found = cart.with("main.lua", main).run(0).lines();
    assert_eq!(found.len(), wanted.len());
    let wrong = found.iter().zip(&wanted).enumerate().filter(|(_, (found, wanted))| found != wanted);
    let wrong: String =
        wrong.map(|(seed, (found, wanted))| format!("seed {seed}:\n{found}, not\n{wanted}\n")).collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn any_humanoid_follows_any_other_with_its_limbs_and_stands_on_the_floor() {
    let (cart, mut main, mut figures) = (Cart::new(""), String::new(), Vec::new());
    for seed in 0..48 {
        let random = &mut Rng::with_seed(1000 + seed);
        let (mut own, lender) = (Figure::random(random), Figure::random(random));
        own.file.json.as_object_mut().unwrap().remove("animations");
        let by_hand = JOINTS.into_iter().chain(["spine"]).map(|role| (own.bone(role).unwrap(), lender.bone(role)));
        let mut by_hand: Value = by_hand.collect();
        // Numbers would pair the other bones at random.
        if own.bone("hips") == Some("n1") && lender.bone("hips") == Some("n1") {
            by_hand = "auto".into();
        }
        let name = format!("{}{seed}", if seed % 4 == 3 { "lying" } else { "lender" });
        let entry = match seed % 3 {
            0 if own.bone("hips") != Some("n1") => json!(name),
            1 => json!({"model": name, "bones": by_hand}),
            _ => json!({"model": name, "bones": "auto"}),
        };
        cart.write(&format!("lender{seed}.glb"), lender.file.glb());
        cart.write(&format!("lying{seed}.glb"), lender.with_z_up().glb());
        cart.write(&format!("own{seed}.glb"), if seed % 5 == 4 { own.with_z_up().glb() } else { own.file.glb() });
        cart.write(
            &format!("own{seed}.json"),
            adapter(&format!("own{seed}.glb"), json!({"animations_from": [entry]})).to_string(),
        );
        main += &(watch(&format!("own{seed}"), "move", &own) + &watch(&format!("lender{seed}"), "move", &lender));
        figures.push(own);
    }
    let poses = watched(&cart, &main);
    assert_eq!(poses.len(), 2 * figures.len());
    for (seed, (pair, own)) in poses.chunks(2).zip(&figures).enumerate() {
        for (key, (ours, theirs)) in pair[0].iter().zip(&pair[1]).enumerate() {
            assert_follows(ours, theirs, own, &format!("seed {seed}, key {key}"));
        }
    }
}

#[test]
fn any_humanoids_clip_is_mirrored() {
    let (cart, mut main) = (Cart::new(""), String::new());
    let figures: Vec<Figure> = (0..12).map(|seed| Figure::random(&mut Rng::with_seed(2000 + seed))).collect();
    for (at, figure) in figures.iter().enumerate() {
        let clips = json!({"animations": {"other": {"from": "move", "mirror": true}}});
        cart.write(&format!("m{at}.glb"), figure.file.glb());
        cart.write(&format!("m{at}.json"), adapter(&format!("m{at}.glb"), clips).to_string());
        main += &["move", "other"].map(|clip| watch(&format!("m{at}"), clip, figure)).concat();
    }
    let poses = watched(&cart, &main);
    assert_eq!(poses.len(), 2 * figures.len());
    for (seed, (pair, figure)) in poses.chunks(2).zip(&figures).enumerate() {
        for (plain, mirrored) in pair[0].iter().zip(&pair[1]) {
            for (joint, twin) in [3, 4, 5, 0, 1, 2, 9, 10, 11, 6, 7, 8, 12, 13, 14].into_iter().enumerate() {
                let off = mirrored[joint].distance(plain[twin] * Vec3::new(-1.0, 1.0, 1.0)) / figure.leg;
                assert!(off < 0.005, "seed {seed}: point {joint} is {off} legs off");
            }
        }
    }
}

/// A capture in centimetres with every bone along +X at rest. It stands 7 cm above its floor with its arms out, and then
/// lifts its left thigh ahead.
fn capture_on_one_axis() -> String {
    let joint = |name: &str, offset: &str, below: String| {
        format!("JOINT {name} {{ OFFSET {offset} CHANNELS 3 Zrotation Yrotation Xrotation\n{below} }}\n")
    };
    let end = || "End Site { OFFSET 10 0 0 }".to_owned();
    let limb = |names: [&str; 3], start: &str, bone: &str| {
        joint(names[0], start, joint(names[1], bone, joint(names[2], bone, end())))
    };
    // The hips are turned so that their +X is up and their -Y is left.
    let legs = limb(["a", "b", "c"], "0 -10 0", "40 0 0") + &limb(["d", "e", "f"], "0 10 0", "40 0 0");
    let arms = limb(["i", "j", "k"], "20 -20 0", "28 0 0") + &limb(["m", "n", "o"], "20 20 0", "28 0 0");
    let trunk = joint("g", "10 0 0", joint("h", "20 0 0", arms + &joint("p", "30 0 0", end())));
    let row = |thigh: f64| {
        format!(
            "0 95 0 90 0 0  180 {thigh} 0 0 0 0 0 -90 0  180 0 0 0 0 0 0 -90 0  0 0 0 0 0 0  -90 0 0 0 0 0 0 0 0  90 0 0 0 0 0 0 0 0  0 0 0\n"
        )
    };
    let root = "ROOT top { OFFSET 0 0 0 CHANNELS 6 Xposition Yposition Zposition Zrotation Yrotation Xrotation";
    format!(
        "HIERARCHY\n{root}\n{legs}{trunk}}}\nMOTION\nFrames: 3\nFrame Time: 1\n{}",
        [0.0, 0.0, -90.0].map(row).concat()
    )
}

#[test]
fn a_capture_whose_rest_pose_is_no_body_is_read_from_its_motion() {
    let cart = Cart::new("").with("take.bvh", capture_on_one_axis());
    let cart = cart.with_json("m.json", biped(0.5, json!({"animations_from": ["take"]})));
    let roles = &report(&cart, "take")["humanoid"];
    assert_eq!(
        ["hips", "upper_leg_l", "hand_r", "head"].map(|role| roles[role].as_str()),
        ["top", "a", "o", "p"].map(Some)
    );
    assert_plays(&cart, "take", "e:bone_position('foot_l')", &[(0., &[0.1, 0.05, 0.]), (2., &[0.1, 1.05, 1.])]);
    assert_plays(&cart, "take", "e:bone_position('foot_r', 0, 0, 1)", &[(2., &[-0.1, 0.05, 1.])]);
}

#[test]
fn a_slim_body_that_lies_down_does_not_sink_a_stout_one() {
    let lie = json!({"tracks": {"hips": [{"t": 0, "position": [0, -2, 0], "rotation_deg": [-90, 0, 0]}]}});
    let mut stout = biped(1., json!({"animations_from": [{"model": "slim", "bones": "auto"}]}));
    (stout["parts"][0]["size"][2], stout["bones"][2]["position"][1]) = (1.into(), 1.into());
    let cart = Cart::new("").with_json("slim.json", biped(1., json!({"animations": {"lie": lie}})));
    assert_plays(
        &cart.with_json("m.json", stout),
        "lie",
        "e:bone_position('hips', 0, 0, -0.5)",
        &[(0., &[0., 0., 0.])],
    );
}

#[test]
fn a_long_shoe_tips_only_as_far_as_the_floor() {
    // The lender lifts its left ankle by 2 - 2 cos 30° and points that foot down by 60°.
    let pitch = |degrees: f64| json!([{"t": 0, "rotation_deg": [degrees, 0, 0]}]);
    let tracks = json!({"thigh_l": pitch(-30.), "foot_l": pitch(90.)});
    let mut own = biped(0.5, json!({"animations_from": [{"model": "z", "bones": "auto"}]}));
    let shoe = json!({"shape": "box", "size": [0.1, 0.05, 0.6], "position": [0.1, 0.025, 0.3], "bone": "foot_l"});
    own["parts"].as_array_mut().unwrap().push(shoe);
    let cart = Cart::new("").with_json("z.json", biped(1., json!({"animations": {"point": {"tracks": tracks}}})));
    let heights = "(select(2, e:bone_position('foot_l', 0, -0.05, 0.6))), (select(2, e:bone_position('foot_r')))";
    assert_plays(&cart.with_json("m.json", own), "point", heights, &[(0., &[-0.01, 0.05])]);
}

#[test]
fn a_leg_of_one_bone_points_at_the_lenders_ankle_and_rests_on_its_edge() {
    // The lender sits with its knees up and its feet flat, as low as its hips.
    let pitch = |degrees: f64| json!([{"t": 0, "rotation_deg": [degrees, 0, 0]}]);
    let mut tracks = json!({"hips": [{"t": 0, "position": [0, -2, 0]}]});
    for (bone, degrees) in [("thigh", -135.), ("shin", 90.), ("foot", 45.)] {
        ["l", "r"].into_iter().for_each(|side| tracks[format!("{bone}_{side}")] = pitch(degrees));
    }
    let leg = |name: &str, x: f64| json!({"name": name, "parent": "body", "position": [x, 1, 0]});
    let part =
        |bone: &str, x: f64| json!({"shape": "box", "size": [0.1, 1, 0.4], "position": [x, 0.5, 0], "bone": bone});
    let bones = json!([{"name": "body", "position": [0, 1, 0]}, leg("leg_l", 0.1), leg("leg_r", -0.1)]);
    let own = json!({"bones": bones, "parts": [part("leg_l", 0.1), part("leg_r", -0.1)]});
    let cart = Cart::new("").with_json("z.json", biped(1., json!({"animations": {"sit": {"tracks": tracks}}})));
    let cart = cart.with_json("m.json", model(own, json!({"animations_from": ["z"]})));
    assert_plays(&cart, "sit", "e:bone_position('leg_l', 0, -1, 0)", &[(0., &[0.1, 0.2, 1.])]);
}

#[test]
fn what_stands_on_four_legs_or_none_is_no_humanoid() {
    let mut animal = biped(0.3, json!({"feet": []}));
    let bones = animal["bones"].as_array_mut().unwrap();
    let fore =
        bones[1..].iter().map(|bone| bone.to_string().replace("\"thigh", "\"upperarm").replace("\"shin", "\"forearm"));
    let fore: Vec<Value> = fore.map(|bone| serde_json::from_str(&bone.replace("\"foot", "\"hand")).unwrap()).collect();
    bones.extend(fore);
    (7..13).for_each(|bone| bones[bone]["position"][2] = 0.8.into());
    let cart = Cart::new("").with_json("animal.json", animal).with("arm.glb", super::files::arm().glb());
    assert_eq!(["animal", "arm"].map(|name| report(&cart, name).get("humanoid").cloned()), [None, None]);
    let borrower = biped(1., json!({"animations_from": [{"model": "animal", "bones": "auto"}]}));
    cart.with_json("m.json", borrower).run(0).fails_with(&["animations_from[0].bones", "\"animal\" is no humanoid"]);
}

#[test]
fn a_model_corrects_its_roles() {
    let with_roles = |roles: Value| Cart::new("").with_json("m.json", biped(1., json!({"humanoid": roles})));
    let swapped =
        report(&with_roles(json!({"upper_leg_l": "thigh_r", "upper_leg_r": "thigh_l", "foot_r": false})), "m");
    let wanted = json!({"hips": "hips", "upper_leg_l": "thigh_r", "lower_leg_l": "shin_r", "foot_l": "foot_r",
                        "upper_leg_r": "thigh_l", "lower_leg_r": "shin_l"});
    assert_eq!(swapped["humanoid"], wanted);
    assert_eq!(report(&with_roles(json!({"hips": false})), "m").get("humanoid"), None);
    for (roles, words) in [
        (json!({"hipz": "hips"}), ["humanoid.hipz", "did you mean \"hips\""]),
        (json!({"head": "hipz"}), ["humanoid.head", "no bone \"hipz\""]),
        (json!({"thigh_l": "upper_leg_l"}), ["humanoid.thigh_l", "from roles to bones"]),
        (json!({"head": "hips", "neck": "hips"}), ["humanoid.neck", "\"head\" already"]),
    ] {
        with_roles(roles).run(0).fails_with(&words);
    }
}

fn kick() -> Value {
    json!({"length": 1, "tracks": {"thigh_l": [{"t": 0, "rotation_deg": [0, 0, 0]}, {"t": 1, "rotation_deg": [-90, 0, 0]}]}})
}

/// With a prefix on every bone's name.
fn prefixed(model: Value, prefix: &str) -> Value {
    let text = ["hips", "thigh_", "shin_", "foot_"]
        .into_iter()
        .fold(model.to_string(), |text, bone| text.replace(&format!("\"{bone}"), &format!("\"{prefix}:{bone}")));
    serde_json::from_str(&text).unwrap()
}

#[test]
fn a_lenders_only_clip_has_its_name_too_and_prefixes_do_not_count() {
    let download = |prefix| prefixed(biped(1., json!({"animations": {"take": kick()}})), prefix);
    let own = prefixed(biped(1., json!({"animations_from": ["moves/punt", "kick"]})), "own");
    let cart = Cart::new("").with_json("moves/punt.json", download("a")).with_json("kick.json", download("b"));
    let cart = cart.with_json("m.json", own);
    let found = report(&cart, "m");
    assert_eq!(
        [each(&found["animations"], "name"), each(&found["issues"], "code")],
        [json!(["take", "punt", "kick"]), json!([])]
    );
    assert_plays(&cart, "kick", "e:bone_position('own:foot_l')", &[(1., &[0.1, 2.1, 2.])]);
}

#[test]
fn a_borrowed_clip_that_is_hidden_or_moves_nothing_is_a_warning() {
    let wag = json!({"tracks": {"tail": [{"t": 1, "rotation_deg": [0, 30, 0]}]}});
    let mut tailed = biped(1., json!({"animations": {"kick": kick(), "wag": wag}}));
    tailed["bones"].as_array_mut().unwrap().push(json!({"name": "tail", "parent": "hips", "position": [0, 2, -1]}));
    let cart = Cart::new("").with_json("first.json", biped(1., json!({"animations": {"kick": kick()}})));
    let cart = cart
        .with_json("second.json", tailed)
        .with_json("m.json", biped(1., json!({"animations_from": ["first", "second"]})));
    cart.run(0).passes().says(&[
        "animations_from[1]",
        "ANIM_HIDDEN",
        "\"second\": \"kick\"",
        "ANIM_MOVES_NO_BONE",
        "bone: \"wag\"",
    ]);
}

#[test]
fn a_mirrored_or_faster_copy_keeps_its_sources_marks() {
    let mut kick = kick();
    kick["events"] = json!([{"t": 0.5, "name": "contact_l"}, {"t": 1, "name": "shout"}, {"t": 0.1, "name": "early"}]);
    kick["curves"] = json!({"plant_r": [{"t": 0, "value": 0}, {"t": 1, "value": 1}]});
    let other =
        json!({"from": "kick", "mirror": true, "speed": 2, "start": 0.2, "events": [{"t": 0.3, "name": "shout"}]});
    let cart = Cart::new("").with_json("m.json", biped(1., json!({"animations": {"other": other, "kick": kick}})));
    let clip = &report(&cart, "m")["animations"][0];
    assert_eq!(
        [each(&clip["events"], "name"), clip["bones"].clone()],
        [json!(["contact_r", "shout"]), json!(["thigh_r"])]
    );
    let times = [&clip["length"], &clip["events"][0]["t"], &clip["events"][1]["t"]];
    assert_near(&times.map(|time| time.as_f64().unwrap()), &[0.4, 0.15, 0.3], 1e-9);
    let (half, watch) = (2f64.sqrt(), "e:curve('plant_l'), e:bone_position('foot_r')");
    assert_plays(&cart, "other", watch, &[(0.15, &[0.5, -0.1, 2.1 - half, half]), (0.4, &[1., -0.1, 2.1, 2.])]);
    let stopped = biped(1., json!({"animations": {"a": {"from": "b", "speed": 0}, "b": self::kick()}}));
    cart.with_json("m.json", stopped).run(0).fails_with(&["animations.a.speed"]);
}

#[test]
fn a_humanoid_with_no_feet_gets_them_and_their_curves() {
    let mut bare = biped(1., json!({"animations": {"kick": kick()}}));
    bare.as_object_mut().unwrap().remove("feet");
    let cart = Cart::new("").with_json("m.json", bare.clone());
    let feet = &report(&cart, "m")["feet"];
    assert_eq!([each(feet, "bone"), each(feet, "curve")], [json!(["foot_l", "foot_r"]), json!(["plant_l", "plant_r"])]);
    assert_eq!(feet[0]["sole"], json!([0., -0.1, 0.]));
    assert_plays(&cart, "kick", "e:curve('plant_l'), e:curve('plant_r'), #e:anim_events()", &[(0.5, &[0., 1., 0.])]);

    // A model that keys such a curve itself has said when its feet are down.
    bare["animations"]["kick"]["curves"] = json!({"plant_l": [{"t": 0, "value": 0.5}]});
    assert_plays(
        &cart.with_json("m.json", bare),
        "kick",
        "e:curve('plant_l'), e:curve('plant_r')",
        &[(0.5, &[0.5, 0.])],
    );
}

#[test]
fn any_bare_humanoid_keeps_a_locked_foot_in_place() {
    let (cart, mut main) = (Cart::new(""), "local all = {}\n".to_owned());
    for seed in 0..12 {
        let figure = Figure::random(&mut Rng::with_seed(3000 + seed));
        cart.write(&format!("m{seed}.glb"), figure.file.glb());
        let [foot, shin] = ["foot_l", "lower_leg_l"].map(|role| figure.bone(role).unwrap());
        main += &format!(
            "mesh.animation('m{seed}', 'stand', {{length = 1}})
            all[#all + 1] = {{scene.spawn{{model = 'm{seed}', anim = 'stand'}}, '{foot}', '{shin}', {}}}\n",
            figure.leg
        );
    }
    main +=
        "local function place(e, bone, leg) local x, y, z = e:bone_position(bone) return x / leg, y / leg, z / leg end
        function game.update()
          for _, entry in ipairs(all) do
            local e, foot, shin, leg = table.unpack(entry)
            e.foot_lock = true
            if engine.tick == 3 then e:move(0, -0.1 * leg, 0.15 * leg) end
            local x, y, z = place(e, foot, leg)
            local a, b, c = place(e, shin, leg)
            if engine.tick % 3 == 2 then print(x, y, z, math.sqrt((x - a) ^ 2 + (y - b) ^ 2 + (z - c) ^ 2)) end
          end
        end";
    let rows = cart.with("main.lua", main).run(5).numbers();
    assert_eq!(rows.len(), 24);
    rows[..12].iter().zip(&rows[12..]).for_each(|(before, after)| assert_near(after, before, 2e-3));
}
