//! Morph targets: what they do to a primitive's vertices, and their cubic keys.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::Vec3;

use crate::anim::{Ease, Key, direction};
use crate::assets::model::MorphDelta;
use crate::mesh::Vertex;

/// The vertices that a target changes, by their numbers in the file, and by how much.
pub type Displacements = Rc<[(u32, Vec3)]>;

/// The vertices that one primitive has become.
pub struct Copies<'a> {
    /// The geometry's vertices, all of them.
    pub vertices: &'a [Vertex],
    /// Sorted: a vertex's number in the file, and the index of a vertex made from it.
    pub sources: Vec<(u32, u32)>,
}

impl Copies<'_> {
    fn spread<'a>(&'a self, displacements: &'a [(u32, Vec3)]) -> impl Iterator<Item = (u32, Vec3)> + 'a {
        displacements.iter().flat_map(move |&(source, by)| {
            let from_its_first = &self.sources[self.sources.partition_point(|(other, _)| *other < source)..];
            from_its_first.iter().take_while(move |(own, _)| *own == source).map(move |&(_, vertex)| (vertex, by))
        })
    }

    /// For a primitive with normals, which stay as they are unless the target has some too.
    pub fn deltas(&self, positions: &[(u32, Vec3)], normals: &[(u32, Vec3)]) -> Vec<MorphDelta> {
        let moves = self.spread(positions).map(|(vertex, by)| MorphDelta { vertex, position: by, normal: Vec3::ZERO });
        let turns = self.spread(normals).map(|(vertex, by)| MorphDelta { vertex, position: Vec3::ZERO, normal: by });
        moves.chain(turns).collect()
    }

    /// For one with none. Its triangles have three vertices each, from `first` on, and take their new planes' normals.
    pub fn flat_deltas(&self, positions: &[(u32, Vec3)], first: u32) -> Vec<MorphDelta> {
        let mut triangles = BTreeMap::<u32, [Vec3; 3]>::new();
        for (vertex, by) in self.spread(positions) {
            let corner = (vertex - first) % 3;
            triangles.entry(vertex - corner).or_default()[corner as usize] = by;
        }
        let of_triangle = |(start, moves): (u32, [Vec3; 3])| {
            let corners = &self.vertices[start as usize..][..3];
            let [a, b, c] = [0, 1, 2].map(|corner| corners[corner].position + moves[corner]);
            let normal = direction((b - a).cross(c - a)).map_or(Vec3::ZERO, |flat| flat - corners[0].normal);
            (start..).zip(moves).map(move |(vertex, position)| MorphDelta { vertex, position, normal })
        };
        triangles.into_iter().flat_map(of_triangle).collect()
    }
}

/// A cubic spline is followed by straight keys to within this much weight,
const TOLERANCE: f32 = 2e-4;
/// with no more than this many between two of its own.
const MOST_STEPS: f32 = 256.0;

/// The keys after `from` that follow a cubic spline to `to`. The tangents are per second.
pub fn spline_keys(from: Key<f32>, to: Key<f32>, leaving: f32, arriving: f32) -> impl Iterator<Item = Key<f32>> {
    let (span, rise) = (to.t - from.t, to.value - from.value);
    let (leaving, arriving) = (leaving * span as f32, arriving * span as f32);
    let is_level = leaving == 0.0 && arriving == 0.0;
    // A chord strays by at most an eighth of the second derivative, which is greatest at an end.
    let bends = [3.0 * rise - 2.0 * leaving - arriving, 3.0 * rise - leaving - 2.0 * arriving];
    let needed = (bends[0].abs().max(bends[1].abs()) / (4.0 * TOLERANCE)).sqrt().ceil();
    let steps = if is_level { 1 } else { needed.min(MOST_STEPS) as u32 };
    let between = (1..steps).map(move |step| {
        let u = step as f32 / steps as f32;
        let value = from.value + rise * Ease::Smooth.apply(u) + (leaving * (1.0 - u) - arriving * u) * (u * (1.0 - u));
        Key { t: from.t + span * f64::from(u), value, ease: Ease::Linear }
    });
    between.chain([Key { ease: if is_level { Ease::Smooth } else { Ease::Linear }, ..to }])
}
