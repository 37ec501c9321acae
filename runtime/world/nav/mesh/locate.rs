//! Finds the place on the mesh that a point stands for.

use glam::{DVec3, IVec2, Vec3Swizzles};

use super::grid::{TILE, origin_of, raised, tile_at};
use super::{Mesh, PolygonId, Spot};

/// How many tiles each way the nearest place is looked for.
const FARTHEST_RING: i32 = 8;

impl Mesh<'_> {
    /// The ground of one who stands at a point, if against a wall, or jumps over it.
    pub fn ground_at(&mut self, point: DVec3) -> Option<Spot> {
        let height = self.grid.rise(self.grid.headroom);
        self.best(point, f64::from(self.grid.radius + 1), |spot| {
            let offset = point - spot.at;
            (-height / 2.0..=height).contains(&offset.y).then(|| offset.with_y(offset.y / 2.0).length())
        })
    }

    /// The nearest place within `reach`, among the polygons that count.
    pub fn nearest(&mut self, point: DVec3, reach: f64, counts: impl Fn(PolygonId) -> bool) -> Option<Spot> {
        self.best(point, reach, |spot| {
            Some(point.distance(spot.at)).filter(|&far| far <= reach && counts(spot.polygon))
        })
    }

    /// Where a walker at this point sets out from.
    pub fn start_at(&mut self, point: DVec3) -> Option<Spot> {
        self.ground_at(point).or_else(|| self.nearest(point, f64::MAX, |_| true))
    }

    /// Of each polygon's nearest point within `reach` as seen from above, the one with the least `distance`.
    fn best(&mut self, point: DVec3, mut reach: f64, distance: impl Fn(Spot) -> Option<f64>) -> Option<Spot> {
        let (plan, side) = (point.xz(), f64::from(TILE));
        let mut best: Option<(f64, Spot)> = None;
        for ring in 0..=FARTHEST_RING {
            if f64::from(ring - 1) * side > reach {
                break;
            }
            for key in ring_around(tile_at(plan), ring) {
                let local = plan - origin_of(key);
                if local.distance(local.map(|part| part.clamp(0.0, side))) > reach {
                    continue;
                }
                let tile = self.tile(key);
                self.work += tile.polygons.len();
                for (polygon, index) in tile.polygons.iter().zip(0..) {
                    let nearest = polygon.nearest_point(local);
                    if nearest.distance(local) > reach {
                        continue;
                    }
                    let at = raised(origin_of(key) + nearest, self.grid.height_of(tile.level(index, nearest)));
                    let spot = Spot { polygon: PolygonId { tile: key, index }, at };
                    if let Some(far) = distance(spot).filter(|&far| best.is_none_or(|(least, _)| far < least)) {
                        (best, reach) = (Some((far, spot)), reach.min(far));
                    }
                }
            }
        }
        best.map(|(_, spot)| spot)
    }
}

fn ring_around(centre: IVec2, ring: i32) -> impl Iterator<Item = IVec2> {
    (-ring..=ring).flat_map(move |z| {
        let stride = if z.abs() == ring { 1 } else { 2 * ring as usize };
        (-ring..=ring).step_by(stride).map(move |x| centre + IVec2::new(x, z))
    })
}
