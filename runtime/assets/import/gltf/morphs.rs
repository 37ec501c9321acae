//! Morph targets: each mesh's displacements and keyed weights, joined into the model's morphs by name.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::anim::{ClipData, Curve, Ease, Key, Name, direction};
use crate::assets::model::{Morph, MorphDelta};
use crate::mesh::Vertex;

/// The vertices that a target changes, by their numbers in the file, and by how much.
pub type Displacements = Rc<[(u32, Vec3)]>;

/// One morph target of the mesh on one node.
pub struct Target {
    pub morph: Morph,
    /// By the clip's index.
    pub keys: BTreeMap<usize, Vec<Key<f32>>>,
}

/// By bone, each mesh's targets in the file's order.
pub type Targets = BTreeMap<usize, Vec<Target>>;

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

impl Target {
    /// Leaves out a weight that only rests at its default, since a file keys all of a mesh's targets or none, and a
    /// layer would else hold them all. The others hold their ends, even in a loop.
    fn tidy_keys(&mut self, clips: &[ClipData]) {
        self.keys.retain(|_, keys| keys.iter().any(|key| key.value != self.morph.default));
        for (&clip, keys) in &mut self.keys {
            let (first, last) = (keys[0], keys[keys.len() - 1]);
            keys.splice(0..0, (first.t > 0.0).then_some(Key { t: 0.0, ..first }));
            keys.extend((last.t < clips[clip].length).then_some(Key { t: clips[clip].length, ..last }));
            let is_needed = |at: usize| {
                at == 0 || at + 1 == keys.len() || keys[at - 1..=at + 1].iter().any(|key| key.value != keys[at].value)
            };
            *keys = (0..keys.len()).filter(|&at| is_needed(at)).map(|at| keys[at]).collect();
        }
    }
}

/// The model's morphs, with their keys added to `clips`. Targets of one name are one morph, but for those whose
/// default or keys differ from the first's, which are named `smile@Teeth` after their bone.
pub fn join(targets: Targets, bone_name: impl Fn(usize) -> Name, clips: &mut [ClipData]) -> Vec<Morph> {
    let (mut joined, mut firsts) = (Vec::<Target>::new(), FxHashMap::<Name, usize>::default());
    for (bone, mut target) in targets.into_iter().flat_map(|(bone, all)| all.into_iter().map(move |own| (bone, own))) {
        target.tidy_keys(clips);
        let index = *firsts.entry(target.morph.name.clone()).or_insert(joined.len());
        if let Some(first) = joined.get_mut(index) {
            if first.morph.default == target.morph.default && first.keys == target.keys {
                first.morph.deltas.append(&mut target.morph.deltas);
                continue;
            }
            target.morph.name = format!("{}@{}", target.morph.name, bone_name(bone)).into();
            // Where it has no keys of its own, it would follow those of the shared name.
            let at_rest = Key { t: 0.0, value: target.morph.default, ease: Ease::Step };
            first.keys.keys().for_each(|&clip| _ = target.keys.entry(clip).or_insert_with(|| vec![at_rest]));
        }
        joined.push(target);
    }
    let hand_over = |Target { morph, keys }: Target| {
        keys.into_iter().for_each(|(clip, keys)| clips[clip].morphs.push(Curve { name: morph.name.clone(), keys }));
        morph
    };
    joined.into_iter().map(hand_over).collect()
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
