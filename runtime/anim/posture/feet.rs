//! Keeps soles on the ground and planted feet in place.

use glam::{DAffine3, DVec3, Quat, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::limb::Swivel;
use super::{Anchor, Carrier, Placement, PoseBuffer, Support};
use crate::anim::transform::{arc, direction};
use crate::anim::{Foot, Limb, Rig};

/// How far above and below the entity a foot looks for ground, in legs' lengths.
const SEARCH: f64 = 0.75;
/// How far the hips come down to keep a locked foot within reach, in legs' lengths.
const CROUCH: f64 = 0.2;
/// How fast they come up again, in legs' lengths a second. A leg that is barely in reach needs them far lower than one
/// that is a little nearer, so they would jump.
const RISE: f64 = 2.0;
/// How far from under its hip a lock can be, in legs' lengths. One that is left farther behind is dragged along, or the
/// foot would stay at full stretch until the lock had all but let go, and then jump.
const TETHER: f64 = 0.8;
/// The seconds in which a lock lets go when its character leaves the ground.
const TAKE_OFF: f64 = 0.08;
/// A foot lies along a slope until it is lifted by this much of a leg's length.
const LIFTED: f64 = 0.2;
/// A mix of curves that are all 1 can round to just under it.
const PLANTED: f32 = 1.0 - 1e-4;

pub struct Floor {
    pub height: f64,
    pub normal: DVec3,
    pub support: Support,
}

/// What feet ask of the world.
pub trait Ground {
    /// Whether the character has solids to stand on.
    fn has_solids(&self) -> bool;

    /// The first of those straight below a point, within a distance.
    fn floor(&self, from: DVec3, depth: f64) -> Option<Floor>;

    /// Whether it is known to stand on nothing, whatever its clips' curves say.
    fn is_airborne(&self) -> bool;

    /// What carries a foot that is on no solid.
    fn parent(&self) -> Option<Support>;

    /// A carrier's frame in the world, unless it is gone.
    fn locate(&self, carrier: Carrier) -> Option<DAffine3>;
}

#[derive(Clone, Copy, Debug)]
struct Lock {
    /// Where the sole was planted.
    anchor: Anchor,
    /// It never rises: a foot that is let go is not drawn back to an old anchor.
    grip: f32,
    /// As of the last tick.
    curve: f32,
}

impl Lock {
    /// Under a curve that has risen again, as in a fade, the grip goes with each fall and not all at the end.
    fn grip_at(&self, curve: f32) -> f32 {
        match self.grip < self.curve && curve < self.curve {
            true => self.grip * (curve / self.curve),
            false => self.grip.min(curve),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Footing {
    pub grounded: bool,
    pub locking: bool,
    /// By foot; those past the end are free.
    locks: Vec<Option<Lock>>,
    /// How far the hips were lowered in the last tick, in legs' lengths.
    crouch: f64,
}

/// Where a foot's joint is to go and how the foot is to lie, in the model's space.
pub struct FootTarget {
    pub leg: Limb,
    joint: Vec3,
    front: Vec3,
    top: Vec3,
}

/// A leg as the clips left it, in the world, and where its sole should be.
struct Leg {
    hip: DVec3,
    ankle: DVec3,
    sole: DVec3,
    length: f64,
    goal: DVec3,
    tilt: Quat,
    /// The solid under the goal.
    support: Option<Support>,
}

impl Leg {
    fn of(rig: &Rig, foot: &Foot, posture: &mut PoseBuffer, placement: &Placement) -> Self {
        let [hip, knee, ankle] = foot.leg.bones().map(|bone| placement.to_world(posture.matrix(bone).translation));
        let sole = placement.to_world(rig.sole(foot, posture.matrix(foot.bone)));
        let length = hip.distance(knee) + knee.distance(placement.to_world(posture.tip(foot.leg)));
        Self { hip, ankle, sole, length, goal: sole, tilt: Quat::IDENTITY, support: None }
    }

    fn tethered(&self, anchor: DVec3) -> DVec3 {
        let out = (anchor - self.hip).with_y(0.0);
        anchor - (out - out.clamp_length_max(TETHER * self.length))
    }

    fn ankle_goal(&self) -> DVec3 {
        self.goal + self.tilt.as_dquat() * (self.ankle - self.sole)
    }

    /// Moves the goal onto the ground under `place`, and gives that ground's height over `level`.
    fn find_floor(&mut self, place: DVec3, level: f64, ground: &dyn Ground) -> f64 {
        let search = SEARCH * self.length;
        let Some(floor) = ground.floor(place.with_y(level + search), 2.0 * search) else { return 0.0 };
        let contact = (1.0 - (self.goal.y - level) / (LIFTED * self.length)).clamp(0.0, 1.0);
        if let Some(normal) = direction(DVec3::Y.lerp(floor.normal, contact).as_vec3()) {
            self.tilt = arc(Vec3::Y, normal, Vec3::X);
        }
        self.goal.y += floor.height - level;
        self.support = Some(floor.support);
        floor.height - level
    }

    /// How far the hip, raised by `lift`, must come down for the leg to reach its goal.
    fn shortfall(&self, lift: f64) -> f64 {
        let span = self.hip - self.ankle_goal();
        let tallest = (self.length * self.length - span.xz().length_squared()).max(0.0).sqrt();
        (span.y + lift - tallest).min(CROUCH * self.length)
    }
}

impl Footing {
    pub fn is_active(&self) -> bool {
        self.grounded || self.locking
    }

    pub fn release(&mut self) {
        self.locks.clear();
        self.crouch = 0.0;
    }

    /// Keeps the locks of the feet that `origin` finds among the old ones.
    pub fn rebind(&mut self, origins: impl Iterator<Item = Option<usize>>) {
        self.locks = origins.map(|old| *self.locks.get(old?)?).collect();
    }

    /// Raises or lowers the skeleton, and gives where each foot should go. `planted` gives a foot's curve. The locks
    /// take hold and let go only if `seconds` have passed.
    pub fn plan(
        &mut self,
        rig: &Rig,
        (posture, placement): (&mut PoseBuffer, &Placement),
        ground: Option<&dyn Ground>,
        planted: impl Fn(&Foot) -> f32,
        seconds: Option<f64>,
    ) -> SmallVec<[FootTarget; 4]> {
        let (remember, seconds) = (seconds.is_some(), seconds.unwrap_or(0.0));
        let is_airborne = self.locking && ground.is_some_and(Ground::is_airborne);
        let mut legs: SmallVec<[Leg; 4]> = rig.feet.iter().map(|foot| Leg::of(rig, foot, posture, placement)).collect();
        let level = placement.matrix.translation.y;
        let lowest = legs.iter().map(|leg| leg.sole.y).reduce(f64::min).filter(|_| self.grounded);
        let (flat, mut lowest_floor) = (lowest.map_or(0.0, |lowest| level - lowest), None::<f64>);
        let solids = ground.filter(|ground| ground.has_solids());
        let parent = ground.filter(|_| self.locking && remember).and_then(Ground::parent);
        for (index, (leg, foot)) in legs.iter_mut().zip(&rig.feet).enumerate() {
            let curve = if self.locking { planted(foot) } else { 0.0 };
            let curve = if curve >= PLANTED { 1.0 } else { curve.max(0.0) };
            let lock = self.locks.get(index).copied().flatten();
            let curve = match is_airborne {
                true => lock.map_or(0.0, |lock| (lock.curve - (seconds / TAKE_OFF) as f32).clamp(0.0, curve)),
                false => curve,
            };
            let lock = lock.map(|lock| (lock.anchor.position(|carrier| ground?.locate(carrier)), lock.grip_at(curve)));
            let lock = lock.map(|(anchor, grip)| (leg.tethered(anchor), grip));
            let held = |free: DVec3| lock.map_or(free, |(anchor, grip)| free.lerp(anchor, grip.into()));
            leg.goal.y += flat;
            if let Some(solids) = solids.filter(|_| self.grounded) {
                let floor = leg.find_floor(held(leg.goal), level, solids);
                lowest_floor = Some(lowest_floor.map_or(floor, |lowest| lowest.min(floor)));
            }
            leg.goal = held(leg.goal);
            if remember {
                self.locks.resize(rig.feet.len(), None);
                let lock = match curve == 1.0 && lock.is_none_or(|(_, grip)| grip < 1.0) {
                    true => Some((leg.goal, 1.0)),
                    false => lock.filter(|(_, grip)| *grip > 0.0),
                };
                let support = leg.support.or(parent);
                self.locks[index] = lock.map(|(point, grip)| Lock { anchor: Anchor { point, support }, grip, curve });
            }
        }
        let lift = flat + lowest_floor.unwrap_or(0.0);
        let length = legs.iter().map(|leg| leg.length).fold(f64::MIN_POSITIVE, f64::max);
        let still_down = (self.crouch - RISE * seconds).max(0.0) * length;
        let crouch = legs.iter().map(|leg| leg.shortfall(lift)).fold(still_down, f64::max);
        if remember {
            self.crouch = if self.locking { crouch / length } else { 0.0 };
        }
        // On flat ground and with no locks, the shift is all there is to do, unless a leg has its foot to follow.
        let bends = |foot: &Foot| self.locking || solids.is_some() || foot.leg.tip.is_some();
        let foot_targets = legs.iter().zip(&rig.feet).filter(|(_, foot)| bends(foot)).map(|(leg, foot)| {
            let axes = posture.carried_axes(foot.bone);
            let tilted =
                |axis: Vec3| placement.vector_to_model(leg.tilt.as_dquat() * placement.vector_to_world(axes * axis));
            FootTarget {
                leg: foot.leg,
                joint: placement.to_model(leg.ankle_goal()),
                front: tilted(Vec3::Z),
                top: tilted(Vec3::Y),
            }
        });
        let foot_targets = foot_targets.collect();
        posture.shift(placement.vector_to_model(DVec3::Y * (lift - crouch)));
        foot_targets
    }
}

impl FootTarget {
    pub fn apply(&self, rig: &Rig, posture: &mut PoseBuffer) {
        let (joint, hip) = (posture.tip(self.leg), Vec3::from(posture.matrix(self.leg.upper).translation));
        // A leg that is already there stays exactly as its clip has it.
        if joint.distance(self.joint) > 1e-5 * joint.distance(hip) {
            posture.reach(self.leg, rig.hinge(self.leg.end), self.joint, Swivel::Least);
        }
        posture.join(self.leg, Vec3::ZERO);
        posture.orient(self.leg.end, self.front, self.top);
    }
}
