//! Flashes, outlines, smoothing, and the effects on the whole picture.

use super::*;

fn with_picture(lua: &str, picture: Value) -> Cart {
    stage(lua, json!({ "picture": picture }))
}

#[test]
fn a_flash_is_mixed_in_after_lighting_by_its_alpha() {
    let lua = "e = scene.spawn{model = 'cube', material = '#c80000', flash = '#0000ff40'}
        assert(e.flash == '#0000ff40')
        function game.update() e.flash = engine.tick == 1 and '#fff' or nil end";
    let [some, whole, none] =
        shoot(&stage(lua, json!({ "light": { "color": "#000", "ambient": "#808080" } })), [0, 1, 2]);
    some.shows(0.0, 0.0, [75, 0, 64]);
    whole.shows(0.0, 0.0, WHITE);
    none.shows(0.0, 0.0, [100, 0, 0]);
}

#[test]
fn an_outline_is_as_wide_as_it_says_and_goes_round_the_model_and_its_skins_as_one() {
    let hat = json!({ "veduta": "skin/1", "parts": [block([0.4; 3], [0.0, 0.5, 1.0])] });
    let lua = "e = scene.spawn{model = 'cube', skins = {'hat'}, outline = '#0f0'}
        function game.update() if engine.tick == 1 then e.outline.width = 5 else e.outline = nil end end";
    for smooth in [false, true] {
        let cart = with_picture(lua, json!({ "smooth": smooth })).with_json("hat.json", hat.clone());
        let [thin, thick, none] = shoot(&cart, [0, 1, 2]);
        assert_eq!(
            [thin.extent(), thick.extent(), none.extent()],
            [1, 5, 0].map(|by| Some([110 - by, 50 - by, 209 + by, 169 + by]))
        );
        thick
            .pixel(210, 120, GREEN)
            .pixel(214, 120, GREEN)
            .pixel(209, 120, WHITE)
            .pixel(160, 47, GREEN)
            .shows(0.0, 0.28, WHITE);
    }
}

#[test]
fn an_outline_hides_behind_what_is_nearer_and_fades_with_its_entity() {
    let lua = "e = scene.spawn{model = 'cube', outline = {color = '#0f0', width = 4}}
        scene.spawn{model = 'cube', material = '#f00', position = {0.8, 0, 3}, scale = {1, 0.5, 1}}
        scene.spawn{model = 'cube', material = '#00f', position = {-0.8, 0, -3}, scale = {1, 0.5, 1}}
        function game.update() e.opacity = 0.5 end";
    let [solid, faded] = shoot(&stage(lua, json!({})), [0, 1]);
    solid.shows(0.52, 0.0, RED).shows(0.31, 0.0, RED).shows(0.52, 0.4, GREEN).shows(-0.52, 0.0, GREEN);
    faded.shows(0.52, 0.4, [0, 128, 0]);
}

#[test]
fn a_smooth_edge_has_the_share_of_its_pixel_that_is_covered() {
    let lua = "scene.spawn{model = 'cube', position = {0.005, 0, 0}}";
    let [shot] = shoot(&with_picture(lua, json!({ "smooth": true })), [0]);
    shot.pixel(209, 120, WHITE).pixel(210, 120, grey(127.5)).pixel(211, 120, BLACK);
}

#[test]
fn smoothing_softens_a_cutout_and_calms_distant_pixel_art() {
    let lua = "scene.spawn{model = 'cube', material = 'leaf', position = {-0.8, 0, 0}, rotation = {0, 0, 20}}
        scene.spawn{model = 'cube', material = 'checks', position = {0.8, 0, 0}, scale = 0.11}
        function game.update() scene.picture.smooth = true end";
    let cart = stage(lua, json!({}))
        .with_json("leaf.json", material(json!({ "texture": "half", "alpha": "cutout", "cull": "back" })))
        .with_json("checks.json", material(json!({ "texture": "fine", "filter": "nearest" })));
    cart.write("half.png", png(&[[[255; 4], [255, 255, 255, 0]]]));
    let check = |x: usize, y: usize| if (x + y).is_multiple_of(2) { [255; 4] } else { [0, 0, 0, 255] };
    cart.write("fine.png", png(&(0..64).map(|y| std::array::from_fn::<_, 64, _>(|x| check(x, y))).collect::<Vec<_>>()));
    let [rough, smooth] = shoot(&cart, [0, 1]);
    // Well inside the leaf's square, where its only edges are the cutout's.
    let greys = |picture: &RgbImage| {
        (45..115)
            .flat_map(|x| (110..130).map(move |y| (x, y)))
            .filter(|&at| (30..225).contains(&picture[at][0]))
            .count()
    };
    assert!(rough.0.iter().all(|picture| greys(picture) == 0 && [0, 255].contains(&picture[(240, 120)][0])));
    assert!(smooth.0.iter().all(|picture| greys(picture) > 10));
    smooth.shows(0.8, 0.0, grey(127.5));
}

