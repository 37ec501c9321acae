//! One character's animation: what it plays, all that bends its pose, and the pose itself.
//!
//! Most characters only play clips. They have no [`Motion`], and [`Crowd`](super::Crowd) poses them in batches.

mod clip_clocks;
mod clock;
mod motion;
mod posing;
mod ragdoll;

use std::sync::Arc;

use glam::Vec2;

use super::playback::{Base, Cursor, Rebinding};
use super::{BoneMatrix, Clip, Ending, Name, Rig};
pub use clip_clocks::MOST_CLIP_CLOCKS;
pub use clock::ClockStep;
use motion::Motion;
pub use motion::Tweak;
pub use posing::{Surroundings, Workspace};
pub use ragdoll::SampledPose;

/// How a clip is started.
#[derive(Clone, Debug, Default)]
pub struct Play {
    /// Seconds, in place of the character's usual fade.
    pub fade: Option<f64>,
    /// In place of the clip's own.
    pub ending: Option<Ending>,
}

/// What posing a character takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Needs {
    Clips,
    /// It has layers, tweaks or a ragdoll.
    Motion,
    /// Its pose depends on where it is.
    World,
}

#[derive(Clone, Debug)]
pub struct Animator {
    rig: Arc<Rig>,
    base: Base,
    speed: f64,
    /// The seconds over which one clip gives way to the next.
    pub fade: f64,
    blend: Vec2,
    /// The blend was given as a point in a plane.
    is_planar: bool,
    motion: Option<Box<Motion>>,
    /// In the model's space. Empty until it is first posed.
    bones: Box<[BoneMatrix]>,
    is_posed: bool,
    revision: u32,
    needs: Needs,
}

impl Animator {
    pub fn new(rig: Arc<Rig>) -> Self {
        let mut animator = Self {
            rig,
            base: Base::new(Cursor::rest()),
            speed: 1.0,
            fade: 0.0,
            blend: Vec2::ZERO,
            is_planar: false,
            motion: None,
            bones: Box::default(),
            is_posed: false,
            revision: 0,
            needs: Needs::Clips,
        };
        animator.note_change();
        animator
    }

    pub fn rig(&self) -> &Arc<Rig> {
        &self.rig
    }

    /// Keeps all that the new rig has names for.
    pub fn set_rig(&mut self, rig: Arc<Rig>) {
        if Arc::ptr_eq(&rig, &self.rig) {
            return;
        }
        let change = Rebinding { old: &self.rig, new: &rig, blend: self.blend };
        self.base.rebind(&change);
        if let Some(motion) = &mut self.motion {
            motion.rebind(&change);
            motion.warp.take_if(|_| !self.base.current.has_travel());
        }
        (self.rig, self.bones) = (rig, Box::default());
        self.note_change();
    }

    /// Follows any change that can alter the pose.
    fn note_change(&mut self) {
        self.unpose();
        self.needs = match self.motion.as_deref() {
            _ if self.rig.analysis().has_springs => Needs::World,
            Some(motion) if !motion.aims.is_empty() || motion.footing.is_active() => Needs::World,
            Some(motion) if !motion.layers.is_empty() || !motion.tweaks.is_empty() || motion.has_pins() => {
                Needs::Motion
            }
            _ => Needs::Clips,
        };
    }

    /// The clip's name; `None` for the rest pose.
    #[inline]
    pub fn name(&self) -> Option<&Name> {
        self.base.current.name()
    }

    /// Starts a clip of its rig, or the rest pose.
    pub fn play(&mut self, clip: Option<&Arc<Clip>>, Play { fade, ending }: Play) {
        let (cursor, fade) = (Cursor::new(clip, ending.as_ref(), self.blend), fade.unwrap_or(self.fade));
        // The clip before is hidden under a ragdoll's last pose, and a fade from it would only lift the body off the
        // floor.
        let is_getting_up = self.recovery().is_some_and(|it| it.from.is_fallen && it.elapsed < 0.15 * it.length);
        let fade = if is_getting_up { 0.0 } else { fade };
        Workspace::with(|work| self.base.play(cursor, fade, &mut work.sampling(&self.rig)));
        if let Some(motion) = &mut self.motion {
            (motion.warp, motion.next) = (None, None);
        }
        if let Some(Ending::Next(next)) = ending {
            self.motion.get_or_insert_default().next = Some(next);
        }
        self.unpose();
    }

    /// Seconds into the clip.
    pub fn time(&self) -> f64 {
        self.base.current.seconds()
    }

    pub fn seek(&mut self, seconds: f64) {
        self.base.current.seek(seconds);
        self.unpose();
    }

    pub fn is_done(&self) -> bool {
        self.base.current.is_done(self.speed < 0.0)
    }

    pub fn speed(&self) -> f64 {
        self.speed
    }

    pub fn set_speed(&mut self, speed: f64) {
        self.speed = speed;
    }

    /// Where it is among the clips of a blend, and whether that was given as a point in a plane.
    pub fn blend(&self) -> (Vec2, bool) {
        (self.blend, self.is_planar)
    }

    pub fn set_blend(&mut self, blend: Vec2, is_planar: bool) {
        if blend != self.blend {
            self.base.set_blend(blend);
            self.motion.iter_mut().flat_map(|motion| &mut motion.layers).for_each(|layer| layer.set_blend(blend));
            self.follow_arcs();
            self.unpose();
        }
        (self.blend, self.is_planar) = (blend, is_planar);
    }

    /// The clips whose windows and swaps count: each layer's from the top down, then the base's.
    fn leading(&self) -> impl Iterator<Item = (&Cursor, f32)> {
        let layers = self.layers().iter().rev().filter_map(|layer| layer.playing());
        layers.map(|overlay| (&overlay.cursor, overlay.weight)).chain([(&self.base.current, 1.0)])
    }

    pub fn is_in_event(&self, name: &str) -> bool {
        self.leading().any(|(cursor, _)| cursor.is_in_event(name))
    }

    /// The variant that its clips give a part; `None` is the default.
    pub fn variant(&self, part: &str) -> Option<&str> {
        let mut showing = self.leading().filter(|(_, weight)| *weight > 0.0);
        showing.find_map(|(cursor, _)| cursor.variant(part))?.map(|name| &**name)
    }

    pub fn curve(&self, name: &str) -> f32 {
        motion::curve(&self.rig, &self.base, self.layers(), name)
    }

    /// Its bones as they were last posed, in the model's space.
    pub fn bones(&self) -> &[BoneMatrix] {
        &self.bones
    }

    /// Whether [`Self::bones`] are up to date.
    #[inline]
    pub fn is_posed(&self) -> bool {
        self.is_posed
    }

    /// Whether its pose depends on its [`Surroundings`].
    #[inline]
    pub fn needs_world(&self) -> bool {
        self.needs == Needs::World
    }

    /// Changes whenever its pose may have, but for what the [`Surroundings`] do to that.
    #[inline]
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// Notes that its pose is out of date.
    #[inline]
    pub fn unpose(&mut self) {
        self.is_posed = false;
        self.revision = self.revision.wrapping_add(1);
    }
}
