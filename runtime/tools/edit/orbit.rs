//! The editor's camera, which turns about a point.

use glam::{Quat, Vec2, Vec3};

use crate::mesh::Aabb;
use crate::world::camera::Camera;

const FOV: f32 = 32.0;
const RADIANS_PER_PIXEL: f32 = 0.012;
const MOST_PITCH: f32 = 1.55;

#[derive(Clone, Copy, Debug)]
pub struct Orbit {
    target: Vec3,
    yaw: f32,
    pitch: f32,
    distance: f32,
    /// Of a ball around the subject, which sets the scale of all else.
    radius: f32,
}

impl Orbit {
    /// From the front, a little above and to the side, with room around for limbs to move in.
    pub fn around(subject: Aabb, aspect: f32) -> Self {
        let subject = if subject.is_empty() { Aabb::new(Vec3::ZERO, Vec3::Y) } else { subject };
        let radius = (subject.size().length() / 2.0).max(1e-4);
        let distance = 1.45 * radius / (FOV.to_radians() / 2.0).sin() / aspect.clamp(0.3, 1.0);
        Self { target: subject.center(), yaw: 0.5, pitch: 0.2, distance, radius }
    }

    /// The side that is dragged follows the pointer.
    pub fn turn(&mut self, pixels: Vec2) {
        self.yaw = (self.yaw - pixels.x * RADIANS_PER_PIXEL) % std::f32::consts::TAU;
        self.pitch = (self.pitch + pixels.y * RADIANS_PER_PIXEL).clamp(-MOST_PITCH, MOST_PITCH);
    }

    /// `by` is in heights of the view.
    pub fn pan(&mut self, by: Vec2) {
        let camera = self.camera();
        let (axes, height) = (camera.axes(), 2.0 * camera.half_view(self.distance, 1.0).y);
        self.target += (axes.up * by.y - axes.right * by.x) * height;
    }

    pub fn zoom(&mut self, notches: f32) {
        self.distance = (self.distance * 0.88f32.powf(notches)).clamp(self.radius * 0.1, self.radius * 100.0);
    }

    pub fn camera(&self) -> Camera {
        let position = self.target
            + Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(-self.pitch) * Vec3::Z * self.distance;
        let (near, far) = (self.distance * 0.02, self.distance + self.radius * 20.0);
        Camera { position, target: self.target, fov: FOV, near, far, ..Camera::default() }
    }

    /// The way that light travels: from over the viewer's shoulder, so that every side is lit when it is looked at.
    pub fn sunlight(&self) -> Vec3 {
        Quat::from_rotation_y(self.yaw) * Vec3::new(0.55, -1.0, -0.85)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_of_the_subject_is_in_view_from_any_side_at_any_scale() {
        let mut random = fastrand::Rng::with_seed(3);
        for (scale, size) in [(0.001, [640, 400]), (1.0, [390, 844]), (500.0, [400, 400])] {
            let subject = Aabb::new(Vec3::new(-1.0, 0.0, 2.0) * scale, Vec3::new(3.0, 1.0, 2.5) * scale);
            let mut orbit = Orbit::around(subject, size[0] as f32 / size[1] as f32);
            for _ in 0..100 {
                orbit.turn(Vec2::new(random.f32() - 0.5, random.f32() - 0.5) * 400.0);
                for corner in subject.corners() {
                    let (camera, [width, height]) = (orbit.camera(), size.map(f64::from));
                    let seen = camera.project(corner.as_dvec3(), size).unwrap();
                    assert!((0.0..width).contains(&seen.x) && (0.0..height).contains(&seen.y), "{seen} from {orbit:?}");
                    assert!((camera.near..camera.far).contains(&(seen.z as f32)));
                }
            }
        }
    }
}
