//! What a cart does to bodies and solids between steps.

use serde_json::json;

use super::{finishes, play, scripted};

#[test]
fn a_solid_that_moves_wakes_carries_and_lifts_what_sleeps_on_it() {
    play(
        "local deck, e = floor(), crate{position = {2, 0.5, 0}} wait(60) assert(e.asleep)
        wait(120, function(i) deck:set_position((i / 60) ^ 2 / 2, (i / 60) ^ 2 / 4, 0) end)
        near({e:position()}, {4, 1.5, 0}, 0.03)",
    );
}

#[test]
fn a_turntable_turns_what_is_on_it_at_a_low_tick_rate_too() {
    let script = "local deck, e = floor(), crate{position = {1, 0.5, 0}}
        wait(60, function(i) deck:set_rotation(0, 90 * (i / 60) ^ 2, 0) end)
        near({e:position()}, {0, 0.5, -1}, 0.03) near(select(2, e:rotation()), 90, 1)";
    finishes(&scripted(script).with_json("cart.json", json!({"veduta": "cart/1", "tick_rate": 20})));
}

#[test]
fn a_wall_and_a_character_push_a_body_and_a_fast_bat_does_not_miss() {
    play(
        r#"floor()
        local pushers = {floor{hitbox = CUBE, position = {0, 0.5, 0}},
          scene.spawn{hitbox = box(0.5, 1, 0.5), position = {0, 0.5, 5}, collider = "capsule", tags = {"character"}}}
        local crates = {crate{position = {2, 0.5, 0}}, crate{position = {2, 0.5, 5}}}
        local bat, struck = floor{hitbox = box(0.02, 1, 1), position = {0, 0, 20}}, ball(0.05, {position = {3.2, 0.05, 20}})
        wait(10, function() bat:move(0.5, 0, 0) end) assert(struck.x > bat.x)
        wait(120, function() for _, pusher in ipairs(pushers) do pusher:move(1 / 60, 0, 0) end end)
        near({crates[1].x, crates[2].x}, {3, 3}, 0.05)"#,
    );
}

#[test]
fn a_teleport_a_leap_or_a_move_in_a_pause_flings_nothing() {
    for jump in
        ["deck:teleport(0.5, 0, 0)", "deck.x = 20", "engine.time_scale = 0 deck.x = 0.5 wait(1) engine.time_scale = 1"]
    {
        play(&format!(
            "local deck, e = floor(), crate{{position = {{0, 0.5, 0}}}} wait(10) {jump}
            wait(10, function() near({{e:velocity()}}, {{0, 0, 0}}, 0.02) end)"
        ));
    }
}

#[test]
fn setting_its_place_moves_a_body_at_once_and_keeps_its_velocity() {
    play(
        "floor() local e = crate{position = {0, 0.5, 0}} wait(60)
        e:set_position(3, 10, 0) e:set_rotation(0, 400, 0) assert(not e.asleep)
        wait(30) e.x = 7 wait(30)
        near({e:position()}, {7, 10 - G / 2, 0}, 0.03) near({e:rotation()}, {0, 400, 0}, 1e-3)",
    );
}

#[test]
fn a_new_scale_hitbox_or_collider_changes_its_shape_and_not_its_mass() {
    play(
        r#"floor() local e = crate{position = {0, 0.5, 0}, body = {mass = 4}} wait(60)
        e:set_scale(3, 3, 3) wait(120) near(e.y, 1.5, 0.01)
        e.hitbox = box(0.1, 0.3, 0.1) wait(120) near(e.y, 0.9, 0.01)
        e.collider = "sphere" wait(120) near(e.y, 0.3, 0.01)
        e:impulse(8, 0, 0) near(e:velocity(), 2, 1e-4)"#,
    );
}

#[test]
fn a_body_can_be_given_changed_and_taken_away() {
    play(
        r#"local e = scene.spawn{hitbox = CUBE} assert(e.body == nil)
        e.body = {friction = 0.3} assert(e.body.friction == 0.3 and e.body.mass == 1 and e.body.against == "solid")
        wait(30) e.body = {mass = 9} wait(30) near(e.y, -G / 2, 0.03)
        e.body = nil wait(30) near(e.y, -G / 2, 0.03)
        e:add_tag("solid") local other = crate{position = {0, e.y + 2, 0}} wait(90) near(other.y, e.y + 1, 0.01)
        e:remove_tag("solid") wait(60) assert(other.y < e.y)"#,
    );
}

#[test]
fn a_body_meets_only_the_solids_that_it_is_against() {
    play(
        r#"floor() floor{position = {0, 2, 0}, tags = {"net"}}
        local a, b = crate{position = {0, 4, 0}}, crate{position = {3, 4, 0}, body = {against = "net"}}
        wait(120) near({a.y, b.y}, {0.5, 2.5}, 0.01)"#,
    );
}

#[test]
fn a_body_with_a_parent_is_carried_until_it_is_let_go() {
    play(
        "local hand, e = scene.spawn{position = {0, 5, 0}}, crate() e.parent = hand
        wait(30, function() hand:move(0.05, 0, 0) end) near({e:world_position()}, {1.5, 5, 0}, 1e-4)
        e.parent = nil e:set_position(hand:position())
        wait(60) near({e:position()}, {4.5, 5 - G / 2, 0}, 0.03)",
    );
}

#[test]
fn a_solid_that_a_body_carries_does_not_push_it() {
    play(
        "floor() local e = crate{position = {0, 2, 0}} floor{hitbox = CUBE, parent = e, position = {0.2, 0.6, 0}}
        wait(120) near({e:position()}, {0, 0.5, 0}, 0.01) assert(e.asleep)",
    );
}

#[test]
fn a_new_scene_has_none_of_the_old_bodies_and_keeps_gravity() {
    let next = json!({"veduta": "scene/1", "entities": [{"name": "stone", "position": [0, 1, 0], "body": {}}]});
    let script = r#"scene.gravity = {0, -4, 0} floor() local joint = scene.join(crate(), nil) wait(5)
        scene.load("next") wait(60) near(scene.find("stone").y, -1, 0.02)
        assert(scene.join(crate(), nil).alive and not joint.alive) joint:remove()"#;
    finishes(&scripted(script).with_json("next.json", next).with_json("main.json", json!({"veduta": "scene/1"})));
}

#[test]
fn a_slot_that_is_used_again_starts_afresh() {
    play(
        "floor() for i = 1, 20 do
          local e = crate{position = {0, 9, 0}} near({e:velocity()}, {0, 0, 0}, 0)
          e:set_velocity(i, 0, 0) wait(i % 3) e:despawn() wait(i % 2)
        end",
    );
}
