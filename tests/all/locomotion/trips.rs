use serde_json::json;

use super::{alone, cart, trips};

#[test]
fn three_sizes_reach_200_random_places_without_sliding() {
    let cart = cart(
        "for _, height in ipairs({0.5, 0.9, 1.3}) do
           figure(tostring(height), height)
           for _ = 1, 10 do
             trial.start({model = tostring(height)}, height, {speed = height * 4 / 3}, function(walker)
               for i = 1, 20 do trial.trip(walker, trial.anywhere(walker, ({0.75, 1.5, 4})[i % 3 + 1])) end
             end)
           end
         end",
    );
    for trip in trips(&cart, 3 * 200) {
        let size = trip.model.parse::<f64>().unwrap() / 0.9;
        trip.is_sound(size);
        assert!((trip.stance - 0.22 * size).abs() < 0.03 * size, "its feet end out of place: {trip:#?}");
    }
}

#[test]
fn under_three_quarters_of_a_metre_is_the_nearest_sidestep() {
    let script = "for _, to in ipairs({{0.74, 0, 100}, {0, -0.5, -50}, {-0.4, 0.4, 0}, {0, 0.76, 0}, {-4, 0, 175}}) do
                    e:teleport(0, 0, 0) e:set_rotation(0, 0, 0)
                    trial.trip(walker, table.unpack(to))
                  end";
    let trips = trips(&alone(script), 5);
    for (trip, clip) in trips.iter().zip(["90_90", "180_315", "315_0"]) {
        assert_eq!(trip.states, "sidestep idle");
        assert_eq!(trip.clips, format!("loco_sidestep_{clip} loco_idle"));
    }
    assert!(trips[3..].iter().all(|trip| trip.states == "turn walk stop idle"), "{trips:#?}");
    let clips = &trips[4].clips;
    assert!(clips.starts_with("loco_turn_270 loco_walk loco_stop_") && clips.ends_with("_270 loco_idle"), "{clips}");
}

#[test]
fn a_stop_is_chosen_by_the_last_foot_event() {
    let script = "for i = 0, 11 do
                    local last, z = nil, e.z + 2 + i / 10
                    trial.trip(walker, 0, z, 0, function(tick)
                      if tick == 1 then walker:go(0, z, 0) end
                      if walker.state == 'walk' then last = e:anim_events()[1] or last end
                      if walker.state == 'stop' then assert(e.anim == 'loco_stop_' .. last .. '_0', e.anim) end
                    end)
                  end";
    let trips = trips(&alone(script), 12);
    for phase in ["contact_l", "passing_l", "contact_r", "passing_r"] {
        assert!(trips.iter().any(|trip| trip.clips.contains(phase)), "no stop from {phase}");
    }
}

#[test]
fn a_new_order_may_come_at_any_moment() {
    let cart = cart(
        "figure('m', 0.9)
         for first = 2, 11 do
           trial.start({model = 'm'}, 0.9, {speed = 1.2}, function(walker)
             for change = first, 160, 10 do
               local x, z, yaw = trial.anywhere(walker, 3)
               trial.trip(walker, x, z, yaw, function(tick)
                 if tick == 1 or tick == change // 2 and first > 8 then walker:go(trial.anywhere(walker, 3)) end
                 if tick == change then walker:go(x, z, yaw) end
               end, change)
             end
           end)
         end",
    );
    trips(&cart, 159).iter().for_each(|trip| trip.is_sound(1.0));
}

#[test]
fn an_order_on_every_tick_follows_a_moving_goal() {
    let script = "trial.trip(walker, 2 * math.sin(3), 6, 90, function(tick)
                    local t = math.min(tick, 360) / 360
                    walker:go(2 * math.sin(3 * t), 6 * t, 90)
                  end, 360)";
    trips(&alone(script), 1)[0].is_sound(1.0);
}

#[test]
fn it_stops_when_told_within_a_stride() {
    let script = "trial.trip(walker, 0, 0, nil, function(tick)
                    if tick == 1 then walker:go(0, 50) elseif tick == 120 then e.state.z = e.z walker:stop() end
                  end)
                  assert(e.z > e.state.z and e.z < e.state.z + 1.2, e.z)";
    let trip = &trips(&alone(script), 1)[0];
    assert!(trip.states == "turn walk stop idle" && trip.slid < 0.01, "{trip:#?}");
}

#[test]
fn a_path_is_walked_without_stopping_at_corners() {
    let script = "local path = {{0, 0}, {0, 2}, {2, 2}, {2, 2}, {2, 4}, {-1, 3}, {1, 6}, {1, 4}}
                  local nearest = {}
                  trial.trip(walker, 1, 4, 90, function(tick)
                    if tick == 1 then walker:follow(path, 90) end
                    for i, p in ipairs(path) do
                      nearest[i] = math.min(nearest[i] or 9, math.sqrt((e.x - p[1]) ^ 2 + (e.z - p[2]) ^ 2))
                    end
                  end)
                  assert(math.max(table.unpack(nearest)) < 0.4, 'it missed a corner')";
    let trip = &trips(&alone(script), 1)[0];
    trip.is_sound(1.0);
    assert_eq!(trip.states, "turn walk stop idle");
}

