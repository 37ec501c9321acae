//! The character controller behind Lua's `character`: running, turning, jumping and being knocked back.
//!
//! An update works out a move from the velocities here. `collide.rs` makes as much of it as there is room for, and
//! `platform.rs` keeps the character on what it stands on.

mod collide;
mod platform;
mod pushing;

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::fitted::CHARACTER;
use super::slide::{BodyState, WalkLimits};
use super::{QueryFilter, Ray};
use crate::assets::scene::Collider;
use crate::world::{EntityRef, Transforms, World};
use collide::Footing;
use platform::Platform;

/// Seconds by which a jump may come too late, after a ledge, or too early, before a landing.
const JUMP_GRACE: f64 = 0.12;
/// Metres a second.
const TERMINAL_SPEED: f64 = 55.0;
/// Metres a second at which it slides off another's head, and the seconds for which it keeps that up after a touch.
const SLIP_SPEED: f64 = 1.5;
const SLIP_TIME: f64 = 0.15;

#[derive(Clone, Debug)]
pub struct CharacterSettings {
    /// Metres a second, with a wanted direction of length 1.
    pub speed: f64,
    /// The height of a jump, in metres.
    pub jump: f64,
    /// Metres a second squared, on the ground.
    pub acceleration: f64,
    /// The part of that which it has in the air.
    pub air_control: f64,
    /// Degrees a second.
    pub turn: f64,
    /// Times the scene's.
    pub gravity: f64,
    /// Metres a second squared by which a knock-back slows on the ground.
    pub friction: f64,
    /// Newtons with which it pushes a body.
    pub strength: f64,
    pub limits: WalkLimits,
    /// The tag of the solids that stop it.
    pub against: Arc<str>,
}

impl Default for CharacterSettings {
    fn default() -> Self {
        Self {
            speed: 4.0,
            jump: 1.2,
            acceleration: 30.0,
            air_control: 0.5,
            turn: 720.0,
            gravity: 1.0,
            friction: 15.0,
            strength: 500.0,
            limits: WalkLimits::default(),
            against: "solid".into(),
        }
    }
}

/// How the last update left a character.
#[derive(Clone, Copy, Debug, Default)]
pub struct CharacterStatus {
    pub is_grounded: bool,
    pub is_crushed: bool,
    pub has_jumped: bool,
    pub has_landed: bool,
    /// Metres a second over the ground, without what a platform adds.
    pub speed: f64,
    /// In the world, platform and all.
    pub velocity: DVec3,
}

#[derive(Clone, Debug, Default)]
pub struct Controller {
    pub settings: CharacterSettings,
    pub status: CharacterStatus,
    /// Velocities in the world's x and z: its own, a blow's, and that of the ground that it has left.
    run: DVec2,
    knock: DVec2,
    drift: DVec2,
    /// Metres a second upward.
    rise: f64,
    /// The way in which it is sliding off heads. It is kept until it lands, or two heads would pass it to and fro.
    slip: Option<DVec2>,
    /// The seconds for which it will still do so.
    slip_time: f64,
    pushing: pushing::Pushing,
    /// A jump that has been asked for: its height, and the seconds for which it will still wait.
    wanted_jump: Option<(f64, f64)>,
    /// The seconds for which it can still jump without ground.
    grace: f64,
    platform: Option<Platform>,
    /// How far platforms have carried it since `time`, which is that of its last update.
    carried: DVec3,
    time: f64,
    /// How its last move ended, and the revision of the solids then.
    last: Option<(u64, BodyState)>,
    /// How often its entity had been teleported by then.
    teleports: u32,
}

impl Controller {
    /// Asks the next updates for a jump. Says whether the first of them will make it.
    pub fn jump(&mut self, height: Option<f64>) -> bool {
        self.wanted_jump = Some((height.unwrap_or(self.settings.jump), JUMP_GRACE));
        self.can_jump()
    }

    fn can_jump(&self) -> bool {
        self.grace > 0.0 && !self.status.is_crushed
    }

    /// In place of its run and of any earlier blow.
    pub fn knock(&mut self, velocity: DVec3) {
        (self.run, self.knock) = (DVec2::ZERO, velocity.xz());
        if velocity.y != 0.0 {
            self.rise = velocity.y;
        }
        if velocity.y > 0.0 {
            (self.grace, self.wanted_jump) = (0.0, None);
        }
    }

