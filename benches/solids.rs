//! What one query from Lua costs among 100 solids and among 10,000, and what a path across a forest costs as the forest
//! grows: `cargo bench --bench solids`.

mod runs;

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

const CALLS_A_TICK: u32 = 2000;
const TICKS: usize = 61;

/// Each is called at a random place `x`, `z`, and heads along the unit vector `dx`, `dz`.
const QUERIES: [(&str, &str); 5] = [
    ("scene.raycast", "scene.raycast(x, 0.5, z, dx, 0, dz, ray)"),
    ("scene.overlap_capsule", "scene.overlap_capsule(x, 0.5, z, x + dx, 0.5, z + dz, 0.2, 'solid')"),
    ("e:overlapping", "body:set_position(x, 0, z) body:overlapping('solid')"),
    ("e:slide", "body:set_position(x, 0, z) body:slide(dx / 10, -0.05, dz / 10, 'solid')"),
    ("nav.path", "nav.path(x, z, x + dx * 5, z + dz * 5)"),
];

/// Turned crates, 3 m apart on a floor. Queries stay 6 m inside the edge, so that each has as much around it.
fn cart(side: u32, query: &str) -> String {
    format!(
        "scene.spawn{{hitbox = {{{{-9, -1, -9}}, {{999, 0, 999}}}}, tags = {{'solid'}}}}
        for i = 0, {side} * {side} - 1 do
          scene.spawn{{position = {{i % {side} * 3, 0, i // {side} * 3}}, rotation = {{0, i * 37, 0}},
            hitbox = {{{{-0.5, 0, -0.5}}, {{0.5, 1, 0.5}}}}, tags = {{'solid'}}}}
        end
        local body, ray = scene.spawn{{hitbox = {{{{-0.3, 0, -0.3}}, {{0.3, 1.8, 0.3}}}}}}, {{tag = 'solid', max = 6}}
        local random, span = math.random, {side} * 3 - 15
        function game.update()
          for _ = 1, {CALLS_A_TICK} do
            local x, z, angle = 6 + random() * span, 6 + random() * span, random() * 6.283
            local dx, dz = math.sin(angle), math.cos(angle)
            {query}
          end
          print()
        end"
    )
}

/// Trees at random, one to each 9 m², and on each tick a path between opposite corners.
fn forest(columns: u32, rows: u32) -> String {
    format!(
        "for i = 0, {columns} * {rows} - 1 do
          scene.spawn{{position = {{i % {columns} * 3 + math.random() * 2, 0, i // {columns} * 3 + math.random() * 2}},
            rotation = {{0, i * 37, 0}}, hitbox = {{{{-0.4, 0, -0.4}}, {{0.4, 3, 0.4}}}}, tags = {{'solid'}}}}
        end
        function game.update()
          assert(nav.path(-2, -2, {columns} * 3 + 1, {rows} * 3 + 1))
          print()
        end"
    )
}

/// The median over the ticks, each of which ends with a printed line.
fn seconds_a_tick(main: &str) -> std::io::Result<f64> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("main.lua"), main)?;
    let mut console = Command::new(runs::console());
    console.args(["run", "--headless", "--ticks", &TICKS.to_string()]).current_dir(&folder);
    let mut game = console.stdout(Stdio::piped()).spawn()?;
    let lines = game.stdout.take().into_iter().flat_map(|output| BufReader::new(output).lines());
    let ends: Vec<Instant> = lines.map(|_| Instant::now()).collect();
    assert!(game.wait()?.success() && ends.len() == TICKS);
    let mut ticks: Vec<_> = ends.windows(2).map(|pair| pair[1] - pair[0]).collect();
    ticks.sort();
    Ok(ticks[ticks.len() / 2].as_secs_f64())
}

fn main() -> std::io::Result<()> {
    println!("| query | 100 solids | 10,000 solids | ratio |\n|---|---|---|---|");
    for (name, query) in QUERIES {
        let microseconds = |side| seconds_a_tick(&cart(side, query)).map(|tick| tick * 1e6 / f64::from(CALLS_A_TICK));
        let (few, many) = (microseconds(10)?, microseconds(100)?);
        println!("| `{name}` | {few:.1} µs | {many:.1} µs | {:.2} |", many / few);
    }
    println!("\n| `nav.path` across a forest | 100 trees | 1,000 | 10,000 | 100,000 |\n|---|---|---|---|---|");
    for (name, columns) in [("square", [10, 32, 100, 316]), ("10 trees wide", [10; 4])] {
        print!("| {name} |");
        for (columns, trees) in columns.into_iter().zip([100, 1000, 10_000, 100_000]) {
            print!(" {:.1} ms |", seconds_a_tick(&forest(columns, trees / columns))? * 1e3);
        }
        println!();
    }
    Ok(())
}
