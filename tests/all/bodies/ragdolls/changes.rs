//! What a cart can do to a ragdoll's entity, by design or by mistake.

use super::{play, with_person};

#[test]
fn any_scale_mass_or_parent_gives_a_body_that_lies_down() {
    play(
        "floor()
        local turned = scene.spawn{position = {0, 0, 30}, rotation_deg = {0, 40, 0}, scale = 2}
        local cases = {{scale = 0.2}, {scale = 4}, {scale = {-1, 1, 1}}, {scale = {1, 1.5, 0.8}}, {parent = turned},
          {mass = 0.001}, {mass = 1e6}}
        for i, case in ipairs(cases) do
          case.e = scene.spawn{model = 'person', scale = case.scale, parent = case.parent, position = {10 * i - 45, 0, 0}}
          local before = pose(case.e)
          case.height, case.shin = before[3][2], apart(at(case.e, 'shin_l'), at(case.e, 'foot_l'))
          case.e:ragdoll{mass = case.mass} near(gap(before, pose(case.e)), 0, 1e-4)
          case.e:set_spin(-60, 0, 0)
        end
        wait(600)
        for i, case in ipairs(cases) do
          local lying = pose(case.e)
          local lowest, highest = extremes(lying)
          assert(case.e.asleep and lowest > 0 and highest < 0.5 * case.height, i)
          near(apart(at(case.e, 'shin_l'), at(case.e, 'foot_l')), case.shin, 1e-3)
          case.e:ragdoll(false, 1) near(gap(lying, pose(case.e)), 0, 1e-3)
        end",
    );
}

#[test]
fn one_that_starts_in_a_wall_or_in_others_does_not_explode() {
    play(
        "floor() scene.spawn{hitbox = {{-0.2, 0, -3}, {0.2, 3, 3}}, tags = {'solid'}}
        scene.spawn{hitbox = {{-23, 0, -2}, {-17, 9, 2}}, tags = {'solid'}}
        -- A passage that is narrower than its arms.
        for _, x in ipairs{-30.6, -29.4} do scene.spawn{hitbox = box(0.1, 9, 9), position = {x, 0, 0}, tags = {'solid'}} end
        local all = {}
        for i, place in ipairs{{0, 0, 0}, {9, -0.6, 0}, {20, 0, 0}, {20, 0, 0}, {20, 0, 0}, {-20, 0, 0.5}, {-30, 0, 0}} do
          all[i] = scene.spawn{model = 'person', position = place}
          local before = pose(all[i]) all[i]:ragdoll{} near(gap(before, pose(all[i])), 0, 1e-4)
        end
        wait(240, function() for _, e in ipairs(all) do
          local velocity = {e:velocity()}
          assert(dot(velocity, velocity) < 6 ^ 2 and select(2, extremes(pose(e))) < 2.5)
        end end)
        wait(200)
        for _, e in ipairs(all) do assert(e.asleep and extremes(pose(e)) > 0) end
        assert(math.abs(all[1].x) > 0.2 and all[6].z > 2) near(all[7].x, -30, 0.5)",
    );
}

#[test]
fn a_thrown_one_stops_at_a_thin_wall() {
    play(
        "floor() scene.spawn{hitbox = {{5, -9, -20}, {5.02, 20, 20}}, tags = {'solid'}}
        local e = scene.spawn{model = 'person', position = {0, 1, 0}} e:ragdoll{} e:set_velocity(60, 0, 0)
        wait(120, function() assert(at(e, 'hips')[1] < 5.02) end)",
    );
}

#[test]
fn moving_its_entity_moves_it_and_a_pause_holds_it() {
    play(
        "floor()
        local e = scene.spawn{model = 'person'} e:ragdoll{} wait(20)
        engine.time_scale = 0
        local before = pose(e) wait(5) near(gap(before, pose(e)), 0, 1e-5)
        engine.time_scale = 1 wait(340)
        local hips = at(e, 'hips')
        e:set_rotation(0, 90, 0) wait(1) near(at(e, 'hips'), hips, 1e-4)
        e:teleport(e.x + 20, 3, e.z) wait(1) near(at(e, 'hips'), {hips[1] + 20, hips[2] + 3, hips[3]}, 0.02)
        wait(120) assert(e.y < 0.02)",
    );
}

