//! Arguments and printing. Each command is a file with its `Arguments` and a `run`.

mod bench;
mod carts;
mod check;
mod edit;
mod fuzz;
mod inspect;
mod new;
mod output;
mod progress;
mod query;
mod render;
mod run;
mod scenario;
mod serve;
mod setup;
mod ship;

use std::process::ExitCode;

use crate::player::Failure;
use clap::{CommandFactory, Parser, Subcommand};

/// A fantasy console for animated 3D characters
#[derive(Parser)]
#[command(name = "console", version, after_help = "Example:\n  console run hero")]
struct Console {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play a cart, in a window or without one
    #[command(after_help = "Examples:\n  console run hero\n  console run --headless --ticks 600 --wav out/sound.wav")]
    Run(run::Arguments),
    /// Write a tick's frame as a PNG, or several as PNGs or a GIF
    #[command(
        after_help = "Examples:\n  console render hero --tick 30\n  console render --tick 0..120 --out out/walk.gif"
    )]
    Render(render::Arguments),
    /// Play scenario files, and report each expectation that fails
    #[command(after_help = "Examples:\n  console scenario\n  console scenario tests --shard 1/4 --junit out/junit.xml")]
    Scenario(scenario::Arguments),
    /// Time a cart's ticks: its script, animation, world and drawing
    #[command(
        after_help = "Examples:\n  console bench crowd\n  console bench --ticks 300 --threads 1 --no-render --json"
    )]
    Bench(bench::Arguments),
    /// Find every fault in a cart's assets, scripts and scenarios, without playing it
    #[command(after_help = "Example:\n  console check --strict")]
    Check(check::Arguments),
    /// Play random inputs until the cart fails, and write the shortest scenario that shows it
    #[command(after_help = "Example:\n  console fuzz --runs 200 --ticks 1800 --out found.scenario.json")]
    Fuzz(fuzz::Arguments),
    /// Debug a cart from an editor, also backwards, over the Debug Adapter Protocol
    #[command(after_help = "Example:\n  console debug")]
    Debug,
    /// Report on a model, on an entity at some tick, or on when a condition first holds
    #[command(subcommand, after_help = inspect::EXAMPLES)]
    Inspect(inspect::Arguments),
    /// Write what editors need to complete names and mark typos in a cart
    #[command(after_help = "Example:\n  console setup my-game")]
    Setup(setup::Arguments),
    /// Serve checks, reports, pictures and scenarios to an assistant, over the Model Context Protocol
    #[command(after_help = "Example:\n  cd my-game && console mcp")]
    Mcp,
    /// Orbit a model, scrub its clips and try on skins, in a window that follows its files
    #[command(after_help = "Examples:\n  console edit hero hero\n  console edit models/fox.glb")]
    Edit(edit::Arguments),
    /// Start a cart: a small game with an animated character, a test and editor set-up
    #[command(after_help = "Example:\n  console new my-game")]
    New(new::Arguments),
    /// Write a cart as one reproducible zip file
    #[command(after_help = "Example:\n  console pack --out out/my-game.cart")]
    Pack(ship::PackArguments),
    /// Write a game that anyone can play: a web page, or a program for Windows, Linux or macOS
    #[command(after_help = ship::EXPORT_EXAMPLES)]
    Export(ship::ExportArguments),
    /// Play a cart in a browser, follow each save, and keep rooms to play online in
    #[command(
        after_help = "Examples:\n  console serve my-game\n  console serve --host 0.0.0.0 --port 8080\n  console serve --rooms-only"
    )]
    Serve(serve::Arguments),
    /// Print the script that completes commands and flags in a shell
    #[command(after_help = "Example:\n  console completions bash > ~/.local/share/bash-completion/completions/console")]
    Completions { shell: clap_complete::Shell },
}

fn run(command: Command) -> Result<(), Failure> {
    match command {
        Command::Run(arguments) => run::run(arguments),
        Command::Render(arguments) => render::run(arguments),
        Command::Scenario(arguments) => scenario::run(arguments),
        Command::Bench(arguments) => bench::run(arguments),
        Command::Fuzz(arguments) => fuzz::run(arguments),
        Command::Inspect(arguments) => inspect::run(arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Setup(arguments) => setup::run(arguments),
        Command::Debug => {
            crate::tools::debug::serve();
            Ok(())
        }
        Command::Mcp => crate::tools::mcp::serve().map_err(Failure::Call),
        Command::Edit(arguments) => edit::run(arguments),
        Command::New(arguments) => new::run(arguments),
        Command::Pack(arguments) => ship::pack(arguments),
        Command::Export(arguments) => ship::export(arguments),
        Command::Serve(arguments) => serve::run(arguments),
        Command::Completions { shell } => completions(shell),
    }
}

fn completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Console::command(), "console", &mut script);
    output::result(String::from_utf8_lossy(&script));
    Ok(())
}

/// Runs the `console` command on this process's arguments.
pub fn main() -> ExitCode {
    if let Some(status) = crate::player::desktop::play_own_cart() {
        return status;
    }
    let as_json = std::env::args_os().any(|argument| argument == "--json");
    let outcome = match Console::try_parse() {
        Ok(console) => run(console.command),
        Err(error) if as_json && error.use_stderr() => {
            Err(Failure::Call(error.to_string().trim_start_matches("error: ").trim_end().into()))
        }
        Err(error) => error.exit(),
    };
    outcome.map_or_else(|failure| output::report(failure, as_json), |()| ExitCode::SUCCESS)
}
