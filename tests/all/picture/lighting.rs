//! Physical and toon lighting, ambient light from two sides, skies and cascaded shadows.

use super::*;

const SLAB: &str = "scene.spawn{model = 'cube', material = 'paint', scale = {2, 2, 0.1}}\n";

fn linear(level: f64) -> f64 {
    ((level / 255.0 + 0.055) / 1.055).powf(2.4)
}

fn encoded(light: f64) -> f64 {
    255.0 * (1.055 * light.powf(1.0 / 2.4) - 0.055)
}

fn ball() -> Value {
    model(json!([{ "shape": "sphere", "radius": 1, "segments": 96, "rings": 48 }]))
}

fn physical(lua: &str, light: Value, paint: Value) -> Cart {
    let cart = stage(lua, json!({ "picture": { "lighting": "physical" }, "light": light }));
    cart.with_json("paint.json", material(paint)).with_json("ball.json", ball())
}

#[test]
fn ambient_light_runs_from_the_ground_to_the_sky_as_a_surface_turns_up() {
    let light = json!({ "color": "#000", "ambient": "#0f0", "sky": "#00f", "ground": "#f00" });
    let lua = "scene.spawn{model = 'ball'} function game.update() scene.light.ground = nil end";
    let [both, one] = shoot(&stage(lua, json!({ "light": light })).with_json("ball.json", ball()), [0, 1]);
    // The pixel's middle is at a height of 0.595.
    let (up, down) = ((255.0 * 0.7975) as u8, (255.0 * 0.2025) as u8);
    both.shows(0.0, 0.6, [down, 0, up]).shows(0.0, -0.59, [up, 0, down]);
    one.shows(0.0, 0.6, [0, down, up]);
}

#[test]
fn physical_light_is_linear() {
    let sun = json!({ "direction": [0.866, 0, -0.5], "color": "#fff", "ambient": "#000" });
    let lua = format!("{SLAB} function game.update() scene.picture.exposure = 0.5 end");
    let [full, half] = shoot(&physical(&lua, sun, json!({ "albedo": "#c8c8c8", "roughness": 1 })), [0, 1]);
    // At a roughness of 1, GGX reflects F / (2 (cos to the light + cos to the eye)), and F is 0.04.
    let light = (linear(200.0) + 0.04 / 3.0) * 0.5;
    full.shows(0.0, 0.0, grey(encoded(light)));
    half.shows(0.0, 0.0, grey(encoded(light / 2.0)));
}

#[test]
fn firelight_stays_orange_however_strong_it_is() {
    let lua = format!("{SLAB} scene.spawn{{position = {{0, 0, 1}}, light = {{color = '#ff9040', intensity = 6}}}}");
    let [shot] = shoot(&physical(&lua, json!({ "color": "#000", "ambient": "#000" }), json!({})), [0]);
    for [red, green, blue] in shot.0.iter().map(|picture| picture[(160, 120)].0) {
        assert!(red > 245 && green < red - 25 && blue < green - 10, "{red}, {green}, {blue}");
    }
}

#[test]
fn polished_metal_mirrors_the_sky_in_its_own_colour() {
    let lua = "scene.spawn{model = 'ball', material = 'paint'} scene.background = {'#c8c8c8', '#c8c8c8'}";
    let dark = json!({ "color": "#000", "ambient": "#000" });
    let [shot] = shoot(&physical(lua, dark, json!({ "albedo": "#ff0", "metallic": 1, "roughness": 0 })), [0]);
    shot.shows(0.0, 0.3, [200, 200, 0]).shows(0.0, -0.3, BLACK);
}

