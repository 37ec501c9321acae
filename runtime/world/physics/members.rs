//! Copies entities into the simulation: bodies, the solids and characters that they meet, and what they are joined to.

use std::collections::BTreeSet;
use std::sync::Arc;

use rapier3d::prelude::*;

use super::hooks::FILTERS;
use super::hull::hull_mass;
use super::owner::{BODIES, CHARACTERS, Owner, dynamic_groups, solid_groups};
use super::shapes::Recipe;
use super::simulation::{Move, Simulation, set_hooks};
use crate::assets::scene::body::BodySpec;
use crate::world::{EntityRef, Transform, World};

/// How far up a solid's parents one is looked for that it must not push.
const DEEPEST_CARRIER: usize = 16;
/// In metres, and in a quaternion's numbers.
const TREMOR: f32 = 1e-4;

/// An entity in the simulation.
#[derive(Clone)]
pub struct Member {
    pub entity: EntityRef,
    pub handle: RigidBodyHandle,
    pub collider: Option<ColliderHandle>,
    /// The entity's, when it and its rigid body last agreed.
    pub transform: Transform,
    /// Half of its least thickness, in metres.
    pub thickness: f32,
    pub is_queued: bool,
    has_teleported: bool,
    recipe: Option<Recipe>,
    role: Option<Role>,
}

/// How a member meets others.
#[derive(Clone, PartialEq)]
struct Role {
    body: Option<Arc<BodySpec>>,
    groups: InteractionGroups,
    /// It is a character's capsule, or is carried by what may be a body or a ragdoll.
    is_filtered: bool,
}

#[derive(Clone, Default)]
pub struct Members {
    by_slot: Vec<Option<Member>>,
    /// The members that have changed, and the entities that may become members.
    queue: Vec<EntityRef>,
    /// The bodies that may go farther than half their thickness in the next step.
    pub fast: BTreeSet<EntityRef>,
    /// The bodies whose motion the cart has changed since the last step.
    pub pushed: BTreeSet<EntityRef>,
}

impl Members {
    pub fn get(&self, entity: EntityRef) -> Option<&Member> {
        self.by_slot.get(entity.slot as usize)?.as_ref().filter(|member| member.entity == entity)
    }

    #[inline]
    pub fn get_mut(&mut self, entity: EntityRef) -> Option<&mut Member> {
        self.by_slot.get_mut(entity.slot as usize)?.as_mut().filter(|member| member.entity == entity)
    }

    /// Queues the entity if it is a member.
    #[inline]
    pub fn note(&mut self, entity: EntityRef) {
        if self.get_mut(entity).is_some_and(|member| !std::mem::replace(&mut member.is_queued, true)) {
            self.queue.push(entity);
        }
    }

    /// Queues the entity, member or not.
    pub fn enrol(&mut self, entity: EntityRef) {
        if self.get(entity).is_some() { self.note(entity) } else { self.queue.push(entity) }
    }

    /// Has its collider made again.
    pub fn renew(&mut self, entity: EntityRef) {
        self.get_mut(entity).into_iter().for_each(|member| member.recipe = None);
        self.note(entity);
    }

    pub fn note_teleport(&mut self, entity: EntityRef) {
        self.get_mut(entity).into_iter().for_each(|member| member.has_teleported = true);
        self.note(entity);
    }
}

impl World {
    /// Catches up with all that the cart has changed.
    pub(super) fn update_members(&mut self) {
        let Some(simulation) = self.physics.simulation_mut() else { return };
        for entity in std::mem::take(&mut simulation.members.queue) {
            self.update_member(entity, false);
        }
    }

