//! Lua's own warnings: calls of `warn`, and errors in finalizers.

use super::stack::{self, Frame};
use crate::source::{Fault, Files};

/// One callback must not fill the memory with them.
const MOST_WAITING: usize = 100;

/// They wait here for the end of the callback, because a finalizer may run while the world is in use.
#[derive(Clone, Default)]
pub struct LuaWarnings {
    is_off: bool,
    unfinished: String,
    pub waiting: Vec<Fault>,
}

impl LuaWarnings {
    /// Lua sends a warning in pieces.
    pub fn receive(&mut self, piece: &str, continues: bool, frames: impl FnOnce() -> Vec<Frame>, files: &Files) {
        let is_control = self.unfinished.is_empty() && !continues && piece.starts_with('@');
        self.unfinished.push_str(piece);
        if continues {
            return;
        }
        let message = std::mem::take(&mut self.unfinished);
        if is_control {
            self.is_off = message == "@off" || self.is_off && message != "@on";
        } else if !self.is_off
            && self.waiting.len() < MOST_WAITING
            && self.waiting.iter().all(|known| known.message != message)
        {
            // Where the collector happened to run says nothing about a finalizer.
            let place = (!message.starts_with("error in __gc")).then(|| stack::innermost_place(&frames(), files));
            self.waiting.push(Fault { place: place.flatten(), ..Fault::new(message) });
        }
    }
}