#[test]
fn a_normal_map_tilts_a_surface_right_with_red_and_up_with_green() {
    let lua = format!(
        "{SLAB} function game.update() scene.light.direction = ({{{{0, -1, 0}}, {{1, 0, 0}}, {{0, 1, 0}}}})[engine.tick] end"
    );
    let sun = json!({ "direction": [-1, 0, 0], "color": "#fff", "ambient": "#000" });
    // The normal (0.6, 0.48, 0.64).
    let cart = physical(&lua, sun, json!({ "albedo": "#c8c8c8", "roughness": 1, "normal": "tilt" }));
    cart.write("tilt.png", png(&[[[204, 189, 209, 255]]]));
    let lit = |cosine: f64| grey(encoded((linear(200.0) + 0.04 / (2.0 * (cosine + 0.64))) * cosine));
    for (shot, want) in shoot(&cart, [0, 1, 2, 3]).iter().zip([lit(0.6), lit(0.48), BLACK, BLACK]) {
        shot.shows(0.2, 0.1, want);
    }
}

#[test]
fn a_gltfs_maps_show_under_physical_lighting_and_not_under_plain() {
    use base64::Engine;
    let uri = |bytes: &[u8]| {
        format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes))
    };
    let corners: [f32; 15] = [-1.0, -1.0, 0.0, 3.0, -1.0, 0.0, -1.0, 3.0, 0.0, 0.0, 0.5, 2.0, 0.5, 0.0, 0.5];
    let (clear, green) = ([0, 0, 0, 255], [0, 180, 0, 255]);
    let file = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": 0 }] }],
        "materials": [{
            "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 0, 1] },
            "emissiveFactor": [1, 1, 1],
            "emissiveTexture": { "index": 0 },
        }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": uri(&png(&[[clear, clear, green, green]])) }],
        "buffers": [{ "byteLength": 60, "uri": uri(bytemuck::cast_slice(&corners)) }],
        "bufferViews": [{ "buffer": 0, "byteLength": 60 }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-1, -1, 0], "max": [3, 3, 0] },
            { "bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2" },
        ],
    });
    let lua = "scene.spawn{model = 'sign'} function game.update() scene.picture.lighting = 'physical' end";
    let [plain, physical] = shoot(&stage(lua, json!({})).with_json("sign.gltf", file), [0, 1]);
    plain.shows(0.5, 0.0, BLACK);
    physical.shows(0.5, 0.0, [0, 180, 0]).shows(-0.5, 0.0, BLACK);
}

#[test]
fn toon_light_has_three_bands_and_a_rim_on_what_is_curved() {
    let light = json!({ "direction": [-1, 0, 0], "color": "#808080", "ambient": "#404040" });
    let cart = stage(
        "scene.spawn{model = 'ball', material = '#c8c8c8'}",
        json!({ "picture": { "lighting": "toon" }, "light": light }),
    );
    let [shot] = shoot(&cart.with_json("ball.json", ball()), [0]);
    let band = |sun: f64| grey(200.0 * (64.0 + 128.0 * sun) / 255.0);
    for (x, sun) in [(-0.8, 0.0), (-0.1, 0.0), (0.1, 0.6), (0.45, 0.6), (0.55, 1.0), (0.9, 1.0)] {
        shot.shows(x, 0.0, band(sun));
    }
    assert!(shot.0.iter().all(|picture| picture[(257, 120)][0] > band(1.0)[0] + 30));
}

#[test]
fn a_light_can_be_named_and_then_changed() {
    let lua = "local seen = {}
        for _, name in ipairs{'day', 'dusk', 'night', 'indoor'} do
          scene.light = name
          assert(scene.light.shadows and scene.light.sky ~= scene.light.ground and not seen[scene.light.color])
          seen[scene.light.color] = true
        end
        local sky = scene.light.sky
        scene.light.shadows = false
        assert(scene.light.sky == sky)
        scene.light.ambient = '#000' assert(not scene.light.sky and not scene.light.ground)
        scene.light = 'dask'";
    stage(lua, json!({ "light": "night" })).run(0).fails_with(&["main.lua:11", "dusk"]);
}

