//! What is kept from frame to frame must not show: the crowd's records, the shadow maps and simplified meshes.

use image::RgbaImage;

use super::{Renderer, play};
use crate::frame::{Frame, FrameBuilder};
use crate::game::Game;

/// 300 figures on a grid, every fifth on a turntable, that go through all that a member of the crowd can do.
/// With `BY_PROCESSOR`, a turn of next to nothing keeps each of them out of the crowd.
const DANCERS: &str = "
    scene.picture = {}
    local function swing(bone, from, to, ease)
      return {[bone] = {{t = 0, rotation_deg = from, ease = ease}, {t = 0.3, rotation_deg = to, ease = ease}}}
    end
    mesh.model('dancer', {
      bones = {{name = 'hips', position = {0, 0, 0}}, {name = 'arm', parent = 'hips', position = {0, 0.04, 0}},
               {name = 'hand', parent = 'arm', position = {0.04, 0.04, 0}}},
      parts = {{shape = 'box', size = {0.03, 0.06, 0.03}, bone = 'hips', material = '#f00'},
               {shape = 'box', size = {0.04, 0.025, 0.03}, position = {0.02, 0.04, 0}, bone = 'arm'},
               {shape = 'box', size = {0.04, 0.025, 0.03}, position = {0.06, 0.04, 0}, bone = 'hand', material = '#00f'}},
      animations = {
        wave = {loop = true, length = 0.6, tracks = swing('arm', {0, 0, -60}, {0, 20, 80}, 'smooth'), events = {{t = 0.1, name = 'top'}}},
        snap = {loop = true, length = 0.5, tracks = swing('hand', {0, 0, -90}, {0, 0, 90}, 'step')},
        spin = {tracks = swing('hips', {0, 0, 0}, {0, 0, 330})},
        walk = {loop = true, length = 0.6, stride = 0.2, tracks = swing('hips', {0, 0, -40}, {0, 0, 40})},
        swell = {next = 'wave', tracks = {arm = {{t = 0, scale = {1, 1, 1}}, {t = 0.2, scale = {1.5, 1, 1}, position = {0, 0.02, 0}}}}},
        mix = {blend = {{anim = 'wave', at = 0}, {anim = 'snap', at = 1}, {anim = 'walk', at = 2}}},
      },
    })
    local clips, all, table = {'wave', 'snap', 'spin', 'walk', 'swell', 'mix'}, {}, scene.spawn{}
    local function spawn(i)
      all[i] = scene.spawn{model = 'dancer', anim = clips[i % 6 + 1], parent = i % 5 == 0 and table or nil,
        position = {i % 20 * 0.15 - 1.45, i // 20 * 0.15 - 1.1, i / 100}, scale = {i % 7 == 0 and -1 or 1, 1, 1}}
      all[i].anim_time = math.random()
      if BY_PROCESSOR then all[i]:pose('hand', 0, 0.0001, 0) end
    end
    for i = 0, 299 do spawn(i) end
    local deeds = {
      function(e) e:play(clips[math.random(6)], math.random() < 0.7 and 0.4 or 0) end,
      function(e) e.anim_speed = math.random() * 4 - 1.5 end,
      function(e) e.anim_blend = math.random() * 2 end,
      function(e) e.anim = nil end,
      function(e) e:move(0.02, 0, 0) end,
      function(e) e.color, e.material = math.random(0xffffff), math.random(0xffffff) end,
      function(e) e.visible = not e.visible end,
      function(e, i) e:despawn() spawn(i) end,
    }
    function game.update()
      table:set_rotation(0, 0, engine.tick / 3)
      table.opacity = engine.tick // 10 == 3 and 0.5 or 1
      -- Past the end of every epoch.
      engine.time_scale = engine.tick // 10 == 5 and 230 or engine.tick // 10 == 7 and 0 or 1
      for _ = 1, 12 do
        local i = math.random(0, 299)
        deeds[math.random(#deeds)](all[i], i)
      end
    end
";

/// The pixels that differ, and those of them that no neighbour in the other picture explains.
fn differences(one: &RgbaImage, other: &RgbaImage) -> (usize, usize) {
    let is_alike = |at, near| one[at].0.iter().zip(other[near].0).all(|(a, b)| a.abs_diff(b) <= 3);
    let inside = (1..one.width() - 1).flat_map(|x| (1..one.height() - 1).map(move |y| (x, y)));
    let differing: Vec<(u32, u32)> = inside.filter(|&at| !is_alike(at, at)).collect();
    let is_alone = |&&(x, y): &&(u32, u32)| !(0..9).any(|near| is_alike((x, y), (x + near % 3 - 1, y + near / 3 - 1)));
    (differing.len(), differing.iter().filter(is_alone).count())
}

fn members(frame: &Frame) -> usize {
    frame.crowd.iter().flat_map(|crowd| &crowd.groups.all).map(|group| group.members.len()).sum()
}

fn lit_pixels(picture: &RgbaImage) -> usize {
    picture.pixels().filter(|pixel| pixel.0[..3] != [0; 3]).count()
}

#[test]
fn the_gpu_poses_a_crowd_as_the_processor_does_whatever_it_goes_through() {
    let mut games = [play(DANCERS), play(&format!("BY_PROCESSOR = true {DANCERS}"))];
    let mut renderers = [(); 2].map(|()| Renderer::headless().unwrap());
    for tick in 1..=90 {
        games.iter_mut().for_each(|game| game.tick().unwrap());
        let [crowd, exact] = games.each_ref().map(Game::frame);
        assert!(members(&crowd) > 140 && members(&exact) == 0, "{} members in tick {tick}", members(&crowd));
        let pictures = [renderers[0].picture(&crowd).unwrap(), renderers[1].picture(&exact).unwrap()];
        let (moved, changed) = differences(&pictures[0], &pictures[1]);
        assert!(lit_pixels(&pictures[0]) > 5000 && moved < 40 && changed < 4, "tick {tick}: {moved}, {changed}");
    }
}

#[test]
fn between_ticks_a_crowd_moves_turns_and_strides_as_other_bodies_do() {
    let lua = "for i = 0, 299 do all[i].anim_speed, all[i].anim = 0.4, i % 2 == 0 and 'wave' or 'walk' end
        function game.update()
          table:set_rotation(0, 0, engine.tick * 15)
          for i = 0, 299 do
            all[i]:move(0.008, 0, 0)
            all[i]:set_rotation(0, 0, i % 3 * engine.tick * 50)
          end
        end";
    // The processor swings a child round only a parent that has a model.
    let source = DANCERS.replace("parent = i % 5 == 0 and table or nil,", "") + lua;
    let mut games = [play(&source), play(&format!("BY_PROCESSOR = true {source}"))];
    let mut renderer = Renderer::headless().unwrap();
    let [crowd, exact] = games.each_mut().map(|game| {
        game.interpolate_frames();
        let frames = (0..4).map(|_| game.tick().map(|()| game.frame()).unwrap());
        let frame = frames.last().unwrap();
        [0.4, 1.0].map(|part| renderer.picture(&frame.between_ticks(part)).unwrap())
    });
    let (moved, changed) = differences(&crowd[0], &exact[0]);
    assert!(moved < 100 && changed < 4, "{moved}, {changed}");
    assert!(differences(&crowd[0], &crowd[1]).1 > 1000);
}

#[test]
fn a_great_crowd_of_one_look_is_drawn_whole_and_with_its_shadows() {
    let mut renderer = Renderer::headless().unwrap();
    let frame = play(
        "scene.picture, scene.light = {}, {direction = {0.02, 0, -1}, ambient = '#000', shadows = true}
        mesh.model('wall', {parts = {{shape = 'box', size = {9, 9, 0.1}, position = {0, 0, -1.05}}}})
        mesh.model('dot', {bones = {{name = 'root'}}, parts = {{shape = 'box', size = {0.02, 0.04, 0.02}, bone = 'root', material = '#f00'}}})
        scene.spawn{model = 'wall'}
        for i = 0, 2559 do scene.spawn{model = 'dot', position = {i % 40 * 0.06 - 1.2, i // 40 * 0.03 - 1, 0}} end",
    )
    .frame();
    assert_eq!((members(&frame), renderer.draw(&frame).unwrap().triangles), (2560, 2561 * 12));
    // Columns of dots two pixels wide, each with its shadow to the right.
    let picture = renderer.picture(&frame).unwrap();
    for (x, y) in (0..40).flat_map(|column| [40, 120, 210].map(|y| (40 + 6 * column, y))) {
        let [dot, shadow, wall] = [x, x + 2, x + 4].map(|x| picture[(x, y)].0);
        assert!(dot[0] > 200 && dot[1] == 0 && shadow[1] + 100 < wall[1], "{dot:?}, {shadow:?}, {wall:?} at {x}, {y}");
    }
}

#[test]
fn only_the_records_of_those_that_were_changed_are_written_again() {
    let mut game = play(
        "all, scene.picture = {}, {}
        for i = 1, 640 do all[i] = scene.spawn{model = 'arm', anim = 'spin', position = {i / 640, 0, 0}} end
        function game.update() if engine.tick == 2 then all[7].x, all[300].anim_speed, all[9].y = 0, 2, 0 end end",
    );
    let written = [(); 4].map(|()| {
        let frame = game.frame();
        game.tick().unwrap();
        assert_eq!((frame.bodies.len(), members(&frame)), (0, 640));
        frame.crowd.unwrap().records.written.iter().filter(|&&version| version == frame.number).count()
    });
    assert_eq!(written, [640, 0, 2, 0]);
}

#[test]
fn one_whose_mix_is_too_deep_for_the_gpu_returns_to_the_crowd_when_its_fades_are_over() {
    let mut game = play(
        "scene.picture = {}
        for _ = 1, 300 do e = scene.spawn{model = 'arm', anim = 'spin'} end
        for _ = 1, 5 do e:play('spin', 0.04) end",
    );
    let counts = [(); 4].map(|()| {
        let count = members(&game.frame());
        game.tick().unwrap();
        count
    });
    assert_eq!(counts, [299, 299, 299, 300]);
}

#[test]
fn a_renderer_that_has_drawn_other_frames_draws_what_a_new_one_does() {
    let scenery = "scene.light = {direction = {0.3, -0.4, -1}, shadows = true, ambient = '#333'}
        mesh.model('wall', {parts = {{shape = 'box', size = {9, 9, 0.1}, position = {0, 0, -1}}}})
        scene.spawn{model = 'wall'}
        local still, walker = scene.spawn{model = 'arm', position = {-1, 0.5, 0}}, scene.spawn{model = 'arm', anim = 'spin', scale = 0.3}
        function game.late_update()
          walker.x, still.visible, still.opacity = engine.tick / 20, engine.tick % 5 > 0, engine.tick % 3 == 0 and 0.5 or 1
          camera.set{position = {engine.tick / 50, 0, 4}, target = {engine.tick / 50, 0, 0}}
        end";
    let cascades = "scene.picture = {} camera.set{ortho = false}";
    for lua in [scenery.into(), format!("{scenery} {cascades}"), format!("{DANCERS} {scenery}")] {
        let (mut game, mut renderer, mut frames) = (play(&lua), Renderer::headless().unwrap(), Vec::new());
        let mut fresh = Renderer::headless().unwrap();
        for _ in 0..7 {
            game.tick().unwrap();
            frames.push((game.frame(), FrameBuilder::default().build(&game.world())));
        }
        // A GIF goes back to earlier frames.
        for index in [0, 1, 2, 3, 4, 5, 6, 2, 6] {
            fresh.draw(&Frame::new([4, 4], Default::default())).unwrap();
            let pictures = (renderer.picture(&frames[index].0).unwrap(), fresh.picture(&frames[index].1).unwrap());
            assert_eq!(differences(&pictures.0, &pictures.1), (0, 0), "frame {index} of {lua}");
        }
    }
}

#[test]
fn a_simplified_model_keeps_its_outline_to_a_pixel_even_with_a_joint_bent() {
    let lua = "local vertices, faces, weights = {}, {}, {}
        for ring = 0, 40 do for side = 0, 23 do
          local angle, low = side * math.pi / 12, math.max(0, math.min(1, (ring - 17) / 6))
          vertices[#vertices + 1] = {0.1 * math.cos(angle), -ring / 40, 0.1 * math.sin(angle)}
          weights[#weights + 1] = {upper = 1 - low + 1e-6, lower = low + 1e-6}
          local first, next = ring * 24 + side, ring * 24 + (side + 1) % 24
          if ring < 40 then faces[#faces + 1] = {first, next, next + 24, first + 24} end
        end end
        mesh.model('limb', {
          bones = {{name = 'upper', position = {0, 0, 0}}, {name = 'lower', parent = 'upper', position = {0, -0.5, 0}}},
          parts = {{shape = 'mesh', vertices = vertices, faces = faces, weights = weights, material = '#fff'},
                   {shape = 'sphere', radius = 0.2, segments = 48, rings = 24, bone = 'upper', material = '#f00'}}})
        for i, scale in ipairs{1.2, 0.6, 0.3, 0.15} do
          scene.spawn{model = 'limb', position = {-2.3 + i * 0.9, 0.5, 0}, scale = scale}:pose('lower', 0, 0, 90)
        end";
    let mut renderer = Renderer::headless().unwrap();
    let [full, simple] = ["", "scene.picture = {}"].map(|setting| {
        let frame = play(&format!("{lua} {setting}")).frame();
        (renderer.draw(&frame).unwrap().triangles, renderer.picture(&frame).unwrap())
    });
    assert!(simple.0 * 4 < full.0, "{} triangles of {}", simple.0, full.0);
    let (strays, gaps) = (differences(&simple.1, &full.1).1, differences(&full.1, &simple.1).1);
    assert!(strays + gaps < 8, "{strays} and {gaps} pixels are off by more than one");
}

#[test]
fn simplified_tiles_of_ground_still_meet_and_an_empty_lod_keeps_every_triangle() {
    let draw = |fields: &str| {
        let lua = format!(
            "scene.picture = {{}}
            for tile = 0, 15 do
              local vertices, faces = {{}}, {{}}
              for j = 0, 32 do for i = 0, 32 do
                local x, y = (tile % 4 * 32 + i) / 80 - 0.8, (tile // 4 * 32 + j) / 80 - 0.8
                vertices[#vertices + 1] = {{x + 0.02 * math.sin(y * 30), y + 0.02 * math.sin(x * 23), 0}}
                if i < 32 and j < 32 then faces[#faces + 1] = {{j * 33 + i, j * 33 + i + 1, j * 33 + i + 34, j * 33 + i + 33}} end
              end end
              mesh.model('tile' .. tile, {{parts = {{{{shape = 'mesh', vertices = vertices, faces = faces}}}}, {fields}}})
              scene.spawn{{model = 'tile' .. tile}}
            end"
        );
        let (frame, mut renderer) = (play(&lua).frame(), Renderer::headless().unwrap());
        (renderer.draw(&frame).unwrap().triangles, renderer.picture(&frame).unwrap())
    };
    let (triangles, picture) = draw("");
    assert!(triangles < 16 * 2048 / 2 && (85..235).all(|x| (45..195).all(|y| picture[(x, y)][0] == 255)));
    assert_eq!(draw("lod = {}").0, 16 * 2048);
}

#[test]
fn among_more_than_a_thousand_of_its_like_a_model_is_simplified_in_any_scene() {
    let triangles = |count: usize| {
        let lua = format!(
            "mesh.model('ball', {{parts = {{{{shape = 'sphere', radius = 0.02, segments = 16, rings = 9}}}}}})
            for i = 1, {count} do scene.spawn{{model = 'ball', position = {{i / 1000, 0, 0}}}} end"
        );
        Renderer::headless().unwrap().draw(&play(&lua).frame()).unwrap().triangles / count
    };
    // Two triangles for each of 16 × 9 faces, but one at the poles.
    assert_eq!(triangles(1000), 16 * 2 * 8);
    assert!((8..128).contains(&triangles(1001)));
}

#[test]
fn bodies_that_differ_only_in_morph_weights_share_a_draw_and_blend_between_ticks() {
    let mut game = play(
        "mesh.model('bar', {parts = {{shape = 'box', size = {0.2, 0.2, 0.2}, morphs = {wide = {size = {2.2, 0.2, 0.2}}}}}})
        bars = {}
        for i = 1, 3 do bars[i] = scene.spawn{model = 'bar', position = {0, 1 - i / 2, 0}} end
        bars[2]:morph('wide', 0.5) bars[3]:morph('wide', 1)
        function game.update() bars[3]:morph('wide', 0) end",
    );
    game.interpolate_frames();
    game.frame();
    game.tick().unwrap();
    let (frame, mut renderer) = (game.frame().between_ticks(0.25), Renderer::headless().unwrap());
    assert_eq!(renderer.draw(&frame).unwrap().draw_calls, 1);
    let picture = renderer.picture(&frame).unwrap();
    assert_eq!([70, 120, 170].map(|y| (0..320).filter(|&x| picture[(x, y)][0] > 0).count()), [20, 120, 170]);
}
