//! Materials, textures, blending, and what one entity changes of them.

use super::*;

#[test]
fn a_part_takes_its_own_material_then_its_entitys_and_a_tint_multiplies_both() {
    let pair = model(json!([
        with(block([0.4; 3], [-0.3, 0.0, 0.0]), json!({ "material": "steel" })),
        block([0.4; 3], [0.3, 0.0, 0.0])
    ]));
    let lua = "scene.spawn{model = 'pair', position = {0, 0.8, 0}}
        scene.spawn{model = 'pair', material = 0x00ff00}
        e = scene.spawn{model = 'pair', position = {0, -0.8, 0}}
        function game.update() e.material, e.color = '#ff0', '#800000' end";
    let steel = material(json!({ "albedo": "#336699", "unlit": true }));
    let [before, after] =
        shoot(&stage(lua, json!({})).with_json("pair.json", pair).with_json("steel.json", steel), [0, 1]);
    before
        .shows(-0.3, 0.8, [51, 102, 153])
        .shows(0.3, 0.8, WHITE)
        .shows(-0.3, 0.0, [51, 102, 153])
        .shows(0.3, 0.0, GREEN);
    before.shows(0.3, -0.8, WHITE);
    after.shows(-0.3, -0.8, [26, 0, 0]).shows(0.3, -0.8, [128, 0, 0]);
}

#[test]
fn a_texture_starts_at_the_top_left_and_a_grid_shows_the_entitys_frame() {
    let sheet = png(&[[[255, 0, 0, 255], [0, 255, 0, 255]], [[0, 0, 255, 255], [255, 255, 255, 0]]]);
    let lua = "scene.spawn{model = 'cube', material = 'whole', position = {-0.6, 0, 0}}
        e = scene.spawn{model = 'cube', material = 'frames', position = {0.6, 0, 0}, frame = 1}
        function game.update() e.frame = -2 end";
    let cart = stage(lua, json!({}))
        .with("sheet.png", sheet)
        .with_json("whole.json", material(json!({ "texture": "sheet", "filter": "nearest", "alpha": "cutout" })))
        .with_json("frames.json", material(json!({ "texture": "sheet", "grid": [2, 2] })));
    let [before, after] = shoot(&cart, [0, 1]);
    before.shows(-0.85, 0.25, RED).shows(-0.35, 0.25, GREEN).shows(-0.85, -0.25, BLUE).shows(-0.35, -0.25, BLACK);
    for (x, y) in [(0.11, 0.49), (0.6, 0.0), (1.09, -0.49)] {
        before.shows(x, y, GREEN);
        after.shows(x, y, BLUE);
    }
}

#[test]
fn blended_surfaces_go_by_layer_and_then_from_far_to_near() {
    let lua = "for x, layer in pairs{[-0.6] = 0, [0.6] = 1} do
          scene.spawn{model = 'cube', material = '#ff000080', position = {x, 0, 2}}
          scene.spawn{model = 'cube', material = '#0000ff80', position = {x, 0, 0}, layer = layer}
        end
        scene.spawn{model = 'cube', material = '#0f0', position = {0, -0.8, 4}, scale = {4, 1, 1}}";
    let [shot] = shoot(&stage(lua, json!({})), [0]);
    shot.shows(-0.6, 0.0, [128, 0, 64]).shows(0.6, 0.0, [64, 0, 128]).shows(0.6, -0.4, GREEN);
}

#[test]
fn a_back_face_shows_only_with_cull_none_and_a_mirror_turns_nothing_inside_out() {
    let lua = "scene.spawn{model = 'sheet', rotation = {-90, 0, 0}, position = {-1, 0, 0}}
        scene.spawn{model = 'sheet', rotation = {-90, 0, 0}, material = 'cloth'}
        scene.spawn{model = 'sheet', rotation = {90, 0, 0}, position = {1, 0, 0}, scale = {-1, 1, 1}}";
    let cart = stage(lua, json!({ "light": { "direction": [0, 0, -1], "color": "#808080", "ambient": "#000" } }))
        .with_json("sheet.json", model(json!([{ "shape": "plane", "size": [0.5, 0.5] }])))
        .with_json("cloth.json", material(json!({ "cull": "none" })));
    let [shot] = shoot(&cart, [0]);
    shot.shows(-1.0, 0.0, BLACK).shows(0.0, 0.0, [128; 3]).shows(1.0, 0.0, [128; 3]);
}

