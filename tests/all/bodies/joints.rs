use super::play;

#[test]
fn a_pendulum_keeps_its_period_and_swings_on_however_slightly() {
    for joint in ["ball", "hinge", "rope"] {
        play(&format!(
            r#"local e = ball(0.05, {{position = {{2 * math.sin(0.03), -2 * math.cos(0.03), 0}}}})
            scene.join(e, nil, {{type = "{joint}", at = {{0, 0, 0}}, axis = {{0, 0, 3}}}})
            wait(600, function() near(e.x, 0.06 * math.cos(engine.time * math.sqrt(G / 2)), 0.004) end)"#
        ));
    }
}

#[test]
fn a_fixed_joint_makes_one_body_of_two_until_it_is_removed() {
    play(
        "scene.gravity = {0, 0, 0}
        local a, b = crate{rotation = {10, 20, 30}}, crate{position = {0.7, 0, 0}, body = {mass = 3}}
        local joint = scene.join(a, b) a:impulse(4, 0, 0) wait(60)
        near({a.x, b.x}, {1, 1.7}, 0.01) near({a:rotation()}, {10, 20, 30}, 0.1)
        b.x = 9 joint:remove() joint:remove() assert(not joint.alive)
        wait(60) near({a.x, b.x}, {2, 10}, 0.02)",
    );
}

#[test]
fn a_hinge_and_a_slider_stop_at_their_limits() {
    play(
        r#"local flap, drawer = crate{position = {1, 0, 0}}, crate{position = {0, 0, 9}}
        scene.join(flap, nil, {type = "hinge", at = {0, 0, 0}, axis = {0, 0, 1}, limits = {-30, 80}})
        scene.join(drawer, nil, {type = "slider", axis = {1, 1, 0}, limits = {-1, 5}})
        wait(180) near({flap:rotation()}, {0, 0, -30}, 0.5)
        near({drawer:position()}, {-math.sqrt(0.5), -math.sqrt(0.5), 9}, 0.01)"#,
    );
}

#[test]
fn a_ball_joint_keeps_within_its_limits() {
    play(
        r#"local e = crate{position = {1, 0, 0}} scene.join(e, nil, {type = "ball", at = {0, 0, 0}, limits = {-20, 20}})
        wait(180) near(e.y, -math.sin(math.rad(20)), 0.01)"#,
    );
}

#[test]
fn a_motor_keeps_its_speed_up_to_its_force_and_its_limit() {
    play(
        r#"local wheel = crate{body = {mass = 50}}
        local axle = scene.join(wheel, nil, {type = "hinge", motor = 2})
        local strong, weak, short = crate{position = {3, 0, 0}}, crate{position = {6, 0, 0}}, crate{position = {9, 0, 0}}
        scene.join(strong, nil, {type = "slider", motor = {speed = 0.5, force = 12}})
        scene.join(weak, nil, {type = "slider", motor = {speed = 0.5, force = G - 1}})
        scene.join(short, nil, {type = "slider", motor = 1, limits = {0, 1}})
        wait(180) near({wheel:rotation()}, {0, 6, 0}, 0.05)
        near({select(2, strong:velocity()), weak.y, short.y}, {0.5, -4.5, 1}, 0.03)
        axle.motor = -90 assert(axle.motor == -90) wait(5) near({wheel:spin()}, {0, -90, 0}, 0.1)
        axle.motor = nil wheel:set_spin(0, 30, 0) wait(5) near({wheel:spin()}, {0, 30, 0}, 0.1)"#,
    );
}

#[test]
fn a_rope_is_slack_up_to_its_length_and_follows_what_it_hangs_from() {
    play(
        r#"local hook, e = scene.spawn{position = {0, 5, 0}}, crate{position = {0, 4, 0}}
        local rope = scene.join(e, hook, {type = "rope", from = {0, 4.5, 0}, limits = {0, 3}})
        wait(30) near(e.y, 4 - G / 8, 0.02)
        wait(120) near(e.y, 1.5, 0.01)
        wait(60, function() hook:move(0, 0.02, 0) end) near(e.y, 2.7, 0.02)
        hook:despawn() assert(not rope.alive) wait(120) assert(e.y < -10)"#,
    );
}

#[test]
fn a_chain_holds_twenty_times_the_mass_of_a_link() {
    play(
        r#"local last
        for i = 1, 10 do
          local link = crate{hitbox = box(0.05, 0.25, 0.05), position = {0, 0.25 - i / 2, 0}, body = {mass = i == 10 and 20 or 1}}
          scene.join(link, last, {type = "ball", at = {0, 0.5 - i / 2, 0}})
          last = link
        end
        last:impulse(40, 0, 0)
        wait(240, function() assert(distance(last, 0, 0, 0) < 4.8) end)"#,
    );
}