#[test]
fn it_lies_as_it_did_through_a_change_of_skin_model_or_scale() {
    play(
        "floor()
        person('other', function(model) table.insert(model.bones, 1, {name = 'extra'}) end)
        mesh.model('plain', {parts = {{shape = 'box', size = {1, 1, 1}}}})
        mesh.skin('hat', {bones = {{name = 'peak', parent = 'head', position = {0, 0.3, 0}}}})
        local e = scene.spawn{model = 'person'} e:ragdoll{} e:impulse(0, 0, 90, 0, 1.5, 0) wait(300)
        local lying = pose(e)
        e:add_skin('hat') near(gap(lying, pose(e)), 0, 1e-3) near(at(e, 'peak'), at(e, 'head', 0, 0.3, 0), 1e-4)
        e.model = 'other' near(gap(lying, pose(e)), 0, 1e-3)
        wait(30) near(gap(lying, pose(e)), 0, 0.05) assert(e.ragdolled)
        for tick = 29, 0, -1 do
          e:set_scale(tick / 30, tick / 30, tick / 30) wait(1)
          near(apart(at(e, 'shin_l'), at(e, 'foot_l')), 0.4 * tick / 30, 1e-3)
        end
        e:set_scale(1, 1, 1) wait(5) e:remove_skin('hat')
        e.model = 'plain' assert(not e.ragdolled) wait(5)",
    );
}

#[test]
fn what_lay_on_it_falls_when_it_is_despawned() {
    play(
        "floor()
        local e = scene.spawn{model = 'person', position = {0, 0.15, -1.3}, rotation_deg = {90, 0, 0}} e:ragdoll{}
        local lid = crate{hitbox = box(0.1, 0.02, 0.1), position = {0, 0.4, 0}}
        wait(200) assert(lid.y > 0.15 and lid.asleep)
        e:despawn() wait(60) near(lid.y, 0.02, 0.01)",
    );
}

#[test]
fn a_fallen_character_has_no_capsule_and_gets_it_back() {
    play(
        "floor()
        local e = scene.spawn{model = 'person', hitbox = {{-0.3, 0, -0.3}, {0.3, 1.8, 0.3}}}
        local hero = require('character').new(e)
        local function stops_a_ball()
          local thrown = ball(0.1, {position = {e.x - 1, 1.5, e.z}}) thrown:set_velocity(10, 0, 0)
          wait(15) local x = thrown.x thrown:despawn()
          return x < e.x
        end
        local function stops_a_walker()
          local other = scene.spawn{hitbox = {{-0.3, 0, -0.3}, {0.3, 1.8, 0.3}}, position = {e.x - 0.7, 0.5, e.z}}
          local walker = require('character').new(other, {speed = 8})
          wait(12, function() walker:update(1, 0) end) local x = other.x other:despawn()
          return x < e.x - 0.5
        end
        function game.update() hero:update(0, 0) end
        wait(2) assert(stops_a_ball() and stops_a_walker())
        e:ragdoll{} e:impulse(0, 0, 120, 0, 1.5, 0) wait(200) assert(not stops_a_ball() and not stops_a_walker())
        e:ragdoll(false, 0.1) wait(10) assert(stops_a_ball() and stops_a_walker())",
    );
}

#[test]
fn a_character_steps_over_one_that_lies_and_stops_one_that_flies() {
    play(
        "floor()
        local e = scene.spawn{model = 'person'} e:ragdoll{} e:impulse(0, 0, 90, 0, 1.5, 0) wait(300)
        local walker = scene.spawn{hitbox = {{-0.3, 0, -0.3}, {0.3, 1.8, 0.3}}, position = {e.x - 2, 0, e.z}}
        local hero, lying = require('character').new(walker, {speed = 5}), pose(e)
        wait(70, function() hero:update(1, 0) end)
        assert(walker.x > e.x + 2) near(gap(lying, pose(e)), 0, 0.01)
        local thrown = scene.spawn{model = 'person', position = {walker.x - 1.5, 0.3, walker.z}, rotation_deg = {0, 90, 0}}
        thrown:ragdoll{} thrown:set_velocity(6, 0, 0)
        wait(25) assert(at(thrown, 'hips')[1] < walker.x)",
    );
}

#[test]
fn a_deck_that_moves_carries_one_that_sleeps() {
    play(
        "local deck = floor()
        local e = scene.spawn{model = 'person'} e:ragdoll{} wait(300) assert(e.asleep)
        local x = e.x wait(200, function() deck:move(0.005, 0.005, 0) end)
        near({e.x - x, e.y}, {1, 1}, 0.04)",
    );
}

