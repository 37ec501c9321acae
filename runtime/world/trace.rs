//! Counts of named events, for scenarios to check.

use std::collections::BTreeMap;

use super::World;

#[derive(Clone, Debug, Default)]
pub struct Traced {
    pub count: u64,
    pub last_tick: u64,
    /// What the cart passed with the latest one, to show in a failure.
    pub last_fields: Option<serde_json::Value>,
}

pub type Traces = BTreeMap<String, Traced>;

impl World {
    pub fn trace(&mut self, name: &str) {
        self.trace_with(name, None);
    }

    pub fn trace_with(&mut self, name: &str, last_fields: Option<serde_json::Value>) {
        let last_tick = self.clock.tick;
        match self.traces.get_mut(name) {
            Some(traced) => *traced = Traced { count: traced.count + 1, last_tick, last_fields },
            None => drop(self.traces.insert(name.into(), Traced { count: 1, last_tick, last_fields })),
        }
    }
}
