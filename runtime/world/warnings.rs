//! Warnings that come up in play, each shown once.

use std::collections::BTreeSet;

use crate::source::{Fault, Faults};

/// A cart that makes up names without end must not fill the memory, or the terminal.
const MOST: usize = 100;

#[derive(Debug, Default)]
pub struct Warnings {
    seen: BTreeSet<String>,
    unshown: Faults,
}

impl Warnings {
    pub fn is_new(&self, warning: &Fault) -> bool {
        self.seen.len() < MOST && !self.seen.contains(&warning.message)
    }

    pub fn add(&mut self, warning: Fault) {
        if self.is_new(&warning) {
            self.seen.insert(warning.message.clone());
            self.unshown.add(warning.warning());
        }
    }

    /// Those added since the last call.
    pub fn take(&mut self) -> Faults {
        std::mem::take(&mut self.unshown)
    }
}
