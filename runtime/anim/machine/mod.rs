//! Animation state machines: the graph that a model has ([`Machine`]), and where one character is in it ([`Instance`]).
//!
//! A state plays a clip. A transition waits for a *signal*, which is a trigger or a clip's event, for a condition on
//! the *parameters*, for a window, or for any of them together. Names are looked up once, when the machine is read.

mod expression;
mod instance;

use super::{Clip, Ending, Name};
use crate::source::composed;
pub use expression::{Expression, SyntaxError};
pub use instance::Instance;

#[derive(Clone, Debug, Default)]
pub struct Machine {
    pub states: Vec<State>,
    pub start: usize,
    /// Seconds. `None` is the character's own fade.
    pub fade: Option<f64>,
    /// Tried before a state's own.
    pub any: Vec<Transition>,
    /// The names in its expressions, with their accents composed.
    pub parameters: Vec<Name>,
    /// The names after `on`, but for `end`, likewise.
    pub signals: Vec<Name>,
}

#[derive(Clone, Debug)]
pub struct State {
    pub name: Name,
    /// By name, since a skin or a script may replace the clip.
    pub anim: Name,
    /// In place of the clip's own ending.
    pub loops: Option<bool>,
    /// None, one for a blend on a line, or two for a plane.
    pub blend: Vec<Expression>,
    /// No transition leaves it.
    pub is_final: bool,
    pub transitions: Vec<Transition>,
}

#[derive(Clone, Debug)]
pub struct Transition {
    pub target: usize,
    pub on: On,
    /// A window that must be open.
    pub during: Option<Name>,
    /// As it is compiled, and as it was written.
    pub condition: Option<(Expression, Name)>,
    /// Seconds, in place of the machine's.
    pub fade: Option<f64>,
}

/// What a transition waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum On {
    Nothing,
    /// The state's own clip holds its end. A layer's end doesn't count.
    End,
    /// By its place in [`Machine::signals`].
    Signal(usize),
}

fn position<'a>(mut names: impl Iterator<Item = &'a Name>, name: &str) -> Option<usize> {
    let name = composed(name);
    names.position(|own| **own == *name)
}

impl Machine {
    pub fn state(&self, name: &str) -> Option<usize> {
        position(self.states.iter().map(|state| &state.name), name)
    }

    #[inline]
    pub fn parameter(&self, name: &str) -> Option<usize> {
        position(self.parameters.iter(), name)
    }

    pub fn signal(&self, name: &str) -> Option<usize> {
        position(self.signals.iter(), name)
    }

    /// The transitions that can be taken in a state, in the order in which they are tried.
    ///
    /// One of `any` starts its own state over only on a signal or an end: a condition would do so on every tick.
    #[inline]
    pub fn transitions_from(&self, state: usize) -> impl Iterator<Item = &Transition> {
        let own = &self.states[state];
        let any = if own.is_final { &[] } else { &self.any[..] };
        any.iter()
            .filter(move |transition| transition.target != state || transition.on != On::Nothing)
            .chain(&own.transitions)
    }
}

impl State {
    /// What replaces the ending of its clip. A state that waits for the end must come to one, also with an imported
    /// clip, which loops. Where the end is a way out only now and then, a loop is left to go on.
    pub fn forced_ending(&self, clip: &Clip) -> Option<Ending> {
        let mut ends = self.transitions.iter().filter(|transition| transition.on == On::End);
        let holds =
            ends.any(|transition| !clip.loops() || transition.condition.is_none() && transition.during.is_none());
        self.loops.or(holds.then_some(false)).map(Ending::loop_if)
    }

    /// How its clip ends in it.
    pub fn ending(&self, clip: &Clip) -> Ending {
        self.forced_ending(clip).unwrap_or_else(|| clip.ending.clone())
    }
}

impl Transition {
    /// Whether it waits for nothing, so that none after it is ever tried.
    pub fn is_unconditional(&self) -> bool {
        self.on == On::Nothing && self.during.is_none() && self.condition.is_none()
    }
}
