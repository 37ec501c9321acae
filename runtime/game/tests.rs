//! A world is plain data: drawing it changes nothing, and a clone of it plays on as the original does.

use super::{Cart, Game, Options};
use crate::frame::{Frame, FrameBuilder};
use crate::source::{Faults, Files};
use crate::world::{Transforms, World};

/// Characters with a spring, and one with foot locks on a ledge, aims, a machine, riders, effects, solids and a sound.
/// Its Lua keeps nothing from tick to tick, so all of its state is in the world.
const BUSY: &str = "
    local function body(tail)
      local swing = {{t = 0, rotation_deg = {-30, 0, 0}}, {t = 0.2, rotation_deg = {30, 0, 10}}, {t = 0.4, rotation_deg = {-30, 0, 0}}}
      return {
        bones = {
          {name = 'hips', position = {0, 1, 0}},
          {name = 'thigh', parent = 'hips', position = {0, 0.9, 0}},
          {name = 'shin', parent = 'thigh', position = {0, 0.5, 0.05}},
          {name = 'foot', parent = 'shin', position = {0, 0.1, 0}},
          {name = 'tail', parent = 'hips', position = {0, 1, -0.2}, spring = tail},
        },
        feet = {{bone = 'foot', sole = {0, -0.1, 0}, curve = 'plant'}},
        parts = {{shape = 'box', size = {0.2, 0.8, 0.2}, position = {0, 0.5, 0}, bone = 'shin'}},
        animations = {walk = {loop = true, tracks = {thigh = swing}, curves = {plant = {{t = 0, value = 1}}}}},
        machine = {start = 'a', fade = 0.1, states = {
          a = {anim = 'walk', to = {{state = 'b', on = 'go', ['if'] = 'late'}}},
          b = {anim = 'walk', to = {{state = 'a', on = 'end'}}},
        }},
      }
    end
    mesh.model('plain', body())
    mesh.model('springy', body{tip = {0, -0.3, 0}, gravity = 9})
    mesh.model('slab', {parts = {{shape = 'box', size = {4, 0.2, 4}}}})
    scene.spawn{model = 'slab', tags = {'solid'}, position = {0, -0.1, 0}, rotation_deg = {3, 20, 0}}
    scene.spawn{model = 'slab', position = {0, -2, 0}}
    local function spawn(name, model, x)
      return scene.spawn{name = name, model = model, anim = 'walk', position = {x, 0, 0}, shadow = 0.3}
    end
    local walker, watcher, cat = spawn('walker', 'plain', -1), spawn('watcher', 'plain', 0), spawn('cat', 'springy', 1)
    local statue = spawn('statue', 'plain', 1.5)
    statue.anim_speed = 0
    watcher.anim_state = 'a'
    cat.grounded, cat.ground, cat.foot_lock = true, 'solid', true
    local torch = scene.spawn{model = 'plain', anim = 'walk', parent = walker, bone = 'foot', scale = 0.3, light = {radius = 2}}
    watcher:look_at('hips', scene.spawn{model = 'slab', parent = torch, bone = 'shin', scale = 0.1})
    watcher:reach('foot', scene.spawn{parent = watcher, bone = 'tail', position = {0, -0.6, 0.4}})
    cat.trail, cat.particles = {width = 0.1}, {rate = 200}
    camera.set{position = {0, 2, 8}, target = {0, 0.5, 0}}

    function game.update()
      cat:slide(0.01, -0.02, 0, 'solid')
      if engine.tick % 7 == 0 then walker:set_position(-1, engine.tick / 100, 0) end
      if engine.tick % 9 == 0 then statue.anim_time = engine.tick / 100 end
      if engine.tick % 18 == 0 then watcher:trigger('go') end
      if engine.tick % 24 == 0 then watcher:set('late', true) end
      if engine.tick % 10 == 2 then spawn('brief', 'plain', -2) end
      if engine.tick % 10 == 8 then scene.find('brief'):despawn() end
    end
    function game.late_update()
      if engine.tick % 2 == 0 then cat.z = cat.z + 0.01 end
    end
";

pub fn play(lua: &str) -> Game {
    play_with(lua, Options::default())
}

pub fn play_with(lua: &str, options: Options) -> Game {
    let files = [("main.lua".to_owned(), lua.as_bytes().to_vec().into())];
    let cart = Cart::load(Files::from_memory("test", files.into()), &mut Faults::default()).unwrap();
    Game::start(&cart, options).unwrap_or_else(|faults| panic!("{faults}"))
}

/// All that moves in a picture. A float is written with enough digits to tell it from every other.
fn describe(frame: &Frame) -> String {
    let Frame { camera, bodies, bones, lamps, contact_shadows, sprites, ribbons, .. } = frame;
    format!("{:?}", (camera, bodies, bones, lamps, contact_shadows, sprites, ribbons))
}

