//! The player's menu, as a state above the game that it holds.

mod pages;
mod rooms;
#[cfg(test)]
mod tests;
mod view;

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use web_time::{Duration, Instant};

use super::Failure;
use super::frontend::Frontend;
use super::states::{State, Transition};
use crate::frame::Frame;
use crate::platform::event::Event;
use crate::platform::storage;
pub use pages::{Choice, Menu};
use pages::{Page, Request};

/// A fault comes in the middle of play, and presses that were meant for the game must not dismiss it.
const FAULT_INPUT_DELAY: Duration = Duration::from_millis(700);

/// A scenario's file name and text.
pub type Recording = (String, String);

pub struct MenuState {
    pub menu: Menu,
    /// The game as it stands.
    pub backdrop: Arc<Frame>,
    /// What leads to the fault on show, until it has been saved.
    pub recording: Option<Recording>,
    /// For the game to take when it goes on.
    pub choice: Rc<Cell<Choice>>,
    pub opened: Instant,
}

impl<'a> State<'a> for MenuState {
    fn frame(&mut self, front: &mut Frontend, events: &[Event]) -> Result<Transition<'a>, Failure> {
        let Some(choice) = self.work(front, events) else { return Ok(Transition::Stay) };
        self.choice.set(choice);
        Ok(Transition::Pop)
    }

    fn draw(&mut self, front: &mut Frontend) -> Result<(), Failure> {
        let (mut canvas, layout) = (front.canvas(), self.menu.layout(&front.surface()));
        self.menu.draw(&mut canvas, &layout, front.controls.settings(), front.window.system.is_fullscreen());
        front.show(&self.backdrop, canvas, 8.0).map(drop)
    }
}

impl MenuState {
    pub fn new(menu: Menu, backdrop: Arc<Frame>) -> Self {
        Self { menu, backdrop, recording: None, choice: Rc::default(), opened: Instant::now() }
    }

    /// Gives how the menu was left, if it was.
    pub fn work(&mut self, front: &mut Frontend, events: &[Event]) -> Option<Choice> {
        let is_too_soon =
            matches!(self.menu.page, Page::Fault | Page::Ended) && self.opened.elapsed() < FAULT_INPUT_DELAY;
        for (index, &event) in events.iter().enumerate().filter(|&(_, &event)| !(is_too_soon && event.is_press())) {
            let layout = self.menu.layout(&front.surface());
            let request = self.menu.handle(event, &layout, &mut front.controls);
            front.touch.follow_device(event);
            match request {
                Some(Request::Close(choice)) => {
                    front.defer(&events[index + 1..]);
                    return Some(choice);
                }
                Some(Request::KeepSettings) => front.keep_settings(),
                Some(Request::ToggleFullscreen) => front.window.system.toggle_fullscreen(),
                Some(Request::SaveRecording) => self.save_recording(front),
                None => {}
            }
        }
        None
    }

    fn save_recording(&mut self, front: &Frontend) {
        let Some((name, text)) = &self.recording else { return };
        let outcome = storage::offer_file(name, text.as_bytes());
        self.recording.take_if(|_| outcome.is_ok());
        let news = outcome.unwrap_or_else(|why| why);
        (front.terminal.note)(&news);
        self.menu.news = Some(news);
    }
}
