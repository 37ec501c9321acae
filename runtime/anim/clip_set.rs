//! A rig's clips. Copies share their structure, so a copy with one more clip costs the same however many there are.

use std::hash::BuildHasherDefault;
use std::sync::Arc;

use rpds::{HashTrieMapSync, RedBlackTreeSetSync, VectorSync};
use rustc_hash::FxHasher;

use super::Name;
use super::clip::{Clip, ClipData};
use super::extent::KeyedExtents;
use super::skeleton::Skeleton;
use crate::source::composed;

pub type ClipList = VectorSync<Arc<Clip>>;

#[derive(Clone, Debug, Default)]
pub struct ClipSet {
    list: ClipList,
    /// By name, with its accents composed.
    indices: HashTrieMapSync<Name, usize, BuildHasherDefault<FxHasher>>,
    /// The index of a clip, and that of a blend that mixes it.
    memberships: RedBlackTreeSetSync<(usize, usize)>,
    strided_count: usize,
    extents: KeyedExtents,
}

impl ClipSet {
    pub fn list(&self) -> &ClipList {
        &self.list
    }

    pub fn get(&self, name: &str) -> Option<&Arc<Clip>> {
        self.index(name).map(|index| &self.list[index])
    }

    /// The blends that mix the clip of this name.
    pub fn blends_of(&self, name: &str) -> impl Iterator<Item = &Arc<Clip>> {
        self.index(name).into_iter().flat_map(|member| self.blend_indices(member)).map(|blend| &self.list[blend])
    }

    pub fn has_strides(&self) -> bool {
        self.strided_count > 0
    }

    pub fn extents(&self) -> &KeyedExtents {
        &self.extents
    }

    /// A clip whose name is taken replaces the clip of that name, in blends too.
    pub fn extend(&mut self, clips: impl IntoIterator<Item = ClipData>, skeleton: &Skeleton) {
        let (mut blends, mut may_have_shrunk) = (Vec::new(), false);
        for data in clips {
            let clip = Arc::new(Clip::compile(data, skeleton, Vec::new()));
            let replaced = self.get(&clip.name).cloned();
            may_have_shrunk |= replaced.as_ref().is_some_and(|old| self.extents.shrinks(old, &clip, skeleton));
            self.extents.include(&clip, skeleton);
            self.strided_count += usize::from(clip.stride.is_some());
            self.strided_count -= usize::from(replaced.is_some_and(|old| old.stride.is_some()));
            let index = self.put(clip);
            blends.extend(self.blend_indices(index).chain(self.list[index].blend.is_some().then_some(index)));
        }
        blends.sort_unstable();
        blends.dedup();
        blends.into_iter().for_each(|blend| self.link(blend, skeleton));
        if may_have_shrunk {
            self.extents = KeyedExtents::default();
            self.list.iter().for_each(|clip| self.extents.include(clip, skeleton));
        }
    }

    fn index(&self, name: &str) -> Option<usize> {
        self.indices.get(&*composed(name)).copied()
    }

    fn blend_indices(&self, member: usize) -> impl Iterator<Item = usize> {
        self.memberships.range((member, 0)..(member + 1, 0)).map(|&(_, blend)| blend)
    }

    /// Adds or replaces a clip, and gives its index.
    fn put(&mut self, clip: Arc<Clip>) -> usize {
        let Some(index) = self.index(&clip.name) else {
            self.indices.insert_mut(composed(&clip.name).into(), self.list.len());
            self.list.push_back_mut(clip);
            return self.list.len() - 1;
        };
        for member in std::mem::replace(&mut self.list[index], clip).members.iter() {
            self.index(&member.name).map(|member| self.memberships.remove_mut(&(member, index)));
        }
        index
    }

    /// Points a blend at the clips that now have its members' names, leaving out those that are missing.
    fn link(&mut self, index: usize, skeleton: &Skeleton) {
        let Some(mut blend) = self.list[index].blend.clone() else { return };
        let member = |name: &str| self.index(name).filter(|&member| self.list[member].blend.is_none());
        blend.points.retain(|(name, _)| member(name).is_some());
        let members: Vec<usize> = blend.points.iter().filter_map(|(name, _)| member(name)).collect();
        let data = ClipData { blend: Some(blend).filter(|_| !members.is_empty()), ..self.list[index].data().clone() };
        let clips = members.iter().map(|&member| self.list[member].clone()).collect();
        self.put(Arc::new(Clip::compile(data, skeleton, clips)));
        members.into_iter().for_each(|member| self.memberships.insert_mut((member, index)));
    }
}

#[cfg(test)]
mod tests {
    use glam::{Affine3A, Vec2, Vec3};

    use super::*;
    use crate::anim::{Blend, Bone, Channel, Ease, Key, Rig, Stride, Track, Transform};

    /// Clips 0 to 3 hold the bone some metres out, and 4 to 7 may blend two of those.
    fn any_clip(number: u8, random: &mut fastrand::Rng) -> ClipData {
        let clip = ClipData { name: number.to_string().into(), ..ClipData::default() };
        if number >= 4 && random.bool() {
            let points = [random.u8(..2), random.u8(2..4)].map(|at| (at.to_string().into(), Vec2::X * f32::from(at)));
            return ClipData { blend: Some(Blend { points: points.into(), planar: false }), ..clip };
        }
        let key = Key { t: 0.0, value: Vec3::X * f32::from(random.u8(..6)), ease: Ease::Linear };
        let track = Track { position: Some(Channel::Keyed(vec![key])), ..Track::default() };
        let stride = (random.u8(..8) == 0).then_some(Stride { metres: 1.0, vertical: false });
        ClipData { tracks: vec![track], stride, ..clip }
    }

    #[test]
    fn after_any_replacements_blends_and_bounds_are_those_of_the_clips_that_are_left() {
        let random = &mut fastrand::Rng::with_seed(1);
        let skeleton = Skeleton::new([Bone::new("bone", None, Transform::at(Vec3::ZERO))], Affine3A::IDENTITY);
        let mut rig = Rig::new(skeleton, Vec::new(), (0..8).map(|number| any_clip(number, random)));
        for _ in 0..500 {
            rig = rig.with_clips([any_clip(random.u8(..8), random)]);
            let farthest = rig.clips().iter().map(|clip| clip.pose_at(&rig.skeleton, 0.0)[0].translation.x);
            assert_eq!(rig.reach(0, 0.0), farthest.fold(0.0, f32::max));
            assert_eq!(rig.analysis().has_strides, rig.clips().iter().any(|clip| clip.stride.is_some()));
            for clip in rig.clips() {
                let is_mixed_in = |blend: &&Arc<Clip>| blend.members.iter().any(|it| Arc::ptr_eq(it, clip));
                let names_it =
                    |blend: &&Arc<Clip>| blend.blend.iter().flat_map(|it| &it.points).any(|it| it.0 == clip.name);
                let wanted: Vec<_> = rig.clips().iter().filter(names_it).map(|blend| &blend.name).collect();
                assert_eq!(Vec::from_iter(rig.blends_of(&clip.name).map(|blend| &blend.name)), wanted);
                assert_eq!(rig.clips().iter().filter(is_mixed_in).count(), wanted.len());
            }
        }
    }
}
