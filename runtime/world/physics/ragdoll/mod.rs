//! Ragdolls: a rigid body for each segment of a model's [`RagdollLayout`], whose places are shown in place of its
//! clips.
//!
//! A limb is *slack* or *held*. A slack one falls, with whatever muscle its joint has. A held one is carried along by
//! the animation, and only what has knocked it out of place is simulated, so it plays its clip exactly and flinches.
//! A ragdoll whose first limb is slack has *fallen*: all of it is slack, and its entity follows it.

mod blows;
mod build;
mod buried;
mod collisions;
mod damping;
mod getting_up;
mod held;
mod joints;
mod placement;
mod refit;
mod showing;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, DVec3, Vec3};
use rapier3d::prelude::{Group, ImpulseJointHandle, RigidBodyHandle};
use smallvec::SmallVec;

use super::simulation::Simulation;
use crate::anim::{Name, Rig, Transform};
use crate::assets::ragdoll::{Capsule, RagdollLayout};
use crate::world::{EntityRef, World};
pub(super) use blows::Push;
pub(super) use collisions::is_stepped_over;
pub use getting_up::Lying;
use placement::{Isometry, Velocity};

/// The seconds of the blend back into the clips, unless a cart gives them.
pub const USUAL_RECOVERY: f64 = 0.3;
/// Metres a second squared. Muscles and the friction of joints are sized for this, whatever the scene's gravity.
const EARTH_GRAVITY: f32 = 9.81;

/// What a cart asks for.
#[derive(Clone, Debug)]
pub struct RagdollSpec {
    /// From 0 to 1.
    pub strength: f32,
    /// The seconds in which it reaches that strength.
    pub fade: Option<f64>,
    /// The tops of the limbs that go slack. With `None`, all do unless it has full strength.
    pub bones: Option<Vec<Name>>,
    /// In kilograms.
    pub mass: f32,
    /// The tag of the solids that it meets.
    pub against: String,
}

impl Default for RagdollSpec {
    fn default() -> Self {
        Self { strength: 0.0, fade: None, bones: None, mass: 70.0, against: "solid".into() }
    }
}

impl RagdollSpec {
    /// That of its slack limbs. At full strength, the limbs that are named have none.
    fn muscle(&self) -> f32 {
        if self.strength < 1.0 { self.strength } else { 0.0 }
    }

    /// For each segment, whether it is slack.
    fn slack_segments(&self, rig: &Rig, layout: &RagdollLayout) -> Vec<bool> {
        let Some(names) = &self.bones else { return vec![self.strength < 1.0; layout.segments.len()] };
        let mut is_slack = vec![false; layout.segments.len()];
        for top in names.iter().filter_map(|name| rig.skeleton.find(name)) {
            let below = rig.skeleton.below([top]);
            let named: Vec<usize> = (0..is_slack.len()).filter(|&index| below[layout.segments[index].bone]).collect();
            // A bone with no body of its own, such as a hand, means the limb that it is a part of.
            let owner =
                rig.skeleton.lineage(top).find_map(|bone| *layout.owners.get(bone)?).filter(|_| named.is_empty());
            named.into_iter().chain(owner).for_each(|index| is_slack[index] = true);
        }
        (0..is_slack.len()).map(|index| layout.lineage(index).any(|above| is_slack[above])).collect()
    }
}

/// One segment in the simulation. Its own frame has its origin at the joint.
#[derive(Clone)]
struct Limb {
    body: RigidBodyHandle,
    /// To its parent.
    joint: Option<ImpulseJointHandle>,
    is_slack: bool,
    /// Its bone's matrix, in its own frame.
    offset: Affine3A,
    /// Its joint, in its parent's frame.
    anchor: Vec3,
    /// In its own frame.
    capsules: SmallVec<[Capsule; 2]>,
    mass: f32,
    /// About any axis.
    inertia: f32,
    /// A bit for each limb that it passes through: its neighbours, and those that it has been inside from the start.
    ignored: u64,
    /// The solids that it passes through, since it has been inside them from the start.
    buried_in: SmallVec<[EntityRef; 1]>,
    /// Where the animation has it, as of the last tick in which that was needed.
    target: Isometry,
    /// What the animation adds to its body's velocity by carrying it. Zero once the ragdoll has fallen.
    carried: Velocity,
    /// The acceleration with which a held limb has learnt to bear the slack ones.
    support: Velocity,
}

