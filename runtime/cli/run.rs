//! `console run`.

use std::path::PathBuf;

use super::output::{self, Failure};
use crate::tools::play::{self, Plan, PlayError, Terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder, a .lua file, a .cart file or a built-in cart's name [default: the current folder]
    pub cart: Option<PathBuf>,
    #[command(flatten)]
    pub flags: Flags,
}

#[derive(clap::Args)]
pub struct Flags {
    /// Play with no window, GPU or waiting
    #[arg(long, requires = "ticks")]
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
}

pub const TERMINAL: Terminal =
    Terminal { printer: || output::printer(false), faults: output::show_faults, note: |line| output::note(line) };

impl From<PlayError> for Failure {
    fn from(error: PlayError) -> Self {
        match error {
            PlayError::Cart(faults) => Self::Cart(faults),
            PlayError::Reported => Self::Reported,
            PlayError::Call(message) => Self::Call(message),
        }
    }
}

pub fn run(Arguments { cart, flags }: Arguments) -> Result<(), Failure> {
    let cart = output::open_cart(&cart.unwrap_or(".".into()))?;
    if !flags.headless {
        return Err(Failure::Call("there is no display; use --headless --ticks N, or `console render`".into()));
    }
    let plan = Plan { seed: flags.seed.unwrap_or(0), scene: flags.scene, ticks: flags.ticks };
    Ok(play::headless(&cart, &plan, TERMINAL)?)
}
