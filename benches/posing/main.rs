//! Times the posing of crowds by the shipped binary, beside three.js. `docs/performance.md` explains the figures.
//!
//! Every figure is the best of several runs, taken in turn with those that it is compared to, and each run gives its
//! median tick. That keeps ratios steady on a machine that is doing other things too.

mod machines;
mod rigs;
#[path = "../runs.rs"]
mod runs;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use clap::{Parser, ValueEnum};
use runs::{Case, best_of, compare, output};
use serde_json::{Value, json};
use tempfile::TempDir;

#[derive(Parser)]
struct Arguments {
    /// Run just this part
    #[arg(long, value_name = "PART")]
    only: Option<Part>,
    /// How many times each case is run
    #[arg(long, default_value_t = 7)]
    rounds: usize,
    /// Another program for the yardstick. It is given BONES CLIPS CHARACTERS TICKS, and prints nanoseconds
    #[arg(long, value_name = "PROGRAM")]
    rival: Option<PathBuf>,
    /// Leave out three.js, which needs Node.js and npm
    #[arg(long)]
    no_three: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Yardstick,
    Threads,
    Crowds,
    Machines,
}

const YARDSTICK: usize = 1000;
/// One lap of the clips. Short runs are the likeliest to find a quiet moment.
const TICKS: usize = 60;
const COLUMNS: [(usize, usize); 4] = [(7, 1), (7, 2), (64, 1), (64, 2)];

/// Lua for each character `e`, number `i`.
const ONE_CLIP: &str = r#"e.anim = "a" e.anim_time = i * 0.618034"#;
const FADING: &str = r#"e.anim = "a" e.anim_time = i * 0.618034 e:play("b", 100) e.anim_time = i * 0.754878"#;
const BLENDING: &str = r#"e.anim = "mix" e.anim_blend = math.sin(i) e.anim_time = i * 0.618034"#;
const ONE_WITH_MOTION: &str = r#"e.anim = "a" e.anim_time = i * 0.618034
    if i == 1 then e:add_layer("top", {anim = "b"}) e:look_at("b1", 1, 1, 1) e:reach("b4", 0, 0, 1) end"#;

struct Cart {
    folder: TempDir,
    characters: usize,
}

impl Cart {
    fn new((file, model): (&str, Value), characters: usize, start: &str) -> Self {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let main = format!("for i = 1, {characters} do local e = scene.spawn{{model = 'rig'}} {start} end");
        for (file, text) in [("main.lua", main), (file, model.to_string())] {
            std::fs::write(folder.path().join(file), text).expect("a file in the temporary folder");
        }
        Self { folder, characters }
    }

    fn keyed(bones: usize, characters: usize, start: &str) -> Self {
        Self::new(("rig.json", rigs::keyed(bones)), characters, start)
    }

    fn bench(&self, threads: usize) -> Command {
        let mut command = Command::new(runs::console());
        let ticks = if self.characters > 10 * YARDSTICK { 10 } else { TICKS };
        command.arg("bench").arg(self.folder.path()).args(["--no-render", "--json"]);
        command.args([format!("--ticks={ticks}"), format!("--threads={threads}")]);
        command
    }

    /// Nanoseconds of the whole tick, for each character.
    fn time(&self, threads: usize) -> f64 {
        let report: Value = serde_json::from_str(&output(&mut self.bench(threads))).expect("a report");
        assert!(report["bones"].as_u64() >= Some(7 * self.characters as u64), "{report}");
        report["ms"]["tick"]["median"].as_f64().expect("a median") * 1e6 / self.characters as f64
    }

    /// The most memory that the process held, where `/proc` tells.
    fn peak_bytes(&self) -> Option<f64> {
        let mut child = self.bench(1).stdout(Stdio::null()).spawn().expect("the console");
        let (status, mut peak) = (format!("/proc/{}/status", child.id()), None);
        while child.try_wait().expect("the console's status").is_none() {
            let text = std::fs::read_to_string(&status).unwrap_or_default();
            let line = text.lines().find_map(|line| line.strip_prefix("VmHWM:"));
            peak = line.and_then(|line| line.trim_end_matches("kB").trim().parse::<f64>().ok()).or(peak);
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        peak.map(|kibibytes| kibibytes * 1024.0)
    }
}

fn timed(cart: Cart, threads: usize) -> Case<'static> {
    Box::new(move || cart.time(threads))
}

/// Installs three.js under Cargo's target folder, and gives the script that runs it.
fn install_three() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("three");
    std::fs::create_dir_all(&folder).expect("a folder for three.js");
    for (file, text) in [("package.json", include_str!("package.json")), ("three.mjs", include_str!("three.mjs"))] {
        std::fs::write(folder.join(file), text).expect("a file for three.js");
    }
    output(Command::new("npm").args(["install", "--silent", "--no-audit"]).current_dir(&folder));
    folder.join("three.mjs")
}

