//! What pixels alone don't show: how many draws a frame takes, what stays on the GPU, and what a lost device does.

mod history;

use std::sync::Arc;

use super::screen::Scaler;
use super::*;
use crate::assets::color::Color;
use crate::assets::material::Material;
use crate::game::{Cart, Game, Options};
use crate::source::{Faults, Files};

/// A model `arm` of 24 triangles on two bones, and a camera that sees 100 pixels to the metre.
const STAGE: &str = "
    function build(name)
      mesh.model(name, {
        bones = {{name = 'upper', position = {0, 0, 0}}, {name = 'lower', parent = 'upper', position = {0, -0.5, 0}}},
        parts = {{name = 'sleeve', shape = 'box', size = {0.2, 0.5, 0.2}, position = {0, -0.25, 0}, bone = 'upper'},
                 {shape = 'box', size = {0.2, 0.5, 0.2}, position = {0, -0.75, 0}, bone = 'lower', material = '#f00'}},
        animations = {spin = {loop = true, tracks = {upper = {{t = 0, rotation_deg = {0, 0, 0}}, {t = 4 / 60, rotation_deg = {0, 0, 360}}}}}},
      })
    end
    build('arm')
    camera.set{ortho = true, size = 2.4, position = {0, 0, 10}, target = {0, 0, 0}}
    scene.background, scene.light = '#000', {color = '#000', ambient = '#fff', direction = {0, 0, -1}}
";

fn play(lua: &str) -> Game {
    let files = [("main.lua".to_owned(), format!("{STAGE}{lua}").into_bytes().into())];
    let cart = Cart::load(Files::from_memory("test", files.into()), &mut Faults::default()).unwrap();
    Game::start(&cart, Options::default()).unwrap()
}

fn stats(renderer: &mut Renderer, lua: &str) -> Stats {
    renderer.draw(&play(lua).frame()).unwrap()
}

#[test]
fn a_crowd_takes_as_many_draws_as_one_of_it_however_it_is_coloured() {
    let mut renderer = Renderer::headless().unwrap();
    for count in [1, 100, 1000] {
        let crowd = format!(
            "scene.light.shadows = true
            for i = 1, {count} do
              scene.spawn{{model = 'arm', anim = 'spin', material = i, color = i, shadow = 0.2}}.anim_time = i / 997
            end"
        );
        // The shadow map, the surfaces that take contact shadows, the models, and the contact shadows.
        assert_eq!(stats(&mut renderer, &crowd), Stats { draw_calls: 4, triangles: 24 * count, bones: 2 * count });
    }
}

#[test]
fn outfits_take_a_draw_for_each_piece_and_not_for_each_way_to_combine_them() {
    let lua = "for slot = 1, 3 do for choice = 1, 4 do
          local part = {shape = 'box', size = {0.1, 0.1, 0.1}, bone = 'lower', material = choice}
          mesh.skin(slot .. '-' .. choice, {slot = 'slot' .. slot, parts = {part}})
        end end
        for i = 1, 500 do scene.spawn{model = 'arm'}:random_skins() end";
    let Stats { draw_calls, triangles, .. } = stats(&mut Renderer::headless().unwrap(), lua);
    assert_eq!((draw_calls, triangles), (1 + 3 * 4, 500 * (24 + 3 * 12)));
}

#[test]
fn replacing_models_over_and_over_leaves_the_gpu_holding_only_what_is_shown() {
    let mut game = play(
        "e = scene.spawn{model = 'arm'}
        function game.update()
          build('arm') build('brief' .. engine.tick) mesh.skin('hat', {parts = {{shape = 'sphere', radius = 0.1}}})
          e:add_skin('hat')
          scene.spawn{model = 'brief' .. engine.tick}
          if engine.tick > 1 then mesh.remove('brief' .. engine.tick - 1) end
        end",
    );
    let mut renderer = Renderer::headless().unwrap();
    for tick in 1..=200 {
        game.tick().unwrap();
        let frame = game.frame();
        assert_eq!(renderer.draw(&frame).unwrap().draw_calls, 3);
        assert_eq!((renderer.meshes.count(), renderer.images.count()), (3, 0), "in tick {tick}");
    }
}

