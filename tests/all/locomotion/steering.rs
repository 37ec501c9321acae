use serde::Deserialize;
use serde_json::json;

use super::{alone, cart, printed};
use crate::support::Cart;

/// Distances are in metres over the ground or the deck. The speeds of joints leave out the entity's.
#[derive(Debug, Deserialize)]
struct Drive {
    name: String,
    states: String,
    seconds: f64,
    /// From letting go of the stick to rest.
    stopping: f64,
    way: f64,
    /// By soles within 2 mm of the floor.
    slid: f64,
    sunk: f64,
    /// The highest that the lower sole was.
    air: f64,
    /// The seconds with a sole on the floor, without which nothing could slide.
    down: f64,
    contacts: f64,
    stance: f64,
    hip: f64,
    knee: f64,
    foot: f64,
}

impl Drive {
    /// `size` is 1 for hips at 0.9 m.
    #[track_caller]
    fn holds(&self, size: f64) {
        assert!(self.states.ends_with("idle") && self.stopping < 1.5 * size.max(1.0), "it doesn't rest: {self:#?}");
        assert!(self.slid < 0.005 * self.way && self.down > 0.25 * self.seconds, "it slides: {self:#?}");
        assert!(self.sunk < 0.005 * size, "it sinks: {self:#?}");
    }
}

fn drives(cart: &Cart, count: usize) -> Vec<Drive> {
    printed(cart, count)
}

const BODY: &str = "hitbox = {{-0.25, 0, -0.25}, {0.25, 1.7, 0.25}}";

#[test]
fn planted_feet_stay_under_any_stick_at_any_size_and_tick_rate() {
    for (rate, size) in [(60, 1.0), (30, 0.5), (100, 2.0)] {
        let cart = cart(&format!(
            "figure('m', 0.9)
             for name, hand in pairs(stick.HANDS) do
               for _, top in ipairs({{1.3, 4.5}}) do
                 trial.start({{model = 'm', scale = {size}}}, 0.9, nil, function(walker)
                   stick.drive(walker, name .. ' ' .. top, 7, hand(top * math.sqrt({size})))
                 end)
               end
             end"
        ));
        for drive in drives(&cart.with_json("cart.json", json!({"veduta": "cart/1", "tick_rate": rate})), 12) {
            drive.holds(size);
            assert!((drive.stance - 0.22 * size).abs() < 0.04 * size, "its feet end out of place: {drive:#?}");
            // Speeds that feel alike grow with the root of the size.
            let unit = size.sqrt();
            assert!(drive.hip < 3.0 * unit && drive.knee.max(drive.foot) < 11.0 * unit, "it pops: {drive:#?}");
        }
    }
}

#[test]
fn strides_grow_with_speed_and_only_a_run_leaves_the_floor() {
    let script = "for _, speed in ipairs({0.5, 1.2, 1.8, 3, 6}) do
                    local z
                    stick.drive(walker, speed, 5, function(t)
                      if t > 2 then assert(math.abs((e.z - z) / engine.dt - speed) < 1e-6) end
                      z = e.z
                      return 0, speed
                    end)
                  end";
    let drives = drives(&alone(script), 5);
    for drive in &drives {
        drive.holds(1.0);
        let runs = drive.name.parse::<f64>().unwrap() > 2.0;
        assert!(drive.states.contains("run") == runs && (drive.air > 0.05) == runs, "{drive:#?}");
        // People take from 1.5 steps a second in a stroll to 4 in a sprint.
        assert!((1.5..4.0).contains(&(drive.contacts / drive.seconds)), "{drive:#?}");
    }
    assert!(drives.is_sorted_by(|a, b| 1.1 * a.way / a.contacts < b.way / b.contacts), "{drives:#?}");
}

#[test]
fn each_landing_is_one_event_and_the_curves_follow_the_feet() {
    let script = "local hand, was, landings = stick.HANDS.flicks(4), {l = 1, r = 1}, 0
                  stick.drive(walker, 'flicks', 10, function(t)
                    for side, before in pairs(was) do
                      was[side] = e:curve('plant_' .. side)
                      if before == 0 and was[side] == 1 then landings = landings + 1 end
                    end
                    if t < 8 then return hand(t) end
                    return 0, 0
                  end)
                  stick.drive(walker, landings, 0)";
    let drives = drives(&alone(script), 2);
    assert!(drives[0].contacts > 15.0 && drives[0].contacts == drives[1].name.parse::<f64>().unwrap(), "{drives:#?}");
}

