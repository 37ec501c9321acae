//! `console run`: a cart played as fast as it goes, or in a window at its own pace.

pub mod frontend;
mod keeper;
pub mod live;
mod menu;
pub mod notices;
mod overlays;
mod player;
mod replay;
mod run;
mod session;
pub mod states;
pub mod style;

use std::cell::Cell;
use std::path::{Path, PathBuf};

use super::Failure;
use super::scenario::Scenario;
use crate::assets::manifest::Manifest;
use crate::game::Cart;
use crate::platform::interrupt::{catch_interrupts, interrupted};
use crate::script::Printer;
use crate::source::Faults;
use live::Live;
use menu::Menu;
use player::Player;
use session::Session;
use states::{Opening, no_window};

const NO_DISPLAY: &str = "there is no display to open a window on. Play without one with \
    `console run --headless --ticks N`, or draw a frame to a file with `console render --tick N`";

/// How to play a cart.
#[derive(Default)]
pub struct Plan {
    /// `None` is 0 without a window, and a random one in a window.
    pub seed: Option<u64>,
    pub scene: Option<String>,
    /// The tick after which to stop.
    pub ticks: Option<u64>,
    /// Gives the inputs until its last tick, and the saves to start with.
    pub scenario: Option<Scenario>,
    pub record: Option<PathBuf>,
    pub wav: Option<PathBuf>,
    pub save_dir: Option<PathBuf>,
    /// Whether a game has been started, so that the files of `record` and `wav` hold a take.
    pub has_begun: Cell<bool>,
}

/// Where a run's words go.
#[derive(Clone, Copy)]
pub struct Terminal {
    pub printer: fn() -> Printer,
    pub faults: fn(&Faults),
    pub note: fn(&str),
}

/// Plays with no window, GPU or waiting.
pub fn headless(cart: &Cart, plan: &Plan, terminal: Terminal) -> Result<(), Failure> {
    catch_interrupts();
    let mut session = Session::prepare(cart, plan, plan.seed.unwrap_or(0), true, terminal)?;
    let mut outcome = session.load();
    while outcome.is_ok() && !session.is_over() && !session.has_lost_output() && !interrupted() {
        outcome = session.tick(&mut |_| {});
        (terminal.faults)(&session.game.world_mut().warnings.take());
    }
    (terminal.faults)(&session.game.world_mut().warnings.take());
    outcome.as_ref().err().into_iter().for_each(terminal.faults);
    session.finish().map_err(Failure::Call)?;
    outcome.map_err(|_| Failure::Reported)
}

/// Plays the cart at `path` in a window, and follows its files as they are saved.
pub fn live(path: &Path, plan: &Plan, terminal: Terminal) -> Result<(), Failure> {
    let outputs = [&plan.record, &plan.wav, &plan.save_dir].into_iter().flatten();
    let live = Live::watch(path, outputs, terminal)?;
    in_window(live.load(), Some(live), plan, terminal)
}

/// Plays a cart in a window. One that is at fault waits there to be mended, if it can be.
pub fn in_window(
    cart: Result<Cart, Faults>,
    live: Option<Live>,
    plan: &Plan,
    terminal: Terminal,
) -> Result<(), Failure> {
    let manifest = match &cart {
        Ok(cart) => cart.manifest.clone(),
        Err(faults) if plan.ticks.is_some() || !live.as_ref().is_some_and(Live::can_change) => {
            return Err(faults.clone().into());
        }
        Err(_) => Manifest::named("Marrow"),
    };
    let faults = cart.as_ref().err().cloned();
    let opening = Opening { title: &manifest.title, frame_size: manifest.resolution, terminal };
    states::run(opening, |front| Player::new(front, cart, plan, live, false))
        .map_err(|error| faults.map_or_else(|| no_window(error, NO_DISPLAY), Failure::from))?
}

/// Offers the built-in carts, and plays those that are chosen.
pub fn menu(plan: &Plan, terminal: Terminal) -> Result<(), Failure> {
    let opening = Opening { title: menu::TITLE, frame_size: [320, 240], terminal };
    states::run(opening, |_| Ok(Menu::of_built_in_carts(plan)))
        .map_err(|error| no_window(error, &format!("this folder is not a cart, and {NO_DISPLAY}")))?
}
