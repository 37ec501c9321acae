//! Times frames of the shipped binary, beside a bare wgpu loop. `docs/performance.md` explains the figures.

mod bare;
mod crowd;
#[path = "../runs.rs"]
mod runs;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use bare::Dummy;
use clap::Parser;
use crowd::Crowd;
use runs::{Case, compare, output};
use serde_json::Value;

const FRAMES: usize = 9;

#[derive(Parser)]
struct Arguments {
    /// How many times each case is run
    #[arg(long, default_value_t = 15)]
    rounds: usize,
    /// In place of the comparisons, find the largest crowd that holds 60 frames a second
    #[arg(long)]
    largest: bool,
    /// The binary to time
    #[arg(long, default_value = env!("CARGO_BIN_EXE_console"))]
    console: PathBuf,
    /// Cargo passes this
    #[arg(long, hide = true, global = true)]
    bench: bool,
    #[command(subcommand)]
    part: Option<Part>,
}

#[derive(clap::Subcommand)]
enum Part {
    /// Just the bare loop, which prints its median frame in milliseconds
    Bare {
        #[command(flatten)]
        dummy: Dummy,
        count: usize,
        frames: usize,
    },
}

fn figure(report: &Value, pointer: &str) -> f64 {
    report.pointer(pointer).and_then(Value::as_f64).unwrap_or_else(|| panic!("no {pointer} in {report}"))
}

fn heroes(count: usize, lua: &str) -> tempfile::TempDir {
    Crowd { count }.cart(Path::new("carts/hero"), "hero", lua)
}

fn bare(Dummy { triangles, bones, width, height }: Dummy, count: usize, frames: usize) -> Command {
    let mut command = Command::new(std::env::current_exe().expect("this program's path"));
    command.arg("bare").args(format!("{triangles} {bones} {width} {height} {count} {frames}").split(' '));
    command
}

/// The milliseconds from a program's start to its end.
fn lifetime(command: &mut Command) -> f64 {
    let start = Instant::now();
    output(command);
    start.elapsed().as_secs_f64() * 1e3
}

impl Arguments {
    fn json(&self, words: &[&str], cart: &Path) -> Value {
        serde_json::from_str(&output(Command::new(&self.console).args(words).arg(cart).arg("--json")))
            .expect("a report")
    }

    fn report(&self, cart: &Path, ticks: usize) -> Value {
        self.json(&["bench", &format!("--ticks={ticks}")], cart)
    }

    /// The whole tick, with posing, culling, uploading and drawing, until the GPU is done.
    fn frame(&self, cart: tempfile::TempDir) -> Case<'_> {
        Box::new(move || figure(&self.report(cart.path(), FRAMES), "/ms/tick/median"))
    }

    fn crowds(&self) {
        println!(
            "| heroes | ms to play and pose a tick | ms to draw it | triangles | draw calls |\n|--:|--:|--:|--:|--:|"
        );
        for count in [1, 100, 1000] {
            let cart = heroes(count, "");
            let reports: Vec<Value> = (0..self.rounds).map(|_| self.report(cart.path(), FRAMES)).collect();
            let best = |pointer| reports.iter().map(|report| figure(report, pointer)).fold(f64::INFINITY, f64::min);
            let tick: f64 = ["/ms/script/median", "/ms/animation/median", "/ms/world/median"].map(best).iter().sum();
            let [frame, triangles, calls] = ["/ms/render/median", "/triangles", "/draw_calls"].map(best);
            println!("| {count} | {tick:.3} | {frame:.2} | {triangles} | {calls} |");
        }
    }

    fn against_bare(&self) {
        let one = heroes(1, "");
        let (shape, drawn) =
            (self.json(&["inspect", "model", "hero", "--cart"], one.path()), self.report(one.path(), 1));
        let side =
            |axis| (figure(&shape, &format!("/aabb/1/{axis}")) - figure(&shape, &format!("/aabb/0/{axis}"))) as f32;
        let [triangles, bones] = ["/triangles", "/bones"].map(|pointer| figure(&drawn, pointer) as usize);
        let dummy = Dummy { triangles, bones, width: side(0), height: side(1) };

        let all = heroes(1000, "");
        assert_eq!(self.report(all.path(), 1)["triangles"], 1000 * triangles, "some heroes are out of view");
        let looped = Box::new(|| output(&mut bare(dummy, 1000, FRAMES)).trim().parse().expect("milliseconds"));
        compare(self.rounds, "a frame of 1,000 heroes; the bare loop", [self.frame(all), looped]);

        let render = ["render", "hero", "--tick", "0", "--out"];
        let first = Box::new(|| lifetime(Command::new(&self.console).args(render).arg(one.path().join("first.png"))));
        let start = Box::new(|| lifetime(&mut bare(dummy, 1, 1)));
        compare(self.rounds * 3, "`render hero --tick 0`; a bare start, frame and readback", [first, start]);
    }

    /// Those alike all wear the one outfit, of forty tried, whose triangles come nearest to the mixed crowd's.
    fn outfits(&self) {
        let dressed = |lua: &str| Crowd { count: 500 }.cart(Path::new("carts/wardrobe"), "figure", lua);
        let counts = |cart: &tempfile::TempDir| self.json(&["bench", "--ticks=1", "--no-render"], cart.path());
        let mixed = dressed("e:random_skins()");
        let wanted = figure(&counts(&mixed), "/triangles");
        let tried = (0..40).map(|seed| dressed(&format!("math.randomseed({seed}) e:random_skins()")));
        let alike = tried.min_by_key(|cart| (figure(&counts(cart), "/triangles") - wanted).abs() as u64);
        let carts = [mixed, alike.expect("an outfit")];
        let [mixed, alike] = carts.each_ref().map(|cart| {
            let report = self.report(cart.path(), 1);
            format!("{} triangles, {} draw calls", report["triangles"], report["draw_calls"])
        });
        let what = format!("500 in random outfits ({mixed}); 500 alike ({alike})");
        compare(self.rounds, &what, carts.map(|cart| self.frame(cart)));
    }

    /// To within a twentieth, by the median of whole ticks with their frames.
    fn largest_crowd(&self) {
        let holds = |count| figure(&self.report(heroes(count, "").path(), 120), "/ms/tick/median") <= 1000.0 / 60.0;
        let mut too_many = (0..20).map(|power| 1 << power).find(|&count| !holds(count)).unwrap_or(1_000_001);
        let mut most = too_many / 2;
        while too_many - most > (most / 20).max(1) {
            let count = most.midpoint(too_many);
            *(if holds(count) { &mut most } else { &mut too_many }) = count;
        }
        println!("{most} heroes hold 60 frames a second, and {too_many} don't.");
    }
}

fn main() {
    let arguments = Arguments::parse();
    if let Some(Part::Bare { dummy, count, frames }) = arguments.part {
        return println!("{}", bare::draw(dummy, Crowd { count }, frames));
    }
    println!("Drawn by {}.\n", arguments.report(heroes(1, "").path(), 1)["adapter"]);
    if arguments.largest {
        return arguments.largest_crowd();
    }
    arguments.crowds();
    println!("\n| ms | first | second | ratio |\n|---|--:|--:|--:|");
    arguments.against_bare();
    arguments.outfits();
}
