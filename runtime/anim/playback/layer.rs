//! Clips played over the base, on some of the bones.

use std::sync::Arc;

use glam::Vec2;

use super::Rebinding;
use super::arcs::{Arcs, BoneArc};
use super::cursor::{Cursor, Progress, Sweep};
use super::effect::BoneEffect;
use super::fades::{Crossfades, Link, Source};
use super::sampling::Sampling;
use super::scalars::{self, FrozenScalars, NO_EFFECT, ScalarEffect};
use crate::anim::clip::Scalar;
use crate::anim::kernel::Mixer;
use crate::anim::{Clip, Ending, Name, Skeleton, Transform};

/// How a layer plays one clip.
#[derive(Clone, Debug)]
pub struct LayerSpec {
    pub clip: Arc<Clip>,
    /// Bones, each with all below it. `None` is the bones that the clip keys.
    pub mask: Option<Vec<usize>>,
    /// From 0 to 1.
    pub weight: f32,
    pub additive: bool,
    /// In place of the clip's own ending.
    pub loops: Option<bool>,
    /// Multiplies the character's. Below 0, a clip that doesn't loop starts from its end.
    pub speed: f64,
}

impl LayerSpec {
    /// The clip as it is, in full, on the bones that it keys.
    pub fn new(clip: Arc<Clip>) -> Self {
        Self { clip, mask: None, weight: 1.0, additive: false, loops: None, speed: 1.0 }
    }
}

/// A clip in a layer. One with no clip is the layer's absence, which it fades in from and out to.
#[derive(Clone, Debug, Default)]
pub struct Overlay {
    pub cursor: Cursor,
    pub weight: f32,
    pub speed: f64,
    additive: bool,
    tops: Option<Vec<usize>>,
    /// By bone.
    covered: Vec<bool>,
}

impl Overlay {
    fn new(LayerSpec { clip, mask, weight, additive, loops, speed }: LayerSpec, blend: Vec2) -> Self {
        let ending = loops.map(Ending::loop_if);
        let mut cursor = Cursor::new(Some(&clip), ending.as_ref(), blend);
        if speed < 0.0 {
            cursor.start_from_end();
        }
        Self { cursor, weight, speed, additive, tops: mask, covered: Vec::new() }
    }

    /// Of a speed, a stride heeds only the sign.
    fn sweep(&self, progress: Progress) -> Sweep {
        let is_distance = matches!(progress, Progress::Distance { .. }) && self.speed != 0.0;
        self.cursor.sweep(progress.times(if is_distance { self.speed.signum() } else { self.speed }))
    }

    fn cover(&mut self, skeleton: &Skeleton) {
        self.covered = skeleton.below(self.tops.iter().flatten().copied());
        if let (None, Some(clip)) = (&self.tops, self.cursor.clip()) {
            clip.keyed_bones().into_iter().for_each(|bone| self.covered[bone] = true);
        }
    }
}

#[derive(Clone, Debug)]
pub struct FrozenLayer {
    effects: Vec<BoneEffect>,
    scalars: FrozenScalars,
}

impl<'a> Link<'a, Overlay, FrozenLayer> {
    /// Mixes this link into `effects`. `arc` is as for [`BoneEffect::mix`], with the bone first.
    fn effect(
        &self,
        weight: f32,
        sampling: &mut Sampling,
        spare: &mut Vec<Transform>,
        effects: &mut [BoneEffect],
        mut arc: impl FnMut(usize, &Transform, &Transform, f32) -> BoneArc,
    ) {
        let mut mix = |bone: usize, own: &mut BoneEffect, new: &BoneEffect| {
            own.mix(new, weight, |from, to, part| arc(bone, from, to, part));
        };
        let overlay = match self {
            Link::Live(overlay) => overlay,
            Link::Frozen(frozen) => {
                return effects
                    .iter_mut()
                    .zip(&frozen.effects)
                    .enumerate()
                    .for_each(|(bone, (own, new))| mix(bone, own, new));
            }
        };
        overlay.cursor.sample(sampling, spare);
        let mixer = Mixer::new(overlay.weight);
        for (bone, (effect, rest)) in effects.iter_mut().zip(sampling.skeleton.rest_pose()).enumerate() {
            let new = match (overlay.covered.get(bone) == Some(&true), overlay.additive) {
                (false, _) => BoneEffect::NONE,
                (true, false) => BoneEffect { pose: spare[bone], cover: overlay.weight, ..BoneEffect::NONE },
                (true, true) => BoneEffect {
                    added: mixer.transforms(&Transform::IDENTITY, &spare[bone].less(&rest)),
                    ..BoneEffect::NONE
                },
            };
            if weight == 1.0 { *effect = new } else { mix(bone, effect, &new) }
        }
    }

