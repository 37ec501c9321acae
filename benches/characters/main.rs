//! What one `hero:update` costs, with the Lua that calls it: `cargo bench --bench characters`.

#[path = "../runs.rs"]
mod runs;

/// Microseconds of a tick, for each character.
fn time(count: u32, ground: &str) -> f64 {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let main = format!("local function play(...)\n{}\nend play({count}, {ground:?})", include_str!("crowd.lua"));
    std::fs::write(folder.path().join("main.lua"), main).expect("a temporary file");
    let report = runs::bench(folder.path(), &["--ticks=600", "--threads=1", "--no-render"]);
    let median = |stage: &str| report["ms"][stage]["median"].as_f64().expect("a median");
    (median("script") + median("world")) * 1e3 / f64::from(count)
}

fn main() {
    println!("| µs for one update | among 2,000 | among 200 | ratio |\n|---|--:|--:|--:|");
    for ground in ["floor", "hills", "crates", "huddle"] {
        runs::compare(3, ground, [Box::new(|| time(2000, ground)), Box::new(|| time(200, ground))]);
    }
}
