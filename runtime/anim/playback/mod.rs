//! What is playing: clocks, fades, layers and root motion.

mod arcs;
mod base;
mod cursor;
mod effect;
mod fades;
mod layer;
mod marks;
mod mix;
mod sampling;
mod scalars;
mod warp;

use std::sync::LazyLock;

use glam::Vec2;

use super::{Name, Rig, Transform};
pub use base::Base;
pub use cursor::{Cursor, Progress, Sweep};
pub use effect::BoneEffect;
pub use fades::Link;
pub use layer::{Layer, LayerSpec, Overlay};
pub use marks::MOST_PASSES;
pub use sampling::Sampling;
pub use warp::{Stance, Warp};

/// The event that follows the end of a clip that does not loop.
pub fn end_event() -> Name {
    static END: LazyLock<Name> = LazyLock::new(|| "end".into());
    END.clone()
}

/// One rig taking the place of another. Bones and clips carry over by name.
pub struct Rebinding<'a> {
    pub old: &'a Rig,
    pub new: &'a Rig,
    pub blend: Vec2,
}

impl Rebinding<'_> {
    /// What an old bone has become.
    pub fn bone(&self, old: usize) -> Option<usize> {
        self.new.skeleton.find(&self.old.skeleton.bones()[old].name)
    }

    /// For each new bone, the old one.
    pub fn origins(&self) -> impl Iterator<Item = Option<usize>> {
        self.new.skeleton.names().map(|name| self.old.skeleton.find(name))
    }

    fn cursor(&self, old: &Cursor) -> Cursor {
        old.moved_to(old.name().and_then(|name| self.new.clip(name)), self.blend)
    }

    /// As far from the new bone's rest as `posed` is from the old one's.
    fn transform(&self, old: usize, new: usize, posed: &Transform) -> Transform {
        let mut moved = self.new.skeleton.bones()[new].rest;
        moved.add(&posed.less(&self.old.skeleton.bones()[old].rest));
        moved
    }

    pub fn pose(&self, posed: &[Transform]) -> Vec<Transform> {
        let bones = self.origins().zip(self.new.skeleton.rest_pose()).enumerate();
        bones.map(|(new, (old, rest))| old.map_or(rest, |old| self.transform(old, new, &posed[old]))).collect()
    }
}
