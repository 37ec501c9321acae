use serde_json::json;

use super::{alone, cart, trips};

/// Makes the model `m`, whose own clips are the generated ones for which `wanted` holds, and walks it about.
fn with_own(wanted: &str) -> String {
    format!(
        "figure('lender', 0.9)
         local own, add = {{}}, mesh.animation
         mesh.animation = function(model, name, clip)
           if {wanted} then own[name] = clip end
           add(model, name, clip)
         end
         locomotion.new(scene.spawn{{model = 'lender'}}):prepare()
         assert(next(own), 'no clip was wanted')
         figure('m', 0.9, nil, own)
         mesh.animation = function(model, name, clip)
           assert(not own[name] or name == 'loco_glance', name .. ' was replaced')
           add(model, name, clip)
         end
         trial.start({{model = 'm'}}, 0.9, {{speed = 1.2}}, function(walker)
           for i = 1, 12 do trial.trip(walker, trial.anywhere(walker, i % 2 == 0 and 0.75 or 4)) end
         end)"
    )
}

#[test]
fn the_whole_set_has_events_curves_and_root_motion() {
    let script = "walker:prepare()
                  local count = {}
                  for _, clip in ipairs(mesh.info('m').animations) do
                    local kind = clip.name:match('loco_(%a+)')
                    count[kind] = (count[kind] or 0) + 1
                    assert(kind == 'glance' or clip.name:find('_events$') or #clip.curves == 2, clip.name)
                    assert(clip.root_motion == 'hips' or clip.loop or kind == 'glance' or kind == 'steer', clip.name)
                    assert(kind ~= 'walk' or #clip.events == 4 and clip.stride)
                  end
                  print(count.sidestep, count.turn, count.walk, count.stop)";
    assert_eq!(alone(script).run(2).lines(), ["64 8 1 32"]);
}

#[test]
fn a_models_own_clips_are_played_in_place_of_generated_ones() {
    for wanted in ["name:find('stop') or name:find('sidestep')", "name == 'loco_walk' or name:find('turn')"] {
        trips(&cart(&with_own(wanted)), 12).iter().for_each(|trip| trip.is_sound(1.2));
    }
}

#[test]
fn an_own_walk_may_have_root_motion_and_sets_the_default_speed() {
    let cart = cart(
        "local events = {}
         for i, name in ipairs({'contact_l', 'passing_l', 'contact_r', 'passing_r'}) do
           events[i] = {t = (i - 1) / 4, name = name}
         end
         figure('m', 0.9, nil, {loco_walk = {
           length = 1, loop = true, root_motion = 'hips', events = events, curves = {plant_l = {}, plant_r = {}},
           tracks = {hips = {{t = 0, position = {0, 0, 0}}, {t = 1, position = {0, 0, 1.4}}}},
         }})
         trial.start({model = 'm'}, 0.9, nil, function(walker)
           assert(math.abs(walker.speed - 1.4) < 1e-3, walker.speed)
           trial.trip(walker, 7, -7, 10)
         end)",
    );
    let trip = &trips(&cart, 1)[0];
    trip.arrives();
    // The turn and the stop take about 2.5 s over 1.2 m of the 9.9.
    assert!(trip.states == "turn walk stop idle" && (trip.seconds - 8.7 / 1.4 - 2.5).abs() < 0.5, "{trip:#?}");
}

/// A skeleton in centimetres, facing +X, with its legs apart and its arms straight out.
fn t_pose() -> String {
    let joint = |name: &str, offset: String, below: String| {
        format!("JOINT {name} {{ OFFSET {offset} CHANNELS 3 Zrotation Xrotation Yrotation {below} }}\n")
    };
    let limbs = [("l", -1), ("r", 1)].map(|(side, z)| {
        let chain = |links: [(&str, i32, i32); 3]| {
            links.iter().rev().fold("End Site { OFFSET 5 0 0 }".into(), |below, (name, up, out)| {
                joint(&format!("{name}_{side}"), format!("0 {up} {}", out * z), below)
            })
        };
        chain([("thigh", 0, 10), ("shin", -40, 8), ("foot", -40, 8)])
            + &chain([("UpperArm", 50, 20), ("Forearm", 0, 30), ("hand", 0, 25)])
    });
    let root = format!("ROOT pelvis {{ OFFSET 0 88 0 CHANNELS 3 Xposition Yposition Zposition {} }}", limbs.concat());
    format!("HIERARCHY\n{root}\nMOTION\nFrames: 1\nFrame Time: 0.1\n{}\n", "0 ".repeat(39))
}

#[test]
fn an_imported_rig_walks_with_its_arms_lowered() {
    let feet = ["l", "r"].map(|side| json!({"bone": format!("foot_{side}"), "curve": side}));
    let model =
        json!({"veduta": "model/1", "source": "take.bvh", "scale": 0.01, "rotation_deg": [0, -90, 0], "feet": feet});
    let cart = cart(
        "trial.start({model = 'actor'}, 0, {speed = 1.2}, function(walker)
           local e = walker.entity
           e.y = -select(2, e:bone_position('foot_l'))
           for n = 1, 6 do trial.trip(walker, trial.anywhere(walker, n * 0.7)) end
           local shoulder, hand = select(2, e:bone_position('UpperArm_l')), select(2, e:bone_position('hand_l'))
           assert(shoulder - hand > 0.5, shoulder - hand)
         end)",
    );
    trips(&cart.with("take.bvh", t_pose()).with_json("actor.json", model), 6)
        .iter()
        .for_each(|trip| trip.is_sound(1.0));
}