    /// Moves its velocities on by `dt` seconds, and gives the move that they make in that time.
    fn accelerate(&mut self, wish: DVec2, gravity: DVec3, dt: f64) -> DVec3 {
        let (settings, is_grounded) = (&self.settings, self.status.is_grounded);
        let grip = if is_grounded { 1.0 } else { settings.air_control };
        self.run = self.run.move_towards(wish * settings.speed, settings.acceleration * grip * dt);
        let mut across = self.run + self.knock;
        if !is_grounded {
            self.drift = (self.drift + gravity.xz() * dt).clamp_length_max(TERMINAL_SPEED);
            across += self.drift;
        } else if self.rise <= 0.0 {
            let before = self.knock;
            self.knock = before.move_towards(DVec2::ZERO, settings.friction * dt);
            across = self.run + before.midpoint(self.knock);
        }
        if let Some(slip) = self.slip.filter(|_| self.slip_time > 0.0) {
            across += slip * (SLIP_SPEED - across.dot(slip)).max(0.0);
        }
        // The mean of the speeds before and after is exact, so a jump has its height at any tick rate.
        let before = self.rise;
        self.rise = (before + gravity.y * dt).max(before.min(-TERMINAL_SPEED));
        DVec3::new(across.x, before.midpoint(self.rise), across.y) * dt
    }

    /// Leaves the ground if a jump is wanted and allowed. `lift` is how fast the ground is rising.
    fn take_off(&mut self, gravity: f64, lift: f64, dt: f64) -> bool {
        let Some((height, patience)) = self.wanted_jump.take() else { return false };
        if !self.can_jump() {
            self.wanted_jump = (patience > dt).then_some((height, patience - dt));
            return false;
        }
        (self.rise, self.grace) = ((2.0 * height * (-gravity).max(0.0)).sqrt() + lift.max(0.0), 0.0);
        true
    }

    fn stand(&mut self, footing: Footing, moved: DVec2, dt: f64) {
        let was_slipping = self.slip_time > 0.0;
        self.slip_time = if matches!(footing, Footing::Head(_)) { SLIP_TIME } else { self.slip_time - dt };
        self.status.is_grounded = matches!(footing, Footing::Ground(_));
        self.grace -= dt;
        match (footing, self.slip) {
            (Footing::Ground(_), _) => (self.grace, self.slip) = (JUMP_GRACE, None),
            (Footing::Head(normal), None) => self.slip = Some(normal.xz().normalize_or(DVec2::X)),
            // A wall is in the way.
            (Footing::Head(_), Some(slip)) if was_slipping && moved.dot(slip) < 0.1 * SLIP_SPEED * dt => {
                self.slip = Some(slip.perp());
            }
            _ => {}
        }
    }
}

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
        let mut controller = Box::new(Controller { settings, ..Controller::default() });
        self.bring_to_rest(entity, &mut controller);
        self.tell_machine(entity, controller.status);
        self.entities[entity].controller = Some(controller);
        Ok(())
    }

    pub fn controller(&self, entity: EntityRef) -> Option<&Controller> {
        self.entities[entity].controller.as_deref()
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
        let settings = controller.settings.clone();
        let (capsule, at) = self.capsule_of(entity);
        let down = Ray { origin: capsule.axis(at)[0], direction: DVec3::NEG_Y };
        let filter = QueryFilter { tag: Some(&settings.against), ignore: &[entity] };
        let is_grounded = self.sweep(&down, capsule.radius, 0.01, filter).is_some();
        *controller = Controller {
            settings,
            status: CharacterStatus { is_grounded, ..CharacterStatus::default() },
            grace: if is_grounded { JUMP_GRACE } else { 0.0 },
            time: self.clock.time(),
            teleports: self.entities[entity].look_state.jumps,
            ..Controller::default()
        };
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
            (controller.status.speed, controller.status.velocity) = (0.0, DVec3::ZERO);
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
        if outcome.is_stopped_vertically {
            controller.rise = 0.0;
        }
        controller.stand(outcome.footing, outcome.moved.xz(), dt);
        self.board(entity, controller, outcome.footing);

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
