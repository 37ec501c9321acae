//! What a screen of text costs in each tick: `cargo bench --bench text`.

#[path = "../tests/all/support/dejavu.rs"]
mod dejavu;
mod runs;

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
    let report = runs::bench(folder.path(), &["--ticks=600", "--threads=1", "--no-render"]);
    report["ms"]["script"]["median"].as_f64().expect("a median")
}

fn main() {
    println!("| a screen of text | ms a tick |\n|---|--:|");
    for (what, draw) in CASES {
        println!("| {what} | {:.3} |", (0..5).map(|_| milliseconds(draw)).fold(f64::INFINITY, f64::min));
    }
}
