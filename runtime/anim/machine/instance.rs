//! One character's place in a machine, with its parameters and the signals that are waiting. It only reads the animator.

use std::sync::Arc;

use glam::Vec2;
use smallvec::SmallVec;

use super::{Machine, On, Transition};
use crate::anim::{Animator, INSTANT};

/// The seconds for which a trigger waits to be used.
const TRIGGER_SECONDS: f64 = 0.2;
/// A blend's coordinates stay within this, so that their squares are finite.
const FARTHEST_BLEND: f64 = 1e15;

#[derive(Clone, Copy, Debug)]
struct Pending {
    signal: usize,
    seconds_left: f64,
}

#[derive(Clone, Debug)]
pub struct Instance {
    machine: Arc<Machine>,
    /// `None` while it is suspended.
    state: Option<usize>,
    /// The state waits for an end or a window, which come with no signal.
    follows_clock: bool,
    /// By parameter. False is 0, and true is 1.
    values: SmallVec<[f64; 4]>,
    pending: Vec<Pending>,
}

impl Instance {
    /// It starts suspended.
    pub fn new(machine: Arc<Machine>) -> Self {
        let values = SmallVec::from_elem(0.0, machine.parameters.len());
        Self { machine, state: None, follows_clock: false, values, pending: Vec::new() }
    }

    /// Suspended in another machine, with the parameters and signals that it has names for.
    pub fn moved_to(&self, machine: Arc<Machine>) -> Self {
        let value = |name: &str| self.machine.parameter(name).map_or(0.0, |old| self.values[old]);
        let values = machine.parameters.iter().map(|name| value(name)).collect();
        let moved =
            |old: &Pending| Some(Pending { signal: machine.signal(&self.machine.signals[old.signal])?, ..*old });
        let pending = self.pending.iter().filter_map(moved).collect();
        Self { values, pending, ..Self::new(machine) }
    }

    #[inline]
    pub fn parameters(&self) -> impl Iterator<Item = (&str, f64)> {
        self.machine.parameters.iter().map(|name| &**name).zip(self.values.iter().copied())
    }

    pub fn machine(&self) -> &Arc<Machine> {
        &self.machine
    }

    #[inline]
    pub fn state(&self) -> Option<usize> {
        self.state
    }

    /// `None` suspends it.
    pub fn set_state(&mut self, state: Option<usize>) {
        let follows_clock = |transition: &Transition| {
            transition.on == On::End || transition.on == On::Nothing && transition.during.is_some()
        };
        self.follows_clock = state.is_some_and(|state| self.machine.transitions_from(state).any(follows_clock));
        self.state = state;
    }

    /// Gives whether that is a change.
    #[inline]
    pub fn set(&mut self, parameter: usize, value: f64) -> bool {
        std::mem::replace(&mut self.values[parameter], value) != value
    }

    pub fn trigger(&mut self, signal: usize) {
        self.raise(signal, TRIGGER_SECONDS);
    }

    /// A clip's event, which counts for the next step alone.
    pub fn raise_event(&mut self, signal: usize) {
        self.raise(signal, 0.0);
    }

    fn raise(&mut self, signal: usize, seconds_left: f64) {
        match self.pending.iter_mut().find(|pending| pending.signal == signal) {
            Some(pending) => pending.seconds_left = pending.seconds_left.max(seconds_left),
            None => self.pending.push(Pending { signal, seconds_left }),
        }
    }

    /// Whether a step could take a transition although nothing is set or raised before it.
    #[inline]
    pub fn is_waiting(&self) -> bool {
        self.follows_clock || !self.pending.is_empty()
    }

    /// A tick of `seconds`. Gives the state to enter and the fade, if a transition holds, and uses up its signal.
    #[inline]
    pub fn step(&mut self, seconds: f64, animator: &Animator) -> Option<(usize, Option<f64>)> {
        let taken = self
            .state
            .and_then(|state| self.machine.transitions_from(state).find(|transition| self.holds(transition, animator)));
        let used = taken.map(|transition| transition.on);
        let next = taken.map(|transition| (transition.target, transition.fade.or(self.machine.fade)));
        if !self.pending.is_empty() {
            self.pending.retain_mut(|pending| {
                pending.seconds_left -= seconds;
                pending.seconds_left >= seconds - INSTANT && used != Some(On::Signal(pending.signal))
            });
        }
        next
    }

    #[inline(always)]
    fn holds(&self, transition: &Transition, animator: &Animator) -> bool {
        let has_come = match transition.on {
            On::Nothing => true,
            On::End => animator.is_done(),
            On::Signal(signal) => self.pending.iter().any(|pending| pending.signal == signal),
        };
        has_come
            && transition.condition.as_ref().is_none_or(|(condition, _)| condition.is_true(&self.values))
            && transition.during.as_ref().is_none_or(|window| animator.is_in_event(window))
    }

    /// The place in a blend that its state asks for, and whether that is in a plane.
    #[inline]
    pub fn blend(&self) -> Option<(Vec2, bool)> {
        let axes = &self.machine.states[self.state?].blend;
        let coordinate = |axis: usize| {
            let value = axes.get(axis)?.value(&self.values);
            Some(if value.is_nan() { 0.0 } else { value.clamp(-FARTHEST_BLEND, FARTHEST_BLEND) as f32 })
        };
        let (x, y) = (coordinate(0)?, coordinate(1));
        Some((Vec2::new(x, y.unwrap_or(0.0)), y.is_some()))
    }
}
