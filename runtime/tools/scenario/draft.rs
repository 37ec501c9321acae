//! A scenario that the fuzzer makes up.

use std::path::Path;

use super::Invariant;
use crate::recording::Playthrough;
use crate::recording::text::Lists;
use crate::source::Files;
use crate::source::disk::write_whole_with;

#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub play: Playthrough,
    pub invariants: Vec<Invariant>,
}

impl Draft {
    pub fn save(&self, cart: &Files, file: &Path) -> Result<(), String> {
        let invariants = self.invariants.iter().map(Invariant::to_string).collect();
        let mut lists = Lists { invariants, ..Lists::default() };
        lists.add_labels(&self.play.labels, &self.play.own_buttons.names);
        lists.add_inputs(&self.play.inputs, &self.play.own_buttons.names);
        write_whole_with(file, |out| self.play.write(&lists, cart, file, out))
    }
}
