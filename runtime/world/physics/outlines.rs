//! The shapes and joints of the simulation as lines, for the window's overlay.

use glam::Vec3;
use rapier3d::prelude::{Pose, Shape, TypedShape, Vector};

use super::from_vector;
use crate::world::World;

/// The lines of a circle.
const SIDES: u32 = 16;
/// Metres: half the size of the cross at each end of a joint.
const CROSS: f32 = 0.08;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlined {
    Awake,
    Asleep,
    Sensor,
    /// A character, a solid that has moved, or a body that is carried.
    Moved,
    Joint,
}

impl World {
    /// Draws all but the solids that have never moved.
    pub fn outline_physics(&self, draw: &mut dyn FnMut(Vec3, Vec3, Outlined)) {
        let Some(simulation) = self.physics.simulation() else { return };
        for (_, collider) in simulation.colliders.iter_enabled() {
            let Some(body) = collider.parent().map(|parent| &simulation.bodies[parent]) else { continue };
            let kind = match body {
                _ if collider.is_sensor() => Outlined::Sensor,
                body if body.is_fixed() => continue,
                body if body.is_kinematic() => Outlined::Moved,
                body if body.is_sleeping() => Outlined::Asleep,
                _ => Outlined::Awake,
            };
            let pose = *body.position() * *collider.position_wrt_parent().unwrap_or(&Pose::IDENTITY);
            for [from, to] in edges(collider.shape()) {
                draw(from_vector(pose * from), from_vector(pose * to), kind);
            }
        }
        for joint in simulation.joints.by_number.values().filter_map(|it| simulation.impulse_joints.get(it.handle)) {
            let base = *simulation.bodies[joint.body1()].position() * joint.data.local_frame1;
            let moving = &simulation.bodies[joint.body2()];
            let [at, from] = [base.translation, *moving.position() * joint.data.local_anchor2()].map(from_vector);
            draw(at, from, Outlined::Joint);
            draw(from, from_vector(moving.center_of_mass()), Outlined::Joint);
            // The longest arm is the joint's axis.
            for arm in [Vector::X * 3.0, Vector::Y, Vector::Z].map(|axis| from_vector(base.rotation * axis) * CROSS) {
                draw(at - arm, at + arm, Outlined::Joint);
            }
        }
    }
}

/// A mesh is shown by its model, and gets only its box.
fn edges(shape: &dyn Shape) -> Vec<[Vector; 2]> {
    let (points, lines) = match shape.as_typed_shape() {
        TypedShape::Ball(ball) => ball.to_outline(SIDES),
        TypedShape::Capsule(capsule) => capsule.to_outline(SIDES),
        TypedShape::ConvexPolyhedron(hull) => {
            let sides = hull.edges_adj_to_face().iter().map(|&edge| hull.edges()[edge as usize].vertices);
            (hull.points().to_vec(), sides.collect())
        }
        _ => shape.compute_local_aabb().to_outline(),
    };
    lines.into_iter().map(|line| line.map(|point| points[point as usize])).collect()
}
