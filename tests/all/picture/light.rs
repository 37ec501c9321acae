//! The sun, point lights, fog and both kinds of shadow.

use super::*;

const FLOOR: &str = "scene.spawn{model = 'cube', scale = {20, 1, 20}, position = {0, -0.5, 0}, material = '#c8c8c8'}\n";

/// A sun 45° up in the west, seen from above: a shadow is as long as its caster is high, and falls to the right.
fn sunny(lua: &str) -> Cart {
    let sun = json!({ "direction": [1, -1, 0], "color": "#fff", "ambient": "#333", "shadows": true });
    stage(&format!("{FLOOR}{lua}"), json!({ "camera": from_above(), "light": sun }))
}

const SHADED: f64 = 200.0 * 0.2;
const SUNLIT: f64 = SHADED + 200.0 * std::f64::consts::FRAC_1_SQRT_2;

#[test]
fn a_lit_colour_is_albedo_times_ambient_plus_the_sun_by_its_angle() {
    let lua = "scene.spawn{model = 'cube', material = '#c86432', rotation = {0, 60, 0}}
        function game.update() scene.light.direction = {0, 0, 1} scene.background = '#123456' end";
    let sun = json!({ "direction": [0, 0, -7], "color": "#808080", "ambient": "#202020" });
    let [before, after] = shoot(&stage(lua, json!({ "light": sun })), [0, 1]);
    let lit = |cosine: f64| [200.0, 100.0, 50.0].map(|albedo| (albedo * (32.0 + 128.0 * cosine) / 255.0).round() as u8);
    before.shows(0.4, 0.0, lit(0.5)).shows(-0.3, 0.0, lit(0.866));
    after.shows(0.4, 0.0, lit(0.0)).shows(1.5, 0.0, [0x12, 0x34, 0x56]);
}

