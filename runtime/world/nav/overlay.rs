//! What F3 shows of routes and the mesh.

use glam::{DVec3, IVec2, Vec3Swizzles};

use super::Navigation;
use super::mesh::{Beyond, Ground, Mesh, PolygonId, origin_of, tile_at};
use super::route::Route;
use crate::world::World;

/// How many tiles each way from the camera's are shown.
const TILES_SHOWN: i32 = 12;
const ROUTES_SHOWN: usize = 16;
const SECONDS_SHOWN: u64 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stroke {
    /// Where the mesh ends.
    Rim,
    /// Between two of its polygons.
    Seam,
    Route,
    /// A route that stops short of its goal.
    ShortRoute,
}

impl Navigation {
    pub(super) fn note_route(&mut self, tick: u64, route: &Route) {
        if self.recent.len() == ROUTES_SHOWN {
            self.recent.pop_front();
        }
        self.recent.push_back((tick, route.clone()));
    }
}

impl World {
    /// The routes in use, and the tiles near `eye` that searches have reached. It changes nothing in a run.
    pub fn navigation_lines(&mut self, eye: DVec3) -> Vec<([DVec3; 2], Stroke)> {
        let mut lines = Vec::new();
        if !cfg!(feature = "physics") {
            return lines;
        }
        let mut meshes = std::mem::take(&mut self.navigation.meshes);
        for (grid, tag) in meshes.kinds() {
            outline(&mut meshes.open(grid, Ground { world: self, tag: &tag }), eye, &mut lines);
        }
        self.navigation.meshes = meshes;
        let since = self.clock.tick.saturating_sub(SECONDS_SHOWN * u64::from(self.clock.rate));
        let recent = self.navigation.recent.iter().filter(|(tick, _)| *tick >= since);
        for route in recent.map(|(_, route)| route.clone()).chain(self.followed_routes()) {
            let stroke = if route.reaches_goal { Stroke::Route } else { Stroke::ShortRoute };
            lines.extend(route.points.windows(2).map(|leg| ([leg[0], leg[1]], stroke)));
        }
        lines
    }
}

fn outline(mesh: &mut Mesh, eye: DVec3, lines: &mut Vec<([DVec3; 2], Stroke)>) {
    let (grid, around) = (mesh.grid, -TILES_SHOWN..=TILES_SHOWN);
    let centre = tile_at(grid.in_cells(eye).xz().clamp_length_max(1e10));
    for tile in around.clone().flat_map(|z| around.clone().map(move |x| centre + IVec2::new(x, z))) {
        if !mesh.has_built(tile) {
            continue;
        }
        let built = mesh.tile(tile);
        for (polygon, index) in built.polygons.iter().zip(0..) {
            for edge in polygon.edges() {
                let ends = edge.map(|end| mesh.spot(PolygonId { tile, index }, origin_of(tile) + end.point()).at);
                let stroke = if edge[0].beyond == Beyond::Wall { Stroke::Rim } else { Stroke::Seam };
                lines.push((ends.map(|end| grid.in_metres(end + DVec3::Y / 4.0)), stroke));
            }
        }
    }
}
