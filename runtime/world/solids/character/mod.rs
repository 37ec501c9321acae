//! The character controller behind Lua's `character`: running, turning, jumping and being knocked back.
//!
//! An update gets a move from the velocities in `controller.rs`. `collide.rs` makes as much of it as there is room for,
//! and `platform.rs` keeps the character on what it stands on.

mod collide;
mod controller;
mod platform;
mod pushing;
mod short_step;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::fitted::CHARACTER;
use super::{QueryFilter, Ray};
use crate::assets::scene::Collider;
use crate::world::{EntityRef, Transforms, World};
use controller::CharacterStatus;
pub use controller::{CharacterSettings, Controller};

impl World {
    /// Makes the entity a character, at rest.
    pub fn add_controller(&mut self, entity: EntityRef, settings: CharacterSettings) -> Result<(), String> {
        if self.local_box(entity).is_none() {
            return Err(format!("{} has no size; give it a `hitbox` or a `model`", self.entities[entity].label()));
        }
        if self.entities[entity].body.is_some() {
            return Err(format!(
                "{} has a `body`, but a character moves by itself; take that away",
                self.entities[entity].label()
            ));
        }
        self.add_tag(entity, CHARACTER);
        self.set_collider(entity, Collider::Capsule);
        let mut controller = Box::new(Controller::new(settings));
        self.bring_to_rest(entity, &mut controller);
        self.tell_machine(entity, controller.status);
        self.entities[entity].controller = Some(controller);
        Ok(())
    }

    pub fn controller(&self, entity: EntityRef) -> Option<&Controller> {
        self.entities[entity].controller.as_deref()
    }

    /// Where the foot of a character's capsule is in the world, and its radius and height.
    pub fn stance(&mut self, entity: EntityRef) -> (DVec3, f64, f64) {
        let (capsule, center) = self.capsule_of(entity);
        (center - DVec3::Y * capsule.half_height, capsule.radius, 2.0 * capsule.half_height)
    }

    /// Runs `work` with the entity's controller, if it has one. A teleport since the last time has stopped it.
    pub fn with_controller<T>(
        &mut self,
        entity: EntityRef,
        work: impl FnOnce(&mut World, &mut Controller) -> T,
    ) -> Option<T> {
        let mut controller = self.entities[entity].controller.take()?;
        if controller.teleports != self.entities[entity].look_state.jumps {
            self.bring_to_rest(entity, &mut controller);
        }
        let outcome = work(self, &mut controller);
        self.entities[entity].controller = Some(controller);
        Some(outcome)
    }

    fn bring_to_rest(&mut self, entity: EntityRef, controller: &mut Controller) {
        let (capsule, at) = self.capsule_of(entity);
        let down = Ray { origin: capsule.axis(at)[0], direction: DVec3::NEG_Y };
        let filter = QueryFilter { tag: Some(&controller.settings.against), ignore: &[entity] };
        let is_grounded = self.sweep(&down, capsule.radius, 0.01, filter).is_some();
        controller.bring_to_rest(is_grounded, self.clock.time(), self.entities[entity].look_state.jumps);
    }

    /// One tick of a character that wants to go in a direction, which is cut to a length of 1.
    pub fn update_character(
        &mut self,
        entity: EntityRef,
        controller: &mut Controller,
        wish: DVec2,
    ) -> Result<(), &'static str> {
        let (dt, now, wish) = (self.clock.dt(), self.clock.time(), wish.clamp_length_max(1.0));
        (controller.status.has_jumped, controller.status.has_landed) = (false, false);
        if self.is_ragdolled(entity) {
            // It will get up on the ground, with none of the blow that felled it.
            controller.bring_to_rest(true, now, controller.teleports);
            self.tell_machine(entity, controller.status);
            return Ok(());
        }
        if dt == 0.0 {
            return Ok(());
        }
        self.carry(entity, controller);
        let elapsed = now - std::mem::replace(&mut controller.time, now);
        let ground_velocity = std::mem::take(&mut controller.carried) / elapsed.max(dt);
        let was_grounded = controller.status.is_grounded;
        if was_grounded {
            controller.drift = ground_velocity.xz();
        }
        self.turn_toward(entity, wish, controller.settings.turn * dt);

        let gravity = self.physics.gravity() * controller.settings.gravity;
        controller.status.has_jumped = controller.take_off(gravity.y, ground_velocity.y, dt);
        let by = controller.accelerate(wish, gravity, dt);
        let outcome = self.move_character(entity, controller, by)?;
        let rise = controller.rise;
        if outcome.is_stopped_vertically {
            controller.rise = 0.0;
        }
        controller.stand(outcome.footing, outcome.moved.xz(), dt);
        self.board(entity, controller, outcome.footing);
        self.weigh_on_body(entity, controller, if was_grounded { ground_velocity.y } else { rise });

        let status = &mut controller.status;
        (status.is_crushed, status.has_landed) = (outcome.is_crushed, status.is_grounded && !was_grounded);
        // Being pushed out of something is no running, and nor is flying along with a platform.
        let drifted = if was_grounded { DVec2::ZERO } else { controller.drift * dt };
        status.speed = (outcome.moved.xz() - drifted).length().min((by.xz() - drifted).length()) / dt;
        status.velocity = outcome.moved / dt + ground_velocity + 0.0;
        self.tell_machine(entity, controller.status);
        Ok(())
    }

    /// Moves a character by its clip's root motion, in the world's axes. Says false of any other entity.
    pub fn move_by_root_motion(&mut self, entity: EntityRef, by: DVec3) -> bool {
        let moved = self.with_controller(entity, |world, controller| {
            // A step that would leave the range of numbers is not taken.
            _ = world.move_character(entity, controller, by);
            if by.y > 0.0 {
                controller.rise = controller.rise.max(0.0);
            }
        });
        moved.is_some()
    }

    fn turn_toward(&mut self, entity: EntityRef, wish: DVec2, most_degrees: f64) {
        if wish.length_squared() < 1e-6 || most_degrees == 0.0 {
            return;
        }
        let mut ahead = DVec3::new(wish.x, 0.0, wish.y);
        if self.entities[entity].parent().is_some() {
            ahead = self.parent_matrix(entity).matrix3.as_dmat3().inverse() * ahead;
        }
        let wanted = libm::atan2(ahead.x, ahead.z).to_degrees();
        let turn = (wanted - self.entities[entity].transform().rotation_deg.y + 180.0).rem_euclid(360.0) - 180.0;
        if turn.abs() > 1e-9 {
            self.change_transform(entity, |own| own.rotation_deg.y += turn.clamp(-most_degrees, most_degrees));
        }
    }

    fn tell_machine(&mut self, entity: EntityRef, status: CharacterStatus) {
        self.offer_parameter(entity, "speed", status.speed);
        self.offer_parameter(entity, "grounded", status.is_grounded.into());
        self.offer_parameter(entity, "crushed", status.is_crushed.into());
    }
}