#[test]
fn an_entity_fades_as_one_solid_with_its_children_and_hides_with_them() {
    let lua = "e = scene.spawn{model = 'cube', material = '#f00', opacity = 0.5}
        scene.spawn{model = 'cube', material = '#0f0', parent = e, position = {0.75, 0, -2}}
        function game.update() e.opacity, e.visible = 7, engine.tick == 1 end";
    let [faded, whole, hidden] = shoot(&stage(lua, json!({})), [0, 1, 2]);
    faded.shows(0.0, 0.0, [128, 0, 0]).shows(0.4, 0.0, [128, 0, 0]).shows(1.0, 0.0, [0, 128, 0]);
    whole.shows(0.4, 0.0, RED).shows(1.0, 0.0, GREEN);
    assert_eq!(hidden.extent(), None);
}

#[test]
fn set_part_changes_one_part_of_one_entity_until_it_is_taken_back() {
    let part = |name, x| with(block([0.4; 3], [x, 0.0, 0.0]), json!({ "name": name, "material": "led" }));
    let lua = "scene.spawn{model = 'row', position = {0, 0.5, 0}}
        e = scene.spawn{model = 'row', glow = 0.5}
        e:set_part('a', {visible = false}) e:set_part('b', {color = '#00f'}) e:set_part('b', {glow = 0.5})
        function game.update() e:set_part('a', {visible = true}) e:set_part('b') end";
    let cart = stage(lua, json!({}))
        .with_json("row.json", model(json!([part("a", -0.5), part("b", 0.0), part("c", 0.5)])))
        .with_json("led.json", material(json!({ "albedo": "#400000", "emissive": "#00c800" })));
    let [changed, restored] = shoot(&cart, [0, 1]);
    changed.shows(-0.5, 0.0, BLACK).shows(0.0, 0.0, [0, 50, 255]).shows(0.5, 0.0, [64, 100, 0]);
    changed.shows(-0.5, 0.5, [64, 200, 0]).shows(0.0, 0.5, [64, 200, 0]);
    restored.shows(-0.5, 0.0, [64, 100, 0]).shows(0.0, 0.0, [64, 100, 0]);
    cart.write("main.lua", "scene.spawn{model = 'row'}:set_part('d', {})");
    cart.run(0).fails_with(&["main.lua:1", "no part named \"d\""]);
}

#[test]
fn a_far_entity_shows_its_stand_in_and_a_farther_one_nothing() {
    let colored = |color| model(json!([with(block([0.5; 3], [0.0; 3]), json!({ "material": color }))]));
    let near = with(colored("#f00"), json!({ "lod": [{ "distance": 15, "model": "far" }], "draw_distance": 25 }));
    let lua = "for i = -1, 1 do scene.spawn{model = 'near', position = {i, 0, -10 - 10 * i}} end";
    let [shot] = shoot(&stage(lua, json!({})).with_json("near.json", near).with_json("far.json", colored("#00f")), [0]);
    shot.shows(-1.0, 0.0, RED).shows(0.0, 0.0, BLUE).shows(1.0, 0.0, BLACK);
}

#[test]
fn looks_read_back_as_they_were_written() {
    let lua = "e = scene.spawn{material = '#369', opacity = 0.3}
        print(e.material, e.color, e.frame, e.layer, e.opacity, e.glow, e.shadow, e.particle_rate, e.light, e.trail)
        e.material, e.color, e.frame, e.layer, e.glow, e.shadow = nil, 0x102030, 3.0, -2, -1, 0.4
        print(e.material, e.color, e.frame, e.layer, e.glow, e.shadow)
        e.frame = 1.5";
    let ran = Cart::new(lua).run(0).fails_with(&["main.lua:5", "whole number"]);
    let want = "#336699 #ffffff 0 0 0.3 1.0 0.0 1.0 nil nil\nnil #102030 3 -2 0.0 0.4\n";
    assert_eq!(ran.stdout.replace('\t', " "), want);
}

#[test]
fn extreme_places_and_sizes_spoil_nothing_else() {
    let lua = "scene.spawn{model = 'cube', material = '#0f0', position = {0, 0, 5}}
        for _, n in ipairs{0, 1e-38, 3e38, -3e38} do
          local far = scene.spawn{model = 'cube', position = {n, n, -5}, scale = n, shadow = math.abs(n), trail = {}}
          scene.spawn{model = 'cube', parent = far, scale = n, position = {n, 0, 0}, light = {radius = math.abs(n)},
            particles = {speed = n, gravity = n, drag = math.abs(n)}}
        end";
    let [shot] = shoot(&stage(lua, json!({ "light": { "color": "#000", "ambient": "#fff", "shadows": true } })), [3]);
    shot.shows(0.0, 0.0, GREEN);
}
