//! That memory stays flat in a long game, and grows in step with a cart's size. It reads `/proc`, so it needs Linux.

#[path = "../runs.rs"]
mod runs;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

fn cart(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().expect("a temporary folder");
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).expect("a temporary file"));
    folder
}

/// A field of a process's status. `None` once it has ended.
fn mebibytes(process: u32, field: &str) -> Option<f64> {
    let text = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let size = text.lines().find_map(|line| line.strip_prefix(field))?;
    Some(size.trim_end_matches("kB").trim().parse::<f64>().ok()? / 1024.0)
}

/// Runs the console, and at each of the first `count` numbers that the cart prints gives a field of its status, in MiB.
fn watch(cart: &Path, arguments: &[&str], field: &str, count: usize) -> Vec<f64> {
    let mut command = Command::new(runs::console());
    let mut child = command.args(arguments).current_dir(cart).stdout(Stdio::piped()).spawn().expect("the console");
    let process = child.id();
    let read = |_| mebibytes(process, field).expect("a running console");
    let mut lines = BufReader::new(child.stdout.take().expect("a pipe")).lines().map_while(Result::ok);
    let sizes: Vec<f64> = lines.by_ref().take(count).map(read).collect();
    child.kill().and_then(|()| child.wait()).expect("the console's end");
    assert_eq!(sizes.len(), count, "the cart failed");
    sizes
}

fn soak(what: &str, ticks: u32, command: &[&str]) {
    let scene = r#"{"veduta": "scene/1", "camera": {"position": [0, 5, 12]}, "light": {"shadows": true}}"#;
    let (main, length) = (include_str!("churn.lua"), format!("[{ticks}]"));
    let size = r#"{"resolution": [64, 64]}"#;
    let cart = cart(&[("main.lua", main), ("ticks.json", &length), ("main.json", scene), ("cart.json", size)]);
    let sizes = watch(cart.path(), &[command, &[&format!("--ticks={}", 2 * ticks)]].concat(), "VmRSS:", 10);
    println!("| {what} | {:.1} | {:.1} | {:.1} |", sizes[0], sizes[4], sizes[9]);
}

/// Bodies that come and go, with a snapshot in every tick and a rollback after it. A scenario prints only at its end,
/// so this goes by the clock.
fn soak_with_rollbacks(ticks: u32) {
    let scenario = format!(r#"{{"veduta": "scenario/1", "ticks": {ticks}, "invariants": ["finite_positions"]}}"#);
    let cart = cart(&[("main.lua", include_str!("bodies.lua")), ("soak.json", &scenario)]);
    let mut command = Command::new(runs::console());
    command.args(["scenario", "--rollback"]).current_dir(cart.path()).stdout(Stdio::null());
    let (mut child, mut sizes) = (command.spawn().expect("the console"), Vec::new());
    while let Some(size) = mebibytes(child.id(), "VmRSS:") {
        sizes.push(size);
        std::thread::sleep(Duration::from_secs(1));
    }
    assert!(child.wait().expect("the console's end").success(), "the scenario failed");
    let [tenth, half, end] = [sizes.len() / 10, sizes.len() / 2, sizes.len() - 1].map(|at| sizes[at]);
    println!("| {ticks} ticks of bodies, each rolled back | {tenth:.1} | {half:.1} | {end:.1} |");
}

/// The growth of peak memory, in bytes for each tick, while a cart is recorded that changes a clip on every tick.
fn recording() -> f64 {
    let cart = cart(&[("main.lua", include_str!("recorded.lua"))]);
    let peaks = watch(cart.path(), &["run", "--headless", "--ticks=999999", "--record=out/play.json"], "VmHWM:", 2);
    // The cart prints at ticks 10,000 and 90,000.
    (peaks[1] - peaks[0]) * f64::from(1 << 20) / 80_000.0
}

/// The peak bytes for each tick of a scenario in its cart's folder, whose `list` has an entry for every tick.
fn scenario(list: &str, fields: &str) -> f64 {
    let peak = |ticks: u32| {
        let entries: Vec<String> = (0..ticks).map(|tick| format!(r#"{{ "tick": {tick}, {fields} }}"#)).collect();
        let text = format!(r#"{{ "veduta": "scenario/1", "ticks": {ticks}, "{list}": [{}] }}"#, entries.join(",\n"));
        let cart = cart(&[("main.lua", "print(0)"), ("long.json", &text)]);
        watch(cart.path(), &["run", "--headless", "--ticks=999999999", "--scenario=long.json"], "VmHWM:", 1)[0]
    };
    (peak(110_000) - peak(10_000)) * f64::from(1 << 20) / 100_000.0
}

/// Copies a cart's JSON assets under new names, with each other's names left as they were.
fn add_copies(from: &Path, to: &Path, copies: usize) {
    for path in std::fs::read_dir(from).expect("a folder").map(|entry| entry.expect("a file").path()) {
        let name = path.file_name().expect("a name").to_string_lossy();
        if path.is_dir() {
            add_copies(&path, to, copies);
        } else if name.ends_with(".json") && name != "cart.json" && name != "main.json" {
            for copy in 0..copies {
                let prefix = if copy == 0 { String::new() } else { format!("{copy}-") };
                std::fs::copy(&path, to.join(format!("{prefix}{name}"))).expect("a copy");
            }
        }
    }
}

/// The least milliseconds, and the peak MiB, of loading the hero's assets this many times over.
fn load(copies: usize) -> [f64; 2] {
    let cart = cart(&[("main.lua", "print(0)")]);
    add_copies(&Path::new(env!("CARGO_MANIFEST_DIR")).join("carts/hero"), cart.path(), copies);
    let once = |_| {
        let start = Instant::now();
        let peak = watch(cart.path(), &["run", "--headless", "--ticks=999999999"], "VmHWM:", 1)[0];
        [start.elapsed().as_secs_f64() * 1e3, peak]
    };
    (0..9).map(once).fold([f64::INFINITY; 2], |best, run| [best[0].min(run[0]), best[1].min(run[1])])
}

fn main() {
    println!("| the hero's assets | ms to load | peak MiB |\n|---|--:|--:|");
    for copies in [1, 10, 100] {
        let [time, memory] = load(copies);
        println!("| × {copies} | {time:.1} | {memory:.1} |");
    }
    println!("\nA recording holds {:.0} bytes for each tick.", recording());
    let inputs = scenario("inputs", r#""stick_left": [0.7071067690849304, -0.7071067690849304]"#);
    let expectations = scenario("expect", r#""entity": "hero", "path": "anim", "value": "walk""#);
    println!("A scenario holds {inputs:.0} bytes for each input, and {expectations:.0} for each expectation.");
    println!("\n| resident MiB | after a tenth | after half | at the end |\n|---|--:|--:|--:|");
    soak("1,000,000 ticks", 1_000_000, &["run", "--headless"]);
    soak("20,000 ticks, each drawn", 20_000, &["bench"]);
    soak_with_rollbacks(1_000_000);
}