#[test]
fn only_what_glows_and_is_seen_blooms() {
    let lua = "lamp = scene.spawn{model = 'cube', material = 'lamp', position = {-0.8, 0, 0}, scale = 0.4}
        scene.spawn{model = 'cube', position = {0.8, 0, 2}, scale = 0.5}
        function game.update() lamp.x = 0.8 end";
    for lighting in ["plain", "physical", "toon"] {
        let cart = with_picture(lua, json!({ "bloom": 1, "lighting": lighting, "smooth": lighting == "toon" }));
        let [seen, hidden] =
            shoot(&cart.with_json("lamp.json", material(json!({ "albedo": "#000", "emissive": "#f00" }))), [0, 1]);
        for picture in &seen.0 {
            let [near, farther] = [102, 115].map(|x| picture[(x, 120)].0);
            assert!(near[0] > farther[0] + 10 && farther[0] > 5 && near[1] < 12, "{lighting}: {near:?}, {farther:?}");
        }
        seen.shows(1.08, 0.0, BLACK);
        hidden.shows(1.08, 0.0, BLACK);
    }
}

#[test]
fn the_strongest_glow_keeps_its_hue_in_its_halo_and_under_physical_lighting_in_itself() {
    let lua = "scene.spawn{model = 'cube', material = 'lamp', scale = 0.4, glow = 100}";
    let cart = with_picture(lua, json!({ "bloom": 1, "lighting": "physical" }));
    let [shot] = shoot(&cart.with_json("lamp.json", material(json!({ "albedo": "#000", "emissive": "#ff4000" }))), [0]);
    for [red, green, blue] in shot.0.iter().flat_map(|picture| [160, 190].map(|x| picture[(x, 120)].0.map(u32::from))) {
        assert!(red > green + 60 && green > blue, "{red}, {green}, {blue}");
    }
}

#[test]
fn exposure_scales_the_light_and_a_vignette_darkens_the_corners() {
    let lua = "scene.background = '#808080' scene.spawn{model = 'cube', material = '#404040'}
        function game.update() scene.picture = {vignette = 0.5} end";
    let [bright, framed] = shoot(&with_picture(lua, json!({ "exposure": 2 })), [0, 1]);
    let gain = 2f64.powf(1.0 / 2.2);
    bright.shows(0.0, 0.0, grey(64.0 * gain)).pixel(0, 0, grey(128.0 * gain));
    framed.shows(0.0, 0.0, grey(64.0)).pixel(0, 0, grey(65.0)).pixel(319, 239, grey(65.0));
}

#[test]
fn a_palette_takes_the_nearest_colour_or_mixes_two_and_spares_the_hud() {
    let lua = "scene.background = '#404040' scene.spawn{model = 'cube', material = '#e01010'}
        function game.update() scene.picture.dither = 1 end
        function game.draw() hud.rect(0, 0, 4, 4, '#123456') end";
    let [flat, mixed] = shoot(&with_picture(lua, json!({ "palette": ["#000", "#fff", "#f00"] })), [0, 1]);
    flat.shows(0.0, 0.0, RED).shows(1.0, 0.0, BLACK).pixel(1, 1, [0x12, 0x34, 0x56]);
    for picture in &mixed.0 {
        let square = (16..32).flat_map(|x| (16..32).map(move |y| (x, y)));
        assert_eq!(square.filter(|&at| picture[at].0 == WHITE).count(), 64);
    }
}

#[test]
fn a_wrong_setting_is_an_error_that_says_what_would_do() {
    for (lua, words) in [
        ("scene.picture = {lighting = 'physicl'}", "physical"),
        ("scene.picture = {blom = 1}", "bloom"),
        ("scene.picture.vignette = 2", "1"),
        ("scene.picture.palette = {}", "colours"),
        ("scene.picture.exposure = 0/0", "exposure"),
        ("scene.background = {1, 2, 3, 4, 5, 6, 7, 8, 9}", "at most 8"),
        ("scene.background = {50, 100, 200}", "one colour's channels"),
        ("scene.background = {top = '#00f'}", "a list"),
        ("scene.spawn{}.outline = {width = 99}", "16"),
        ("scene.spawn{}.outline = true", "a colour"),
        ("scene.spawn{flash = 'white'}", "a colour"),
    ] {
        Cart::new(lua).run(0).fails_with(&["main.lua:1", words]);
    }
}
