//! Particles and trails.

use super::*;

const COUNT: &str = "\nfunction game.draw() print(particles.count()) end";

fn counts(lua: &str, ticks: u32) -> Vec<f64> {
    stage(&format!("{lua}{COUNT}"), json!({})).run(ticks).numbers().concat()
}

#[test]
fn a_particle_follows_its_parabola_and_passes_through_its_sizes_and_colours() {
    let lua = "particles.burst({count = 1, life = 1, direction = {1, 0, 0}, spread = 0, speed = 2, gravity = 4,
        size = {0.1, 0.3}, color = {'#f00', '#00f'}, shape = 'square'}, -0.5, 0, 0, {color = '#80ffff'})";
    let [born, halfway, dead] = shoot(&stage(lua, json!({})), [0, 30, 60]);
    assert_eq!(
        [born.extent(), halfway.extent(), dead.extent()],
        [Some([105, 115, 114, 124]), Some([200, 160, 219, 179]), None]
    );
    born.shows(-0.5, 0.0, [128, 0, 0]);
    halfway.shows(0.5, -0.5, [64, 0, 128]);
}

#[test]
fn drag_brings_a_particle_to_the_same_rest_at_any_tick_rate() {
    let lua = "particles.burst({count = 1, life = 9, direction = {1, 0, 0}, spread = 0, speed = 10, drag = 10,
        size = 0.1, shape = 'square'}, 0, 0, 0)";
    for rate in [5, 60] {
        let cart = stage(lua, json!({})).with_json("cart.json", json!({ "veduta": "cart/1", "tick_rate": rate }));
        assert_eq!(shoot(&cart, [2 * rate])[0].extent(), Some([255, 115, 264, 124]));
    }
}

#[test]
fn additive_particles_add_up_and_a_wall_hides_them() {
    let lua = "particles.burst({count = 3, speed = 0, size = 1, color = '#402010', additive = true}, 0, 0, 0)
        scene.spawn{model = 'cube', material = '#00f', position = {0.7, 0, 2}}";
    let [shot] = shoot(&stage(lua, json!({})), [0]);
    shot.shows(0.0, 0.0, [192, 96, 48]).shows(0.3, 0.0, BLUE).shows(-0.45, 0.45, BLACK);
}

#[test]
fn an_emitter_keeps_to_its_rate_and_to_the_games_time() {
    let lua = "e = scene.spawn{particles = {rate = 20, life = 100}}
        function game.update()
          if engine.tick == 61 then e.particle_rate = 3 end
          if engine.tick == 71 then engine.time_scale = 0 end
          if engine.tick == 81 then engine.time_scale = 1 e.visible = false end
          if engine.tick == 91 then e.visible = true e.particles = nil end
          if engine.tick == 100 then scene.load('main') end
        end";
    let counts = counts(lua, 100);
    assert_eq!([0, 3, 60, 70, 80, 90, 99, 100].map(|tick| counts[tick]), [0.0, 1.0, 20.0, 30.0, 30.0, 30.0, 30.0, 0.0]);
}

#[test]
fn particles_stop_at_their_limit_and_leave_the_games_dice_alone() {
    let flood = "scene.spawn{particles = {rate = 1e6, life = 9}, particle_rate = 3e38}";
    assert_eq!(counts(flood, 2), [0.0, 100_000.0, 100_000.0]);
    let dice = |lua: &str| Cart::new(&format!("{lua} print(math.random(1e9))")).run(0).lines();
    assert_eq!(dice("particles.burst({}, 0, 0, 0)"), dice(""));
}

#[test]
fn particles_are_named_or_given_in_place_and_checked_either_way() {
    let lua = "e = scene.spawn{particles = 'dust'} print(e.particles)
        e.particles = {rate = 0.3} e.particles = e.particles print(e.particles.rate)
        print(pcall(particles.burst, 'dusk', 0, 0, 0))
        particles.burst({lyfe = 1}, 0, 0, 0)";
    let cart = Cart::new(lua).with_json("dust.json", json!({ "veduta": "particles/1" }));
    cart.run(0).fails_with(&["dust\n0.3\n", "\"dust\"", "main.lua:4", "\"life\""]);
}

#[test]
fn a_trail_fades_along_its_length_breaks_at_a_teleport_and_outlives_its_entity() {
    let lua = "e = scene.spawn{position = {-1.5, 0, 0}, trail = {color = '#f00', width = 0.4, life = 0.5}}
        function game.update()
          if engine.tick <= 40 then e.x = e.x + 0.05 elseif engine.tick == 41 then e:teleport(0, -1, 0)
          elseif engine.tick == 42 then e:despawn() end
        end";
    let [moving, later, gone] = shoot(&stage(lua, json!({})), [40, 55, 71]);
    // The head is at 0.5, and a second of age is 3 m.
    moving.shows(0.49, 0.19, [254, 0, 0]).shows(0.49, 0.22, BLACK).shows(0.51, 0.0, BLACK);
    moving.shows(-0.25, 0.0, [128, 0, 0]).shows(-0.25, 0.17, BLACK).shows(-1.05, 0.0, BLACK);
    later.shows(0.49, 0.0, [127, 0, 0]).shows(0.25, -0.5, BLACK);
    assert_eq!(gone.extent(), None);
}
