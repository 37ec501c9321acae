//! A ragdoll that starts inside a solid. Contacts would push its limbs out on different sides, against their joints,
//! and that tug of war ends in an explosion.

use glam::Vec3;
use smallvec::SmallVec;

use super::placement::Isometry;
use super::{Limb, Ragdoll};
use crate::world::{EntityRef, World};

/// A part of a limb's radius. A solid that comes no nearer to its middle is left to the contacts.
const CORE: f32 = 0.2;
/// Parts of the ragdoll's size: the first move that is tried, the most that frees a limb, and the most that frees its
/// trunk.
const NEAREST: f32 = 0.02;
const FOR_A_LIMB: f32 = 0.3;
const FOR_THE_TRUNK: f32 = 30.0;
const WAYS: [[f32; 3]; 10] = [
    [0.0, 1.0, 0.0],
    [1.0, 0.0, 0.0],
    [-1.0, 0.0, 0.0],
    [0.0, 0.0, 1.0],
    [0.0, 0.0, -1.0],
    [0.7, 0.2, 0.7],
    [-0.7, 0.2, 0.7],
    [0.7, 0.2, -0.7],
    [-0.7, 0.2, -0.7],
    [0.0, -1.0, 0.0],
];

impl World {
    /// Moves a fallen ragdoll to the nearest place where it is in no solid, and has what is shown catch up. A limb that
    /// is still inside one, as in a narrow passage, passes through that until it is out.
    pub(super) fn dig_out(&mut self, entity: EntityRef, ragdoll: &mut Ragdoll) -> Option<()> {
        let simulation = self.physics.simulation()?;
        let places: Vec<Isometry> = ragdoll.limbs.iter().map(|limb| limb.place(simulation)).collect();
        let mut nearest_free = |farthest: f32, counts: &dyn Fn(usize) -> bool| {
            let distances =
                std::iter::successors(Some(NEAREST), |last| Some(last * 1.3).filter(|next| *next < farthest));
            let shifts = distances.flat_map(|distance| WAYS.map(|way| Vec3::from(way) * distance * ragdoll.size()));
            [Vec3::ZERO].into_iter().chain(shifts).find(|&shift| {
                let mut limbs = ragdoll.limbs.iter().zip(&places).enumerate().filter(|(index, _)| counts(*index));
                limbs.all(|(_, (limb, place))| self.solids_around(entity, ragdoll, limb, place.moved(shift)).is_empty())
            })
        };
        let is_trunk = |index: usize| index == 0 || ragdoll.layout.segments[index].is_trunk;
        // Legs that were left in a floor would hang there for good.
        let is_support = |index: usize| is_trunk(index) || ragdoll.layout.segments[index].is_foot;
        let shift = nearest_free(FOR_A_LIMB, &|_| true).or_else(|| nearest_free(FOR_THE_TRUNK, &is_support));
        let shift = shift.unwrap_or(Vec3::ZERO);

        ragdoll.lag -= shift;
        for (index, place) in places.into_iter().enumerate() {
            ragdoll.limbs[index].buried_in =
                self.solids_around(entity, ragdoll, &ragdoll.limbs[index], place.moved(shift));
            ragdoll.limbs[index].set_place(self.physics.simulation_mut()?, place.moved(shift));
        }
        Some(())
    }

    /// Has limbs meet the solids that they have come out of.
    pub(super) fn update_buried(&mut self, entity: EntityRef, ragdoll: &mut Ragdoll) -> Option<()> {
        for index in 0..ragdoll.limbs.len() {
            let limb = &ragdoll.limbs[index];
            if !limb.buried_in.is_empty() {
                let around = self.solids_around(entity, ragdoll, limb, limb.place(self.physics.simulation()?));
                ragdoll.limbs[index].buried_in.retain(|solid| around.contains(solid));
            }
        }
        Some(())
    }

    /// Those that a limb would be deep in at a place.
    fn solids_around(
        &mut self,
        entity: EntityRef,
        ragdoll: &Ragdoll,
        limb: &Limb,
        place: Isometry,
    ) -> SmallVec<[EntityRef; 1]> {
        let mut solids = SmallVec::<[EntityRef; 1]>::new();
        for capsule in limb.capsules.iter().map(|capsule| place.capsule(capsule)) {
            let (ends, radius) = (capsule.ends.map(|end| end.as_dvec3()), f64::from(CORE * capsule.radius));
            solids.extend(self.overlap_capsule(ends, radius, Some(&ragdoll.spec.against)));
        }
        solids.retain(|solid| !self.is_at_or_below(*solid, entity) && !self.is_ragdolled(*solid));
        solids
    }
}