#[derive(Clone)]
struct Ragdoll {
    spec: RagdollSpec,
    against: Group,
    layout: Arc<RagdollLayout>,
    rig: Arc<Rig>,
    /// In step with the layout's segments.
    limbs: Vec<Limb>,
    /// In step with the layout's followers: each one's matrix in its limb's frame.
    followers: Vec<Affine3A>,
    /// Each bone in its parent's frame. Those of slack limbs stay as they were when it began.
    locals: Vec<Transform>,
    /// Between the hips, in the first limb's frame.
    hips: Vec3,
    /// How many metres a unit of the model is.
    scale: f32,
    /// The strength of its slack limbs now, and how fast that moves to the spec's.
    muscle: f32,
    muscle_rate: f32,
    /// The tick in which it took over from the animation.
    first_tick: u64,
    /// Where its limbs go back to after this tick's steps. See [`World::prepare_ragdolls`].
    paused: Option<Vec<(Isometry, Velocity)>>,
    /// The entity's matrix and its own position when the limbs were last shown.
    matrix: Affine3A,
    position: DVec3,
    /// From the ground under the hips to the entity, which dies away once it has fallen.
    entity_offset: Vec3,
    /// From its bodies to where they are shown, which dies away too, once it has been moved out of a solid.
    lag: Vec3,
    /// It was asleep when it was last shown.
    is_settled: bool,
    /// The seconds for which it has hardly moved.
    calm: f32,
}

impl Ragdoll {
    fn is_fallen(&self) -> bool {
        self.limbs[0].is_slack
    }

    /// Its longest side, in metres.
    fn size(&self) -> f32 {
        self.scale * self.layout.size
    }

    /// The seconds in which a body of its size topples: a giant is slow.
    fn time_scale(&self) -> f32 {
        (self.size() / EARTH_GRAVITY).sqrt()
    }

    fn is_asleep(&self, simulation: &Simulation) -> bool {
        simulation.bodies[self.limbs[0].body].is_sleeping()
    }
}

#[derive(Clone, Default)]
pub struct Ragdolls(BTreeMap<EntityRef, Box<Ragdoll>>);

impl World {
    /// Makes the entity a ragdoll, or changes the one that it is.
    pub fn start_ragdoll(&mut self, entity: EntityRef, spec: RagdollSpec) -> Result<(), String> {
        let rig = self.rig(entity)?.clone();
        if rig.skeleton.is_empty() {
            let label = self.entities[entity].label();
            return Err(format!(
                "the model of {label} has no bones; to have it tumble in one piece, give it `body = {{}}`"
            ));
        }
        let against = self.simulate_against(&spec.against)?.1;
        let Some(layout) = self.ragdoll_layout(entity) else { return Ok(()) };
        let is_slack = spec.slack_segments(&rig, &layout);
        let fade = spec.fade.unwrap_or(0.0) as f32;
        let rate = |from: f32| (spec.muscle() - from).abs() / fade.max(1e-6);

        if let Some(old) = self.physics.simulation_mut().and_then(|simulation| simulation.ragdolls.0.get_mut(&entity))
            && (old.spec.mass, old.against) == (spec.mass, against)
            && old.limbs.iter().map(|limb| limb.is_slack).eq(is_slack.iter().copied())
        {
            if old.spec.muscle() != spec.muscle() {
                old.muscle_rate = rate(old.muscle);
            }
            old.spec = spec;
            return Ok(());
        }
        if self.is_ragdolled(entity) && !is_slack[0] {
            self.stop_ragdoll(entity, spec.fade.unwrap_or(USUAL_RECOVERY));
        }
        let from = self.ragdoll(entity).filter(|old| old.is_fallen()).map_or(1.0, |old| old.muscle);
        let muscle = (from, rate(from));
        self.build_ragdoll(entity, spec, against, muscle, false)
    }

    /// Whether it is a ragdoll that has fallen.
    pub fn is_ragdolled(&self, entity: EntityRef) -> bool {
        self.animator(entity).is_fallen()
    }

    fn has_ragdoll(&self, entity: EntityRef) -> bool {
        self.ragdoll(entity).is_some()
    }

    fn ragdoll(&self, entity: EntityRef) -> Option<&Ragdoll> {
        self.physics.simulation()?.ragdolls.0.get(&entity).map(|ragdoll| &**ragdoll)
    }

