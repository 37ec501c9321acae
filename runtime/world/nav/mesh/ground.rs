//! The solids that a mesh is made of.

use glam::DVec3;
use smallvec::SmallVec;

use crate::mesh::Aabb;
use crate::world::World;
use crate::world::solids::{CHARACTER, Ray, Shape, bounds_of};

/// The solids with a tag that are not characters, as of the last [`World::refresh_solids`].
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub world: &'a World,
    pub tag: &'a str,
}

/// It differs whenever the ground may.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Version {
    stamp: u64,
    /// The index keeps a despawned solid until step 5.
    despawns: u64,
}

pub struct Piece<'a> {
    id: u64,
    pub stamp: u64,
    pub shape: &'a Shape,
}

impl<'a> Ground<'a> {
    pub fn version(self) -> Version {
        let stamp = self.world.solids.group(Some(self.tag)).map_or(0, |group| group.stamp);
        Version { stamp, despawns: self.world.entities.despawn_count() }
    }

    /// Those that may lie in a region, in id order.
    pub fn solids(self, region: Aabb) -> SmallVec<[Piece<'a>; 8]> {
        let mut pieces: SmallVec<[Piece; 8]> = SmallVec::new();
        let Some(group) = self.world.solids.group(Some(self.tag)) else { return pieces };
        group.tree.within(region, |slot| {
            let solid = group.solid(slot);
            let counts = self.world.entities.get(solid.entity).is_some_and(|entity| !entity.has_tag(CHARACTER));
            let shape = solid.shape.as_ref().filter(|_| counts);
            pieces.extend(shape.map(|shape| Piece { id: solid.entity.id, stamp: solid.stamp, shape }));
        });
        pieces.sort_unstable_by_key(|piece| piece.id);
        pieces
    }

    /// The highest surface within `reach` above or below a point.
    pub fn surface(self, point: DVec3, reach: f64) -> Option<DVec3> {
        let ray = Ray { origin: point + DVec3::Y * reach, direction: DVec3::NEG_Y };
        let solids = self.solids(bounds_of([ray.origin, ray.at(2.0 * reach)], 0.0));
        let depths = solids.iter().filter_map(|solid| solid.shape.ray_hit(&ray, 2.0 * reach));
        depths.map(|hit| hit.distance).reduce(f64::min).map(|depth| ray.at(depth))
    }
}
