//! A rotation as a cart gives it: three angles in degrees, or from Lua a `quat`.

use glam::{DMat3, DQuat, DVec3};

use super::types::{Type, spelled};
use crate::source::{Data, Node};

/// How far from 1 the squared length of a quaternion may be. One that was typed with three decimals is within it.
const LENGTH_TOLERANCE: f64 = 0.01;

impl Node<'_> {
    /// The angles of a `quat`, which is a Lua list of x, y, z and w. It records no fault for anything else.
    pub fn quat_angles(self) -> Option<DVec3> {
        let number = |index: usize| match self.value.items()[index].data {
            Data::Integer(number) => Some(number as f64),
            Data::Float(number) => Some(number),
            _ => None,
        };
        if self.value.items().len() != 4 || !self.is_from_lua() {
            return None;
        }
        angles_of_quat([number(0)?, number(1)?, number(2)?, number(3)?])
    }
}

/// Three `angles`, or a `quat` in their place.
pub fn rotation<'a>(angles: impl Type<'a, DVec3>) -> impl Type<'a, DVec3> {
    let read = move |node: Node<'a>| node.quat_angles().or_else(|| angles.read(node));
    spelled(read, move || angles.schema(), move |value| angles.spell(value))
}

/// The angles of x, y, z and w, if those are a rotation.
pub fn angles_of_quat(numbers: [f64; 4]) -> Option<DVec3> {
    let quat = DQuat::from_array(numbers);
    ((quat.length_squared() - 1.0).abs() < LENGTH_TOLERANCE).then(|| angles_of(quat.normalize()))
}

/// Z turns first, then X, then Y. X is within ±90°.
fn angles_of(quat: DQuat) -> DVec3 {
    let DMat3 { x_axis, y_axis, z_axis } = DMat3::from_quat(quat);
    let level = libm::hypot(z_axis.x, z_axis.z);
    // Pointing straight up or down, yaw and roll are one turn: call it yaw.
    let (yaw, roll) = match level > 1e-8 {
        true => (libm::atan2(z_axis.x, z_axis.z), libm::atan2(x_axis.y, y_axis.y)),
        false => (libm::atan2(-x_axis.z, x_axis.x), 0.0),
    };
    // Rounded so that a quarter turn reads back as 90. Adding zero turns -0 into 0.
    DVec3::new(libm::atan2(-z_axis.y, level), yaw, roll).map(|angle| (angle.to_degrees() * 1e9).round() / 1e9) + 0.0
}

/// The way to write the same rotation that is nearest to `near`, so that going from one to the other takes no detour.
pub fn nearest_angles(angles: DVec3, near: DVec3) -> DVec3 {
    let over_the_top = DVec3::new(180.0 - angles.x, angles.y + 180.0, angles.z + 180.0);
    let [first, second] = [angles, over_the_top].map(|angles| angles + ((near - angles) / 360.0).round() * 360.0);
    if first.distance_squared(near) <= second.distance_squared(near) { first } else { second }
}
