//! `console run`: a cart played as fast as it goes, or in a window at its own pace.

mod session;

use std::path::PathBuf;

use crate::game::Cart;
use crate::platform::interrupt::interrupted;
use crate::script::Printer;
use crate::source::Faults;
use session::Session;

/// How to play a cart.
#[derive(Default)]
pub struct Plan {
    pub seed: u64,
    pub scene: Option<String>,
    /// The tick after which to stop.
    pub ticks: Option<u64>,
}

/// Where a run's words go.
#[derive(Clone, Copy)]
pub struct Terminal {
    pub printer: fn() -> Printer,
    pub faults: fn(&Faults),
    pub note: fn(&str),
}

pub enum PlayError {
    Cart(Faults),
    /// The cart failed, and the terminal has been told how.
    Reported,
    /// The cart is not to blame: there is no window to be had, or an output can't be written.
    Call(String),
}

impl From<Faults> for PlayError {
    fn from(faults: Faults) -> Self {
        Self::Cart(faults)
    }
}

/// Plays with no window, GPU or waiting.
pub fn headless(cart: &Cart, plan: &Plan, terminal: Terminal) -> Result<(), PlayError> {
    let mut session = Session::start(cart, plan, true, terminal)?;
    while !session.is_over() && !interrupted() {
        session.tick()?;
    }
    Ok(())
}