    /// Catches up with one entity. With `is_needed`, it becomes a member even if no body meets it.
    pub(super) fn update_member(&mut self, entity: EntityRef, is_needed: bool) -> Option<RigidBodyHandle> {
        let role = self.role(entity);
        let simulation = self.physics.simulation_mut()?;
        let handle = simulation.members.get(entity).map(|member| member.handle);
        let is_joined = handle.is_some_and(|handle| simulation.impulse_joints.attached_joints(handle).next().is_some());
        if !self.entities.is_alive(entity) || role.is_none() && !is_joined && !is_needed {
            handle.into_iter().for_each(|_| simulation.empty_slot(entity.slot));
            return None;
        }

        // This also refreshes the entity's matrix, without which its next move would not be noted.
        let pose = self.rigid_pose(entity);
        let recipe = role.as_ref().map(|_| self.recipe(entity));
        let (transform, has_parent) = (*self.entities[entity].transform(), self.entities[entity].parent().is_some());
        let mut member = self.physics.simulation_mut()?.take_member(entity, pose, transform);
        let shape = recipe.filter(|_| recipe != member.recipe).map(|recipe| self.rigid_shape(entity, &recipe));

        let has_gravity = self.physics.has_gravity();
        let simulation = self.physics.simulation_mut()?;
        let is_dynamic = role.as_ref().is_some_and(|role| role.body.is_some()) && !has_parent;
        simulation.place(&mut member, pose, transform, is_dynamic);
        let is_reshaped = recipe != member.recipe || recipe.is_none() && member.collider.is_some();
        if is_reshaped || role != member.role {
            if is_reshaped {
                simulation.reshape(&mut member, shape.flatten());
                member.recipe = recipe;
            }
            role.iter().for_each(|role| simulation.give_role(&member, role));
            member.role = role;
            simulation.tune_sleep(member.handle, has_gravity);
        }
        let handle = member.handle;
        simulation.members.by_slot[entity.slot as usize] = Some(member);
        Some(handle)
    }

    /// `None` for what no body meets.
    fn role(&self, entity: EntityRef) -> Option<Role> {
        let (own, tags) = (self.entities.get(entity)?, &self.physics.simulation()?.tags);
        // Its limbs stand in for it.
        (!self.is_ragdolled(entity)).then_some(())?;
        let groups = match &own.body {
            Some(body) => dynamic_groups(BODIES, tags.group(&body.against)?),
            None => solid_groups(own.tags().iter().filter_map(|tag| tags.group(tag)).reduce(|a, b| a | b)?),
        };
        let can_fall =
            |above: EntityRef| self.entities[above].body.is_some() || self.entities[above].character.is_some();
        let is_carried = self.entities.lineage(entity).skip(1).take(DEEPEST_CARRIER).any(can_fall);
        Some(Role {
            body: own.body.clone(),
            groups,
            is_filtered: is_carried || groups.memberships.contains(CHARACTERS),
        })
    }
}

impl Simulation {
    fn empty_slot(&mut self, slot: u32) {
        if let Some(member) = self.members.by_slot[slot as usize].take() {
            self.remove_body(member.handle);
        }
    }

    /// Takes the entity's member out of its slot, or makes one at `pose`.
    fn take_member(&mut self, entity: EntityRef, pose: Pose, transform: Transform) -> Member {
        let slots = &mut self.members.by_slot;
        slots.resize(slots.len().max(entity.slot as usize + 1), None);
        if let Some(member) = slots[entity.slot as usize].take_if(|member| member.entity == entity) {
            return Member { is_queued: false, ..member };
        }
        self.empty_slot(entity.slot);
        let user_data = Owner { entity, bone: None }.to_user_data();
        let handle = self.bodies.insert(RigidBodyBuilder::fixed().pose(pose).user_data(user_data));
        let (collider, recipe, role) = (None, None, None);
        Member {
            entity,
            handle,
            collider,
            transform,
            thickness: 0.0,
            is_queued: false,
            has_teleported: false,
            recipe,
            role,
        }
    }

