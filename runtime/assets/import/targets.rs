//! Each mesh's morph targets and keyed weights, joined into the model's morphs by name.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::anim::{ClipData, Curve, Ease, Key, Name};
use crate::assets::model::Morph;

/// One morph target of the mesh on one node.
pub struct Target {
    pub morph: Morph,
    /// By the clip's index.
    pub keys: BTreeMap<usize, Vec<Key<f32>>>,
}

/// By bone, each mesh's targets in the file's order.
pub type Targets = BTreeMap<usize, Vec<Target>>;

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
