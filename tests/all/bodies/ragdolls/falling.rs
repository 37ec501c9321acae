//! Slack ragdolls, and getting up.

use super::{play, with_person};

#[test]
fn it_falls_whole_stays_out_of_the_floor_and_sleeps_however_it_is_struck() {
    play(
        "floor() local all = {}
        for i = 0, 7 do
          local e = scene.spawn{model = 'person', position = {i * 8 - 30, 0, 0}}
          e:ragdoll{} assert(e.ragdolled)
          e:impulse(30 * i * math.sin(i), 0, 30 * i * math.cos(i), e.x, 1.4, 0)
          all[i + 1] = e
        end
        wait(360, function() for _, e in ipairs(all) do
          near(apart(at(e, 'shin_l'), at(e, 'foot_l')), 0.4, 1e-4)
          near(apart(at(e, 'arm_r'), at(e, 'forearm_r')), 0.3, 1e-4)
          assert(knee(e, 'l') > -5 and knee(e, 'l') < 165, 'a knee is broken')
          assert(extremes(pose(e)) > -0.01, 'a joint is in the floor')
        end end)
        for _, e in ipairs(all) do
          local lying, hips = pose(e), at(e, 'hips')
          assert(e.asleep and hips[2] < 0.35, 'it is not lying still')
          near({e:position()}, {hips[1], 0, hips[3]}, 0.06)
          wait(2) near(gap(lying, pose(e)), 0, 1e-5)
        end",
    );
}

#[test]
fn it_keeps_the_momentum_of_a_blow_even_on_a_hand() {
    play(
        "scene.gravity = {0, 0, 0}
        local e = scene.spawn{model = 'person'} e:ragdoll{mass = 50}
        local left, right = at(e, 'hand_l'), at(e, 'hand_r')
        e:impulse(0, 0, 10, table.unpack(left)) wait(6)
        assert(at(e, 'hand_l')[3] > 0.1 and math.abs(at(e, 'hand_r')[3] - right[3]) < 0.03)
        e:impulse(0, 0, 490, e:bone_position('hand_l')) wait(60)
        near({e:velocity()}, {0, 0, 10}, 0.05)
        e:set_velocity(1, 2, 3) wait(1) near({e:velocity()}, {1, 2, 3}, 0.01)",
    );
}

#[test]
fn it_goes_on_at_its_speed_with_no_step_lost_or_doubled() {
    for (before, after) in [("e:move(0.05, 0, 0)", ""), ("", "if not e.ragdolled then e:move(0.05, 0, 0) end")] {
        play(&format!(
            "scene.gravity = {{0, 0, 0}}
            local e = scene.spawn{{model = 'person'}}
            function game.update()
              if engine.tick <= 10 then {before} end
              if engine.tick == 10 then e:ragdoll{{}} end
              {after}
            end
            for tick = 1, 14 do wait(1) near(at(e, 'hips')[1], 0.05 * tick, 0.005) end"
        ));
    }
}

#[test]
fn it_takes_the_speed_of_its_clip_its_root_motion_and_its_parent_but_not_of_a_jump() {
    play(
        "scene.gravity = {0, 0, 0}
        local swinging = scene.spawn{model = 'person', anim = 'swing'}
        local marching = scene.spawn{model = 'person', anim = 'march', position = {5, 0, 0}}
        local cart = scene.spawn{position = {10, 0, 0}}
        local riding = scene.spawn{model = 'person', parent = cart, rotation_deg = {0, 90, 0}}
        local moved = scene.spawn{model = 'person'}
        wait(20, function() cart:move(0, 0.1, 0) end)
        moved:set_position(-5, 0, 0)
        for _, e in ipairs{swinging, marching, riding, moved} do e:ragdoll{} end
        near({marching:velocity()}, {0, 0, 2}, 1e-3)
        near({riding:velocity()}, {0, 6, 0}, 1e-3)
        near({moved:velocity()}, {0, 0, 0}, 1e-3)
        local hand, z = at(swinging, 'hand_l'), at(marching, 'hips')[3]
        wait(1) near(apart(hand, at(swinging, 'hand_l')) * 60, 0.56 * math.rad(60), 0.2)
        -- The clip's root motion drags it no more, and nor does its parent.
        wait(29, function() cart:move(1, 0, 0) end)
        near(at(marching, 'hips')[3] - z, 1, 0.03)
        near(at(riding, 'hips')[1], 10, 0.03)",
    );
}

