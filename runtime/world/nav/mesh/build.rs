//! Builds a tile with `rerecast`: from faces to voxels, to the cells that a walker fits on, to contours, to polygons.

use glam::DVec3;
use rerecast::{Aabb3d, AreaType, BuildContoursFlags, CompactHeightfield, HeightfieldBuilder, PolygonNavmesh};

use super::faces::{Face, Volume};
use super::grid::Grid;
use super::regions::partition;
use super::tile::{Beyond, Polygon, Region, Tile, Vertex};

/// The work of looking for a tile's solids, and of measuring them in voxels.
const LOOKING_COST: usize = 4;
const VOXEL_COST: usize = 100;
/// Cells by which a wall's edge may stray from the voxels. It is enough to make a slanting wall straight.
const EDGE_ERROR: f32 = 1.0;
const MOST_VERTICES: u16 = 8;
/// Marks a polygon's neighbour as a side of the tile.
const SIDE: u16 = 0x8000;

const TOO_MANY_STOREYS: &str = "more than 62 floors lie above one another; give some of them another tag";
const TOO_INTRICATE: &str = "the solids are too intricate to walk among; give them simpler colliders";

/// `is_solid` is asked about points in metres.
pub fn build(grid: &Grid, volume: &Volume, faces: &[Face], is_solid: &dyn Fn(DVec3) -> bool) -> Tile {
    if faces.is_empty() {
        return Tile { cost: LOOKING_COST, ..Tile::default() };
    }
    if let Some(level) = volume.plain_level(faces, grid.headroom) {
        return Tile::plain(level, LOOKING_COST + faces.len() / 8);
    }
    let cost = VOXEL_COST + faces.len() / 2;
    let tile = walkable_cells(grid, volume, faces).and_then(|mut field| {
        let regions = partition(&mut field, grid.border());
        // Voxels know only surfaces, and so find a floor inside each tall solid.
        let is_open = |region: &Region| {
            let (row, middle) = (&region.rows[0], f64::from(grid.border()) + 0.5);
            let waist = f64::from(row.levels[0] + grid.headroom / 2);
            let cell = DVec3::new(f64::from(row.first_x) + middle, waist, f64::from(region.first_z) + middle);
            !is_solid(volume.in_metres(cell))
        };
        let open: Vec<bool> = regions.iter().map(is_open).collect();
        // In a narrow place, two straightened edges can cross.
        let polygons = [EDGE_ERROR, 0.0].into_iter().find_map(|error| polygons(&field, &open, error));
        Ok(Tile { polygons: polygons.ok_or(TOO_INTRICATE)?, regions, cost, fault: None })
    });
    tile.unwrap_or_else(|fault| Tile { cost, fault: Some(fault), ..Tile::default() })
}

fn walkable_cells(grid: &Grid, volume: &Volume, faces: &[Face]) -> Result<CompactHeightfield, &'static str> {
    // Points go as arrays, since `rerecast` has its own version of `glam`.
    let aabb = Aabb3d { min: [0.0; 3].into(), max: volume.size.as_vec3().to_array().into() };
    let mut field = HeightfieldBuilder { aabb, cell_size: 1.0, cell_height: 1.0 }.build().or(Err(TOO_INTRICATE))?;
    // Ground goes first, or it would make walkable whatever steep thing stands on it.
    for area in [AreaType::DEFAULT_WALKABLE, AreaType::NOT_WALKABLE] {
        let faces = faces.iter().filter(|face| (face.up.abs() > grid.flattest_wall) == area.is_walkable());
        for triangle in faces.flat_map(Face::triangles) {
            let corners = triangle.map(|corner| corner.as_vec3().to_array().into());
            field.rasterize_triangle(corners, area, grid.climb).or(Err(TOO_INTRICATE))?;
        }
    }
    field.filter_low_hanging_walkable_obstacles(grid.climb);
    field.filter_walkable_low_height_spans(grid.headroom);
    let mut field = field.into_compact(grid.headroom, grid.climb).or(Err(TOO_MANY_STOREYS))?;
    drop_steep_banks(&mut field, grid.climb_across);
    field.erode_walkable_area(grid.radius);
    Ok(field)
}

/// A bank that is too steep and too high would pass for two steps. Recast's filter for it also narrows every plank.
fn drop_steep_banks(field: &mut CompactHeightfield, climb_across: u16) {
    for z in 0..field.height {
        for x in 0..field.width {
            for span in field.cell_at(x, z).index_range() {
                let level = |direction| {
                    let layer = field.spans[span].con(direction)?;
                    Some(field.spans[field.con_indices(x.into(), z.into(), direction, layer).2].y)
                };
                let is_steep =
                    |axis| level(axis).zip(level(axis + 2)).is_some_and(|(a, b)| a.abs_diff(b) > climb_across);
                if is_steep(0) || is_steep(1) {
                    field.areas[span] = AreaType::NOT_WALKABLE;
                }
            }
        }
    }
}

/// Of the regions that are `open`.
fn polygons(field: &CompactHeightfield, open: &[bool], error: f32) -> Option<Vec<Polygon>> {
    let mut outlines = field.build_contours(error, 0, BuildContoursFlags::empty());
    outlines.contours.retain(|contour| open[usize::from(contour.region.bits()) - 1]);
    // The flags ask for vertices on a tile's side to be removed, and `rerecast` can loop for ever in doing that.
    outlines.contours.iter_mut().flat_map(|contour| &mut contour.vertices).for_each(|(_, flags)| *flags = 0);
    let mesh = outlines.into_polygon_mesh(MOST_VERTICES).ok()?;
    let neighbours = mesh.polygon_neighbors.chunks(MOST_VERTICES.into());
    let polygons = mesh.polygons().zip(neighbours).zip(&mesh.regions).map(|((vertices, neighbours), region)| {
        let vertices = vertices.zip(neighbours).map(|(vertex, &neighbour)| {
            let [x, level, z] = mesh.vertices[usize::from(vertex)].to_array();
            let beyond = match neighbour {
                PolygonNavmesh::NO_CONNECTION => Beyond::Wall,
                SIDE.. => Beyond::Side((neighbour - SIDE) as u8),
                _ => Beyond::Polygon(neighbour),
            };
            Vertex { at: [x as u8, z as u8], is_corner: !has_room_around(field, [x, level, z]), beyond }
        });
        Some(Polygon { vertices: vertices.collect(), region: region.bits() - 1 }).filter(Polygon::is_convex)
    });
    polygons.collect()
}

/// Whether there is ground for two cells each way.
fn has_room_around(field: &CompactHeightfield, [x, level, z]: [u16; 3]) -> bool {
    let around = |at: u16| at + field.border_size - 2..at + field.border_size + 2;
    let is_ground = |span: usize| {
        field.areas[span].is_walkable() && field.spans[span].y.abs_diff(level) < field.walkable_height / 2
    };
    around(z).all(|z| around(x).all(|x| field.cell_at(x, z).index_range().any(is_ground)))
}
