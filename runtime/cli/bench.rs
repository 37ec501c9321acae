//! `console bench`.

use std::path::PathBuf;

use super::progress::Progress;
use super::{carts, output};
use crate::game::{Game, Options};
use crate::player::Failure;
use crate::render::Renderer;
use crate::source::counted;
use crate::tools::bench::{self, Report, Spread, Times};

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder, a .lua file, a .cart file or a built-in cart's name [default: the current folder]
    cart: Option<PathBuf>,
    /// How many ticks to time
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = clap::value_parser!(u64).range(1..))]
    ticks: u64,
    /// The most threads that may pose skeletons [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Use no GPU, and pose every skeleton in place of drawing
    #[arg(long)]
    no_render: bool,
    /// Seed math.random
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Start in this scene
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
    /// Print the figures as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(Arguments { cart, ticks, threads, no_render, seed, scene, json }: Arguments) -> Result<(), Failure> {
    let cart = carts::open(&carts::choose(cart, None)?, scene.as_deref())?;
    let mut game = Game::start(&cart, Options { seed, scene, printer: output::printer(json), ..Options::default() })?;
    if let Some(threads) = threads {
        game.world_mut().animation.crowd.threads = threads.into();
    }
    let renderer = (!no_render).then(Renderer::headless).transpose();
    let renderer =
        renderer.map_err(|error| Failure::Call(format!("{}\nTo time all but drawing, add --no-render.", error.0)))?;
    let progress = Progress::new(ticks as usize, "ticks");
    let report = bench::measure(&mut game, ticks, renderer, || progress.step());
    drop(progress);
    output::show_faults(&game.world_mut().warnings.take());
    if json {
        output::json(&serde_json::json!(report?))
    } else {
        print(&report?)
    }
    Ok(())
}

fn print(Report { ms, triangles, bones, draw_calls, ticks, threads, adapter }: &Report) {
    let Times { tick, script, animation, world, render, prepare, gpu } = ms;
    output::result(format!("{:<12}{:>10}{:>10}{:>10}", "ms a tick", "median", "p99", "worst"));
    let drawing =
        [("render", render), ("  prepare", prepare), ("  gpu", gpu)].into_iter().filter(|_| adapter.is_some());
    let rows = [("script", script), ("animation", animation), ("world", world)].into_iter().chain(drawing);
    for (name, Spread { median, p99, worst }) in rows.chain([("tick", tick)]) {
        output::result(format!("{name:<12}{median:>10.3}{p99:>10.3}{worst:>10.3}"));
    }
    let counts =
        [(triangles, "triangle"), (bones, "bone"), (draw_calls, "draw call"), (ticks, "tick"), (threads, "thread")];
    output::result(format!("\n{}", counts.map(|(count, noun)| counted(*count, noun)).join(", ")));
    output::result(adapter.as_ref().map_or("nothing drawn".into(), |adapter| format!("drawn by {adapter}")));
}
