//! The HUD, from Lua to pixels.

use super::*;

fn drawing(lua: &str) -> Cart {
    stage(&format!("function game.draw() {lua} end"), json!({}))
}

#[test]
fn marks_cover_the_picture_in_order_and_last_one_tick() {
    let lua = "if engine.tick == 0 then
          scene.spawn{model = 'cube', material = '#0f0'}
          hud.rect(150, 110, 20, 20, '#f00') hud.rect(160, 110, 60, 5, '#0000ff80')
          hud.line(0, 0, 9, 9) hud.circle(40, 40, 10, 0x00ff00) hud.circle(80, 40, 10, '#fff', false)
        end";
    let [first, second] = shoot(&drawing(lua), [0, 1]);
    first.pixel(150, 129, RED).pixel(149, 129, GREEN).pixel(165, 112, [127, 0, 128]).pixel(175, 112, [0, 127, 128]);
    first.pixel(9, 9, WHITE).pixel(10, 10, BLACK).pixel(40, 40, GREEN).pixel(80, 40, BLACK).pixel(90, 40, WHITE);
    second.pixel(150, 129, GREEN).pixel(9, 9, BLACK);
}

#[test]
fn text_is_six_by_ten_pixels_a_letter_in_any_script() {
    let lua = "print(hud.text(0, 0, 'Añejo'), hud.text(0, 0, 'Жук', '#fff', 2), hud.text(0, 0, 120))
        print(hud.measure('one two three', {width = 45})) print(hud.measure('a\\nbc', 3))";
    assert_eq!(drawing(lua).run(0).lines(), ["30 36 18", "42 20", "36 60"]);
    let [shot] = shoot(&drawing("hud.text(100, 50, 'HH', '#f00', {scale = 2, align = 'right'})"), [0]);
    let [left, top, right, bottom] = shot.extent().unwrap();
    assert!(left == 76 && (96..100).contains(&right) && top >= 50 && bottom < 70);
}

#[test]
fn an_image_is_cut_from_its_grid_scaled_tinted_and_flipped() {
    let sheet = png(&[[[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 255]]]);
    let lua = "hud.image(0, 0, 'sheet')
        print(hud.image(10, 10, 'sheet', {grid = {2, 1}, frame = 1, scale = 5, flip_x = true, color = '#80ffff'}))
        print(hud.image(0, 100, 'sheet', {width = 40}))";
    let cart = drawing(lua).with("sheet.png", sheet);
    assert_eq!(cart.run(0).lines(), ["10 5", "40 10"]);
    let [shot] = shoot(&cart, [0]);
    shot.pixel(1, 0, GREEN)
        .pixel(14, 14, [128, 255, 255])
        .pixel(15, 10, BLUE)
        .pixel(20, 10, BLACK)
        .pixel(29, 109, BLUE);
}

#[test]
fn a_panel_keeps_its_border_however_it_is_stretched() {
    let [r, g, b, w] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];
    let lua = "hud.panel(10, 10, 100, 50, 'frame', {scale = 4})
        hud.panel(0, 100, 6, 40, 'frame', {border = {1, 0, 1, 2}, scale = 9, color = '#0f0'})";
    let cart = drawing(lua).with("frame.png", png(&[[r, g, r], [g, b, g], [r, g, w]]));
    let [shot] = shoot(&cart, [0]);
    shot.pixel(13, 13, RED).pixel(14, 13, GREEN).pixel(14, 14, BLUE).pixel(105, 55, BLUE).pixel(106, 55, GREEN);
    shot.pixel(106, 56, WHITE).pixel(109, 59, WHITE).pixel(110, 59, BLACK).pixel(109, 60, BLACK);
    // Two sides share its 6 pixels, and the last 18 of its height are the two rows of the bottom border.
    shot.pixel(2, 121, BLACK).pixel(2, 122, GREEN).pixel(2, 131, BLACK).pixel(3, 131, GREEN).pixel(6, 131, BLACK);
    cart.write("main.lua", "function game.draw() hud.panel(0, 0, 9, 9, 'frame', {border = 2}) end");
    cart.run(0).fails_with(&["main.lua:1", "no middle", "3 × 3"]);
}

#[test]
fn drawing_outside_draw_or_without_end_says_so() {
    Cart::new("function game.update() hud.rect(0, 0, 1, 1) end").run(1).fails_with(&["main.lua:1", "game.draw"]);
    drawing("local text = ('x'):rep(1000) while true do hud.text(0, 0, text) end").run(0).fails_with(&["limit"]);
    drawing("hud.image(0, 0, 'logo')").run(0).fails_with(&["no texture is named \"logo\""]);
}