#[test]
fn it_keeps_its_speed_at_any_tick_rate_and_scale() {
    for rate in [15, 50, 144] {
        let cart = cart(
            "figure('m', 0.9)
             for _, case in ipairs({{0.5, 1}, {2.2, 1}, {0.8, 0.6}, {2, 2}}) do
               local speed, scale = case[1], case[2]
               trial.start({model = 'm', scale = scale}, 0.9, {speed = speed}, function(walker)
                 local e, z = walker.entity, nil
                 trial.trip(walker, 0, 5 * speed, 45, function(tick)
                   if tick == 1 then walker:go(0, 5 * speed, 45) end
                   if tick == math.floor(3 / engine.dt) then z = e.z end
                   if tick == math.floor(3 / engine.dt) + 5 then assert(math.abs((e.z - z) / 5 / engine.dt - speed) < 0.01) end
                 end)
                 for _ = 1, 3 do trial.trip(walker, trial.anywhere(walker, 2)) end
               end)
             end",
        );
        let cart = cart.with_json("cart.json", json!({"veduta": "cart/1", "tick_rate": rate}));
        trips(&cart, 16).iter().for_each(|trip| trip.is_sound(2.0));
    }
}

#[test]
fn it_needs_no_arms_head_or_hips() {
    let cart = cart(
        "for i, without in ipairs({{arms = true}, {head = true}, {hips = true}, {hips = true, head = true}}) do
           figure('m' .. i, 0.9, without)
           trial.start({model = 'm' .. i}, 0.9, {speed = 1.2}, function(walker)
             for n = 1, 4 do trial.trip(walker, trial.anywhere(walker, n * 0.7)) end
           end)
         end",
    );
    trips(&cart, 16).iter().for_each(|trip| trip.is_sound(1.0));
}

#[test]
fn without_foot_locks_a_warped_step_slides() {
    let trip = &trips(&alone("e.foot_lock = false trial.trip(walker, 0.2, 0.7, 20)"), 1)[0];
    trip.arrives();
    assert!(trip.slid > 0.05, "{trip:#?}");
}

#[test]
fn arms_swing_against_the_legs_and_the_weight_and_head_lead() {
    let script = "local led, swung = 0, 0
                  trial.trip(walker, 5, 0, 90, function(tick)
                    if tick == 1 then walker:go(5, 0, 90) end
                    led = math.max(led, select(2, e:bone_rotation('head')) - select(2, e:rotation()))
                    if walker.state ~= 'walk' or e.x < 1.5 then return end
                    local feet = e:bone_position('foot_l') - e:bone_position('foot_r')
                    local arms = e:bone_position('forearm_l') - e:bone_position('forearm_r')
                    swung = math.min(swung, feet * arms)
                    assert(math.abs(feet) < 0.2 or feet * arms < 0, 'an arm swings with its leg')
                    -- Facing +X, its left is -Z.
                    local aside = e.z - select(3, e:bone_position('hips'))
                    if e:anim_events()[1] == 'passing_l' then assert(aside > 0.01, aside) end
                    if e:anim_events()[1] == 'passing_r' then assert(aside < -0.01, aside) end
                  end)
                  assert(led > 20 and swung < -0.05, led .. ' ' .. swung)";
    trips(&alone(script), 1)[0].is_sound(1.0);
}

#[test]
fn the_cart_can_teleport_it_replace_its_model_or_take_over() {
    let script = "for _, meddle in ipairs({function() e:teleport(-5, 0, 0) end, function() figure('m', 0.9) end}) do
                    local z = e.z + 3
                    trial.trip(walker, 0, z, 0, function(tick)
                      if tick == 1 then walker:go(0, z, 0) elseif tick == 20 then meddle() end
                    end)
                  end
                  mesh.animation('m', 'fall', {length = 1})
                  trial.trip(walker, 0, 6, nil, function(tick)
                    if tick == 1 then walker:go(0, 50) elseif tick == 3 then e:play('fall') end
                  end)
                  assert(e.anim == 'fall')
                  trial.trip(walker, 1, 8, 0)";
    let trips = trips(&alone(script), 4);
    [0, 1, 3].into_iter().for_each(|index| trips[index].arrives());
    assert!(trips[2].seconds < 0.1, "{:#?}", trips[2]);
}

#[test]
fn it_gives_up_against_a_solid_that_it_collides_with() {
    let script = "scene.spawn{position = {0, 0, 2}, hitbox = {{-9, 0, 0}, {9, 2, 1}}, tags = {'solid'}}
                  e.hitbox, e.collides = {{-0.2, 0, -0.2}, {0.2, 1.7, 0.2}}, 'solid'
                  trial.trip(walker, 0, 5)
                  assert(not walker:is_busy() and math.abs(e.z - 1.8) < 0.02, e.z)
                  trial.trip(walker, 1, 0, 0)";
    let trips = trips(&alone(script), 2);
    assert!(trips[0].seconds < 3.0, "{:#?}", trips[0]);
    trips[1].arrives();
}

#[test]
fn a_vec3_stands_for_a_place_or_a_velocity_on_the_ground() {
    let cart = cart(
        "local vec3, task = require('vec3'), require('task')
         figure('m', 0.9) local e = scene.spawn{model = 'm'} local walker = locomotion.new(e)
         local function arrive() task.wait_until(function() return not walker:is_busy() end) end
         game.update, game.late_update = function() walker:update() end, nil
         task.run(function()
           walker:go(vec3(0, 7, 1), 20) arrive() print(e.x, e.z, (select(2, e:rotation())))
           walker:follow{vec3(0, 7, 1), vec3(0.5, 7, 2)} arrive() print(e.x, e.z)
           walker:steer(vec3(0, 7, 1)) task.wait(1.5) local z = e.z task.wait(1) print(e.z - z) engine.quit()
         end)",
    );
    crate::support::assert_near(&cart.run(900).numbers().concat(), &[0., 1., 20., 0.5, 2., 1.], 0.05);
}
