//! What a fixed order of keys, a stable sort and the watchdog cost, beside the stock interpreter `lua5.4`.

use std::process::Command;
use std::time::Instant;

mod runs;

const RECORD: &str = "local t = {x = 1, y = 2, z = 3, name = 'a', hp = 9}";
const NAMED: &str = "local t = {} for i = 1, 1000 do t['enemy_' .. i] = i end";
const WALK: &str = "for _, v in pairs(t) do sum = v end";

/// A name, what is set up, how many turns there are, and a turn.
const CASES: &[(&str, &str, u32, &[&str])] = &[
    ("`pairs`, 5 fields", RECORD, 2_000_000, &[WALK]),
    ("`pairs`, 5 fields of a new table", "", 1_000_000, &[RECORD, WALK]),
    ("`pairs`, a list of 1,000", "local t = {} for i = 1, 1000 do t[i] = i end", 10_000, &[WALK]),
    ("`pairs`, 1,000 names", NAMED, 10_000, &[WALK]),
    ("`pairs`, 1,000 names of a new table", "", 1_000, &[NAMED, WALK]),
    (
        "`pairs`, 1,000 names, one replaced",
        NAMED,
        10_000,
        &["t['enemy_' .. n], t['enemy_' .. n + 1000] = nil, n", WALK],
    ),
    ("`pairs`, 1,000 objects", "local t = {} for i = 1, 1000 do t[{}] = i end", 10_000, &[WALK]),
    ("`pairs` and `break`", NAMED, 5_000_000, &["for _ in pairs(t) do break end"]),
    ("`next`, 1,000 names", NAMED, 5_000, &["local k = next(t) while k do k = next(t, k) end"]),
    (
        "`table.sort`, 1,000 numbers",
        "local t = {}",
        1_000,
        &["for i = 1, 1000 do t[i] = math.random() end table.sort(t)"],
    ),
    ("Arithmetic and calls", "local function f(x) return x * 0.5 + 1 end", 10_000_000, &["sum = f(sum) + f(n)"]),
    ("`math.sin` and `^`", "", 5_000_000, &["sum = math.sin(n * 0.001) + n ^ 0.3"]),
];

/// Nanoseconds for a turn, less the time that the program takes with none.
fn time(program: &[&str], setup: &str, turns: u32, turn: &[&str]) -> f64 {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let file = folder.path().join("case.lua");
    let [none, all] = [0, turns].map(|turns| {
        let lua = format!("local sum = 0 {setup} for n = 1, {turns} do {} end", turn.join(" "));
        std::fs::write(&file, lua).expect("a temporary file");
        let start = Instant::now();
        runs::output(Command::new(program[0]).args(&program[1..]).arg(&file));
        start.elapsed().as_secs_f64()
    });
    (all - none) * 1e9 / f64::from(turns)
}

fn main() {
    println!("| ns for one turn | Marrow | stock Lua | ratio |\n|---|--:|--:|--:|");
    let console = runs::console();
    let marrow = [&console, "run", "--headless", "--ticks=0"];
    for &(what, setup, turns, turn) in CASES {
        let cases = [&marrow[..], &["lua5.4"]].map(|program| Box::new(move || time(program, setup, turns, turn)) as _);
        runs::compare(5, what, cases);
    }
}
