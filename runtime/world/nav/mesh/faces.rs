//! The surfaces of solids, cut to a tile and its border.

use glam::{DVec3, IVec2, Vec3Swizzles};
use smallvec::SmallVec;

use super::grid::{Grid, LEVELS, TILE, origin_of, raised};
use crate::mesh::Aabb;
use crate::world::solids::{Shape, bounds_of};

type Corners = SmallVec<[DVec3; 6]>;

/// A convex polygon in a [`Volume`]'s voxels.
pub struct Face {
    pub corners: Corners,
    /// The y of its normal.
    pub up: f64,
}

/// The voxels of a tile and its border: x and z in cells and y in levels, from the least corner.
pub struct Volume {
    least: DVec3,
    voxel: DVec3,
    pub size: DVec3,
}

impl Volume {
    pub fn of(grid: &Grid, tile: IVec2) -> Volume {
        let side = f64::from(TILE + 2 * grid.border());
        Volume {
            least: grid.in_metres(raised(origin_of(tile) - f64::from(grid.border()), 0.0)).with_y(grid.lowest),
            voxel: DVec3::new(grid.cell, grid.level, grid.cell),
            size: DVec3::new(side, LEVELS, side),
        }
    }

    pub fn in_metres(&self, point: DVec3) -> DVec3 {
        self.least + point * self.voxel
    }

    pub fn bounds(&self) -> Aabb {
        bounds_of([self.least, self.in_metres(self.size)], 0.0)
    }

    /// They are cut in double precision, since `rerecast`'s would not do for a huge floor.
    pub fn faces<'a>(&self, shapes: impl Iterator<Item = &'a Shape>) -> Vec<Face> {
        let (mut faces, bounds) = (Vec::new(), self.bounds());
        for shape in shapes {
            shape.triangles_within(bounds, |triangle| {
                let mut corners = triangle.corners.iter().map(|&corner| (corner - self.least) / self.voxel).collect();
                for axis in 0..3 {
                    cut(&mut corners, axis, 0.0, 1.0);
                    cut(&mut corners, axis, self.size[axis], -1.0);
                }
                faces.extend((corners.len() > 2).then_some(Face { corners, up: triangle.normal.y }));
            });
        }
        faces
    }

    /// The level of the ground, if that is flat and open all over, with no other beneath. It needs no voxels.
    pub fn plain_level(&self, faces: &[Face], headroom: u16) -> Option<u16> {
        let top = faces.iter().flat_map(|face| &face.corners).map(|corner| corner.y).reduce(f64::max)?;
        let is_within = |face: &Face, depth: f64| face.corners.iter().all(|corner| corner.y > top - depth);
        let upward = || faces.iter().filter(|face| face.up > 1e-6);
        let covered: f64 = upward().filter(|face| is_within(face, 0.01)).map(Face::area).sum();
        let is_plain =
            (covered - self.size.x * self.size.z).abs() < 1e-3 && upward().all(|face| is_within(face, headroom.into()));
        is_plain.then_some(top.ceil() as u16)
    }
}

impl Face {
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.corners[1..].windows(2).map(|edge| [self.corners[0], edge[0], edge[1]])
    }

    /// As seen from above.
    fn area(&self) -> f64 {
        self.triangles().map(|[a, b, c]| (b - a).xz().perp_dot((c - a).xz()).abs() / 2.0).sum()
    }
}

/// Keeps what lies past `limit` along an axis, in the direction of `sign`.
fn cut(corners: &mut Corners, axis: usize, limit: f64, sign: f64) {
    let depth = |corner: DVec3| (corner[axis] - limit) * sign;
    if corners.iter().all(|&corner| depth(corner) >= 0.0) {
        return;
    }
    let whole = std::mem::take(corners);
    for (index, &from) in whole.iter().enumerate() {
        let to = whole[(index + 1) % whole.len()];
        corners.extend((depth(from) >= 0.0).then_some(from));
        if (depth(from) >= 0.0) != (depth(to) >= 0.0) {
            let mut crossing = from + (to - from) * (depth(from) / (depth(from) - depth(to)));
            crossing[axis] = limit;
            corners.push(crossing);
        }
    }
}

/// Tells a tile whose faces have changed from one that a moving solid has only come near.
pub fn digest(faces: &[Face]) -> u64 {
    let numbers = faces.iter().flat_map(|face| &face.corners).flat_map(|corner| corner.to_array());
    numbers.fold(1, |digest: u64, number| {
        let mixed = (digest ^ number.to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mixed ^ (mixed >> 29)
    })
}
