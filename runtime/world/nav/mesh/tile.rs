//! A square of the navigation mesh: convex polygons on which a walker's centre can be, and the ground's heights.

use glam::{DVec2, IVec2};
use smallvec::SmallVec;

use super::grid::TILE;
use crate::world::nav::footprint::nearest_on_segment;

/// The tile beyond each side, in Recast's order.
pub const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::Y, IVec2::X, IVec2::NEG_Y];

/// Its points are in cells from its least corner.
#[derive(Debug, Default)]
pub struct Tile {
    pub polygons: Vec<Polygon>,
    pub regions: Vec<Region>,
    /// What it takes to build, in the units of [`super::Mesh::work`].
    pub cost: usize,
    /// Why it has no polygons, where it should.
    pub fault: Option<&'static str>,
}

#[derive(Debug)]
pub struct Polygon {
    /// They turn from +z toward +x, so seen from inside, an edge runs from left to right.
    pub vertices: SmallVec<[Vertex; 8]>,
    pub region: u16,
}

#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    pub at: [u8; 2],
    /// Whether it may touch a wall. A shortest way bends nowhere else.
    pub is_corner: bool,
    /// What lies beyond the edge to the next vertex.
    pub beyond: Beyond,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Beyond {
    Wall,
    Polygon(u16),
    /// An index of [`SIDES`].
    Side(u8),
}

/// A patch of ground with one run of cells in each of its rows.
#[derive(Debug)]
pub struct Region {
    pub first_z: u16,
    pub rows: Vec<Row>,
}

#[derive(Debug)]
pub struct Row {
    pub first_x: u16,
    /// Cells past the last have its level.
    pub levels: SmallVec<[u16; 8]>,
}

impl Tile {
    /// Open, level ground.
    pub fn plain(level: u16, cost: usize) -> Tile {
        let side = TILE as u8;
        let vertices = [[0, 0], [0, side], [side, side], [side, 0]].into_iter().zip(0..);
        let vertices = vertices.map(|(at, side)| Vertex { at, is_corner: false, beyond: Beyond::Side(side) });
        let rows = vec![Row { first_x: 0, levels: SmallVec::from_slice(&[level]) }];
        let polygons = vec![Polygon { vertices: vertices.collect(), region: 0 }];
        Tile { polygons, regions: vec![Region { first_z: 0, rows }], cost, fault: None }
    }

    /// The level of a polygon's ground at or near a point.
    pub fn level(&self, polygon: u16, point: DVec2) -> u16 {
        let region = &self.regions[usize::from(self.polygons[usize::from(polygon)].region)];
        let index = |at: f64, first: u16, count: usize| ((at - f64::from(first)) as usize).min(count - 1);
        let row = &region.rows[index(point.y, region.first_z, region.rows.len())];
        row.levels[index(point.x, row.first_x, row.levels.len())]
    }

    pub fn is_level(&self, polygon: u16) -> bool {
        let rows = &self.regions[usize::from(self.polygons[usize::from(polygon)].region)].rows;
        rows.iter().all(|row| row.levels[..] == rows[0].levels[..1])
    }
}

impl Vertex {
    pub fn point(&self) -> DVec2 {
        DVec2::from(self.at.map(f64::from))
    }
}

impl Polygon {
    pub fn edges(&self) -> impl Iterator<Item = [Vertex; 2]> {
        let next = self.vertices[1..].iter().chain(&self.vertices[..1]);
        self.vertices.iter().zip(next).map(|(&left, &right)| [left, right])
    }

    /// Whether it turns the right way at each vertex, and has an area.
    pub fn is_convex(&self) -> bool {
        let sides = || self.edges().flat_map(|edge| self.vertices.iter().map(move |other| side(edge, other.point())));
        sides().all(|side| side <= 0.0) && sides().any(|side| side < 0.0)
    }

    pub fn nearest_point(&self, point: DVec2) -> DVec2 {
        let facing = self.edges().filter(|&edge| side(edge, point) > 0.0);
        let nearest = facing.map(|edge| nearest_on_segment(point, edge.map(|end| end.point())));
        nearest.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))).unwrap_or(point)
    }
}

/// Above 0 for a point beyond the edge.
fn side([left, right]: [Vertex; 2], point: DVec2) -> f64 {
    (right.point() - left.point()).perp_dot(point - left.point())
}
