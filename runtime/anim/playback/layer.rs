//! Clips played over the base, on some of the bones.

use std::sync::Arc;

use glam::Vec2;

use super::Rebinding;
use super::cursor::{Cursor, Progress, Sweep};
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

/// What a layer does to one bone: it replaces the part `cover` of the pose below with `pose`, then adds `added`.
/// Two of these mix into a third, so one layer can fade between clips of any masks and kinds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoneEffect {
    pose: Transform,
    cover: f32,
    added: Transform,
}

impl BoneEffect {
    const NONE: Self = Self { pose: Transform::IDENTITY, cover: 0.0, added: Transform::IDENTITY };

    fn mix(&mut self, other: &Self, weight: f32) {
        let (kept, brought) = (self.cover * (1.0 - weight), other.cover * weight);
        if brought > 0.0 {
            self.pose = Mixer::new(brought / (kept + brought)).transforms(&self.pose, &other.pose);
        }
        if self.added != other.added {
            self.added = Mixer::new(weight).transforms(&self.added, &other.added);
        }
        self.cover = kept + brought;
    }

    fn apply(&self, bone: &mut Transform) {
        if self.cover > 0.0 {
            *bone = Mixer::new(self.cover).transforms(bone, &self.pose);
        }
        bone.add(&self.added);
    }
}

#[derive(Clone, Debug)]
pub struct FrozenLayer {
    effects: Vec<BoneEffect>,
    scalars: FrozenScalars,
}

impl<'a> Link<'a, Overlay, FrozenLayer> {
    /// Mixes this link into `effects`.
    fn effect(&self, weight: f32, sampling: &mut Sampling, spare: &mut Vec<Transform>, effects: &mut [BoneEffect]) {
        let overlay = match self {
            Link::Live(overlay) => overlay,
            Link::Frozen(frozen) => {
                return effects.iter_mut().zip(&frozen.effects).for_each(|(own, new)| own.mix(new, weight));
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
            if weight == 1.0 { *effect = new } else { effect.mix(&new, weight) }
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
}

impl Layer {
    pub fn new(name: &str, serial: u64) -> Self {
        Self { name: name.into(), serial, fades: Crossfades::new(Overlay::default()) }
    }

    /// Fades over to a clip, or out.
    pub fn play(&mut self, spec: Option<LayerSpec>, fade: f64, blend: Vec2, sampling: &mut Sampling) {
        let mut overlay = spec.map_or_else(Overlay::default, |spec| Overlay::new(spec, blend));
        overlay.cursor.hold();
        overlay.cover(sampling.skeleton);
        self.fades.start(overlay, fade, |[old, new], weight| {
            let (mut effects, mut spare) = (vec![BoneEffect::NONE; sampling.skeleton.len()], Vec::new());
            old.effect(1.0, sampling, &mut spare, &mut effects);
            new.effect(weight, sampling, &mut spare, &mut effects);
            let scalars = FrozenScalars::new(
                |kind| old.scalar_names(kind).chain(new.scalar_names(kind)),
                |kind, name| old.scalar(kind, name).lerp(new.scalar(kind, name), weight),
            );
            FrozenLayer { effects, scalars }
        });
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
        self.fades.links().for_each(|(link, weight)| link.effect(weight, sampling, spare, effects));
        effects
            .iter()
            .zip(pose)
            .filter(|(effect, _)| **effect != BoneEffect::NONE)
            .for_each(|(effect, bone)| effect.apply(bone));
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