#[test]
fn a_sky_runs_from_overhead_to_the_horizon_and_fog_takes_its_colours() {
    let lua = "scene.background = {'#00f', '#0f0', '#f00'}
        assert(scene.background[2] == '#00ff00')
        function game.update()
          camera.set{ortho = false, fov = 1, position = {0, 0, 0}, target = ({{0, 1, 0}, {0, -0.1, -1}, {0, 1, 0}})[engine.tick]}
          if engine.tick == 3 then scene.fog = {far = 2} scene.spawn{model = 'cube', position = {0, 9, 0}} end
        end";
    let [flat, up, level, fogged] = shoot(&stage(lua, json!({})), [0, 1, 2, 3]);
    flat.pixel(9, 0, BLUE).pixel(9, 120, GREEN).pixel(9, 180, [129, 126, 0]).pixel(9, 239, RED);
    up.shows(0.0, 0.0, BLUE);
    level.shows(0.0, 0.0, RED);
    fogged.shows(0.0, 0.0, BLUE);
}

/// A sun from the left, 45° up, over a floor with a post at the camera's feet and a wall 100 m away.
fn wide_scene(lua: &str) -> Cart {
    let things = "scene.spawn{model = 'cube', scale = {400, 1, 400}, position = {0, -0.5, 0}}
        scene.spawn{model = 'cube', scale = {0.2, 1, 0.4}, position = {-0.5, 0.5, -4}}
        scene.spawn{model = 'cube', scale = {1, 20, 40}, position = {-10, 10, -100}}";
    let light = json!({ "direction": [1, -1, 0], "color": "#fff", "ambient": "#000", "shadows": true });
    let camera = json!({ "position": [0, 4, 0], "look_at": [0, 0, -8], "fov_deg": 60 });
    stage(&format!("{things}\n{lua}"), json!({ "picture": {}, "light": light, "camera": camera }))
}

/// The pixel of [`wide_scene`] that shows a point of the floor.
fn on_floor(x: f64, z: f64) -> (u32, u32) {
    let (sine, cosine) = (0.2f64.sqrt(), 0.8f64.sqrt());
    let (depth, up) = (4.0 * sine - z * cosine, -4.0 * cosine - z * sine);
    let scale = 120.0 / 30f64.to_radians().tan() / depth;
    ((160.0 + x * scale) as u32, (120.0 - up * scale) as u32)
}

#[test]
fn with_a_picture_shadows_are_sharp_nearby_and_still_there_at_a_hundred_metres() {
    let [shot] = shoot(&wide_scene(""), [0]);
    let (lit, (tip, row)) = (grey(255.0 * std::f64::consts::FRAC_1_SQRT_2), on_floor(0.6, -4.0));
    shot.pixel(tip - 3, row, BLACK).pixel(tip + 2, row, lit);
    let ((x, y), (beside, _)) = (on_floor(0.0, -100.0), on_floor(20.0, -100.0));
    shot.pixel(x, y, BLACK).pixel(beside, y, lit);
}

#[test]
fn cascades_stay_sharp_through_a_long_lens() {
    // From straight above, at 100 pixels to the metre.
    let lua = "camera.set{position = {0, 150, -4}, target = {0, 0, -4}, fov = 2 * math.deg(math.atan(1.2 / 150))}";
    let [shot] = shoot(&wide_scene(lua), [0]);
    shot.shows(0.56, 0.0, BLACK).shows(0.63, 0.0, grey(255.0 * std::f64::consts::FRAC_1_SQRT_2));
}

#[test]
fn a_shadow_does_not_shimmer_as_the_camera_moves() {
    // Each tick moves the view by one pixel of the floor, which it faces from 6 m.
    let lua = "function game.late_update()
          local x = engine.tick * 6 * math.tan(math.rad(30)) / 120
          camera.set{position = {x, 6, -4}, target = {x, 0, -4}}
        end
        scene.light.direction = {1, -0.5, 0.37}";
    let [first, later] = shoot(&wide_scene(lua), [0, 7]);
    for (first, later) in first.0.iter().zip(&later.0) {
        let shadow = || (170..260).flat_map(|x| (100..180).map(move |y| (x, y)));
        assert!(shadow().filter(|&at| (20..160).contains(&first[at][0]) && first[at] != first[(300, 10)]).count() > 30);
        assert!(shadow().all(|(x, y)| first[(x, y)][0].abs_diff(later[(x - 7, y)][0]) <= 2));
    }
}
