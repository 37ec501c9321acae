//! What the window shows is a stack of states, such as a game on the menu that it was chosen from. The top one gets the
//! frames.

use std::ops::ControlFlow;

use super::Terminal;
use super::frontend::Frontend;
use crate::platform::event::Event;
use crate::platform::window::{self, App, Window, WindowError};
use crate::player::Failure;

/// No method waits for the player or the clock.
pub trait State<'a> {
    /// Takes what happened since the last frame, and moves on to now.
    fn frame(&mut self, front: &mut Frontend, events: &[Event]) -> Result<Transition<'a>, Failure>;

    /// Follows a frame that stays, unless the window is hidden.
    fn draw(&mut self, front: &mut Frontend) -> Result<(), Failure>;

    /// The state above it has ended.
    fn resume(&mut self, _front: &mut Frontend) {}

    /// Finishes its files, however it ends. `events` came too late for a frame.
    fn finish(&mut self, _front: &mut Frontend, _events: &[Event]) -> Result<(), Failure> {
        Ok(())
    }
}

pub enum Transition<'a> {
    Stay,
    Push(Box<dyn State<'a> + 'a>),
    /// Ends this state, and then makes the one that takes its place.
    Replace(MakeState<'a>),
    /// The window closes with the last state.
    Pop,
}

pub type MakeState<'a> = Box<dyn FnOnce(&mut Frontend) -> Result<Box<dyn State<'a> + 'a>, Failure> + 'a>;

/// How to open the window.
pub struct Opening<'a> {
    pub title: &'a str,
    pub frame_size: [u32; 2],
    pub terminal: Terminal,
}

/// Shows a first state, and those that it leads to. The outer error is for a window that didn't open.
#[cfg(not(target_family = "wasm"))]
pub fn run<'a, S: State<'a> + 'a>(
    Opening { title, frame_size, terminal }: Opening,
    first: impl FnOnce(&mut Frontend) -> Result<S, Failure>,
) -> Result<Result<(), Failure>, WindowError> {
    window::run(title, frame_size, |window| Stack::new(Frontend::new(window, terminal), first))
}

/// The same in a browser, which keeps the loop to itself. This returns at once, and `end` is called later.
#[cfg(target_family = "wasm")]
pub fn spawn<S: State<'static> + 'static>(
    Opening { title, frame_size, terminal }: Opening,
    first: impl FnOnce(&mut Frontend) -> Result<S, Failure> + 'static,
    end: fn(Result<(), Failure>),
) {
    let start = move |window| Stack::new(Frontend::new(window, terminal), first);
    window::spawn(title, frame_size, start, move |outcome| {
        end(outcome.unwrap_or_else(|error| Err(no_window(error, "the page has no canvas"))));
    });
}

/// `no_display` says what to do instead.
pub fn no_window(error: WindowError, no_display: &str) -> Failure {
    Failure::Call(match error {
        WindowError::NoDisplay => no_display.into(),
        WindowError::Other(message) => message,
    })
}

struct Stack<'a> {
    states: Vec<Box<dyn State<'a> + 'a>>,
    front: Frontend,
    outcome: Result<(), Failure>,
}

impl<'a> Stack<'a> {
    fn new<S: State<'a> + 'a>(mut front: Frontend, first: impl FnOnce(&mut Frontend) -> Result<S, Failure>) -> Self {
        let mut states: Vec<Box<dyn State>> = Vec::new();
        let outcome = first(&mut front).map(|state| states.push(Box::new(state)));
        Self { states, front, outcome }
    }

    fn advance(&mut self, events: &[Event]) -> Result<(), Failure> {
        let Self { states, front, .. } = self;
        let Some(state) = states.last_mut() else { return Ok(()) };
        let events = front.after_deferred(events);
        match state.frame(front, &events)? {
            Transition::Stay if front.window.wants_picture() => state.draw(front)?,
            Transition::Stay => {}
            Transition::Push(next) => states.push(next),
            Transition::Replace(make) => {
                states.pop().map_or(Ok(()), |mut state| state.finish(front, &[]))?;
                states.push(make(front)?);
            }
            Transition::Pop => {
                states.pop().map_or(Ok(()), |mut state| state.finish(front, &[]))?;
                states.last_mut().into_iter().for_each(|state| state.resume(front));
            }
        }
        front.advance_gif();
        Ok(())
    }
}

impl App for Stack<'_> {
    type Outcome = Result<(), Failure>;

    fn window(&mut self) -> &mut Window {
        &mut self.front.window
    }

    fn frame(&mut self, events: &[Event]) -> ControlFlow<()> {
        if self.outcome.is_ok() {
            self.outcome = self.advance(events);
        }
        if self.outcome.is_ok() && !self.states.is_empty() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn exit(mut self, mut events: &[Event]) -> Self::Outcome {
        while let Some(mut state) = self.states.pop() {
            match state.finish(&mut self.front, std::mem::take(&mut events)) {
                // A fault that was shown already must not hide a failure that wasn't.
                Err(Failure::Reported) if self.outcome.is_err() => {}
                Err(failure) => self.outcome = Err(failure),
                Ok(()) => {}
            }
        }
        self.front.finish_gif();
        self.outcome
    }
}
