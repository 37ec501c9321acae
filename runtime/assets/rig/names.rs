//! Turns the names of bones and clips into what they name, with one message for each kind of mistake.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::anim::{Clip, Rig, Skeleton};
use crate::source::suggest;

/// As many clips as a message lists.
const LISTED: usize = 200;

pub fn find_bone(skeleton: &Skeleton, name: &str) -> Result<usize, String> {
    skeleton.find(name).ok_or_else(|| format!("the model has no bone {name:?}{}", suggest(name, skeleton.names())))
}

pub fn find_clip<'a>(rig: &'a Rig, name: &str) -> Result<&'a Arc<Clip>, String> {
    rig.clip(name).ok_or_else(|| no_clip(name, rig.clip_names().collect()))
}

/// Refuses a curve that no clip has and no foot names, which can only be a slip.
pub fn find_curve(rig: &Rig, name: &str) -> Result<(), String> {
    let keyed = || rig.clips().iter().flat_map(|clip| &clip.curves).map(|curve| &*curve.name);
    let names = || rig.feet.iter().filter_map(|foot| foot.curve.as_deref()).chain(keyed());
    if names().any(|known| known == name) {
        return Ok(());
    }
    Err(format!("no clip of the model has a curve {name:?}{}", suggest(name, names().collect::<BTreeSet<_>>())))
}

pub(super) fn no_clip(name: &str, names: Vec<&str>) -> String {
    let hint = suggest(name, &names);
    // A suggestion lists only a few names, and a model's clips are what its user needs to see.
    if names.len() <= LISTED && !names.iter().all(|known| hint.contains(known)) {
        let nearest = hint.split_once('?').map_or(String::new(), |(question, _)| format!("{question}?"));
        return format!("the model has no clip {name:?}{nearest} (its clips: {})", names.join(", "));
    }
    format!("the model has no clip {name:?}{hint}")
}

/// What the names in a clip can refer to.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub(super) rig: Option<&'a Rig>,
}

impl<'a> Scope<'a> {
    /// For a skin that nobody wears yet: any name passes.
    pub const UNKNOWN: Self = Self { rig: None };

    pub fn of(rig: &'a Rig) -> Self {
        Self { rig: Some(rig) }
    }

    pub(super) fn bone(self, name: &str) -> Result<usize, String> {
        self.rig.map_or(Ok(0), |rig| find_bone(&rig.skeleton, name))
    }
}
