//! `console bench`.

use std::path::{Path, PathBuf};

use super::progress::Progress;
use super::{carts, output};
use crate::game::Cart;
use crate::player::Failure;
use crate::player::outputs::overwrite::{Kind, Overwrite};
use crate::recording::Playthrough;
use crate::render::Renderer;
use crate::source::counted;
use crate::source::disk::write_whole;
use crate::tools::bench::profile::{Cost, Function, Profile};
use crate::tools::bench::rewind_cost::{self, RewindCost};
use crate::tools::bench::{self, Report, Spread, Times};
use crate::tools::scenario::Scenario;

const USUAL_TICKS: u64 = 600;
const FUNCTIONS_SHOWN: usize = 15;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder, a .lua file, a .cart file or a built-in cart's name [default: the current folder]
    cart: Option<PathBuf>,
    /// How many ticks to time [default: the scenario's, else 600]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    ticks: Option<u64>,
    /// Play with the scene, seed, saves and inputs of this scenario
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
    /// Play once more to list the costliest Lua functions, and write a profile for speedscope
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,
    /// Play once more to time snapshots, and going to any tick of the run
    #[arg(long)]
    rewind: bool,
    /// The most threads that may pose skeletons [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Use no GPU, and pose every skeleton in place of drawing
    #[arg(long)]
    no_render: bool,
    /// Seed math.random [default: the scenario's, else 0]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Start in this scene
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
    /// Print the figures as one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    overwrite: Overwrite,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { cart, ticks, scenario, profile, rewind, threads, no_render, seed, scene, json, overwrite } =
        arguments;
    let inputs = [cart.as_deref(), scenario.as_deref()];
    profile.iter().try_for_each(|file| overwrite.check("--profile", Kind::Profile, file, &inputs))?;
    let scenario = scenario.as_deref().map(Scenario::open).transpose()?;
    let path = carts::choose(cart, scenario.as_ref())?;
    let play = Playthrough::or_idle(scenario.map(|scenario| scenario.play), USUAL_TICKS).with_flags(ticks, seed, scene);
    let cart = carts::open(&path, play.scene.as_deref())?;
    let mut game = play.prepare(&cart, output::printer(json))?;
    game.load()?;
    if let Some(threads) = threads {
        game.world_mut().animation.crowd.threads = threads.into();
    }
    let renderer = (!no_render).then(Renderer::headless).transpose();
    let renderer =
        renderer.map_err(|error| Failure::Call(format!("{}\nTo time all but drawing, add --no-render.", error.0)))?;
    let progress = Progress::new(play.ticks as usize, "ticks");
    let report = bench::measure(&mut game, &play, renderer, || progress.step());
    drop(progress);
    output::show_faults(&game.world_mut().warnings.take());
    let report = report?;
    let costs = profile.map(|file| write_profile(&cart, &play, &file)).transpose()?;
    let rewind = rewind.then(|| rewind_cost::measure(&cart, &play)).transpose()?;
    if json {
        let mut document = serde_json::json!(report);
        costs.into_iter().for_each(|costs| document["functions"] = serde_json::json!(costs));
        rewind.into_iter().for_each(|rewind| document["rewind"] = serde_json::json!(rewind));
        output::json(&document);
    } else {
        print(&report);
        rewind.iter().for_each(print_rewind);
        costs.iter().for_each(|costs| print_costs(costs));
    }
    Ok(())
}

/// It takes a run of its own, since sampling would slow the one that is timed.
fn write_profile(cart: &Cart, play: &Playthrough, file: &Path) -> Result<Vec<Cost>, Failure> {
    let (profile, ticks) = Profile::of(cart, play)?;
    write_whole(file, &profile.to_speedscope(cart.files.name())).map_err(Failure::Call)?;
    Ok(profile.costs(ticks))
}

fn print_row((name, Spread { median, p99, worst }): (&str, &Spread)) {
    output::result(format!("{name:<12}{median:>10.3}{p99:>10.3}{worst:>10.3}"));
}

fn print_rewind(RewindCost { snapshot, restore, seek, replay_ratio, snapshot_bytes, history_bytes }: &RewindCost) {
    output::result("\nms each");
    [("snapshot", snapshot), ("restore", restore), ("seek", seek)].into_iter().for_each(print_row);
    let [snapshot, history] = [snapshot_bytes, history_bytes].map(|&bytes| bytes as f64 / f64::from(1 << 20));
    output::result(format!("a snapshot takes up to {snapshot:.1} MiB, and the run's history {history:.1} MiB"));
    output::result(format!("keeping it makes a run take {replay_ratio:.2} times as long"));
}

fn print_costs(costs: &[Cost]) {
    let all: f64 = costs.iter().map(|cost| cost.own).sum();
    output::result(format!("\n{:>6}{:>12}  of the time in Lua", "own", "with calls"));
    for Cost { function: Function { name, file, line }, own, total } in costs.iter().take(FUNCTIONS_SHOWN) {
        let place = file.as_ref().zip(*line).map_or("(the console's)".into(), |(file, line)| format!("{file}:{line}"));
        output::result(format!("{:>5.1}%{:>11.1}%  {name}  {place}", 100.0 * own / all, 100.0 * total / all));
    }
}

fn print(Report { ms, triangles, bones, draw_calls, ticks, threads, adapter }: &Report) {
    let Times { tick, script, animation, world, render, prepare, gpu } = ms;
    output::result(format!("{:<12}{:>10}{:>10}{:>10}", "ms a tick", "median", "p99", "worst"));
    let drawing =
        [("render", render), ("  prepare", prepare), ("  gpu", gpu)].into_iter().filter(|_| adapter.is_some());
    let rows = [("script", script), ("animation", animation), ("world", world)].into_iter().chain(drawing);
    rows.chain([("tick", tick)]).for_each(print_row);
    let counts =
        [(triangles, "triangle"), (bones, "bone"), (draw_calls, "draw call"), (ticks, "tick"), (threads, "thread")];
    output::result(format!("\n{}", counts.map(|(count, noun)| counted(*count, noun)).join(", ")));
    output::result(adapter.as_ref().map_or("nothing drawn".into(), |adapter| format!("drawn by {adapter}")));
}
