//! `console run`.

use std::path::{Path, PathBuf};

use super::overwrite::{self, Kind, Overwrite};
use super::{carts, output};
use crate::game::Cart;
use crate::platform::interrupt::interrupted;
use crate::source::has_main;
use crate::tools::Failure;
use crate::tools::play::{self, Plan, Terminal};
use crate::tools::scenario::Scenario;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder, a .lua file, a .cart file or a built-in cart's name [default: the current folder, else a menu]
    pub cart: Option<PathBuf>,
    #[command(flatten)]
    pub flags: Flags,
}

#[derive(clap::Args)]
pub struct Flags {
    /// Play with no window, GPU or waiting, until --ticks or the scenario's end
    #[arg(long)]
    headless: bool,
    /// Stop after this tick
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Seed math.random [default: 0 when headless, else a random one, which is printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Start in this scene
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
    /// Take the scene, the seed, the saves and the inputs from a scenario
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
    /// Write the run as a scenario that passes
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Write the sound as a 16-bit WAV file
    #[arg(long, value_name = "FILE")]
    wav: Option<PathBuf>,
    /// Keep saves here [default: the platform's data folder; in memory when headless or with --scenario]
    #[arg(long, value_name = "DIR")]
    save_dir: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl Flags {
    /// A flag wins over the scenario.
    fn plan(self, cart: Option<&Path>) -> Result<Plan, Failure> {
        let Self { headless, ticks, seed, scene, scenario, record, wav, save_dir, overwrite } = self;
        let inputs = [cart, scenario.as_deref()];
        record.iter().try_for_each(|file| overwrite.check("--record", Kind::Scenario, file, &inputs))?;
        wav.iter().try_for_each(|file| overwrite.check("--wav", Kind::Sound, file, &inputs))?;
        overwrite::check_apart(("--wav", wav.as_deref()), ("--record", record.as_deref()))?;
        let scenario = scenario.as_deref().map(Scenario::open).transpose()?;
        let ticks = ticks.or(scenario.as_ref().filter(|_| headless).map(|scenario| scenario.ticks));
        if headless && ticks.is_none() {
            return Err(Failure::Call("a headless run needs an end: add --ticks N, or --scenario FILE".into()));
        }
        let seed = seed.or(scenario.as_ref().map(|scenario| scenario.seed));
        let scene = scene.or_else(|| scenario.as_ref()?.scene.clone());
        Ok(Plan { seed, scene, ticks, scenario, record, wav, save_dir, ..Plan::default() })
    }
}

pub const TERMINAL: Terminal =
    Terminal { printer: || output::printer(false), faults: output::show_faults, note: |line| output::note(line) };

pub fn run(Arguments { cart, flags }: Arguments) -> Result<(), Failure> {
    let (is_headless, plan) = (flags.headless, flags.plan(cart.as_deref())?);
    if cart.is_none() && plan.scenario.is_none() && !is_headless && !has_main(Path::new(".")) {
        return ending(play::menu(&plan, TERMINAL));
    }
    let path = carts::choose(cart, plan.scenario.as_ref())?;
    ending(match is_headless {
        true => play::headless(&carts::open(&path, plan.scene.as_deref())?, &plan, TERMINAL),
        false => play::live(&path, &plan, TERMINAL),
    })
}

/// Plays the cart that an exported executable carries.
pub fn play(cart: Cart, flags: Flags) -> Result<(), Failure> {
    let (is_headless, plan) = (flags.headless, flags.plan(None)?);
    ending(match is_headless {
        true => play::headless(&cart, &plan, TERMINAL),
        false => play::in_window(Ok(cart), None, &plan, TERMINAL),
    })
}

pub fn ending(outcome: Result<(), Failure>) -> Result<(), Failure> {
    outcome.and_then(|()| if interrupted() { Err(Failure::Interrupted) } else { Ok(()) })
}
