//! Moves an entity by root motion, and bends that so that it ends at a chosen place.

use glam::{DQuat, DVec2, DVec3, EulerRot};

use super::cursor::{Cursor, Sweep};
use crate::anim::{INSTANT, Step};

/// An entity's transform in its parent's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stance {
    pub position: DVec3,
    pub rotation_deg: DVec3,
    pub scale: DVec3,
}

impl Stance {
    /// This stance after a step in its own frame.
    pub fn after(self, step: Step) -> Self {
        if step == Step::default() {
            return self;
        }
        let [x, y, z] = self.rotation_deg.to_array().map(|angle| (angle % 360.0).to_radians());
        let DVec2 { x: across, y: ahead } = step.shift;
        let shift = DQuat::from_euler(EulerRot::YXZ, y, x, z) * (DVec3::new(across, 0.0, ahead) * self.scale);
        let yaw = step.yaw * (self.scale.x * self.scale.z).signum();
        let moved = Self { position: self.position + shift, ..self }.turned(yaw);
        if moved.position.is_finite() && moved.rotation_deg.is_finite() { moved } else { self }
    }

    fn turned(self, degrees: f64) -> Self {
        Self { rotation_deg: self.rotation_deg + DVec3::Y * degrees, ..self }
    }
}

/// On each tick a warp works out where the rest of the clip would end, and closes a share of the gap. So it still
/// arrives after a fade, a change of speed or a push.
#[derive(Clone, Debug)]
pub struct Warp {
    position: DVec3,
    yaw: Option<f64>,
    /// The cursor's time when the warp began.
    start: f64,
    /// The turn added so far. The path is kept as it would be without it, so turning doesn't make it swerve.
    twist: f64,
}

impl Warp {
    pub fn new(position: DVec3, yaw: Option<f64>, cursor: &Cursor) -> Self {
        Self { position, yaw, start: cursor.time(), twist: 0.0 }
    }

    /// Makes the `step` of a sweep that `cursor` has yet to follow. Gives whether the warp has arrived.
    pub fn carry(&mut self, stance: &mut Stance, step: Step, cursor: &Cursor, sweep: &Sweep) -> bool {
        let backwards = sweep.step < 0.0;
        let end = if backwards { 0.0 } else { cursor.length() };
        if sweep.laps != 0 || (end - sweep.to).abs() <= INSTANT {
            *stance = Stance { position: self.position, ..stance.after(cursor.travel(sweep.from, end, 0)) };
            stance.rotation_deg.y = self.yaw.unwrap_or(stance.rotation_deg.y);
            *stance = stance.after(cursor.travel(end, sweep.to, sweep.laps));
            return true;
        }
        let walked = stance.turned(-self.twist).after(step);
        let ahead = walked.after(cursor.travel(sweep.to, end, 0));
        let share = self.share(sweep, if backwards { 0.0 } else { self.finish(cursor) });
        let missing = self.yaw.map_or(0.0, |yaw| yaw % 360.0 - ahead.rotation_deg.y - self.twist);
        self.twist += ((missing + 180.0).rem_euclid(360.0) - 180.0) * share;
        let position = walked.position + (self.position * share - ahead.position * share);
        if position.is_finite() {
            *stance = Stance { position, ..walked.turned(self.twist) };
        }
        false
    }

    /// The gap is closed by the time the clip stops travelling, so that it doesn't slide while it settles; but it is
    /// given at least half of what is left.
    fn finish(&self, cursor: &Cursor) -> f64 {
        let settles = cursor.shares().filter_map(|share| Some(share.clip.travel.as_ref()?.settles / share.unit));
        settles.fold(self.start.midpoint(cursor.length()), f64::max)
    }

    /// How much of the gap that is left this sweep closes: it eases in and out.
    fn share(&self, sweep: &Sweep, finish: f64) -> f64 {
        let open = |time: f64| {
            let u = ((time - self.start) / (finish - self.start)).clamp(0.0, 1.0);
            1.0 - u * u * (3.0 - 2.0 * u)
        };
        let before = open(sweep.from);
        if before > 0.0 { (1.0 - open(sweep.to) / before).max(0.0) } else { 1.0 }
    }
}
