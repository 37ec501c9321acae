//! A character's settings and velocities, and how running, jumps and blows change those.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::collide::Footing;
use super::platform::Platform;
use super::pushing::Pushing;
use crate::world::solids::slide::{BodyState, WalkLimits};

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
    /// Kilograms that it puts on a body that it stands on.
    pub mass: f64,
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
            mass: 70.0,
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
    pub(super) drift: DVec2,
    /// Metres a second upward.
    pub(super) rise: f64,
    /// The way in which it is sliding off heads. It is kept until it lands, or two heads would pass it to and fro.
    slip: Option<DVec2>,
    /// The seconds for which it will still do so.
    slip_time: f64,
    pub(super) pushing: Pushing,
    /// A jump that has been asked for: its height, and the seconds for which it will still wait.
    wanted_jump: Option<(f64, f64)>,
    /// The seconds for which it can still jump without ground.
    grace: f64,
    pub(super) platform: Option<Platform>,
    /// How far platforms have carried it since `time`, which is that of its last update.
    pub(super) carried: DVec3,
    pub(super) time: f64,
    /// How its last move ended, and the revision of the solids then.
    pub(super) last: Option<(u64, BodyState)>,
    /// How often its entity had been teleported by then.
    pub(super) teleports: u32,
}

impl Controller {
    pub fn new(settings: CharacterSettings) -> Self {
        Self { settings, ..Self::default() }
    }

    /// Stops it, and forgets all that it had touched. `time` and `teleports` are the clock's and the entity's now.
    pub(super) fn bring_to_rest(&mut self, is_grounded: bool, time: f64, teleports: u32) {
        *self = Controller {
            settings: self.settings.clone(),
            status: CharacterStatus { is_grounded, ..CharacterStatus::default() },
            grace: if is_grounded { JUMP_GRACE } else { 0.0 },
            time,
            teleports,
            ..Controller::default()
        };
    }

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
    pub(super) fn accelerate(&mut self, wish: DVec2, gravity: DVec3, dt: f64) -> DVec3 {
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
    pub(super) fn take_off(&mut self, gravity: f64, lift: f64, dt: f64) -> bool {
        let Some((height, patience)) = self.wanted_jump.take() else { return false };
        if !self.can_jump() {
            self.wanted_jump = (patience > dt).then_some((height, patience - dt));
            return false;
        }
        (self.rise, self.grace) = ((2.0 * height * (-gravity).max(0.0)).sqrt() + lift.max(0.0), 0.0);
        true
    }

    pub(super) fn stand(&mut self, footing: Footing, moved: DVec2, dt: f64) {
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
