//! What a ragdoll's limbs meet: each other, other ragdolls and characters.

use rapier3d::parry::query::details::closest_points_segment_segment_with_locations;
use rapier3d::prelude::{ColliderHandle, PairFilterContext, Pose, Segment};

use super::placement::Isometry;
use super::{Ragdoll, Ragdolls};
use crate::assets::ragdoll::Capsule;
use crate::world::physics::owner::{CHARACTERS, LIMBS, Owner};
use crate::world::physics::simulation::Simulation;
use crate::world::physics::to_vector;

/// A part of a character's height, and metres a second: it steps over a limb that is lower and slower.
const UNDERFOOT: f32 = 0.4;
const LYING_SPEED: f32 = 1.5;

/// Nothing can stop a character's capsule, so it would shove a lying body along as if that weighed nothing.
pub fn is_stepped_over(pair: &PairFilterContext) -> bool {
    let is_under = |limb: ColliderHandle, character: ColliderHandle| {
        let (limb, character) = (&pair.colliders[limb], &pair.colliders[character]);
        limb.collision_groups().memberships == LIMBS
            && character.collision_groups().memberships.contains(CHARACTERS)
            && {
                let bounds = character.compute_aabb();
                limb.translation().y < bounds.mins.y + UNDERFOOT * bounds.extents().y
                    && limb.parent().is_some_and(|body| pair.bodies[body].linvel().length() < LYING_SPEED)
            }
    };
    is_under(pair.collider1, pair.collider2) || is_under(pair.collider2, pair.collider1)
}

impl Ragdolls {
    /// Whether two colliders meet, as far as ragdolls have a say.
    pub fn let_meet(&self, a: Owner, b: Owner) -> bool {
        let limb = |owner: Owner, index: u32| self.0.get(&owner.entity)?.limbs.get(index as usize);
        let (a, b) = if a.bone.is_some() { (a, b) } else { (b, a) };
        let Some(own) = a.bone.and_then(|first| limb(a, first)) else { return true };
        let Some(second) = b.bone else { return !own.buried_in.contains(&b.entity) };
        let is_ignored = a.entity == b.entity && own.ignored & (1 << second) != 0;
        // Two held limbs are where their clips want them.
        !is_ignored && (own.is_slack || limb(b, second).is_none_or(|other| other.is_slack))
    }
}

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
