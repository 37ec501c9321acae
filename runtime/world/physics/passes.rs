//! Pairs that rapier is kept from meeting for one step: a body and a solid behind a seam, or a ball and what it glances.

use rapier3d::prelude::*;
use rustc_hash::FxHashSet;

use super::hooks::FILTERS;
use super::simulation::set_hooks;

#[derive(Default)]
pub struct Passes {
    /// A body's collider, and one that it passes.
    passed: FxHashSet<[ColliderHandle; 2]>,
    /// The colliders whose filters are on only for this.
    filtered: Vec<ColliderHandle>,
}

impl Passes {
    pub fn has(&self, a: ColliderHandle, b: ColliderHandle) -> bool {
        self.passed.contains(&[a, b]) || self.passed.contains(&[b, a])
    }

    /// Lets a body pass one more collider in this step.
    pub fn add(&mut self, own: ColliderHandle, other: ColliderHandle, colliders: &mut ColliderSet) {
        self.passed.insert([own, other]);
        self.filter(own, colliders);
    }

    /// Has the hooks asked about a collider in this step, and so its contacts worked out afresh.
    pub fn filter(&mut self, own: ColliderHandle, colliders: &mut ColliderSet) {
        self.filtered.extend(Some(own).filter(|_| !colliders[own].active_hooks().contains(FILTERS)));
        set_hooks(colliders, own, FILTERS, true);
    }

    /// After the step.
    pub fn end(self, colliders: &mut ColliderSet) {
        self.filtered.into_iter().for_each(|collider| set_hooks(colliders, collider, FILTERS, false));
    }
}
