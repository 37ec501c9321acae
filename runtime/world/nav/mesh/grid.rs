//! The voxels in which the ground is measured for a walker of some size.
//!
//! A mesh's points are in cells, on all three axes. Its stored heights are in levels, which are finer.

use std::sync::Arc;

use glam::{DVec2, DVec3, IVec2};

/// Cells along a tile's side.
pub const TILE: u16 = 32;
/// Levels from the lowest height that a mesh knows to the highest. Recast counts them in 16 bits.
pub const LEVELS: f64 = 64_000.0;
/// Levels in a walker's height, at least. There are never twice as many.
const LEVELS_A_WALKER: f64 = 100.0;

/// Who is to walk, and among what.
#[derive(Clone, Debug, PartialEq)]
pub struct Walker {
    pub radius: f64,
    pub height: f64,
    pub step: f64,
    /// In degrees.
    pub max_slope: f64,
    /// The tag of the solids that are its ground and its obstacles.
    pub tag: Arc<str>,
}

impl Walker {
    pub const LARGEST: f64 = 1000.0;
    pub const LEAST_HEIGHT: f64 = 0.01;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// Metres in a cell.
    pub cell: f64,
    /// Metres in a level.
    pub level: f64,
    /// The height of level 0, in metres.
    pub lowest: f64,
    /// The walker's radius, in cells.
    pub radius: u16,
    /// The most that neighbouring cells may differ, in levels.
    pub climb: u16,
    /// The same for the cells on either side of one.
    pub climb_across: u16,
    /// The walker's height, in levels.
    pub headroom: u16,
    /// A surface whose normal has a greater y than this is ground.
    pub flattest_wall: f64,
}

impl Grid {
    /// Its levels reach at least 78 times the walker's height above and below `y`.
    pub fn new(walker: &Walker, y: f64) -> Grid {
        let slope = walker.max_slope.min(89.0).to_radians();
        let gradient = libm::tan(slope);
        // Cells must be narrow enough that the steepest slope rises by no more than a step in each.
        let cells = (walker.radius * gradient / walker.step.max(1e-3)).ceil().clamp(3.0, 8.0);
        let cell = (walker.radius / cells).max(walker.height.min(1.8) / 36.0);
        let coarsest = walker.height / LEVELS_A_WALKER;
        let rise = walker.step.max(cell * gradient.min(2.0) + coarsest).min(0.9 * walker.height);
        let climb = (rise / coarsest).ceil();
        let level = rise / climb;
        let middle = (y / level / (LEVELS / 2.0)).round() * (LEVELS / 2.0);
        Grid {
            cell,
            level,
            // Round heights lie in the middle of a level, where rounding can't move them to the next.
            lowest: (middle - LEVELS / 2.0 - 0.5) * level,
            radius: (walker.radius / cell - 1e-6).ceil().max(1.0) as u16,
            climb: climb as u16,
            climb_across: climb.max((2.0 * cell * gradient / level).ceil() + 1.0) as u16,
            headroom: (walker.height / level - 1e-6).ceil() as u16 - 1,
            flattest_wall: libm::cos(slope) - 1e-6,
        }
    }

    /// Likewise, a wall at a round number lies in the middle of a cell.
    pub fn in_cells(&self, point: DVec3) -> DVec3 {
        point / self.cell + DVec3::new(0.5, 0.0, 0.5)
    }

    pub fn in_metres(&self, point: DVec3) -> DVec3 {
        (point - DVec3::new(0.5, 0.0, 0.5)) * self.cell
    }

    /// A number of levels, in cells.
    pub fn rise(&self, levels: u16) -> f64 {
        f64::from(levels) * self.level / self.cell
    }

    /// The height in cells of ground that was rounded up to a level.
    pub fn height_of(&self, level: u16) -> f64 {
        (self.lowest + (f64::from(level) - 0.5) * self.level) / self.cell
    }

    /// Cells round a tile that are measured with it, so that it agrees with its neighbours.
    pub fn border(&self) -> u16 {
        self.radius + 3
    }
}

pub fn tile_at(point: DVec2) -> IVec2 {
    (point / f64::from(TILE)).floor().as_ivec2()
}

/// The tile's least corner.
pub fn origin_of(tile: IVec2) -> DVec2 {
    tile.as_dvec2() * f64::from(TILE)
}

/// A point on the ground plan, at a height.
pub fn raised(point: DVec2, y: f64) -> DVec3 {
    DVec3::new(point.x, y, point.y)
}