#[test]
fn forty_point_lights_each_light_the_pixels_within_their_radius() {
    let lua = "for i = 0, 39 do
          scene.spawn{position = {i % 8 * 0.4 - 1.4, 0.1, i // 8 * 0.4 - 0.8}, light = {radius = 0.2, color = '#f00'}}
        end
        function game.update() scene.entities()[2].light.intensity = 0.5 scene.entities()[3].light = nil end";
    let dark = json!({ "camera": from_above(), "light": { "color": "#000", "ambient": "#000" } });
    let [before, after] = shoot(&stage(&format!("{FLOOR}{lua}"), dark), [0, 1]);
    // The pixel's middle is 5 mm from the point under the lamp, each way.
    let squared: f64 = 0.01 + 2.0 * 0.005 * 0.005;
    let under = 200.0 * (1.0 - squared / 0.04).powi(2) * 0.1 / squared.sqrt();
    for lamp in 0..40 {
        let (x, y) = (f64::from(lamp % 8) * 0.4 - 1.4, 0.8 - f64::from(lamp / 8) * 0.4);
        before.shows(x, y, [under as u8, 0, 0]).shows(x + 0.18, y, BLACK);
    }
    after.shows(-1.4, 0.8, [(under / 2.0) as u8, 0, 0]).shows(-1.0, 0.8, BLACK);
}

#[test]
fn fog_mixes_in_by_depth() {
    let lua = "for i = -1, 1 do scene.spawn{model = 'cube', material = '#f00', scale = {0.5, 1, 1}, position = {i, 0, -0.5 - 8 * i}} end
        function game.update() if engine.tick == 1 then scene.fog.far = 25 else scene.fog = nil end end";
    let [thick, thin, none] =
        shoot(&stage(lua, json!({ "fog": { "color": "#00f", "near": 5, "far": 15 } })), [0, 1, 2]);
    thick.shows(-1.0, 0.0, RED).shows(0.0, 0.0, [128, 0, 128]).shows(1.0, 0.0, BLUE);
    thin.shows(0.0, 0.0, [191, 0, 64]);
    none.shows(1.0, 0.0, RED);
}

#[test]
fn the_sky_is_spared_by_fog_and_casts_no_shadow() {
    let lua = "scene.spawn{model = 'cube', material = '#f00', scale = {3, 3, 1}, position = {0, 0, -0.5}}
        scene.spawn{model = 'cube', material = 'moon', scale = {0.4, 0.4, 0.01}, position = {-0.5, 0.5, 1}}
        scene.spawn{model = 'cube', material = '#0f0', scale = {0.4, 0.4, 0.01}, position = {-0.5, -0.5, 1}}
        function game.update() scene.fog = {color = '#00f', far = 1} end";
    let light = json!({ "direction": [1, 0, -1], "color": "#fff", "ambient": "#000", "shadows": true });
    let moon = material(json!({ "albedo": "#0f0", "unlit": true, "fog": false }));
    let [clear, foggy] = shoot(&stage(lua, json!({ "light": light })).with_json("moon.json", moon), [0, 1]);
    // The wall takes the sun at 45°, and 255 × cos 45° is 180.
    clear.shows(0.5, 0.5, [180, 0, 0]).shows(0.5, -0.5, BLACK);
    foggy.shows(-0.5, 0.5, GREEN).shows(-0.5, -0.5, BLUE);
}

#[test]
fn settings_are_live_objects_that_can_be_copied_and_refuse_what_a_scene_would() {
    let lua = "a, b = scene.spawn{light = {radius = 0.7}}, scene.spawn{trail = {color = {'#fff', '#0008ff00'}}}
        b.light = a.light a.light.radius = 2
        print(a.light.radius, b.light.radius, b.light.color, b.trail.color[2], b.trail.axis, scene.fog, scene.light.shadows)
        print(pcall(function() a.light.radius = -1 end))
        print(pcall(function() scene.fog = {near = 9, far = 3} end))
        local kept = a.light a.light = nil print(pcall(function() return kept.radius end))
        b.light.radios = 1";
    let said =
        ["2.0\t0.7\t#ffffff\t#0008ff00\tnil\tnil\tfalse", "0 or more", "far (3)", "has been removed", "\"radius\""];
    Cart::new(lua).run(0).fails_with(&said);
}

#[test]
fn a_sun_shadow_has_its_casters_outline_and_fades_with_it() {
    let lua = "e = scene.spawn{model = 'cube', scale = {0.6, 0.001, 0.6}, position = {-1, 1, 0}}
        scene.spawn{model = 'cube', scale = {0.4, 0.001, 0.4}, position = {-7, 8, -0.8}}
        function game.update() e.opacity = 1 / 3 scene.light.shadows = engine.tick == 1 end";
    let [solid, faded, off] = shoot(&sunny(lua), [0, 1, 2]);
    for (x, y) in [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)] {
        solid.shows(x * 0.27, y * 0.27, grey(SHADED)).shows(x * 0.33, y * 0.33, grey(SUNLIT));
    }
    // Its caster is far out of the picture.
    solid.shows(1.0, 0.8, grey(SHADED));
    faded.shows(0.0, 0.0, grey(SHADED + (SUNLIT - SHADED) * 2.0 / 3.0));
    off.shows(0.0, 0.0, grey(SUNLIT));
}

#[test]
fn a_sky_that_is_inside_out_lets_the_sun_in() {
    let sky = model(json!([{ "shape": "sphere", "radius": 30, "flip_normals": true }]));
    let lua = "scene.spawn{model = 'sky'} scene.spawn{model = 'cube', scale = 0.3, position = {-1, 1, 0}}";
    let [shot] = shoot(&sunny(lua).with_json("sky.json", sky), [0]);
    shot.shows(0.0, 0.0, grey(SHADED)).shows(1.0, 0.0, grey(SUNLIT));
}

#[test]
fn no_surface_shades_itself_at_any_height_of_the_sun() {
    let lua = "scene.spawn{model = 'cube', position = {3, 0.5, -3}}
        camera.set{ortho = false, position = {0, 3, 3}, target = {0, 0, 1}}
        function game.update()
          local height = math.rad(({5, 20, 45, 89})[engine.tick])
          scene.light.direction = {0.6 * math.cos(height), -math.sin(height), -0.8 * math.cos(height)}
        end";
    for (shot, height) in shoot(&sunny(lua), [1, 2, 3, 4]).iter().zip([5.0f64, 20.0, 45.0, 89.0]) {
        for (x, y) in (0..320).flat_map(|x| (90..240).map(move |y| (x, y))) {
            shot.pixel(x, y, grey(SHADED + 200.0 * height.to_radians().sin()));
        }
    }
}

#[test]
fn a_shadow_stays_still_on_the_ground_while_the_camera_moves() {
    let lua = "scene.spawn{model = 'cube', scale = 0.5, rotation = {20, 30, 0}, position = {-1, 1, 0}}
        function game.update() camera.set{position = {0.07, 10, 0.03}, target = {0.07, 0, 0.03}} end";
    let [before, after] = shoot(&sunny(lua), [0, 1]);
    before.shows(0.0, 0.0, grey(SHADED));
    for (before, after) in before.0.iter().zip(&after.0) {
        let moved = |(x, y): (u32, u32)| before[(x, y)][0].abs_diff(after[(x - 7, y - 3)][0]);
        assert!((110..230).flat_map(|x| (60..180).map(move |y| (x, y))).map(moved).max() <= Some(3));
    }
}

#[test]
fn a_contact_shadow_falls_on_what_is_below_and_fades_with_height_and_opacity() {
    let lua = "scene.spawn{shadow = 0.5, position = {-1, 0, -0.6}}
        scene.spawn{shadow = 0.5, position = {0, 2, -0.6}}
        scene.spawn{shadow = 0.5, position = {1, 0, -0.6}, opacity = 0.5}
        scene.spawn{shadow = 0.5, position = {-1, 0, 0.6}}
        scene.spawn{model = 'cube', scale = 0.2, position = {-1, 1, 0.6}}
        scene.spawn{model = 'cube', scale = 0.2, position = {1, 0.1, 0.6}, shadow = 0.5}";
    let [shot] = shoot(&stage(&format!("{FLOOR}{lua}"), json!({ "camera": from_above() })), [0]);
    // It takes half the light, and is gone at a drop of 2 m and four radii.
    shot.shows(-1.0, 0.6, grey(100.0)).shows(0.0, 0.6, grey(150.0)).shows(1.0, 0.6, grey(150.0));
    shot.shows(-0.5, 0.6, grey(200.0)).shows(-1.0, -0.6, WHITE).shows(1.0, -0.6, WHITE).shows(1.15, -0.6, grey(100.0));
}

#[test]
fn a_contact_shadow_stops_at_a_floor_but_passes_a_rail() {
    // Each shelf covers a disc's four rays, or just two of them, and leaves its rim in sight.
    let lua = "for x, width in pairs{[-1] = 0.6, [1] = 0.1} do
          scene.spawn{model = 'cube', scale = {width, 0.1, 0.6}, position = {x, 1.95, 0}}
          scene.spawn{shadow = 0.5, position = {x, 2, 0}}
        end";
    let [shot] = shoot(&stage(&format!("{FLOOR}{lua}"), json!({ "camera": from_above() })), [0]);
    shot.shows(-1.35, 0.0, grey(200.0)).shows(1.15, 0.0, grey(150.0));
}