fn other<'a>(program: &'a Path, script: Option<&'a Path>, (bones, clips): (usize, usize), ticks: usize) -> Case<'a> {
    let arguments = [bones, clips, YARDSTICK, ticks].map(|number| number.to_string());
    Box::new(move || output(Command::new(program).args(script).args(&arguments)).trim().parse().expect("nanoseconds"))
}

fn yardstick(Arguments { rounds, rival, no_three, .. }: &Arguments) {
    let three = (!no_three).then(install_three);
    let mut names = vec!["Marrow, keyed clips", "Marrow, glTF clips", "Marrow, a `blend` clip"];
    names.extend(rival.iter().map(|_| "the rival").chain(three.iter().map(|_| "three.js")));
    let columns = COLUMNS.map(|column @ (bones, clips)| {
        let [start, blended] = if clips == 1 { [ONE_CLIP; 2] } else { [FADING, BLENDING] };
        let imported = Cart::new(("rig.gltf", rigs::imported(bones)), YARDSTICK, start);
        let carts = [Cart::keyed(bones, YARDSTICK, start), imported, Cart::keyed(bones, YARDSTICK, blended)];
        let mut cases: Vec<Case> = carts.map(|cart| timed(cart, 1)).into();
        cases.extend(rival.as_deref().map(|program| other(program, None, column, TICKS)));
        cases.extend(three.as_deref().map(|script| other(Path::new("node"), Some(script), column, 30)));
        best_of(*rounds, &cases)
    });
    println!(
        "| ns for one character and tick | 7 bones | 7, blended | 64 bones | 64, blended |\n|---|--:|--:|--:|--:|"
    );
    for (row, name) in names.iter().enumerate() {
        println!("| {name} | {} |", columns.each_ref().map(|column| format!("{:.0}", column[row])).join(" | "));
    }
    for (row, name) in names.iter().enumerate().skip(3) {
        let ratio = |column: &Vec<f64>| column[row] / column[..3].iter().copied().fold(0.0, f64::max);
        let ratios = columns.each_ref().map(|column| format!("{:.1}×", ratio(column)));
        println!("| {name}, over Marrow's slowest | {} |", ratios.join(" | "));
    }
}

const PAIRS: &str = "\n| ns for one character and tick | first | second | ratio |\n|---|--:|--:|--:|";

fn crowd(bones: usize, characters: usize, threads: usize) -> Case<'static> {
    timed(Cart::keyed(bones, characters, ONE_CLIP), threads)
}

fn threads(rounds: usize) {
    println!("{PAIRS}");
    for bones in [7, 64] {
        compare(
            rounds,
            &format!("10,000 of {bones} bones: one thread, two"),
            [crowd(bones, 10_000, 1), crowd(bones, 10_000, 2)],
        );
    }
}

fn crowds(rounds: usize) {
    println!("{PAIRS}");
    for bones in [7, 64] {
        compare(rounds, &format!("{bones} bones: 100,000, 1,000"), [crowd(bones, 100_000, 1), crowd(bones, 1000, 1)]);
    }
    compare(rounds, "100,000: still, playing", [timed(Cart::keyed(7, 100_000, ""), 1), crowd(7, 100_000, 1)]);
    let mut marked = rigs::keyed(7);
    marked["animations"]["b"]["events"] = json!([{"t": 0.5, "name": "step"}]);
    marked["animations"]["b"]["root_motion"] = json!("b0");
    let with_motion = Cart::new(("rig.json", marked), 10_000, ONE_WITH_MOTION);
    compare(rounds, "10,000: one uses motion features, none does", [timed(with_motion, 1), crowd(7, 10_000, 1)]);

    let [few, many] = [10_000, 110_000].map(|characters| Cart::keyed(7, characters, ONE_CLIP).peak_bytes());
    match many.zip(few) {
        Some((many, few)) => {
            println!("\nA character of 7 bones adds {:.0} bytes to the peak memory.", (many - few) / 1e5)
        }
        None => println!("\nMemory is measured only on Linux."),
    }
}

fn main() {
    let arguments = Arguments::parse();
    let is_wanted = |part| arguments.only.is_none_or(|only| only == part);
    if is_wanted(Part::Yardstick) {
        yardstick(&arguments);
    }
    if is_wanted(Part::Threads) {
        threads(arguments.rounds);
    }
    if is_wanted(Part::Crowds) {
        crowds(arguments.rounds);
    }
    if is_wanted(Part::Machines) {
        machines::run(arguments.rounds);
    }
}
