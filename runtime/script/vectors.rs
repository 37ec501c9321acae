//! Arguments that are `x, y, z`: three numbers, or one `vec3` or list of three in their place.

use glam::{DVec2, DVec3, Vec3};
use mlua::Value;

use super::Call;
use crate::source::Faults;

impl Call<'_> {
    /// Three numbers, or a `vec3`.
    pub fn dvec3(&mut self) -> Result<DVec3, Faults> {
        let Value::Table(list) = self.peek() else {
            return Ok(DVec3::new(self.double()?, self.double()?, self.double()?));
        };
        if list.raw_len() != 3 {
            return self.expected("three numbers or a vec3");
        }
        let parts: [Value; 3] = [list.raw_get(1)?, list.raw_get(2)?, list.raw_get(3)?];
        self.arguments.pop_front();
        let mut vector = DVec3::ZERO;
        for (axis, part) in parts.into_iter().enumerate() {
            self.arguments.push_front(part);
            self.unpacked += usize::from(axis > 0);
            vector[axis] = self.double()?;
        }
        Ok(vector)
    }

    /// Three numbers, or a `vec3`.
    pub fn vec3(&mut self) -> Result<Vec3, Faults> {
        Ok(self.dvec3()?.as_vec3())
    }

    /// Three angles in degrees, a `vec3` of them, or a `quat`.
    pub fn rotation(&mut self) -> Result<DVec3, Faults> {
        if self.peek().as_table().is_none_or(|list| list.raw_len() != 4) {
            return self.dvec3();
        }
        let angles = self.read(|node| node.quat_angles().or_else(|| node.expected("three angles or a quat")))?;
        (self.taken, self.unpacked) = (self.taken + 2, self.unpacked + 2);
        Ok(angles)
    }

    /// Like [`Self::dvec3`], but a last number alone stands for all three.
    pub fn scale(&mut self) -> Result<DVec3, Faults> {
        match !self.peek().is_table() && self.arguments.iter().skip(1).all(Value::is_nil) {
            true => self.double().map(DVec3::splat),
            false => self.dvec3(),
        }
    }

    /// `x, z`, or a `vec3` whose height does not count.
    pub fn ground_point(&mut self) -> Result<DVec2, Faults> {
        if !self.peek().is_table() {
            return Ok(DVec2::new(self.double()?, self.double()?));
        }
        let point = self.read(crate::assets::scene::read_dvec3)?;
        (self.taken, self.unpacked) = (self.taken + 1, self.unpacked + 1);
        Ok(DVec2::new(point.x, point.z))
    }
}