#[test]
fn a_pose_beyond_the_limits_comes_within_them_with_no_pop() {
    play(
        "scene.gravity = {0, 0, 0}
        local e = scene.spawn{model = 'person', anim = 'backward'}
        local last = pose(e) near(knee(e, 'l'), -60, 0.1)
        e:ragdoll{} near(gap(last, pose(e)), 0, 1e-5)
        wait(90, function() near(gap(last, pose(e)), 0, 0.02) last = pose(e) end)
        assert(knee(e, 'l') > 0)",
    );
}

#[test]
fn it_gets_up_from_where_and_how_it_lies() {
    // Laid down by a turn about X, along a heading of 70 degrees: either way it is to face that heading.
    for (pitch, side) in [(90, "front"), (-90, "back")] {
        play(&format!(
            "floor{{position = {{0, 2, 0}}}}
            local stand = scene.spawn{{position = {{3, 2.2, 1}}, rotation_deg = {{{pitch}, 70, 0}}}}
            local e = scene.spawn{{model = 'person', parent = stand}}
            e:ragdoll{{}} e.parent = nil wait(120)
            local last, hips = pose(e), at(e, 'hips')
            assert(e:ragdoll(false, 0.5) == '{side}' and not e.ragdolled)
            near(gap(last, pose(e)), 0, 1e-4)
            near({{e:position()}}, {{hips[1], 2, hips[3]}}, 0.06) near(e.y, 2, 1e-5)
            near(select(2, e:rotation()), 70, 5)
            wait(30, function()
              near(gap(last, pose(e)), 0, 0.15) last = pose(e)
              near(apart(at(e, 'shin_l'), at(e, 'foot_l')), 0.4, 1e-3)
              assert(extremes(last) > 2, 'a joint is in the floor')
            end)
            near(at(e, 'head'), {{e.x, 3.56, e.z}}, 1e-4)
            assert(e:ragdoll(false) == nil)"
        ));
    }
}

#[test]
fn ragdolls_pile_up_and_report_what_they_hit() {
    play(
        "local ground = floor()
        local function lying(y, yaw, x, z)
          local e = scene.spawn{model = 'person', position = {x, y, z}, rotation_deg = {90, yaw, 0}}
          e:ragdoll{} return e
        end
        local under, over, touched = lying(0.3, 0, 0, -1.2), lying(1, 90, -1.2, 0), {}
        wait(240, function()
          for _, contact in ipairs(over:contacts()) do touched[contact.entity] = true end
          assert(apart(at(under, 'chest', 0, 0.2, 0), at(over, 'chest', 0, 0.2, 0)) > 0.19, 'one is inside the other')
        end)
        assert(touched[under] and touched[ground] and not touched[over])
        assert(at(over, 'chest')[2] > at(under, 'chest')[2] + 0.12)",
    );
}

#[test]
fn riders_and_springs_follow() {
    play(
        "floor()
        person('plumed', function(model)
          table.insert(model.bones, {name = 'plume', parent = 'head', position = {0, 1.8, 0},
            spring = {tip = {0, 0.3, 0}, frequency = 0, gravity = 9.8}})
        end)
        local e = scene.spawn{model = 'plumed'}
        local shield = scene.spawn{hitbox = CUBE, tags = {'solid'}, parent = e, bone = 'hand_l'}
        e:ragdoll{} e:impulse(0, 0, 80, 0, 1.5, 0)
        wait(300, function() near({shield:world_position()}, at(e, 'hand_l'), 1e-4) end)
        assert(e.asleep and at(e, 'head')[2] < 0.4, 'its own shield holds it up')
        near(between(at(e, 'plume'), at(e, 'plume', 0, 0.3, 0)), {0, -0.3, 0}, 0.01)",
    );
}

#[test]
fn it_is_drawn_where_it_lies_in_a_crowd_too() {
    // Only its head is in view, and only once it has fallen that way.
    let cart = with_person(
        "floor()
        for i = 1, 600 do scene.spawn{model = 'person', anim = 'swing', position = {i % 25 - 12, -9, i // 25}} end
        local e = scene.spawn{model = 'person', material = '#f00'}
        e:ragdoll{} e:impulse(0, 0, 150, 0, 1.5, 0) wait(90)
        local x, y, z = e:bone_position('head', 0, 0.12, 0)
        assert(z > 1)
        camera.set{position = {x, y + 2, z + 0.01}, target = {x, y, z}, ortho = true, size = 0.3} wait(9)",
    );
    let picture = cart.render(91);
    let [red, green, _] = picture[(picture.width() / 2, picture.height() / 2)].0;
    assert!(red > 60 && green < red / 3, "{red}, {green}");
}