    /// A body is put where the cart has set it, and keeps its velocity. A solid gets there in the next step.
    fn place(&mut self, member: &mut Member, mut pose: Pose, transform: Transform, is_dynamic: bool) {
        let (before, is_teleport) = (member.transform, std::mem::take(&mut member.has_teleported));
        member.transform = transform;
        let body = &self.bodies[member.handle];
        let was_dynamic = body.is_dynamic();
        // A character follows the least tremor of the body under it, and the two would keep each other awake.
        let is_trembling = self.loads.has(member.entity)
            && body.translation().abs_diff_eq(pose.translation, TREMOR)
            && body.rotation().abs_diff_eq(pose.rotation, TREMOR);
        if is_dynamic && was_dynamic && transform.rotation_deg == before.rotation_deg {
            // The angles were rounded from this.
            pose.rotation = *body.rotation();
        }
        if is_dynamic != was_dynamic {
            let body = &mut self.bodies[member.handle];
            // Rapier would keep a body that became fixed among those that are awake.
            body.set_body_type(
                if is_dynamic { RigidBodyType::Dynamic } else { RigidBodyType::KinematicPositionBased },
                true,
            );
            body.set_soft_ccd_prediction(0.0);
            body.set_position(pose, true);
        } else if is_dynamic && *body.position() != pose {
            self.bodies[member.handle].set_position(pose, true);
        } else if !is_dynamic && !is_trembling && (*body.position() != pose || transform != before) {
            self.moves.push(Move { body: member.handle, to: pose, is_teleport });
        }
    }

    /// With a new collider, since rapier would keep the contacts of the old shape.
    fn reshape(&mut self, member: &mut Member, shape: Option<(SharedShape, Vector)>) {
        if let Some(old) = member.collider.take() {
            self.note_lasting_contacts(old);
            self.remove_collider(old);
        }
        let Some((shape, center)) = shape else { return };
        member.thickness = shape.ccd_thickness();
        let body = &mut self.bodies[member.handle];
        // A small ball rolls faster than rapier lets other shapes turn.
        body.set_allow_fast_rotation(shape.as_ball().is_some());
        let collider = ColliderBuilder::new(shape).density(0.0).translation(center).user_data(body.user_data);
        member.collider = Some(self.colliders.insert_with_parent(collider, member.handle, &mut self.bodies));
    }

    fn give_role(&mut self, member: &Member, role: &Role) {
        let Some(handle) = member.collider else { return };
        set_hooks(&mut self.colliders, handle, FILTERS, role.is_filtered);
        let (collider, spec) = (&mut self.colliders[handle], role.body.as_deref());
        let is_sensor = spec.is_some_and(|spec| spec.sensor);
        collider.set_collision_groups(role.groups);
        collider.set_sensor(is_sensor);
        collider.set_active_events(if spec.is_some() { ActiveEvents::COLLISION_EVENTS } else { ActiveEvents::empty() });
        // A sensor that is carried senses solids and characters too.
        collider.set_active_collision_types(if is_sensor { ActiveCollisionTypes::all() } else { Default::default() });

        // On a solid, a body's own friction counts. A character has none, or its steps would drag what it stands on.
        let of_solid = if role.groups.memberships.contains(CHARACTERS) { 0.0 } else { 1.0 };
        collider.set_friction(spec.map_or(of_solid, |spec| spec.friction));
        collider.set_friction_combine_rule(
            spec.map_or(CoefficientCombineRule::Multiply, |_| CoefficientCombineRule::Average),
        );
        collider.set_restitution(spec.map_or(0.0, |spec| spec.bounce));
        collider.set_restitution_combine_rule(CoefficientCombineRule::Max);
        let Some(spec) = spec else { return collider.set_density(0.0) };

        match collider.shape().as_convex_polyhedron() {
            Some(hull) => collider.set_mass_properties(hull_mass(hull, spec.mass)),
            None => collider.set_mass(spec.mass),
        }
        let body = &mut self.bodies[member.handle];
        body.set_linear_damping(spec.drag);
        body.set_angular_damping(spec.drag);
        body.set_gravity_scale(if is_sensor { 0.0 } else { 1.0 }, true);
        // An impulse may come before the next step would do this.
        body.recompute_mass_properties_from_colliders(&self.colliders);
        body.wake_up(true);
    }
}
