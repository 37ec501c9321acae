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

/// What is run on each hero, and what is run once.
const FADING: [&str; 2] = ["if i % 3 == 0 then e:play('walk', 60) e.anim_time = i * 0.7548 end", ""];
const ORBIT: &str = "function game.late_update()
    local eye = camera.get().position
    camera.set{position = {eye[1] + 0.1, eye[2], eye[3]}}
  end";
/// A fade lasts 30 ticks, so one in 90 that starts in each tick keeps a third fading.
const RESTARTING: &str = "local n = 0
  function game.update()
    for _ = 1, #all // 90 do
      n = (n + 38197) % #all
      all[n + 1]:play(engine.tick % 2 == 0 and 'idle' or 'walk', 0.5)
    end
  end";
const STEERED: &str = "function game.update()
    for i = 1, #all do
      local e, angle = all[i], engine.time + i
      e:move(0.02 * math.sin(angle), 0, 0.02 * math.cos(angle))
      e:set_rotation(0, math.deg(angle), 0)
    end
  end";

#[derive(Parser)]
struct Arguments {
    /// How many times each case is run
    #[arg(long, default_value_t = 15)]
    rounds: usize,
    /// In place of the comparisons, find the largest crowd that holds 60 frames a second
    #[arg(long)]
    largest: bool,
    /// In place of the comparisons, time the processor's share of great crowds
    #[arg(long)]
    great: bool,
    /// Another build, to time fenlight's frame beside
    #[arg(long, value_name = "CONSOLE")]
    beside: Option<PathBuf>,
    /// The binary to time
    #[arg(long, default_value_os_t = runs::console().into())]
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

/// At 1280 × 720, with sun shadows.
fn great_crowd(count: usize, [each, then]: [&str; 2]) -> tempfile::TempDir {
    let then = format!("scene.picture, scene.light = {{}}, 'day'\n{then}");
    Crowd { count }.cart_with(Path::new("carts/hero"), "hero", [each, &then], [1280, 720])
}

fn bare(Dummy { triangles, bones, width, height }: Dummy, count: usize, frames: usize) -> Command {
    let mut command = Command::new(std::env::current_exe().expect("this program's path"));
    // The console sets this itself for a software driver.
    command.env("MALLOC_TOP_PAD_", (64 << 20).to_string());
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

    fn great_crowds(&self) {
        println!(
            "| ns for a hero | tick | prepare | both | ms for the GPU | triangles each |\n|---|--:|--:|--:|--:|--:|"
        );
        for (what, count, lua) in [
            ("100,000, a third in fades", 100_000, FADING),
            ("the same from a moving camera", 100_000, [FADING[0], ORBIT]),
            ("100,000, of which Lua starts 1,111 fading in each tick", 100_000, ["", RESTARTING]),
            ("100,000 still", 100_000, ["e.anim_speed = 0", ""]),
            ("20,000 that Lua moves and turns in each tick", 20_000, ["e.anim = 'walk'", STEERED]),
        ] {
            let cart = great_crowd(count, lua);
            let reports: Vec<Value> = (0..self.rounds).map(|_| self.report(cart.path(), FRAMES)).collect();
            let best = |pointer| reports.iter().map(|report| figure(report, pointer)).fold(f64::INFINITY, f64::min);
            let each = |pointer| best(pointer) * 1e6 / count as f64;
            let tick: f64 = ["/ms/script/median", "/ms/animation/median", "/ms/world/median"].map(each).iter().sum();
            let (prepare, gpu, triangles) =
                (each("/ms/prepare/median"), best("/ms/gpu/median"), each("/triangles") / 1e6);
            println!("| {what} | {tick:.1} | {prepare:.1} | {:.1} | {gpu:.0} | {triangles:.0} |", tick + prepare);
        }
    }

    fn fenlight_beside(&self, other: &Path) {
        let frame = |console: &Path| -> Case {
            let console = console.to_owned();
            Box::new(move || {
                let report = output(Command::new(&console).args(["bench", "fenlight", "--ticks=60", "--json"]));
                figure(&serde_json::from_str(&report).expect("a report"), "/ms/render/median")
            })
        };
        compare(self.rounds, "a frame of fenlight; the other build's", [frame(&self.console), frame(other)]);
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
        let holds =
            |count| figure(&self.report(great_crowd(count, FADING).path(), 120), "/ms/tick/median") <= 1000.0 / 60.0;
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
    } else if arguments.great {
        return arguments.great_crowds();
    }
    arguments.crowds();
    println!("\n| ms | first | second | ratio |\n|---|--:|--:|--:|");
    arguments.against_bare();
    arguments.outfits();
    arguments.beside.iter().for_each(|other| arguments.fenlight_beside(other));
}