#[test]
fn nothing_that_a_cart_does_in_any_order_tears_it_or_makes_it_explode() {
    play(
        "local ground = floor()
        for i = 1, 6 do scene.spawn{hitbox = box(1, 0.4 * i, 0.1 * i), position = {i * 2 - 7, 0, i % 3 * 2}, tags = {'solid'}} end
        person('other', function(model) table.insert(model.bones, 1, {name = 'extra'}) end)
        mesh.skin('big', {scale = {head = 2, arm_l = 0}})
        local random, all = math.random, {}
        local function any(...) return (select(random(select('#', ...)), ...)) end
        local function around(most) return (random() * 2 - 1) * most end
        local function spawn(i) all[i] = scene.spawn{model = 'person', anim = 'swing', position = {around(6), 0, around(3)}} end
        local actions = {
          function(e) e:ragdoll{} end,
          function(e) e:ragdoll{strength = any(0.01, 0.5, 0.999, 1), fade = any(0, 0.5), mass = any(20, 70, 200)} end,
          function(e) e:ragdoll{bones = {any('arm_l', 'hand_r', 'thigh_l', 'chest', 'hips')}, strength = any(0, 0.4)} end,
          function(e) e:ragdoll(false, any(0, 0.01, 1)) end,
          function(e) pcall(e.impulse, e, around(200), around(200), around(200), e.x, e.y + around(2), e.z) end,
          function(e) e:set_position(around(6), around(1), around(3)) end,
          function(e) e:set_rotation(around(30), around(400), 0) end,
          function(e) e:set_scale(any(1, -1, 0.5), any(1, 1.5), 1) end,
          function(e) e.model = any('person', 'other') end,
          function(e) e[any('add_skin', 'remove_skin')](e, 'big') end,
          function(e) e:play(any('swing', 'march', 'backward'), any(0, 0.2)) end,
          function(e) e.parent = any(ground, false) or nil end,
          function() engine.time_scale = any(1, 1, 1, 0, 0.1, 3) end,
          function(e, i) e:despawn() spawn(i) end,
        }
        for i = 1, 4 do spawn(i) end
        wait(1500, function()
          local i = random(#all)
          if random(3) == 1 then actions[random(#actions)](all[i], i) end
          for _, e in ipairs(all) do
            assert(gap(pose(e), pose(e)) == 0 and apart(at(e, 'hips'), at(e, 'head')) < 1.2, 'it is torn, or not a number')
            local velocity = e.ragdolled and {e:velocity()} or {0, 0, 0}
            assert(velocity[1] ^ 2 + velocity[3] ^ 2 < 30 ^ 2 and velocity[2] < 30, 'it has exploded')
          end
        end)",
    );
}

#[test]
fn mistakes_are_errors_that_say_what_to_do() {
    let cases: &[(&str, &[&str])] = &[
        ("e:ragdoll{mass = 0}", &["mass", "0.001"]),
        ("e:ragdoll{mass = 1e30}", &["mass"]),
        ("e:ragdoll{strength = 0 / 0}", &["strength"]),
        ("e:ragdoll{strenght = 1}", &["\"strength\""]),
        ("e:ragdoll{bones = {'arm_ll'}}", &["\"arm_l\""]),
        ("e:ragdoll(false, -1)", &["fade"]),
        ("e:set_scale(0, 0, 0) e:ragdoll{}", &["0 m across", "`scale`"]),
        ("e:set_position(1e30, 0, 0) e:ragdoll{}", &["from the origin"]),
        ("scene.spawn{}:ragdoll{}", &["has no model"]),
        (
            "mesh.model('m', {parts = {{shape = 'box', size = {1, 1, 1}}}}) e.model = 'm' e:ragdoll{}",
            &["no bones", "body"],
        ),
        ("person('p', function(_, bones) bones.head.ragdoll = {bend_deg = {9, 1}} end)", &["bend_deg", "[1, 9]"]),
        ("person('p', function(_, bones) bones.head.ragdoll = {from = {0, 0, 0}} end)", &["\"to\""]),
        ("mesh.skin('s', {bones = {{name = 'b', ragdoll = true}}})", &["the model alone"]),
    ];
    for (mistake, words) in cases {
        with_person(&format!("local e = scene.spawn{{model = 'person'}} {mistake}")).run(1).fails_with(words);
    }
}

#[test]
fn set_spin_turns_the_whole_body_and_its_limbs_swing_on() {
    play(
        "scene.gravity = {0, 0, 0}
        local plain, spun, still = scene.spawn{model = 'person'}, scene.spawn{model = 'person', position = {0, 0, 9}},
          scene.spawn{model = 'person', position = {0, 0, 18}}
        for _, e in ipairs{plain, spun, still} do e:ragdoll{} end
        wait(2)
        for _, e in ipairs{plain, spun} do e:impulse(0, 0, 3, e:bone_position('hand_l')) end
        -- The spin that it has changes nothing.
        spun:set_spin(spun:spin())
        still:set_spin(0, 0, 90) near({still:spin()}, {0, 0, 90}, 0.01) near({still:velocity()}, {0, 0, 0}, 1e-4)
        wait(10)
        local hand = at(plain, 'hand_l')
        assert(hand[3] > 0.1, hand[3])
        near(at(spun, 'hand_l'), {hand[1], hand[2], hand[3] + 9}, 0.03)
        near({still:bone_rotation('chest')}, {0, 0, 15}, 0.5)
        local velocity = {plain:velocity()}
        plain:set_spin(0, 50, 0) near({plain:spin()}, {0, 50, 0}, 0.01) near({plain:velocity()}, velocity, 1e-4)",
    );
}
