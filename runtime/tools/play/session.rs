//! One game from its tick 0, as a plan asks for it.

use super::{Plan, Terminal};
use crate::game::{Cart, Game, Options};
use crate::source::Faults;

pub struct Session<'a> {
    pub game: Game,
    plan: &'a Plan,
    terminal: Terminal,
}

impl<'a> Session<'a> {
    pub fn start(cart: &Cart, plan: &'a Plan, is_headless: bool, terminal: Terminal) -> Result<Self, Faults> {
        let (seed, scene, printer) = (plan.seed, plan.scene.clone(), (terminal.printer)());
        let game = Game::prepare(cart, Options { seed, scene, is_headless, printer, ..Options::default() })?;
        let session = Self { game, plan, terminal };
        let outcome = session.game.load();
        session.show_warnings();
        outcome.map(|()| session)
    }

    pub fn tick(&mut self) -> Result<(), Faults> {
        let outcome = self.game.tick();
        self.show_warnings();
        outcome
    }

    pub fn is_over(&self) -> bool {
        self.game.has_quit() || self.plan.ticks.is_some_and(|last| self.game.world().clock.tick >= last)
    }

    fn show_warnings(&self) {
        let warnings = self.game.world_mut().warnings.take();
        if !warnings.0.is_empty() {
            (self.terminal.faults)(&warnings);
        }
    }
}
