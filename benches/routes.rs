//! What characters on routes cost a tick, and what a route costs as the ground grows: `cargo bench --bench routes`.

mod runs;

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

const TICKS: usize = 1200;

/// Turned crates, one to each 25 m² of a square that is `SIDE` metres wide.
const YARD: &str = "scene.spawn{hitbox = {{-9, -1, -9}, {SIDE + 9, 0, SIDE + 9}}, tags = {'solid'}}
    local across = SIDE // 5
    for i = 0, across * across - 1 do
      scene.spawn{position = {i % across * 5 + 1 + math.random() * 3, 0, i // across * 5 + 1 + math.random() * 3},
        rotation = {0, i * 37, 0}, hitbox = {{-0.5, 0, -0.5}, {0.5, 1, 0.5}}, tags = {'solid'}}
    end ";

/// 200 of them. `each(one, i)` and `whole()` run on every tick.
const CHARACTERS: &str = "local people = {}
    for i = 0, 199 do
      local e = scene.spawn{hitbox = {{-0.3, 0, -0.3}, {0.3, 1.8, 0.3}}, position = {i % 20 * 2.5, 0, i // 20 * 5}}
      people[i + 1] = require('character').new(e)
    end
    function wander(one)
      if one.arrived or one.stranded or not one.has_goal then one:go(math.random() * SIDE, 0, math.random() * SIDE) end
      one:update()
    end
    function whole() end
    function game.update()
      whole()
      for i, one in ipairs(people) do each(one, i) end
      print()
    end ";

const CROWDS: [(&str, &str); 4] = [
    ("steered by the cart, with no routes", "function each(one, i) one:update(math.sin(engine.time + i), math.cos(engine.time + i)) end"),
    ("each on its way across the yard", "each = wander"),
    (
        "likewise, round a platform that moves on every tick",
        "each = wander
        local platform = scene.spawn{hitbox = {{-1, 0, -1}, {1, 0.25, 1}}, tags = {'solid'}}
        function whole() platform:set_position(25 + 9 * math.sin(engine.time / 4), 0, 25) end",
    ),
    (
        "chasing ten moving goals, with `go` on every tick",
        "local xs, zs = {}, {}
        function whole()
          for i = 0, 9 do xs[i], zs[i] = 25 + 22 * math.sin(engine.time / 6 + i), 25 + 22 * math.cos(engine.time / 7 + i * 2) end
        end
        function each(one, i) one:go(xs[i % 10], 0, zs[i % 10]) one:update() end",
    ),
];

/// The first tick prints nothing but its line, so that the second is timed whole.
const CROSSING: &str = "function game.update()
      if engine.tick > 1 then assert(select(2, nav.route(-2, 0, -2, SIDE + 2, 0, SIDE + 2))) end
      print()
    end";

/// Of each tick but the first. Each ends with a printed line.
fn milliseconds(side: u32, main: &str, ticks: usize) -> std::io::Result<Vec<f64>> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("main.lua"), format!("SIDE = {side} {YARD} {main}"))?;
    let mut console = Command::new(runs::console());
    console.args(["run", "--headless", "--ticks", &ticks.to_string()]).arg(folder.path());
    let mut game = console.stdout(Stdio::piped()).spawn()?;
    let lines = game.stdout.take().into_iter().flat_map(|output| BufReader::new(output).lines());
    let ends: Vec<Instant> = lines.map(|_| Instant::now()).collect();
    assert!(game.wait()?.success() && ends.len() == ticks);
    Ok(ends.windows(2).map(|pair| (pair[1] - pair[0]).as_secs_f64() * 1e3).collect())
}

fn mean(times: &[f64]) -> f64 {
    times.iter().sum::<f64>() / times.len() as f64
}

fn main() -> std::io::Result<()> {
    println!("| 200 characters among 100 crates | mean tick | 99th percentile |\n|---|---|---|");
    for (name, script) in CROWDS {
        let mut ticks = milliseconds(50, &format!("{CHARACTERS} {script}"), TICKS)?;
        ticks.sort_by(f64::total_cmp);
        println!("| {name} | {:.2} ms | {:.2} ms |", mean(&ticks), ticks[ticks.len() * 99 / 100]);
    }
    println!("\n| `nav.route` from corner to corner | first, building its tiles | again |\n|---|---|---|");
    for side in [50, 160, 500] {
        let ticks = milliseconds(side, CROSSING, 12)?;
        println!("| {} crates | {:.1} ms | {:.2} ms |", (side / 5).pow(2), ticks[0], mean(&ticks[1..]));
    }
    Ok(())
}
