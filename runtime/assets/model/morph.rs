//! Morph targets: other shapes of a geometry, mixed into it by weight before it is skinned.

use glam::Vec3;

use super::Geometry;
use crate::anim::Name;

/// How one vertex differs at a weight of 1, in the space in which vertices are stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MorphDelta {
    pub vertex: u32,
    pub position: Vec3,
    /// Added to the vertex's normal, and the sum is then normalised.
    pub normal: Vec3,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Morph {
    pub name: Name,
    /// In a geometry: sorted by vertex, one for each vertex that changes.
    pub deltas: Vec<MorphDelta>,
    /// The weight while nothing holds or keys one. The stored vertices are those of weight 0.
    pub default: f32,
    /// The farthest that it moves a vertex at a weight of 1. [`Geometry::with_morphs`] finds it.
    pub reach: f32,
}

impl Morph {
    pub fn new(name: Name, deltas: Vec<MorphDelta>) -> Self {
        Self { name, deltas, default: 0.0, reach: 0.0 }
    }

    /// How far a weight outside 0 to 1 can take a vertex beyond its joints' bounds.
    pub fn overshoot(&self, weight: f32) -> f32 {
        self.reach * (weight - weight.clamp(0.0, 1.0)).abs()
    }

    /// Sorts the deltas, adds up those of one vertex, and drops those that change nothing.
    fn tidy(&mut self) {
        self.deltas.sort_by_key(|delta| delta.vertex);
        self.deltas.dedup_by(|later, first| {
            let is_same = later.vertex == first.vertex;
            if is_same {
                first.position += later.position;
                first.normal += later.normal;
            }
            is_same
        });
        self.deltas.retain(|delta| delta.position != Vec3::ZERO || delta.normal != Vec3::ZERO);
        self.deltas.shrink_to_fit();
        self.reach = self.deltas.iter().map(|delta| delta.position.length()).fold(0.0, f32::max);
    }
}

impl Geometry {
    /// Adds morphs, whose deltas may come in any order. Those of one name become one, with the first's default.
    /// Each joint's bounds grow to hold its vertices under any weights from 0 to 1.
    pub fn with_morphs(mut self, morphs: impl IntoIterator<Item = Morph>) -> Self {
        self.morphs.extend(morphs);
        if self.morphs.is_empty() {
            return self;
        }
        self.morphs.sort_by(|a, b| a.name.cmp(&b.name));
        self.morphs.dedup_by(|later, first| {
            let is_same = later.name == first.name;
            if is_same {
                first.deltas.append(&mut later.deltas);
            }
            is_same
        });
        self.morphs.iter_mut().for_each(Morph::tidy);

        let mut extremes: Vec<[Vec3; 2]> = self.vertices.iter().map(|vertex| [vertex.position; 2]).collect();
        for delta in self.morphs.iter().flat_map(|morph| &morph.deltas) {
            let [low, high] = &mut extremes[delta.vertex as usize];
            *low += delta.position.min(Vec3::ZERO);
            *high += delta.position.max(Vec3::ZERO);
        }
        for (vertex, [low, high]) in self.vertices.iter().zip(extremes) {
            for (joint, _) in vertex.influences() {
                self.joints[joint].bounds = self.joints[joint].bounds.including(low).including(high);
            }
        }
        self
    }

    /// Each vertex's position before skinning, given the weight of each of [`Self::morphs`] by its index.
    pub fn morphed_positions(&self, weight: impl Fn(usize) -> f32) -> Vec<Vec3> {
        let mut positions: Vec<Vec3> = self.vertices.iter().map(|vertex| vertex.position).collect();
        for (index, morph) in self.morphs.iter().enumerate() {
            let weight = weight(index);
            if weight != 0.0 {
                morph.deltas.iter().for_each(|delta| positions[delta.vertex as usize] += delta.position * weight);
            }
        }
        positions
    }
}
