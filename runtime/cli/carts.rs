//! Which cart a command means, and opening it.

use std::path::{Path, PathBuf};

use super::output;
use crate::game::Cart;
use crate::player::Failure;
use crate::recording::Playthrough;
use crate::source::disk::real;
use crate::source::{Faults, has_main};
use crate::tools::scenario::Scenario;

/// How a command that plays with no window begins.
#[derive(clap::Args)]
pub struct Start {
    /// Play with the scene, seed, saves and inputs of this scenario
    #[arg(long, value_name = "FILE")]
    pub scenario: Option<PathBuf>,
    /// Seed math.random [default: the scenario's, else 0]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Start in this scene
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
}

impl Start {
    /// With no scenario, it plays so many ticks with no input.
    pub fn open(self, cart: Option<PathBuf>, idle_ticks: u64) -> Result<(Cart, Playthrough), Failure> {
        let scenario = self.scenario.as_deref().map(Scenario::open).transpose()?;
        let path = choose(cart, scenario.as_ref())?;
        let play = Playthrough::or_idle(scenario.map(|scenario| scenario.play), idle_ticks);
        let play = play.with_flags(None, self.seed, self.scene);
        Ok((open(&path, play.scene.as_deref())?, play))
    }
}

/// The one that is named, else the current folder; or where that is no cart, the scenario's.
pub fn choose(named: Option<PathBuf>, scenario: Option<&Scenario>) -> Result<PathBuf, Failure> {
    match (named, scenario) {
        (None, Some(scenario)) if !has_main(Path::new(".")) => Ok(scenario.cart_path()?),
        (None, Some(scenario)) => {
            if let Some(own) = scenario.cart_path().ok().filter(|own| real(own) != real(Path::new("."))) {
                let (file, own) = (scenario.file.display(), own.display());
                output::note(format!(
                    "warning: {file} is for the cart {own}, but the one in this folder is played; name the cart to choose"
                ));
            }
            Ok(".".into())
        }
        (named, _) => Ok(named.unwrap_or(".".into())),
    }
}

/// Opens a cart and shows its warnings. It must have the `scene` that it is to start in.
pub fn open(path: &Path, scene: Option<&str>) -> Result<Cart, Failure> {
    let mut warnings = Faults::default();
    let cart = Cart::open(path, &mut warnings)?;
    output::show_faults(&warnings);
    scene.map(|scene| cart.library.scenes.path(scene)).transpose().map_err(Failure::Call)?;
    Ok(cart)
}
