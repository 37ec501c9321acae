//! What a screen of text costs in each tick: `cargo bench --bench text`. `CONSOLE` names another binary to measure.

use std::process::Command;

#[path = "../tests/all/support/dejavu.rs"]
mod dejavu;

/// They fill a frame of 480 × 270.
const LINES: &str = r##"
local lines = {}
for i = 1, 19 do lines[i] = i .. ". The ferry leaves at dawn. Nguyễn mở cánh cửa. Здравствуй! שלום" end
local page = table.concat(lines, " ")
local function each(font, ending)
  for i, line in ipairs(lines) do hud.text(2, i * 14 - 14, line .. ending, "#fff", {font = font, size = 12}) end
end"##;

const CASES: [(&str, &str); 4] = [
    ("19 lines, unchanged", "each('sans', '')"),
    ("the same as one wrapped text", "hud.text(2, 0, page, '#fff', {font = 'sans', size = 12, width = 476})"),
    ("19 lines, all new in every tick", "each('sans', engine.tick)"),
    ("19 lines in the built-in font", "each('built-in', '')"),
];

fn milliseconds(draw: &str) -> f64 {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let main = format!("{LINES} function game.draw() {draw} end");
    std::fs::write(folder.path().join("main.lua"), main).expect("a temporary file");
    std::fs::write(folder.path().join("sans.ttf"), dejavu::read("DejaVuSans")).expect("a temporary file");
    let mut bench = Command::new(std::env::var_os("CONSOLE").unwrap_or(env!("CARGO_BIN_EXE_console").into()));
    bench.arg("bench").arg(folder.path()).args(["--ticks=600", "--threads=1", "--no-render", "--json"]);
    let report: serde_json::Value =
        serde_json::from_slice(&bench.output().expect("a console").stdout).expect("a report");
    report["ms"]["script"]["median"].as_f64().expect("a median")
}

fn main() {
    println!("| a screen of text | ms a tick |\n|---|--:|");
    for (what, draw) in CASES {
        println!("| {what} | {:.3} |", (0..5).map(|_| milliseconds(draw)).fold(f64::INFINITY, f64::min));
    }
}
