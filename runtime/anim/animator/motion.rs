//! What a character can have on top of its clips: layers, tweaks, aims, footing, a ragdoll, springs and a warp.

use glam::{DVec3, Vec2, Vec3};

use super::{Animator, Workspace};
use crate::anim::clip::Scalar;
use crate::anim::playback::{Base, Layer, LayerSpec, Overlay, Rebinding, Warp};
use crate::anim::posture::{Aim, Footing, PinnedPose, Recovery, Springs};
use crate::anim::{Name, Rig, Transform, from_degrees};

/// One channel of a bone, set on top of the clips and about the model's axes. `None` takes it back.
#[derive(Clone, Copy, Debug)]
pub enum Tweak {
    Degrees(Option<Vec3>),
    Offset(Option<Vec3>),
    Scale(Option<Vec3>),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Motion {
    /// Bottom first.
    pub layers: Vec<Layer>,
    layers_made: u64,
    /// In the order of their bones.
    pub tweaks: Vec<(usize, Transform)>,
    /// In the order in which they are applied.
    pub aims: Vec<Aim>,
    pub footing: Footing,
    pub pinned: Option<Box<PinnedPose>>,
    pub recovery: Option<Box<Recovery>>,
    pub springs: Springs,
    pub warp: Option<Warp>,
    /// What follows the clip, in place of its own `next`.
    pub next: Option<Name>,
}

impl Motion {
    pub fn rebind(&mut self, change: &Rebinding) {
        let (old, new) = (change.old, change.new);
        self.layers.iter_mut().for_each(|layer| layer.rebind(change));
        self.tweaks.retain_mut(|(bone, _)| change.bone(*bone).map(|moved| *bone = moved).is_some());
        self.tweaks.sort_by_key(|(bone, _)| *bone);
        self.aims.retain_mut(|aim| change.bone(aim.bone).map(|moved| aim.bone = moved).is_some());
        self.aims.sort_by_key(|aim| aim.order(new));
        let old_foot = |bone| old.feet.iter().position(|foot| change.bone(foot.bone) == Some(bone));
        self.footing.rebind(new.feet.iter().map(|foot| old_foot(foot.bone)));
        self.springs.rebind(change.origins());
        self.pinned.take_if(|pose| !rebind_pinned(pose, change));
        self.recovery.take_if(|recovery| !rebind_pinned(&mut recovery.from, change));
    }

    #[inline]
    pub fn has_pins(&self) -> bool {
        self.pinned.is_some() || self.recovery.is_some()
    }
}

/// A ragdoll's pose outlasts a change of skins, but not of the bones that it pins. Gives whether it has.
fn rebind_pinned(pose: &mut PinnedPose, change: &Rebinding) -> bool {
    let [old, new] = [change.old, change.new].map(|rig| rig.skeleton.rest_matrices());
    pose.locals = change.pose(&pose.locals);
    pose.pins.iter().all(|pin| change.bone(pin.bone) == Some(pin.bone) && old[pin.bone] == new[pin.bone])
}

pub(super) fn curve(rig: &Rig, base: &Base, layers: &[Layer], name: &str) -> f32 {
    let foot = || rig.feet.iter().position(|foot| foot.curve.as_deref() == Some(name));
    let Some(foot) = rig.finds_footsteps.then(foot).flatten() else {
        return scalar(base, layers, Scalar::Curve, name, 0.0);
    };
    let planted = base.curve_or(name, |clip, time| clip.footstep(rig, foot, time));
    layers.iter().fold(planted, |below, layer| layer.scalar(Scalar::Curve, name, below))
}

fn scalar(base: &Base, layers: &[Layer], kind: Scalar, name: &str, default: f32) -> f32 {
    layers.iter().fold(base.scalar(kind, name, default), |below, layer| layer.scalar(kind, name, below))
}

impl Animator {
    pub(super) fn change_motion<T>(&mut self, change: impl FnOnce(&mut Motion) -> T) -> T {
        let outcome = change(self.motion.get_or_insert_default());
        self.note_change();
        outcome
    }

