//! Typed text.

use std::mem;

#[derive(Clone, Debug, Default)]
pub struct Typing {
    /// The cart has called `input.typing(true)`: keys type, and are no buttons.
    pub is_on: bool,
    pending: Vec<char>,
    latched: String,
}

impl Typing {
    /// The characters that one tick takes. The rest of a longer paste is dropped.
    pub const MOST: usize = 4096;
    pub const BACKSPACE: char = '\u{8}';

    pub fn can_type(character: char) -> bool {
        !character.is_control() || matches!(character, Self::BACKSPACE | '\n')
    }

    /// What this tick sees.
    pub fn text(&self) -> &str {
        &self.latched
    }

    pub(super) fn feed(&mut self, character: char) {
        if Self::can_type(character) && self.pending.len() < Self::MOST {
            self.pending.push(character);
        }
    }

    /// Whether typing is on counts here and not when feeding, since a replay feeds at other times than a window did.
    pub(super) fn latch(&mut self) {
        let typed = mem::take(&mut self.pending);
        self.latched = if self.is_on { typed.into_iter().collect() } else { String::new() };
    }

    pub(super) fn forget_pending(&mut self) {
        self.pending.clear();
    }

    pub(super) fn hold(&mut self) {
        self.latched.clear();
    }
}