#[test]
fn a_replaced_material_shows_in_the_next_frame_and_its_texture_is_freed() {
    let (game, mut renderer) = (play("scene.spawn{model = 'arm', material = 'cloth'}"), Renderer::headless().unwrap());
    for color in [[0, 0, 255, 255], [0, 255, 0, 255]] {
        let texture = crate::assets::texture::Texture::new(RgbaImage::from_pixel(2, 2, image::Rgba(color)));
        let cloth = Material { texture: Some(Arc::new(texture)), ..Material::default() };
        game.world_mut().library.materials.generate("cloth", Arc::new(cloth));
        let picture = renderer.picture(&game.frame()).unwrap();
        assert_eq!((picture[(160, 145)].0, (renderer.meshes.count(), renderer.images.count())), (color, (1, 1)));
    }
}

#[test]
fn between_two_ticks_a_limb_is_halfway_round_as_long_as_ever_and_still_holds_its_rider() {
    let mut game = play(
        "e = scene.spawn{model = 'arm', anim = 'spin'}
        scene.spawn{model = 'arm', parent = e, bone = 'lower', position = {0, -0.6, 0}, scale = 0.4, material = '#0f0'}
        function game.update() e.x = -0.4 end",
    );
    game.interpolate_frames();
    game.frame();
    game.tick().unwrap();
    let between = game.frame().between_ticks(0.5);
    let picture = Renderer::headless().unwrap().picture(&between).unwrap();
    // From the shoulder at x = -0.2, down and to the right.
    let along = |metres: f32| picture[(140 + (metres * 70.71) as u32, 120 + (metres * 70.71) as u32)].0;
    let [white, red, black, green] = [0xffffff, 0xff0000, 0x000000, 0x00ff00].map(|hex| Color::rgb(hex).0);
    assert_eq!([0.46, 0.54, 0.96, 1.05, 1.14, 1.46, 1.54].map(along), [white, red, red, black, green, red, black]);
}

#[test]
fn a_scaled_frame_has_its_hud_on_top_and_blends_only_the_pixels_that_a_seam_runs_through() {
    let mut frame = Frame::new([4, 2], Default::default());
    frame.environment.background = Color::rgb(0x336699).into();
    frame.hud.rect(3.0, 1.0, 1.0, 1.0, Color::WHITE);
    let mut renderer = Renderer::headless().unwrap();
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    let formats = [pipelines::COLOR, wgpu::TextureFormat::Rgba8UnormSrgb];
    // At 3 times its size, and at 3.5, where the white begins half way through column 10 and row 3.
    for (format, size) in formats.into_iter().flat_map(|format| [(format, [16, 6]), (format, [14, 7])]) {
        let window = renderer.gpu.texture(size, [1, 1], format, usage);
        let layers = Layers { window: size, frame: &frame, place: Viewport::fit([4, 2], size), overlay: None };
        Scaler::new(&renderer.gpu).draw(&mut renderer, layers, &window).unwrap();
        for (x, y, pixel) in renderer.gpu.read(window.texture()).unwrap().enumerate_pixels() {
            let want = match (size[0], x, y) {
                (16, 11..14, 3..) | (14, 11.., 4..) => [255; 3],
                (16, ..2 | 14.., _) => [0; 3],
                (14, 10, 4..) | (14, 11.., 3) => [153, 179, 204],
                (14, 10, 3) => [102, 140, 179],
                _ => [51, 102, 153],
            };
            assert!(pixel.0.iter().zip(want).all(|(got, want)| got.abs_diff(want) <= 1), "{pixel:?} at {x}, {y}");
        }
    }
}

#[test]
fn a_lost_device_is_an_error_and_a_new_one_draws_the_same_frame() {
    let frame = play("scene.spawn{model = 'arm', shadow = 1}").frame();
    for has_drawn in [false, true] {
        let mut renderer = Renderer::headless().unwrap();
        let before = has_drawn.then(|| renderer.picture(&frame).unwrap());
        renderer.gpu.device.destroy();
        for _ in 0..2 {
            assert!(renderer.picture(&frame).unwrap_err().0.contains("graphics device"));
        }
        assert!(before.is_none_or(|before| before == Renderer::headless().unwrap().picture(&frame).unwrap()));
    }
}
