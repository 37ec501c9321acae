//! Axis-aligned bounding boxes.

use glam::{Affine3A, Vec3, Vec3A};

/// The box between two corners. It holds nothing while `min` is above `max`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    pub min: Vec3,
    pub max: Vec3,
}

impl Default for Aabb {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Aabb {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    pub fn new(min: Vec3, max: Vec3) -> Self {
        Self { min, max }
    }

    /// The smallest box that holds every point.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::including)
    }

    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    /// An empty box is not.
    pub fn is_finite(self) -> bool {
        self.min.is_finite() && self.max.is_finite()
    }

    pub fn including(self, point: Vec3) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The origin for an empty box.
    pub fn center(self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { self.min.midpoint(self.max) }
    }

    /// Zero for an empty box.
    pub fn size(self) -> Vec3 {
        (self.max - self.min).max(Vec3::ZERO)
    }

    pub fn corners(self) -> [Vec3; 8] {
        let pick = |high: bool, axis: usize| if high { self.max[axis] } else { self.min[axis] };
        std::array::from_fn(|i| Vec3::new(pick(i & 4 != 0, 0), pick(i & 2 != 0, 1), pick(i & 1 != 0, 2)))
    }

    /// The box around this one once it is moved, turned and scaled.
    pub fn transformed(self, matrix: &Affine3A) -> Self {
        if self.is_empty() {
            return self;
        }
        // Summing each axis's extremes keeps an unturned box exact, which a centre and half size would not.
        let (mut min, mut max) = (Vec3A::ZERO, Vec3A::ZERO);
        for axis in 0..3 {
            let column = matrix.matrix3.col(axis);
            let (low, high) = (column * self.min[axis], column * self.max[axis]);
            min += low.min(high);
            max += low.max(high);
        }
        Self { min: (min + matrix.translation).into(), max: (max + matrix.translation).into() }
    }

    /// Boxes that only touch don't overlap.
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    /// The point of the box that is nearest to `point`.
    pub fn nearest(self, point: Vec3) -> Vec3 {
        point.max(self.min).min(self.max)
    }
}