    fn scalar(&self, kind: Scalar, name: &str) -> ScalarEffect {
        match self {
            Link::Live(Overlay { cursor, weight, additive, .. }) => {
                let kept = |own: ScalarEffect| if *additive { 1.0 } else { 1.0 - weight * (1.0 - own.x) };
                cursor.scalar(kind, name).map(|own| Vec2::new(kept(own), own.y * weight))
            }
            Link::Frozen(frozen) => frozen.scalars.get(kind, name),
        }
        .unwrap_or(NO_EFFECT)
    }

    fn scalar_names(&self, kind: Scalar) -> impl Iterator<Item = &'a Name> + use<'a> {
        match *self {
            Link::Live(overlay) => scalars::names(kind, Some(&overlay.cursor), None),
            Link::Frozen(frozen) => scalars::names(kind, None, Some(&frozen.scalars)),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Layer {
    pub name: Name,
    /// Tells it from a later layer of the same name.
    pub serial: u64,
    fades: Crossfades<Overlay, FrozenLayer>,
    /// From the pose below to its own, while it fades.
    arcs: Option<Box<Arcs>>,
}

impl Layer {
    pub fn new(name: &str, serial: u64) -> Self {
        Self { name: name.into(), serial, fades: Crossfades::new(Overlay::default()), arcs: None }
    }

    /// Fades over to a clip, or out.
    pub fn play(&mut self, spec: Option<LayerSpec>, fade: f64, blend: Vec2, sampling: &mut Sampling) {
        let mut overlay = spec.map_or_else(Overlay::default, |spec| Overlay::new(spec, blend));
        overlay.cursor.hold();
        overlay.cover(sampling.skeleton);
        self.fades.start(overlay, fade, |[old, new], weight, arcs| {
            let (mut effects, mut spare) = (vec![BoneEffect::NONE; sampling.skeleton.len()], Vec::new());
            old.effect(1.0, sampling, &mut spare, &mut effects, |_, _, _, _| BoneArc::START);
            new.effect(weight, sampling, &mut spare, &mut effects, |bone, _, _, _| Arcs::of_bone(arcs, bone));
            let scalars = FrozenScalars::new(
                |kind| old.scalar_names(kind).chain(new.scalar_names(kind)),
                |kind, name| old.scalar(kind, name).lerp(new.scalar(kind, name), weight),
            );
            FrozenLayer { effects, scalars }
        });
        let bones = sampling.skeleton.len();
        self.fades.keep_arcs(bones);
        self.arcs = self.fades.is_fading().then(|| self.arcs.take().unwrap_or_else(|| Arcs::new(bones)));
    }

    /// `None` once the layer has been removed, even while it fades out.
    pub fn playing(&self) -> Option<&Overlay> {
        Some(&self.fades.current).filter(|overlay| overlay.cursor.clip().is_some())
    }

    pub fn playing_mut(&mut self) -> Option<&mut Overlay> {
        Some(&mut self.fades.current).filter(|overlay| overlay.cursor.clip().is_some())
    }

    pub fn is_gone(&self) -> bool {
        self.playing().is_none() && !self.fades.is_fading()
    }

    /// Whether it only ever replaces the pose below, which keeps that within the reach of the rig's clips.
    pub fn only_replaces(&self) -> bool {
        self.fades.links().all(|(link, _)| matches!(link, Link::Live(overlay) if !overlay.additive))
    }

    pub fn set_blend(&mut self, blend: Vec2) {
        self.fades.live_mut().for_each(|overlay| overlay.cursor.set_blend(blend));
    }

    pub fn advance_fades(&mut self, seconds: f64) {
        self.fades.advance(seconds);
        self.arcs.take_if(|_| !self.fades.is_fading());
    }

    pub fn keeps_arcs(&self) -> bool {
        self.arcs.is_some()
    }

    pub fn advance(&mut self, progress: Progress, fired: &mut Vec<Name>) {
        for overlay in self.fades.older_live_mut() {
            overlay.cursor.follow(&overlay.sweep(progress));
        }
        if let Some(overlay) = self.playing_mut() {
            let (sweep, cursor) = (overlay.sweep(progress), &mut overlay.cursor);
            cursor.events(&sweep, |name| fired.push(name.clone()));
            fired.extend(sweep.ends.then(super::end_event));
            cursor.follow(&sweep);
        }
    }

    pub fn apply(
        &self,
        sampling: &mut Sampling,
        pose: &mut [Transform],
        spare: &mut Vec<Transform>,
        effects: &mut Vec<BoneEffect>,
    ) {
        effects.clear();
        effects.resize(pose.len(), BoneEffect::NONE);
        for ((link, weight), arcs) in self.fades.links().zip(self.fades.arcs()) {
            link.effect(weight, sampling, spare, effects, |bone, _, _, _| Arcs::of_bone(arcs, bone));
        }
        for (bone, effect) in effects.iter().enumerate().filter(|(_, effect)| **effect != BoneEffect::NONE) {
            effect.apply(&mut pose[bone], Arcs::of_bone(self.arcs.as_deref(), bone));
        }
    }

    /// [`Self::apply`], which also brings the fades' arcs up to date.
    pub fn follow_arcs(
        &mut self,
        sampling: &mut Sampling,
        pose: &mut [Transform],
        spare: &mut Vec<Transform>,
        effects: &mut Vec<BoneEffect>,
    ) {
        let Some(Arcs(own_arcs)) = self.arcs.as_deref_mut() else { return self.apply(sampling, pose, spare, effects) };
        effects.clear();
        effects.resize(pose.len(), BoneEffect::NONE);
        self.fades.visit_links(|link, weight, mut arcs| {
            link.effect(weight, sampling, spare, effects, |bone, from, to, part| {
                arcs.as_mut().map_or(BoneArc::START, |arcs| arcs.0[bone].follow(from, to, part))
            });
        });
        for ((effect, below), arc) in effects.iter().zip(pose).zip(own_arcs) {
            let arc = arc.follow(below, &effect.pose, effect.cover);
            effect.apply(below, arc);
        }
    }

    /// A curve or a morph's weight over `below`. A clip that doesn't key it leaves it alone, as it does a bone.
    pub fn scalar(&self, kind: Scalar, name: &str, below: f32) -> f32 {
        let effect =
            self.fades.links().fold(NO_EFFECT, |sum, (link, weight)| sum.lerp(link.scalar(kind, name), weight));
        below * effect.x + effect.y
    }

    pub fn keyed_morphs(&self) -> impl Iterator<Item = &Name> {
        self.fades.links().flat_map(|(link, _)| link.scalar_names(Scalar::Morph))
    }

    pub fn rebind(&mut self, change: &Rebinding) {
        let rebind = |overlay: &mut Overlay| {
            overlay.cursor = change.cursor(&overlay.cursor);
            overlay.cursor.hold();
            overlay.tops =
                overlay.tops.take().map(|tops| tops.into_iter().filter_map(|top| change.bone(top)).collect());
            if overlay.cursor.clip().is_none() {
                overlay.tops = None;
            }
            overlay.cover(&change.new.skeleton);
        };
        rebind(&mut self.fades.current);
        self.fades.arcs_mut().chain(self.arcs.as_deref_mut()).for_each(|arcs| arcs.rebind(change));
        for source in self.fades.older_mut() {
            match source {
                Source::Live(overlay) => rebind(overlay),
                Source::Frozen(frozen) => {
                    let moved = |(bone, old): (usize, Option<usize>)| {
                        let effect = frozen.effects[old?];
                        Some(BoneEffect { pose: change.transform(old?, bone, &effect.pose), ..effect })
                    };
                    frozen.effects =
                        change.origins().enumerate().map(|pair| moved(pair).unwrap_or(BoneEffect::NONE)).collect();
                }
            }
        }
    }
}
