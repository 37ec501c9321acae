//! The navigation mesh: where a walker's centre can be, as convex polygons in square tiles.
//!
//! The mesh has no end. A tile is built when a search first reaches it, and again once its solids have changed.

mod build;
mod cache;
mod faces;
mod grid;
mod ground;
mod line;
mod locate;
mod regions;
mod tile;

use glam::{DVec2, DVec3, IVec2};
use smallvec::SmallVec;

pub use cache::Meshes;
pub use grid::{Grid, TILE, Walker, origin_of, raised, tile_at};
pub use ground::{Ground, Version};
pub use tile::Beyond;
use tile::{SIDES, Tile, Vertex};

/// Points that are this many cells apart are the same but for rounding.
pub const ROUNDING: f64 = 1e-5;

/// The mesh for one walker, during one search.
pub struct Mesh<'a> {
    pub grid: Grid,
    pub ground: Ground<'a>,
    pub version: Version,
    tiles: &'a mut cache::Tiles,
    /// One for each polygon that the search has looked at, and the cost of each tile, whether it was built or kept.
    pub work: usize,
    /// Why a tile could not be built.
    pub fault: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PolygonId {
    pub tile: IVec2,
    pub index: u16,
}

/// A point on the mesh, in cells.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub polygon: PolygonId,
    pub at: DVec3,
}

#[derive(Clone, Copy, Debug)]
pub struct End {
    pub at: DVec2,
    /// Whether it may touch a wall.
    pub is_corner: bool,
}

/// A stretch of a polygon's outline.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// Left and right, as seen from inside. To the left of +x is +z.
    pub ends: [End; 2],
    /// `None` at a wall or a ledge.
    pub beyond: Option<PolygonId>,
}

impl Edge {
    pub fn points(&self) -> [DVec2; 2] {
        self.ends.map(|end| end.at)
    }
}

impl Mesh<'_> {
    pub fn spot(&mut self, polygon: PolygonId, point: DVec2) -> Spot {
        let level = self.tile(polygon.tile).level(polygon.index, point - origin_of(polygon.tile));
        Spot { polygon, at: raised(point, self.grid.height_of(level)) }
    }

    pub fn nearest_in(&mut self, polygon: PolygonId, point: DVec2) -> Spot {
        let (tile, origin) = (self.tile(polygon.tile), origin_of(polygon.tile));
        let nearest = tile.polygons[usize::from(polygon.index)].nearest_point(point - origin);
        Spot { polygon, at: raised(origin + nearest, self.grid.height_of(tile.level(polygon.index, nearest))) }
    }

    pub fn is_level(&mut self, polygon: PolygonId) -> bool {
        self.tile(polygon.tile).is_level(polygon.index)
    }

    /// A polygon's outline. The tile beyond an edge is built only if that edge is `wanted`.
    pub fn edges(&mut self, polygon: PolygonId, wanted: impl Fn([DVec2; 2]) -> bool) -> SmallVec<[Edge; 8]> {
        self.work += 1;
        let (tile, mut edges) = (self.tile(polygon.tile), SmallVec::new());
        for vertices in tile.polygons[usize::from(polygon.index)].edges() {
            let ends = ends_of(polygon.tile, vertices);
            if !wanted(ends.map(|end| end.at)) {
                continue;
            }
            let count = edges.len();
            match vertices[0].beyond {
                Beyond::Wall => {}
                Beyond::Polygon(index) => edges.push(Edge { ends, beyond: Some(PolygonId { index, ..polygon }) }),
                Beyond::Side(side) => self.join_across(&tile, polygon, ends, side, &mut edges),
            }
            if edges.len() == count {
                edges.push(Edge { ends, beyond: None });
            }
        }
        edges
    }

    /// Adds the stretches of an edge on a tile's side at which it meets the polygons of the next tile.
    fn join_across(&mut self, own: &Tile, from: PolygonId, ends: [End; 2], side: u8, edges: &mut SmallVec<[Edge; 8]>) {
        let key = from.tile + SIDES[usize::from(side)];
        let (tile, along) = (self.tile(key), ends[1].at - ends[0].at);
        let inner = |a: End, b: End, sign: f64| match (b.at - a.at).dot(along) * sign {
            0.0 => End { is_corner: a.is_corner || b.is_corner, ..a },
            ahead if ahead > 0.0 => b,
            _ => a,
        };
        for (polygon, index) in tile.polygons.iter().zip(0..) {
            for facing in polygon.edges().filter(|[first, _]| first.beyond == Beyond::Side(side ^ 2)) {
                let [right, left] = ends_of(key, facing);
                let shared = [inner(ends[0], left, 1.0), inner(ends[1], right, -1.0)];
                let middle = shared[0].at.midpoint(shared[1].at);
                let rise = || {
                    let level = own.level(from.index, middle - origin_of(from.tile));
                    level.abs_diff(tile.level(index, middle - origin_of(key)))
                };
                // Floors that lie above one another are a walker's height apart.
                if (shared[1].at - shared[0].at).dot(along) > 0.0
                    && rise() <= self.grid.climb.max(self.grid.headroom / 2)
                {
                    edges.push(Edge { ends: shared, beyond: Some(PolygonId { tile: key, index }) });
                }
            }
        }
    }
}

fn ends_of(tile: IVec2, vertices: [Vertex; 2]) -> [End; 2] {
    vertices.map(|vertex| End { at: origin_of(tile) + vertex.point(), is_corner: vertex.is_corner })
}
