//! How far the sun's shadows reach, and the slices of the view that each get a shadow map.

use glam::Vec3;
use smallvec::SmallVec;

use super::Frame;
use crate::world::camera::Camera;

pub const MOST_CASCADES: usize = 4;
/// Each slice ends this many times as deep as the one before.
const GROWTH: f32 = 3.0;

/// A range of depths. Its sphere keeps its size however the camera moves and turns, and so can its map's texels.
#[derive(Clone, Copy, Debug)]
pub struct Cascade {
    pub near: f32,
    pub far: f32,
    center: Vec3,
    /// Infinite for the one map that serves the whole view.
    pub radius: f32,
}

impl Cascade {
    /// Whether a sphere is in line with it, along the unit vector `light`.
    pub fn may_be_shaded_by(&self, center: Vec3, radius: f32, light: Vec3) -> bool {
        (center - self.center).reject_from_normalized(light).length() <= self.radius + radius
    }
}

impl Frame {
    /// How far from the camera the sun's shadows reach, if it casts any.
    pub fn shadow_distance(&self, camera: &Camera) -> Option<f32> {
        let sun = self.environment.sun;
        let least = if self.environment.picture.is_some() { 128.0 } else { 30.0 };
        let usual = if camera.ortho { camera.far } else { (4.0 * camera.position.distance(camera.target)).max(least) };
        let unfogged = self.environment.fog.map_or(f32::INFINITY, |fog| fog.far * 1.2);
        sun.shadows.then(|| sun.shadow_distance.unwrap_or(usual).min(unfogged).min(camera.far * 1.2))
    }

    /// Nearest first. Empty if the sun casts no shadows.
    pub fn cascades(&self, camera: &Camera) -> SmallVec<[Cascade; MOST_CASCADES]> {
        let Some(distance) = self.shadow_distance(camera) else { return SmallVec::new() };
        if self.environment.picture.is_none() || camera.ortho {
            let whole = Cascade { near: camera.near, far: distance, center: camera.position, radius: f32::INFINITY };
            return SmallVec::from_slice(&[whole]);
        }
        // Both in steps, so that a drifting fog or field of view seldom changes the slices.
        let reach = next_step(distance, 1.0);
        let spread = next_step(camera.half_view(1.0, self.aspect()).length(), 4.0).powi(2);
        let forward = camera.axes().forward;
        let slice = |number: i32| {
            let far = reach / GROWTH.powi(MOST_CASCADES as i32 - 1 - number);
            let near = if number == 0 { 0.0 } else { far / GROWTH };
            let depth = (near.midpoint(far) * (1.0 + spread)).min(far);
            let radius = (spread * far * far + (far - depth).powi(2)).sqrt();
            Cascade { near, far, center: camera.position + forward * depth, radius }
        };
        (0..MOST_CASCADES as i32).map(slice).collect()
    }
}

/// Rounds up to one of a number of steps in each doubling.
pub fn next_step(value: f32, steps: f32) -> f32 {
    libm::exp2f((libm::log2f(value) * steps).ceil() / steps)
}
