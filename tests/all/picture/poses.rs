//! Bones and skins in the picture.

use super::*;

/// A bar that hangs 1 m from the origin, and has swung out to +X after half a second.
fn arm() -> Value {
    json!({
        "veduta": "model/1",
        "bones": [{ "name": "arm", "position": [0, 0, 0] }, { "name": "hand", "parent": "arm", "position": [0, -1, 0] }],
        "parts": [with(block([0.2, 1.0, 0.2], [0.0, -0.5, 0.0]), json!({ "bone": "arm", "name": "sleeve" }))],
        "animations": {
            "raise": { "tracks": { "arm": [{ "t": 0, "rotation_deg": [0, 0, 0] }, { "t": 0.5, "rotation_deg": [0, 0, 90] }] } },
            "reach": { "length": 1, "tracks": { "arm": [{ "t": 0, "position": [-40, 0, 0] }] } },
            "swell": { "length": 1, "tracks": { "arm": [{ "t": 0, "scale": [20, 20, 20] }] } },
        },
    })
}

#[test]
fn a_frame_shows_its_ticks_pose_with_the_riders_on_it() {
    let lua = "e = scene.spawn{model = 'arm', anim = 'raise', material = '#f00'}
        scene.spawn{model = 'cube', scale = 0.2, material = '#0f0', parent = e, bone = 'hand', position = {0, -0.1, 0}}";
    let [down, out] = shoot(&stage(lua, json!({})).with_json("arm.json", arm()), [0, 30]);
    assert_eq!([down.extent(), out.extent()], [Some([150, 120, 169, 239]), Some([160, 110, 279, 129])]);
    out.shows(0.9, 0.0, RED).shows(1.1, 0.0, GREEN);
}

#[test]
fn a_crowd_keeps_to_its_way_round_in_a_fade_whose_poses_pass_half_a_turn_apart() {
    let lua = "mesh.animation('arm', 'over', {tracks = {arm = {{t = 0, rotation = {0, 0, 150}}, {t = 1, rotation = {0, 0, 210}}}}})
        for i = 0, 1100 do scene.spawn{model = 'arm', position = {9 * i, 0, 0}}:play('over', 1) end";
    let shots = shoot(&stage(lua, json!({})).with_json("arm.json", arm()), [20, 40, 70]);
    for (shot, degrees) in shots.iter().zip([170.0 / 3.0, 190.0 * 2.0 / 3.0, 210.0]) {
        let (sin, cos) = f64::to_radians(degrees).sin_cos();
        shot.shows(0.8 * sin, -0.8 * cos, WHITE);
    }
}

#[test]
fn whatever_brings_a_part_or_a_rider_into_view_it_is_drawn() {
    let ways = [
        "scene.spawn{model = 'arm', anim = 'reach', position = {40, 0.5, 0}}",
        "scene.spawn{model = 'arm', anim = 'swell', position = {0, 15, 0}}",
        "scene.spawn{model = 'arm', position = {0, 30, 0}}:pose_offset('arm', 0, -29.5, 0)",
        "scene.spawn{model = 'arm', position = {0, 30, 0}}:pose_scale('arm', 1, 40, 1)",
        "scene.spawn{model = 'cube', parent = scene.spawn{model = 'arm', position = {0, 31, 0}}, bone = 'hand', position = {0, -30, 0}}",
        "scene.spawn{model = 'cube', parent = scene.spawn{model = 'arm', anim = 'swell', position = {0, 120, 0}}, bone = 'hand', position = {0, -5, 0}, scale = 0.05}",
        "scene.spawn{model = 'arm', parent = scene.spawn{scale = 50, position = {0, 30, 0}}}",
    ];
    let steps = ways.map(|way| format!("function() {way} end")).join(",\n");
    let lua = format!(
        "local ways = {{{steps}}}
        function game.update() for _, e in ipairs(scene.entities()) do e:despawn() end ways[engine.tick]() end"
    );
    for shot in shoot(&stage(&lua, json!({})).with_json("arm.json", arm()), [1, 2, 3, 4, 5, 6, 7]) {
        shot.shows(0.0, 0.0, WHITE);
    }
}

#[test]
fn a_sun_shadow_follows_the_pose() {
    let lua = "scene.spawn{model = 'cube', scale = {9, 9, 1}, position = {0, 0, -0.5}}
        scene.spawn{model = 'arm', anim = 'raise', position = {0, 2, 2}}";
    let sun = json!({ "direction": [0, -1, -1], "color": "#fff", "ambient": "#000", "shadows": true });
    let [down, out] = shoot(&stage(lua, json!({ "light": sun })).with_json("arm.json", arm()), [0, 30]);
    let lit = grey(255.0 * std::f64::consts::FRAC_1_SQRT_2);
    down.shows(0.0, -0.7, BLACK).shows(0.7, 0.0, lit);
    out.shows(0.0, -0.7, lit).shows(0.7, 0.0, BLACK);
}

#[test]
fn a_weighted_vertex_lies_between_its_bones() {
    let strip = json!({
        "veduta": "model/1",
        "bones": [{ "name": "a", "position": [0, 0, 0] }, { "name": "b", "position": [0, 0, 0] }],
        "parts": [{
            "shape": "mesh", "vertices": [[0, 0, 0], [0.5, 0, 0], [0.5, 0.5, 0], [0, 0.5, 0]], "faces": [[0, 1, 2, 3]],
            "weights": [{ "a": 1 }, { "a": 3, "b": 1 }, { "a": 3, "b": 1 }, { "a": 1 }],
        }],
    });
    let cart =
        stage("scene.spawn{model = 'strip'}:pose_offset('b', 2, 0, 0)", json!({})).with_json("strip.json", strip);
    assert_eq!(shoot(&cart, [0])[0].extent(), Some([160, 70, 259, 119]));
}

#[test]
fn a_skins_effects_ride_its_bone_for_as_long_as_it_is_worn() {
    let spark = json!({ "rate": 60, "life": 0.01, "speed": 0, "size": 0.1, "color": "#0f0", "shape": "square" });
    let torch = json!({ "veduta": "skin/1", "hide": ["sleeve"], "effects": [
        { "bone": "hand", "position": [0, -0.3, 0], "particles": spark },
        { "bone": "hand", "light": { "color": "#f00", "radius": 1 } },
    ] });
    let lua = "scene.spawn{model = 'cube', scale = {9, 9, 1}, position = {0, 0, -1}}
        e = scene.spawn{model = 'arm', anim = 'raise'}
        function game.update()
          if engine.tick == 20 then e:add_skin('torch') elseif engine.tick == 40 then e:remove_skin('torch') end
        end";
    let cart = stage(lua, json!({ "light": { "color": "#000", "ambient": "#000" } }));
    let [worn, off] = shoot(&cart.with_json("arm.json", arm()).with_json("torch.json", torch), [39, 40]);
    worn.shows(1.3, 0.0, GREEN).shows(1.0, 0.0, [(255.0 * 0.75 * 0.75) as u8, 0, 0]);
    assert_eq!(off.extent(), None);
}