    #[inline]
    pub fn layers(&self) -> &[Layer] {
        self.motion.as_ref().map_or(&[], |motion| &motion.layers)
    }

    /// The weight that its clips give a morph.
    pub fn morph(&self, name: &str, default: f32) -> f32 {
        scalar(&self.base, self.layers(), Scalar::Morph, name, default)
    }

    /// The morphs that are keyed by the clips that it plays or fades from. A name may repeat.
    pub fn keyed_morphs(&self) -> impl Iterator<Item = &Name> {
        self.base.keyed_morphs().chain(self.layers().iter().flat_map(Layer::keyed_morphs))
    }

    /// Gives the layer's serial number, which stays the same for as long as its name is in use.
    pub fn add_layer(&mut self, name: &str, spec: LayerSpec, fade: f64) -> u64 {
        let index = self.layers().iter().position(|layer| &*layer.name == name).unwrap_or_else(|| {
            self.change_motion(|motion| {
                motion.layers_made += 1;
                motion.layers.push(Layer::new(name, motion.layers_made));
                motion.layers.len() - 1
            })
        });
        let serial = self.layers()[index].serial;
        self.play_layer(index, Some(spec), fade);
        serial
    }

    pub fn remove_layer(&mut self, name: &str, fade: f64) {
        // One that is already fading out can be cut short, but asking on every tick must not keep it alive.
        let is_removable = |layer: &Layer| &*layer.name == name && (layer.playing().is_some() || fade == 0.0);
        if let Some(index) = self.layers().iter().position(is_removable) {
            self.play_layer(index, None, fade);
        }
    }

    fn play_layer(&mut self, index: usize, spec: Option<LayerSpec>, fade: f64) {
        let layers = &mut self.motion.get_or_insert_default().layers;
        Workspace::with(|work| layers[index].play(spec, fade, self.blend, &mut work.sampling(&self.rig)));
        layers.retain(|layer| !layer.is_gone());
        self.note_change();
    }

    /// [`Self::set_blend`], but the clips that are fading out keep their mix: it may have meant something else to them.
    pub fn set_leading_blend(&mut self, blend: Vec2, is_planar: bool) {
        self.base.current.set_blend(blend);
        self.motion.iter_mut().flat_map(|motion| &mut motion.layers).for_each(|layer| layer.set_blend(blend));
        (self.blend, self.is_planar) = (blend, is_planar);
        self.follow_arcs();
        self.unpose();
    }

    fn overlay(&self, serial: u64) -> Option<&Overlay> {
        self.layers().iter().find(|layer| layer.serial == serial)?.playing()
    }

    fn change_overlay(&mut self, serial: u64, change: impl FnOnce(&mut Overlay)) {
        self.change_motion(|motion| {
            motion.layers.iter_mut().find(|layer| layer.serial == serial)?.playing_mut().map(change)
        });
    }

    /// A layer that has been removed has no weight and no time, and is done.
    pub fn layer_weight(&self, serial: u64) -> f32 {
        self.overlay(serial).map_or(0.0, |overlay| overlay.weight)
    }

    pub fn layer_time(&self, serial: u64) -> f64 {
        self.overlay(serial).map_or(0.0, |overlay| overlay.cursor.seconds())
    }

    pub fn layer_speed(&self, serial: u64) -> f64 {
        self.overlay(serial).map_or(0.0, |overlay| overlay.speed)
    }

    pub fn is_layer_done(&self, serial: u64) -> bool {
        self.overlay(serial).is_none_or(|overlay| overlay.cursor.is_done(self.speed * overlay.speed < 0.0))
    }

    pub fn set_layer_weight(&mut self, serial: u64, weight: f32) {
        self.change_overlay(serial, |overlay| overlay.weight = weight);
    }

    pub fn set_layer_speed(&mut self, serial: u64, speed: f64) {
        self.change_overlay(serial, |overlay| overlay.speed = speed);
    }

    pub fn seek_layer(&mut self, serial: u64, seconds: f64) {
        self.change_overlay(serial, |overlay| overlay.cursor.seek(seconds));
    }