/// The frame of a copy that has computed every matrix and pose itself, so that the builder computes none.
fn frame_posed_by_world(world: &World) -> String {
    let (mut world, mut builder) = (world.clone(), FrameBuilder::default());
    for entity in world.entities.refs() {
        world.matrix(entity);
        world.bones(entity);
    }
    let frame = builder.build(&world);
    assert_eq!(builder.posed_count(), 0);
    describe(&frame)
}

#[test]
fn a_game_that_is_drawn_in_every_tick_shows_what_one_that_is_never_drawn_computes() {
    let (mut drawn, mut undrawn) = (play(BUSY), play(BUSY));
    for tick in 0..40 {
        let frame = drawn.frame();
        assert!(frame.bodies.len() >= 8 && frame.lamps.len() == 1 && frame.contact_shadows.len() >= 4);
        assert_eq!(describe(&frame), frame_posed_by_world(&undrawn.world()), "in tick {tick}");
        assert_eq!(describe(&drawn.frame()), describe(&frame), "in tick {tick}");
        drawn.tick().unwrap();
        undrawn.tick().unwrap();
    }
}

/// Bodies that pile up on a turning floor, some of them in a chain.
const HEAP: &str = "
    local cube, last = {{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}}
    local floor = scene.spawn{hitbox = cube, position = {0, -1, 0}, scale = {40, 1, 40}, tags = {'solid'}}
    for i = 0, 99 do
      local e = scene.spawn{hitbox = cube, collider = i % 3 == 0 and 'sphere' or 'box', body = {},
        position = {i % 5 * 0.9, i // 25, i // 5 % 5 * 0.9}, rotation = {i * 7, i * 11, 0}}
      if i < 9 then scene.join(e, last, {type = 'ball'}) end
      last = e
    end
    function game.update() floor:set_rotation(0, engine.tick, 0) end
";

#[test]
fn a_clone_that_is_put_back_plays_on_to_the_same_states_and_frames() {
    [BUSY, HEAP].into_iter().for_each(plays_on_from_a_clone);
}

fn plays_on_from_a_clone(main: &str) {
    let mut game = play(main);
    let mut play_on = |world: Option<World>| {
        world.into_iter().for_each(|world| *game.world_mut() = world);
        let ticks = (0..20).map(|_| {
            game.tick().unwrap();
            let world = game.world();
            let transforms: Vec<_> = world.entities.iter().map(|(entity, own)| (entity, *own.transform())).collect();
            format!("{transforms:?} {:?} {}", world.traces, describe(&game.frame()))
        });
        (ticks.collect::<Vec<_>>(), game.world().clone())
    };
    let (first, snapshot) = play_on(None);
    let (second, _) = play_on(None);
    assert_ne!(first, second);
    assert_eq!(play_on(Some(snapshot)).0, second);
}

#[test]
fn a_builder_does_not_show_the_pose_of_one_clone_in_the_frame_of_another() {
    let (game, mut builder) = (play(BUSY), FrameBuilder::default());
    for seconds in [0.05, 0.15] {
        let mut world = game.world().clone();
        world.animate(world.entities.find("statue").unwrap(), |animator| animator.seek(seconds));
        assert_eq!(describe(&builder.build(&world)), frame_posed_by_world(&world));
    }
}

#[test]
fn a_frame_poses_only_the_characters_that_are_in_view_and_have_changed() {
    let mut game = play(
        "mesh.model('arm', {
          bones = {{name = 'arm', position = {0, 0, 0}}},
          parts = {{shape = 'box', size = {0.2, 0.5, 0.2}, bone = 'arm'}},
          animations = {spin = {loop = true, tracks = {arm = {{t = 0, rotation_deg = {0, 0, 0}}, {t = 1, rotation_deg = {0, 0, 90}}}}}},
        })
        camera.set{ortho = true, size = 2.4, position = {0, 0, 10}, target = {0, 0, 0}}
        for i = 0, 20 do
          scene.spawn{model = 'arm', anim = 'spin', bone = 'arm', shadow = 0.3,
            parent = scene.spawn{model = 'arm', anim = 'spin', position = {20 * i, 0, 0}}}
          scene.spawn{model = 'arm', position = {20 * i, 0, 0}}
        end",
    );
    let mut builder = FrameBuilder::default();
    // The one that stands still is posed once.
    for posed in [3, 2, 2] {
        game.tick().unwrap();
        assert_eq!(builder.build(&game.world()).bodies.len(), 3);
        assert_eq!(builder.posed_count(), posed);
    }
}

#[test]
fn a_menu_does_not_count_as_the_cart_reading_directions() {
    let reads_directions = |update: &str| {
        let mut game = play(&format!("local ui = require('ui') function game.update() {update} end"));
        (0..3).for_each(|_| game.tick().unwrap());
        let read = game.world().input.local().read;
        assert_ne!(read.buttons, 0, "{update}");
        read.directions
    };
    let menu = "if not ui.active() then ui.menu{ui.button('Play', ui.close)} end";
    let updates = [menu, "input.down('a')", "input.dpad()", "input.pressed('up')", "return input.direction()"];
    assert_eq!(updates.map(reads_directions), [false, false, true, true, true]);
}