#[test]
fn the_carts_layers_and_clips_keep_their_own_tempo() {
    let script = "mesh.animation('m', 'wave', {length = 9})
                  local layer, began = e:add_layer('wave', {anim = 'wave'}), engine.time
                  stick.drive(walker, 'waving', 2, function(t) return 0, t < 1 and 0.5 or 5 end)
                  assert(math.abs(layer.anim_time - (engine.time - began)) < 1e-6, layer.anim_time)
                  stick.drive(walker, 'struck', 2, function(t)
                    if t == 0 then walker:steer(0, 3) elseif t > 1 and t < 1.02 then e.anim, e.anim_speed = 'wave', 2 end
                    assert(t < 1.1 or #e:anim_events() == 0)
                  end)
                  assert(e.anim_speed == 2)";
    drives(&alone(script), 2)[0].holds(1.0);
}

#[test]
fn it_answers_within_a_tenth_of_a_second_and_leans_into_a_change() {
    let script = "local function hold(x, z, ticks)
                    for _ = 1, ticks do walker:steer(x, z) walker:update() coroutine.yield() coroutine.yield() end
                  end
                  local function velocity(x, z)
                    local from_x, from_z = e.x, e.z
                    hold(x, z, 1)
                    return (e.x - from_x) / engine.dt, (e.z - from_z) / engine.dt
                  end
                  for _, change in ipairs({{0, 0, 0, 1.2}, {0, 0, 0, -4}, {0, 4, 0, 0}, {0, 4, 4, 0}, {0, 1.2, 0, -1.2}}) do
                    local x0, z0, x1, z1 = table.unpack(change)
                    hold(0, 1, 60) hold(x0, z0, 90) hold(x1, z1, 5)
                    local x, z = velocity(x1, z1)
                    assert(math.sqrt((x - x0) ^ 2 + (z - z0) ^ 2) > 0.25, x .. ' ' .. z)
                  end
                  for side = -1, 1, 2 do
                    hold(0, 4, 120) hold(3 * side, 3, 12)
                    local lean = e:bone_position('head') - e.x
                    assert(lean * side > 0.08, lean)
                  end
                  print('done')";
    assert_eq!(alone(script).run(2000).lines(), ["done"]);
}

#[test]
fn feet_stand_on_slopes_and_steps() {
    let cart = cart(&format!(
        "figure('m', 0.9)
         scene.spawn{{hitbox = {{{{-99, -1, -99}}, {{99, 0, 99}}}}, tags = {{'solid'}}}}
         scene.spawn{{position = {{0, 0, 1}}, rotation = {{-20, 0, 0}}, hitbox = {{{{-9, -1, 0}}, {{9, 0, 60}}}}, tags = {{'solid'}}}}
         for i = 1, 40 do
           scene.spawn{{position = {{30, 0, 0.7 + 0.35 * i}}, hitbox = {{{{-9, 0, 0}}, {{9, 0.16 * i, 0.35}}}}, tags = {{'solid'}}}}
         end
         for _, x in ipairs({{0, 30}}) do
           for _, speed in ipairs({{1.1, 3}}) do
             trial.start({{model = 'm', position = {{x, 0, 0}}, {BODY}}}, 0.9, nil, function(walker)
               local e = walker.entity
               e.collides, e.ground, e.grounded = 'solid', 'solid', true
               -- The faster one has gravity too, as most carts do.
               local function fall() if speed > 2 then e:slide(0, -0.01, 0, 'solid') end end
               stick.drive(walker, 'up', 4, function() fall() return 0, speed end)
               assert(e.y > speed, e.y)
               stick.drive(walker, 'down', 4, function() fall() return 0, -speed end)
               assert(e.y < 0.05 and e.grounded and e.foot_lock)
             end)
           end
         end"
    ));
    drives(&cart, 8).iter().for_each(|drive| drive.holds(1.0));
}

#[test]
fn the_whole_body_goes_along_when_the_cart_has_it_jump_or_fall() {
    let script = "scene.spawn{hitbox = {{-99, -1, -99}, {99, 0, 2}}, tags = {'solid'}}
                  scene.spawn{hitbox = {{-99, -3, -99}, {99, -2, 99}}, tags = {'solid'}}
                  e.hitbox, e.collides = {{-0.25, 0, -0.25}, {0.25, 1.7, 0.25}}, 'solid'
                  local rise, highest = 0, -2
                  stick.drive(walker, 'leaping', 4, function(t)
                    local hips, ankle = select(2, e:bone_position('hips')) - e.y, select(2, e:bone_position('foot_l')) - e.y
                    assert(hips > 0.7 and ankle > -0.1 and ankle < 0.6, ('%g: %g %g'):format(t, hips, ankle))
                    rise = t > 2 and t < 2.02 and 5 or rise - 15 * engine.dt
                    if select(2, e:slide(0, rise * engine.dt, 0, 'solid')) then rise = 0 end
                    if t > 2 then highest = math.max(highest, e.y) end
                    return 0, 3
                  end)
                  assert(highest > -1.3 and math.abs(e.y + 2) < 0.01, highest)";
    drives(&alone(script), 1);
}

#[test]
fn against_a_wall_it_stands_or_goes_along() {
    let script = "scene.spawn{position = {0, 0, 2}, hitbox = {{-99, 0, 0}, {99, 2, 1}}, tags = {'solid'}}
                  e.hitbox, e.collides = {{-0.25, 0, -0.25}, {0.25, 1.7, 0.25}}, 'solid'
                  stick.drive(walker, 'into', 6, function() return 0, 3 end)
                  assert(math.abs(e.z - 1.75) < 0.02, e.z)
                  stick.drive(walker, 'along', 3, function() return 1, 1 end)
                  assert(math.abs(e.x - 3) < 0.3, e.x)";
    let drives = drives(&alone(script), 2);
    drives.iter().for_each(|drive| drive.holds(1.0));
    assert!(drives[0].contacts < 8.0, "it treads on the spot: {drives:#?}");
}

#[test]
fn feet_hold_on_a_deck_that_moves_and_turns() {
    let cart = cart(&format!(
        "figure('m', 0.9)
         local decks, update, carried = {{}}, game.update, nil
         function game.update()
           for i, deck in ipairs(decks) do
             local t = math.max(0, engine.time - 0.1)
             local x, z = 100 * i + 3 * math.sin(t), 2 * t
             if i == 3 then carried:move(x - deck.x, 0, z - deck.z) else deck:set_rotation(0, 40 * t, 0) end
             deck:set_position(x, 0, z)
           end
           update()
         end
         for i, name in ipairs({{'child', 'standing', 'carried by the cart'}}) do
           decks[i] = scene.spawn{{position = {{100 * i, 0, 0}}, hitbox = {{{{-30, -1, -30}}, {{30, 0, 30}}}}, tags = {{'solid'}}}}
           local fields = {{model = 'm', parent = i == 1 and decks[1] or nil, position = {{i > 1 and 100 * i or 0, 0, 0}}, {BODY}}}
           carried = trial.start(fields, 0.9, nil, function(walker)
             local hand = stick.HANDS.flicks(3)
             walker.entity.collides = 'solid'
             stick.drive(walker, name, 12, function(t)
               if t > 1 and t < 8 then return hand(t) end
               if i == 1 and t > 9 and t < 9.02 then return walker:go(walker.entity.x + 2, walker.entity.z) end
               return 0, 0
             end, decks[i])
           end).entity
         end"
    ));
    for drive in drives(&cart, 3) {
        // The decks go over 24 m, which the walkers are not to count as theirs.
        assert!(drive.slid < 0.005 * drive.way && drive.way < 14.0 && drive.down > 8.0, "{drive:#?}");
    }
}

#[test]
fn it_takes_over_from_an_order_at_any_moment_and_gives_way_to_the_next() {
    let cart = cart(
        "figure('m', 0.9)
         for i = 1, 12 do
           local change = 0.2 * i - 0.1
           trial.start({model = 'm'}, 0.9, {speed = 1.2}, function(walker)
             local e, x, z = walker.entity, 2 * math.sin(9 * change), 2 * math.cos(9 * change)
             stick.drive(walker, change, change + 1.2, function(t)
               if t == 0 then return walker:go(-2, 1, 90) end
               if t < change then return 0, 0 end
               if t < change + 1 then return x, z end
               return walker:go(1, 1, 45)
             end)
             assert(math.abs(e.x - 1) + math.abs(e.z - 1) < 0.01 and e.foot_lock and e.anim == 'loco_idle')
           end)
         end",
    );
    for drive in drives(&cart, 12) {
        assert!(drive.slid < 0.01 * drive.way && drive.hip < 3.0 && drive.knee.max(drive.foot) < 11.0, "{drive:#?}");
    }
}

#[test]
fn the_cart_can_stop_it_teleport_it_replace_its_model_or_take_over() {
    let script = "mesh.animation('m', 'fall', {length = 1})
                  local function after(change)
                    stick.drive(walker, 'changed', 2, function(t)
                      if t == 0 then walker:steer(0, 3) elseif t > 1 and t < 1.02 then change() end
                    end)
                    assert(e.foot_lock and e.anim_speed == 1)
                  end
                  after(function() e:play('fall') end)
                  -- The clip keys nothing, so the legs must be back at rest.
                  assert(e.anim == 'fall' and math.abs(select(2, e:bone_position('shin_l')) - 0.48) < 1e-5)
                  after(function() walker:stop() end)
                  after(function() e:teleport(50, 0, 0) end)
                  assert(math.abs(e:bone_position('foot_l') - 50.11) < 0.03 and math.abs(e.z - 3.6) < 0.4, e.z)
                  after(function() e.state.z = e.z figure('m', 0.9, {arms = true}) end)
                  assert(e.z > e.state.z + 2.5)
                  walker:steer(1, 0) walker:update() e:despawn() walker:update()
                  assert(not walker:is_busy())";
    let drives = drives(&alone(script), 4);
    assert!(drives[..2].iter().all(|drive| drive.way < 4.0), "{drives:#?}");
}

#[test]
fn it_needs_no_arms_head_or_hips() {
    let cart = cart(
        "for i, without in ipairs({{arms = true}, {head = true}, {hips = true}, {hips = true, head = true}}) do
           figure('m' .. i, 0.9, without)
           trial.start({model = 'm' .. i}, 0.9, nil, function(walker) stick.drive(walker, i, 5, stick.HANDS.flicks(4)) end)
         end",
    );
    drives(&cart, 4).iter().for_each(|drive| drive.holds(1.0));
}

#[test]
fn feet_that_hang_on_the_root_stay_at_the_ends_of_the_legs() {
    let cart = cart(
        "figure('m', 0.9, {ankles = true})
         trial.start({model = 'm'}, 0.9, {speed = 1.2}, function(walker)
           local e, hand = walker.entity, stick.HANDS.flicks(4)
           stick.drive(walker, 'loose', 8, function(t)
             local gap = trial.apart({e:bone_position('foot_l')}, {e:bone_position('shin_l', 0, -0.4, 0)})
             assert(gap < 0.01, gap)
             if t == 0 then return walker:go(2, 1, 90) elseif t > 4 then return hand(t) end
           end)
         end)",
    );
    drives(&cart, 1)[0].holds(1.0);
}

#[test]
fn legs_of_one_bone_walk_on_their_ends() {
    let cart = cart(
        "local bones, parts = {{name = 'body', position = {0, 0.5, 0}}}, {}
         for i, x in ipairs({0.15, -0.15}) do
           bones[i + 1] = {name = 'leg' .. i, parent = 'body', position = {x, 0.5, 0}}
           parts[i] = {shape = 'box', size = {0.2, 0.5, 0.2}, position = {x, 0.25, 0}, bone = 'leg' .. i}
         end
         mesh.model('m', {bones = bones, parts = parts})
         local e = scene.spawn{model = 'm'}
         local walker, before, slid, down = locomotion.new(e), nil, 0, 0
         walker:go(1, 1, 90)
         function game.update()
           if engine.tick == 200 then print(('%.3f %.3f'):format(e.x, e.z)) walker:steer(0, 1) end
           walker:update()
           local now = {e:bone_position('leg1', 0, -0.5, 0)}
           if engine.tick > 200 and math.abs(now[2]) + math.abs(before[2]) < 0.002 then
             slid, down = slid + trial.apart(before, now), down + 1
           end
           before = now
           if engine.tick == 400 then print(slid < 0.01, down > 80, e.z > 4) end
         end
         game.late_update = nil",
    );
    assert_eq!(cart.run(400).lines(), ["1.000 1.000", "true true true"]);
}

#[test]
fn a_bare_humanoid_that_faces_backwards_is_turned_round() {
    let cart = cart(
        "local bones = {{name = 'rig', position = {0, 0, 0}}, {name = 'hips', parent = 'rig', position = {0, 0.9, 0}},
           {name = 'head', parent = 'hips', position = {0, 1.5, 0}}}
         for side, x in pairs({l = -0.11, r = 0.11}) do
           local parent = 'hips'
           for _, joint in ipairs({{'thigh', 0.9, 0}, {'shin', 0.48, -0.01}, {'foot', 0.08, 0}, {'toes', 0.01, -0.1}}) do
             bones[#bones + 1] = {name = joint[1] .. '_' .. side, parent = parent, position = {x, joint[2], joint[3]}}
             parent = bones[#bones].name
           end
         end
         mesh.model('m', {bones = bones, parts = {{shape = 'box', size = {0.4, 1.7, 0.2}, position = {0, 0.85, 0}, bone = 'hips'}}})
         trial.start({model = 'm'}, 0.9, {speed = 1.2}, function(walker)
           local e = walker.entity
           stick.drive(walker, 'turned', 7, function(t)
             if t == 0 then return walker:go(3, 0, 90) elseif t > 5 then return 3, 0 end
             if t > 4.9 then assert(math.abs(e.x - 3) < 0.01 and e:bone_position('toes_l') > 3.09, e.x) end
           end)
         end)",
    );
    drives(&cart, 1)[0].holds(1.0);
}

#[test]
fn a_models_own_run_gives_the_stride_the_hips_and_the_upper_body() {
    // 3 m in 0.75 s is 4 m/s. It runs with its hips 20 cm down and its left arm straight ahead.
    for travel in ["stride = 3", "root_motion = 'hips'"] {
        let cart = cart(&format!(
            "local run = {{length = 0.75, loop = true, {travel},
               events = {{{{t = 0.1, name = 'contact_l'}}, {{t = 0.475, name = 'contact_r'}},
                 {{t = 0.05, ['until'] = 0.2, name = 'stamp'}}}}, curves = {{}},
               tracks = {{arm_l = {{{{t = 0, rotation_deg = {{-90, 0, 0}}}}}}}}}}
             run.tracks.hips = {{{{t = 0, position = {{0, -0.2, 0}}}}, {{t = 0.75, position = {{0, -0.2, run.stride and 0 or 3}}}}}}
             for side, t in pairs({{l = 0.1, r = 0.475}}) do
               run.curves['plant_' .. side] =
                 {{{{t = 0, value = 0}}, {{t = t, value = 1, ease = 'step'}}, {{t = t + 0.2, value = 0, ease = 'step'}}}}
             end
             figure('m', 0.9, nil, {{loco_run = run}})
             trial.start({{model = 'm'}}, 0.9, nil, function(walker)
               local e, landed = walker.entity, nil
               stick.drive(walker, 'own', 5, function(t)
                 if t > 2 and e:anim_events()[1] == 'contact_l' then
                   assert(math.abs(e.z - (landed or e.z - 3) - 3) < 0.1, e.z)
                   assert(math.abs(select(2, e:bone_position('hips')) - 0.7) < 0.01)
                   assert(math.abs(select(3, e:bone_position('forearm_l')) - e.z - 0.29) < 0.01)
                   assert(e:in_event('stamp'))
                   landed = e.z
                 end
                 return 0, 4
               end)
               assert(math.abs(e.z - 20) < 0.5 and landed, e.z)
             end)"
        ));
        drives(&cart, 1)[0].holds(1.0);
    }
}