    pub fn tweak(&mut self, bone: usize, tweak: Tweak) {
        self.change_motion(|Motion { tweaks, .. }| {
            let index = tweaks.binary_search_by_key(&bone, |(bone, _)| *bone).unwrap_or_else(|index| {
                tweaks.insert(index, (bone, Transform::IDENTITY));
                index
            });
            let own = &mut tweaks[index].1;
            match tweak {
                Tweak::Degrees(angles) => own.rotation = from_degrees(angles.unwrap_or(Vec3::ZERO)),
                Tweak::Offset(offset) => own.translation = offset.unwrap_or(Vec3::ZERO),
                Tweak::Scale(scale) => own.scale = scale.unwrap_or(Vec3::ONE),
            }
            if *own == Transform::IDENTITY {
                tweaks.remove(index);
            }
        });
    }

    pub fn aims(&self) -> &[Aim] {
        self.motion.as_ref().map_or(&[], |motion| &motion.aims)
    }

    /// Replaces the bone's look, or its reach.
    pub fn aim(&mut self, aim: Aim) {
        self.stop_aiming(aim.bone, aim.reaches());
        let order = |aim: &Aim| aim.order(&self.rig);
        let index = self.aims().partition_point(|other| order(other) < order(&aim));
        self.change_motion(|motion| motion.aims.insert(index, aim));
    }

    pub fn stop_aiming(&mut self, bone: usize, reaches: bool) {
        self.change_motion(|motion| motion.aims.retain(|aim| (aim.bone, aim.reaches()) != (bone, reaches)));
    }

    pub fn is_grounded(&self) -> bool {
        self.motion.as_ref().is_some_and(|motion| motion.footing.grounded)
    }

    pub fn set_grounded(&mut self, grounded: bool) {
        self.change_motion(|motion| motion.footing.grounded = grounded);
    }

    pub fn locks_feet(&self) -> bool {
        self.motion.as_ref().is_some_and(|motion| motion.footing.locking)
    }

    pub fn set_foot_lock(&mut self, locking: bool) {
        if locking != self.locks_feet() {
            self.change_motion(|Motion { footing, .. }| {
                footing.locking = locking;
                footing.release();
            });
        }
    }

    /// Bends the rest of the clip's root motion. Gives `false` if it has none.
    pub fn warp_to(&mut self, position: DVec3, yaw: Option<f64>) -> bool {
        let has_travel = self.base.current.has_travel();
        if has_travel {
            self.motion.get_or_insert_default().warp = Some(Warp::new(position, yaw, &self.base.current));
        }
        has_travel
    }

    /// After a jump, springs and foot locks start afresh, and a warp is given up.
    pub fn reset_after_teleport(&mut self) {
        if let Some(motion) = &mut self.motion {
            motion.springs.reset();
            motion.footing.release();
            motion.warp = None;
            self.unpose();
        }
    }

    /// Whether it has springs or foot locks, which [`Self::pose_in`] must move on once a tick.
    pub fn has_pose_state(&self) -> bool {
        self.rig.analysis().has_springs || self.locks_feet()
    }

    pub fn has_strides(&self) -> bool {
        self.rig.analysis().has_strides
    }

    /// Whether [`Rig::reach`](crate::anim::Rig::reach) holds for its pose.
    #[inline]
    pub fn is_within_reach(&self) -> bool {
        self.motion.as_ref().is_none_or(|motion| {
            let only_turns =
                |(_, tweak): &(usize, Transform)| (tweak.translation, tweak.scale) == (Vec3::ZERO, Vec3::ONE);
            let moves_a_joint = |aim: &Aim| self.rig.limb(aim.bone).is_some_and(|limb| limb.tip.is_some());
            !motion.footing.is_active()
                && !motion.has_pins()
                && !motion.aims.iter().any(moves_a_joint)
                && motion.tweaks.iter().all(only_turns)
                && motion.layers.iter().all(Layer::only_replaces)
        })
    }
}
