//! Which of a ragdoll's own limbs meet.

use rapier3d::parry::query::details::closest_points_segment_segment_with_locations;
use rapier3d::prelude::{Pose, Segment};

use super::Ragdoll;
use super::placement::Isometry;
use crate::assets::ragdoll::Capsule;
use crate::world::physics::simulation::Simulation;
use crate::world::physics::to_vector;

impl Ragdoll {
    /// Limbs that start inside each other would burst apart.
    pub(super) fn ignore_overlaps(&mut self, simulation: &Simulation) {
        let places = self.places(simulation);
        for (a, b) in (0..self.limbs.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            if self.are_neighbours(a, b) || self.gap(&places, a, b) < 0.0 {
                self.limbs[a].ignored |= 1 << b;
                self.limbs[b].ignored |= 1 << a;
            }
        }
    }

    /// They meet once they have come apart.
    pub(super) fn update_ignored(&mut self, simulation: &Simulation) {
        let mut places: Option<Vec<Isometry>> = None;
        for a in 0..self.limbs.len() {
            let mut earlier = self.limbs[a].ignored & ((1 << a) - 1);
            while earlier != 0 {
                let b = earlier.trailing_zeros() as usize;
                earlier &= earlier - 1;
                if !self.are_neighbours(a, b)
                    && self.gap(places.get_or_insert_with(|| self.places(simulation)), a, b) > 0.0
                {
                    self.limbs[a].ignored &= !(1 << b);
                    self.limbs[b].ignored &= !(1 << a);
                }
            }
        }
    }

    /// Whether their joints' limits keep them apart. `b` is the earlier.
    fn are_neighbours(&self, a: usize, b: usize) -> bool {
        let (own, other) = (&self.layout.segments[a], &self.layout.segments[b]);
        let is_grandparent = own.parent.is_some_and(|parent| {
            let between = &self.layout.segments[parent];
            between.parent == Some(b) && between.is_trunk
        });
        // A thigh, and the waist that hangs on the same hips.
        let is_beside_trunk = own.parent == other.parent && (own.is_trunk || other.is_trunk);
        own.parent == Some(b) || is_grandparent || is_beside_trunk
    }

    /// The metres between two limbs.
    fn gap(&self, places: &[Isometry], a: usize, b: usize) -> f32 {
        let capsules = |limb: usize| self.limbs[limb].capsules.iter().map(move |capsule| places[limb].capsule(capsule));
        capsules(a).flat_map(|own| capsules(b).map(move |other| gap(own, other))).fold(f32::INFINITY, f32::min)
    }
}

fn gap(a: Capsule, b: Capsule) -> f32 {
    let [first, second] = [a, b].map(|capsule| Segment::new(to_vector(capsule.ends[0]), to_vector(capsule.ends[1])));
    let (on_first, on_second) = closest_points_segment_segment_with_locations(&Pose::IDENTITY, &first, &second);
    first.point_at(&on_first).distance(second.point_at(&on_second)) - a.radius - b.radius
}
