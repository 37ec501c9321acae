//! What a tick of rigid bodies costs, beside bare rapier and as the scene grows: `cargo bench --bench bodies`.
//! `BEFORE` names a console without physics to compare it with.

mod runs;

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

use rapier3d::prelude::*;

const ROUNDS: usize = 3;
/// Long enough for the crates to fall and pile up, and too short for them to sleep.
const FALLING: usize = 240;

/// A solid box, as its centre and half its size.
type Block = ([f32; 3], [f32; 3]);

/// A floor and four walls.
fn pit(side: usize) -> Vec<Block> {
    let half = side as f32;
    let walls = [-1.0, 1.0].map(|sign| {
        let at = sign * (half + 0.5);
        [([at, 15.0, 0.0], [0.5, 15.0, half]), ([0.0, 15.0, at], [half, 15.0, 0.5])]
    });
    [([0.0, -0.5, 0.0], [half, 0.5, half])].into_iter().chain(walls.into_iter().flatten()).collect()
}

/// Ten layers of `side` by `side` crates over the pit: where each is, and its pitch in degrees.
fn crates(side: usize) -> Vec<([f32; 3], f32)> {
    let mut rng = fastrand::Rng::with_seed(1);
    let place = |index: usize| {
        let [x, z] =
            [index % side, index / side % side].map(|at| (at as f32 + 0.4 + 0.2 * rng.f32() - side as f32 / 2.0) * 1.8);
        ([x, 1.0 + 1.6 * (index / side / side) as f32, z], 90.0 * rng.f32())
    };
    (0..10 * side * side).map(place).collect()
}

fn lua_list([x, y, z]: [f32; 3]) -> String {
    format!("{{{x}, {y}, {z}}}")
}

fn heap(side: usize) -> String {
    let solids = pit(side).into_iter().map(|(center, half)| {
        let (center, size) = (lua_list(center), lua_list(half.map(|half| 2.0 * half)));
        format!("scene.spawn{{hitbox = cube, position = {center}, scale = {size}, tags = {{'solid'}}}}\n")
    });
    let bodies = crates(side).into_iter().map(|(at, pitch)| {
        format!(
            "scene.spawn{{hitbox = cube, position = {}, rotation = {{{pitch}, 0, 0}}, body = {{}}}}\n",
            lua_list(at)
        )
    });
    solids.chain(bodies).collect()
}

/// The same scene with rapier's own settings. Gives milliseconds a step.
fn bare_heap(side: usize) -> f64 {
    let mut world = PhysicsWorld::new();
    for (center, [x, y, z]) in pit(side) {
        world.insert(RigidBodyBuilder::fixed().translation(center.into()), ColliderBuilder::cuboid(x, y, z));
    }
    for (at, pitch) in crates(side) {
        let body = RigidBodyBuilder::dynamic().translation(at.into()).rotation(Vector::X * pitch.to_radians());
        world.insert(body, ColliderBuilder::cuboid(0.5, 0.5, 0.5));
    }
    let start = Instant::now();
    (0..FALLING).for_each(|_| world.step());
    start.elapsed().as_secs_f64() * 1e3 / FALLING as f64
}

/// Milliseconds a tick over `ticks`, which begin once the Lua expression `is_ready` is true.
fn time(console: &str, setup: &str, is_ready: &str, ticks: usize) -> f64 {
    let main = format!(
        "local cube = {{{{-0.5, -0.5, -0.5}}, {{0.5, 0.5, 0.5}}}}
        {setup}
        local start
        function game.late_update()
          if not start and {is_ready} then start = engine.tick print() end
          if start and engine.tick == start + {ticks} then print() engine.quit() end
        end"
    );
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.lua"), main).unwrap();
    let mut command = Command::new(console);
    command.args(["run", "--headless", "--ticks", "200000"]).current_dir(&folder);
    let mut game = command.stdout(Stdio::piped()).spawn().unwrap();
    let marks: Vec<Instant> = BufReader::new(game.stdout.take().unwrap()).lines().map(|_| Instant::now()).collect();
    assert!(game.wait().unwrap().success() && marks.len() == 2);
    (marks[1] - marks[0]).as_secs_f64() * 1e3 / ticks as f64
}

/// A hundred crates that are thrown up again and again, in one corner of `side` by `side` solid tiles.
fn on_ground(side: usize) -> String {
    format!(
        "for i = 0, {side} * {side} - 1 do
          scene.spawn{{hitbox = cube, position = {{i % {side} * 3, -1.5, i // {side} * 3}}, scale = 3, tags = {{'solid'}}}}
        end
        local crates = {{}}
        for i = 0, 99 do crates[i + 1] = scene.spawn{{hitbox = cube, position = {{i % 10 * 2, 1, i // 10 * 2}}, body = {{}}}} end
        function game.update() crates[engine.tick % 100 + 1]:set_velocity(0, 6, 0) end"
    )
}

fn main() {
    let console = runs::console();
    let (console, row) = (&console, |what: &str, cases: [runs::Case; 2]| {
        let best = runs::best_of(ROUNDS, &cases);
        println!("| {what} | {:.4} | {:.4} | {:.2} |", best[0], best[1], best[0] / best[1]);
    });
    let timed =
        |setup: String, is_ready, ticks| -> runs::Case { Box::new(move || time(console, &setup, is_ready, ticks)) };
    println!("| | ms a tick | against | ratio |\n|---|---|---|---|");

    row(
        "1,000 crates fall into a heap, against bare rapier",
        [timed(heap(10), "true", FALLING), Box::new(|| bare_heap(10))],
    );
    let all_asleep = "local all = scene.entities()
        local function all_asleep() for i = 6, #all do if not all[i].asleep then return false end end return true end";
    let (asleep, empty) = (timed(heap(10) + all_asleep, "all_asleep()", 20_000), timed(String::new(), "true", 20_000));
    row("The heap asleep, against an empty cart", [asleep, empty]);
    row("10,240 crates fall, against 1,000", [timed(heap(32), "true", FALLING), timed(heap(10), "true", FALLING)]);
    row("The same with bare rapier", [Box::new(|| bare_heap(32)), Box::new(|| bare_heap(10))]);
    let grounds = [316, 100].map(|side| timed(on_ground(side), "engine.tick == 100", 1000));
    row("100 crates on 100,000 solids, against 10,000", grounds);

    if let Ok(before) = std::env::var("BEFORE") {
        let movers = "local all = {} for i = 1, 10000 do all[i] = scene.spawn{hitbox = cube, tags = {'solid'}} end
            function game.update() for _, e in ipairs(all) do e:move(0.01, 0, 0) e:bounds() end end";
        let cases =
            [console, &before].map(|console| -> runs::Case { Box::new(move || time(console, movers, "true", 300)) });
        row("No bodies and 10,000 solids that move, against `BEFORE`", cases);
    }
}