    /// `None` for an entity with no bones.
    fn ragdoll_layout(&self, entity: EntityRef) -> Option<Arc<RagdollLayout>> {
        let layout = self.entities[entity].figure.as_ref()?.model.ragdoll();
        (!layout.segments.is_empty()).then(|| layout.clone())
    }

    /// Works on an entity's ragdoll, which is out of the simulation meanwhile.
    fn with_ragdoll<T>(
        &mut self,
        entity: EntityRef,
        work: impl FnOnce(&mut Self, &mut Ragdoll) -> Option<T>,
    ) -> Option<T> {
        let mut ragdoll = self.physics.simulation_mut()?.ragdolls.0.remove(&entity)?;
        let outcome = work(self, &mut ragdoll);
        self.physics.simulation_mut()?.ragdolls.0.insert(entity, ragdoll);
        outcome
    }

    fn ragdoll_entities(&self) -> Vec<EntityRef> {
        self.physics.simulation().map_or_else(Vec::new, |simulation| simulation.ragdolls.0.keys().copied().collect())
    }

    /// Takes the entity's limbs out of the simulation, and leaves its pose as it is.
    fn remove_ragdoll(&mut self, entity: EntityRef) {
        let Some(simulation) = self.physics.simulation_mut() else { return };
        if let Some(ragdoll) = simulation.ragdolls.0.remove(&entity) {
            ragdoll.limbs.iter().for_each(|limb| simulation.remove_body(limb.body));
            // Its capsule comes back.
            simulation.members.enrol(entity);
        }
    }

    /// Before a tick's steps, or in place of them with 0 `seconds`: catches up with the cart and the clips.
    pub(super) fn prepare_ragdolls(&mut self, seconds: f32) {
        for entity in self.ragdoll_entities() {
            if !self.entities.is_alive(entity) {
                self.remove_ragdoll(entity);
                continue;
            }
            self.refit_ragdoll(entity);
            self.with_ragdoll(entity, |world, ragdoll| {
                world.follow_entity(entity, ragdoll);
                let (change, was_flexed) = (ragdoll.spec.muscle() - ragdoll.muscle, ragdoll.muscle > 0.0);
                let most = ragdoll.muscle_rate * seconds;
                ragdoll.muscle =
                    if change.abs() <= most { ragdoll.spec.muscle() } else { ragdoll.muscle + most.copysign(change) };
                let is_first = ragdoll.first_tick == world.clock.tick;
                if ragdoll.muscle > 0.0 || !ragdoll.is_fallen() {
                    world.follow_animation(entity, ragdoll, if is_first { 0.0 } else { seconds });
                }
                // The pose that it began in is this tick's already, unless the cart was yet to move it.
                let is_ahead = is_first && ragdoll.is_fallen() && !world.is_yet_to_move(entity);
                world.update_buried(entity, ragdoll);
                let simulation = world.physics.simulation_mut()?;
                if was_flexed || ragdoll.muscle > 0.0 || !ragdoll.is_asleep(simulation) {
                    ragdoll.update_joints(simulation, seconds);
                    ragdoll.update_ignored(simulation);
                }
                ragdoll.paused = is_ahead.then(|| ragdoll.limbs.iter().map(|limb| limb.state(simulation)).collect());
                Some(())
            });
        }
    }

    /// After a tick's steps: poses the skeletons, and moves the entities of those that have fallen.
    pub(super) fn show_ragdolls(&mut self, seconds: f32) {
        for entity in self.ragdoll_entities() {
            self.with_ragdoll(entity, |world, ragdoll| {
                let simulation = world.physics.simulation_mut()?;
                for (limb, (place, velocity)) in ragdoll.limbs.iter().zip(ragdoll.paused.take().into_iter().flatten()) {
                    limb.set_place(simulation, place);
                    limb.set_velocity(simulation, velocity);
                }
                world.show_ragdoll(entity, ragdoll, seconds)
            });
        }
    }
}

impl Simulation {
    /// Before each step: the forces within ragdolls that rapier does not know of.
    pub(super) fn drive_ragdolls(&mut self, dt: f32, has_gravity: bool) {
        let mut ragdolls = std::mem::take(&mut self.ragdolls);
        for ragdoll in ragdolls.0.values_mut() {
            if !ragdoll.is_asleep(self) {
                ragdoll.damp(self, dt, has_gravity);
                ragdoll.pull_held_limbs(self, dt);
            }
        }
        self.ragdolls = ragdolls;
    }
}
