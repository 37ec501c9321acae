//! Animation's two steps of a tick, and the jump that takes no step.

use glam::{DVec3, Vec3Swizzles};

use super::Animation;
use super::support::Underfoot;
use crate::anim::{Anchor, Animator, Ground, Progress, Stance};
use crate::world::solids::WalkLimits;
use crate::world::{EntityRef, Transform, Transforms, World};

/// Riders of riders are settled after what they ride, to this depth, and in id order below it.
const SORTED_DEPTH: usize = 64;

impl World {
    /// Step 2: clocks and fades advance, events fire, root motion moves entities, and machines change state.
    pub fn advance_animation(&mut self) {
        let (seconds, animation) = (self.clock.dt(), &mut self.animation);
        animation.events.begin_tick();
        if seconds != 0.0 {
            let mut queue = std::mem::take(&mut animation.queue);
            queue.extend(animation.crowd.advance(seconds).map(|index| (index, animation.characters[index].entity)));
            queue.sort_unstable_by_key(|(_, entity)| *entity);
            self.touch_riders_of_unposed();
            queue.drain(..).for_each(|(index, entity)| self.advance_character(entity, index, seconds));
            self.animation.queue = queue;
        }
        self.step_machines(seconds);
        self.trace_events();
    }

    fn advance_character(&mut self, entity: EntityRef, index: usize, seconds: f64) {
        let Transform { position, rotation_deg, scale } = self.entities[entity].transform;
        let (mut stance, animation) = (Stance { position, rotation_deg, scale }, &mut self.animation);
        animation.crowd.change(index).advance(seconds, &mut stance, &mut animation.names);
        animation.events.fired.extend(animation.names.drain(..).map(|name| (entity, name)));
        self.touch_riders(entity);
        if self.animation.crowd[index].is_fallen() {
            return;
        }
        if stance.rotation_deg != rotation_deg {
            self.change_transform(entity, |own| own.rotation_deg = stance.rotation_deg);
        }
        if stance.position == position {
            return;
        }
        let by = self.parent_matrix(entity).as_daffine3().transform_vector3(stance.position - position);
        if self.move_by_root_motion(entity, by) {
            return;
        }
        // A step that would leave the range of numbers is not taken.
        match self.contacts(entity).and_then(|contacts| contacts.collides.clone()) {
            Some(tag) => _ = self.slide(entity, by, Some(&tag), WalkLimits::default()),
            None => _ = self.place(entity, stance.position),
        }
    }

    /// Step 5: strides are counted, and springs and foot locks move on. Other poses wait until they are asked for.
    pub fn settle_animation(&mut self) {
        let mut queue = std::mem::take(&mut self.animation.queue);
        let (entities, Animation { tracked, striders, .. }) = (&self.entities, &mut self.animation);
        let with_depth = |entity: EntityRef| (entities.lineage(entity).take(SORTED_DEPTH).count(), entity);
        let moved = striders.drain(..).filter(|&entity| entities.is_alive(entity));
        queue.extend(tracked.iter().copied().chain(moved).map(with_depth));
        queue.sort_unstable();
        queue.dedup();
        for (_, entity) in queue.drain(..) {
            let index = self.ensure_character(entity);
            if self.animation.crowd[index].has_strides() {
                self.count_stride(entity, index);
                // What is above it, or under its feet, can move without touching it.
                let body = &self.entities[entity];
                match body.parent.is_some() || body.controller.is_some() || self.contacts(entity).is_some() {
                    true => self.animation.striders.push(entity),
                    false if !self.entities[entity].is_resting => self.entities[entity].is_resting = true,
                    false => {}
                }
            }
            let has_ground = self.contacts(entity).is_some_and(|contacts| contacts.ground.is_some());
            if self.animation.crowd[index].has_pose_state() || has_ground && self.animation.crowd[index].is_grounded() {
                self.refresh_ground(entity);
                self.touch_riders(entity);
                self.pose_in_world(entity, index, Some(self.clock.dt()));
            }
        }
        self.animation.queue = queue;
    }

    /// Notes where the character is on what it stands on. Gives that, and where its last such place has got to.
    fn move_stride_origin(&mut self, entity: EntityRef, index: usize) -> (DVec3, Option<DVec3>) {
        if self.animation.crowd[index].is_grounded() {
            self.refresh_ground(entity);
        }
        let (point, character) = (self.world_position(entity), &self.animation.characters[index]);
        let underfoot = Underfoot { world: self, entity };
        let before =
            character.stride_origin.as_ref().map(|origin| origin.position(|carrier| underfoot.locate(carrier)));
        let size = f64::from(character.radius) * self.entities[entity].transform.scale.y.abs();
        let anchor = Anchor { point, support: underfoot.support(point, size) };
        **self.animation.characters[index].stride_origin.get_or_insert_with(|| Box::new(anchor)) = anchor;
        (point, before)
    }

    fn count_stride(&mut self, entity: EntityRef, index: usize) {
        let (here, before) = self.move_stride_origin(entity, index);
        let Some(before) = before.filter(|before| *before != here && !self.animation.crowd[index].is_fallen()) else {
            return;
        };
        // A stride is in the model's units, so a giant takes longer steps.
        let size = match self.entities[entity].parent {
            None => self.entities[entity].transform.scale.abs(),
            Some(_) => self.precise_matrix(entity).to_scale_rotation_translation().0.abs(),
        };
        let (over_ground, upward) = ((here - before).xz().length() / size.z, (here.y - before.y) / size.y);
        if over_ground.is_finite() && upward.is_finite() {
            let animation = &mut self.animation;
            animation.crowd.change(index).stride(Progress::Distance { over_ground, upward }, &mut animation.names);
            animation.events.upcoming.extend(animation.names.drain(..).map(|name| (entity, name)));
            self.touch_riders(entity);
        }
    }

    /// Moves an entity, and all that it carries, without a step: no stride, and springs and foot locks start afresh.
    pub fn teleport(&mut self, entity: EntityRef, position: DVec3) -> Result<(), &'static str> {
        self.place(entity, position)?;
        self.note_jump(entity);
        let mut pending = vec![entity];
        while let Some(next) = pending.pop() {
            pending.extend(self.entities.children(next));
            self.physics.note_teleport(next);
            if self.character(next).is_some() {
                self.animate(next, Animator::reset_after_teleport);
                self.restart_strides(next);
            }
        }
        Ok(())
    }

    /// The way that the entity has come since the last step 5 counts as no stride.
    pub(in crate::world) fn restart_strides(&mut self, entity: EntityRef) {
        let index = self.character(entity).filter(|&index| self.animation.characters[index].stride_origin.is_some());
        index.into_iter().for_each(|index| _ = self.move_stride_origin(entity, index));
    }
}
