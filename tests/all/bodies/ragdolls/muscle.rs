//! Ragdolls with strength, and slack limbs.

use super::play;

#[test]
fn at_full_strength_it_plays_its_clip_exactly_however_it_is_moved() {
    play(
        "floor()
        local function spawn() return scene.spawn{model = 'person', anim = 'swing'} end
        local e, twin = spawn(), spawn()
        e:ragdoll{strength = 1} assert(not e.ragdolled)
        for tick = 1, 120 do
          for _, it in ipairs{e, twin} do
            it:move(0.1, 0, 0)
            if tick == 40 then it:set_rotation(0, 180, 0) it:set_position(-9, 0, 9) end
            if tick == 80 then it:play('backward', 0) end
          end
          wait(1) near(gap(pose(e), pose(twin)), 0, 0.003)
        end",
    );
}

#[test]
fn a_blow_makes_it_flinch_with_its_feet_planted() {
    play(
        "floor()
        local e = scene.spawn{model = 'person'} e:ragdoll{strength = 1}
        local before, farthest = pose(e), 0
        e:impulse(0, 0, -80, 0, 1.45, 0.1)
        wait(90, function()
          farthest = math.min(farthest, at(e, 'head')[3])
          near(at(e, 'foot_l'), {0.1, 0.08, 0}, 0.01)
        end)
        near(farthest, -0.17, 0.12) near(gap(before, pose(e)), 0, 0.005) near({e:position()}, {0, 0, 0}, 0)
        e:impulse(1e30, 0, 1e30, 1e30, 0, 0) wait(180) near(gap(before, pose(e)), 0, 0.01)

        -- So does a ball that is thrown at it, which stops.
        local thrown = ball(0.15, {position = {0, 1.45, 1}, body = {mass = 8}}) thrown:set_velocity(0, 0, -10)
        wait(12) assert(at(e, 'head')[3] < -0.02 and thrown.z > -0.2)",
    );
}

#[test]
fn named_limbs_hang_while_the_rest_plays_on() {
    for options in ["bones = {'arm_r'}", "bones = {'arm_r'}, strength = 1"] {
        play(&format!(
            "floor()
            local function spawn() return scene.spawn{{model = 'person', anim = 'swing'}} end
            local e, twin = spawn(), spawn()
            e:ragdoll{{{options}}} assert(not e.ragdolled)
            wait(180)
            near(at(e, 'hand_r')[2], 1.46 - 0.56, 0.06)
            near(at(e, 'hand_l'), at(twin, 'hand_l'), 0.04) near(at(e, 'head'), at(twin, 'head'), 0.03)
            -- It is left behind when the body sets off.
            local z = at(e, 'hand_r')[3]
            wait(8, function() e:move(0, 0, 0.04) twin:move(0, 0, 0.04) end)
            assert(at(e, 'hand_r')[3] - z < 0.2)
            e:ragdoll(false, 0.2) wait(12) near(gap(pose(e), pose(twin)), 0, 1e-4)"
        ));
    }
}

#[test]
fn more_strength_holds_the_pose_better() {
    play(
        "floor()
        local all = {}
        for i, strength in ipairs{0, 0.2, 0.9} do
          all[i] = scene.spawn{model = 'person', anim = 'swing', position = {5 * i, 0.15, 0}, rotation_deg = {-90, 0, 0}}
          all[i].anim_time, all[i].anim_speed = 1, 0
          all[i]:ragdoll{strength = strength} assert(all[i].ragdolled)
        end
        wait(300)
        -- On its back, the clip holds the hand 0.56 sin 60 above the shoulder.
        local function lift(e) return at(e, 'hand_l')[2] - at(e, 'arm_l')[2] end
        assert(lift(all[1]) < 0.1 and lift(all[2]) > lift(all[1]) and lift(all[3]) > lift(all[2]))
        near(lift(all[3]), 0.485, 0.04) assert(all[3].asleep)",
    );
}

#[test]
fn a_fade_lets_go_slowly_and_full_strength_stands_it_up_again() {
    play(
        "floor()
        local sudden, slow = scene.spawn{model = 'person'}, scene.spawn{model = 'person', position = {5, 0, 0}}
        sudden:ragdoll{}
        wait(50, function() slow:ragdoll{fade = 2} end)
        assert(at(sudden, 'head')[2] < 1 and at(slow, 'head')[2] > 1.4)
        wait(260) assert(at(slow, 'head')[2] < 0.8)
        local last = pose(slow)
        slow:ragdoll{strength = 1, fade = 1} assert(not slow.ragdolled)
        wait(90, function() near(gap(last, pose(slow)), 0, 0.1) last = pose(slow) end)
        near(at(slow, 'head')[2], 1.56, 0.01)",
    );
}
