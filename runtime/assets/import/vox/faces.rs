//! The faces of voxels that show, with neighbours of one colour merged into rectangles.

use dot_vox::Voxel;
use glam::{IVec3, Vec3};

use super::{MaterialKind, Palette};
use crate::source::limits;

const SIDE: i32 = 256;

pub struct Face {
    /// Counter-clockwise from outside.
    pub corners: [Vec3; 4],
    pub normal: Vec3,
    pub color: u8,
}

/// Room for the largest object. It is empty between calls, so that a small one costs only its own voxels.
pub struct Grid {
    /// 0, or the index in the palette plus 1.
    colors: Vec<u8>,
    /// A bit for each direction in which a cell's face is in a rectangle already.
    covered: Vec<u8>,
}

impl Default for Grid {
    fn default() -> Self {
        let cells = (SIDE * SIDE * SIDE) as usize;
        Self { colors: vec![0; cells], covered: vec![0; cells] }
    }
}

fn cell(at: IVec3) -> Option<usize> {
    ((at.x | at.y | at.z) & !(SIDE - 1) == 0).then(|| (at.x + SIDE * (at.y + SIDE * at.z)) as usize)
}

impl Grid {
    /// Stops once they are past the limit of triangles.
    pub fn faces(&mut self, voxels: &[Voxel], palette: &Palette) -> Vec<Face> {
        let mut cells: Vec<u32> = voxels.iter().map(|it| u32::from_le_bytes([it.x, it.y, it.z, 0])).collect();
        cells.iter().zip(voxels).for_each(|(&cell, voxel)| self.colors[cell as usize] = voxel.i.saturating_add(1));
        // In this order a rectangle is met at its least corner.
        cells.sort_unstable();
        let mut faces = Vec::new();
        for [x, y, z, _] in cells.iter().map(|cell| cell.to_le_bytes().map(i32::from)) {
            faces.extend((0..6).filter_map(|direction| self.grow(IVec3::new(x, y, z), direction, palette)));
            if 2 * faces.len() > limits::TRIANGLES {
                break;
            }
        }
        cells.iter().for_each(|&cell| (self.colors[cell as usize], self.covered[cell as usize]) = (0, 0));
        faces
    }

    /// The rectangle that starts at this face of a voxel, unless that is hidden or covered.
    fn grow(&mut self, start: IVec3, direction: usize, palette: &Palette) -> Option<Face> {
        let (axis, is_positive, bit) = (direction / 2, direction.is_multiple_of(2), 1 << direction);
        let [out, u, v] = [axis, axis + 1, axis + 2].map(|axis| IVec3::AXES[axis % 3]);
        let normal = if is_positive { out } else { -out };
        let color = self.colors[cell(start)?];
        let is_glass = |color: u8| palette[usize::from(color - 1)].1 == MaterialKind::Glass;
        let is_open = |at: IVec3| {
            let beyond = cell(at + normal).map_or(0, |cell| self.colors[cell]);
            (beyond == 0 || is_glass(beyond) && !is_glass(color))
                && cell(at).is_some_and(|cell| self.colors[cell] == color && self.covered[cell] & bit == 0)
        };
        let width = (0..SIDE).take_while(|&step| is_open(start + u * step)).count() as i32;
        if width == 0 {
            return None;
        }
        let row = move |row: i32| (0..width).map(move |step| start + u * step + v * row);
        let height = (0..SIDE).take_while(|&at| row(at).all(is_open)).count() as i32;
        (0..height).flat_map(row).filter_map(cell).for_each(|cell| self.covered[cell] |= bit);
        let (first, across, up) =
            if is_positive { (start + out, u * width, v * height) } else { (start, v * height, u * width) };
        let corners = [first, first + across, first + across + up, first + up].map(|corner| corner.as_vec3());
        Some(Face { corners, normal: normal.as_vec3(), color: color - 1 })
    }
}
