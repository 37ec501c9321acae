//! An entity's own clip and its fades: the pose under any layers.

use glam::Vec2;

use super::Rebinding;
use super::cursor::{Cursor, Progress, Share, Sweep};
use super::fades::{Crossfades, Link, Source};
use super::sampling::{Sampling, mix};
use super::scalars::{self, FrozenScalars, NO_EFFECT, ScalarEffect};
use crate::anim::clip::Scalar;
use crate::anim::kernel::Pair;
use crate::anim::turn_bounds::TurnBounds;
use crate::anim::{Clip, Name, Skeleton, Step, Transform};

/// A mix of clips that has stopped moving.
#[derive(Clone, Debug, Default)]
pub struct FrozenPose {
    pose: Vec<Transform>,
    scalars: FrozenScalars,
}

pub type Base = Crossfades<Cursor, FrozenPose>;

impl<'a> Link<'a, Cursor, FrozenPose> {
    fn sample(&self, sampling: &mut Sampling, pose: &mut Vec<Transform>) {
        match self {
            Link::Live(cursor) => cursor.sample(sampling, pose),
            Link::Frozen(frozen) => pose.clone_from(&frozen.pose),
        }
    }

    fn scalar(&self, kind: Scalar, name: &str) -> ScalarEffect {
        match self {
            Link::Live(cursor) => cursor.scalar(kind, name),
            Link::Frozen(frozen) => frozen.scalars.get(kind, name),
        }
        .unwrap_or(NO_EFFECT)
    }

    fn scalar_names(&self, kind: Scalar) -> impl Iterator<Item = &'a Name> + use<'a> {
        match *self {
            Link::Live(cursor) => scalars::names(kind, Some(cursor), None),
            Link::Frozen(frozen) => scalars::names(kind, None, Some(&frozen.scalars)),
        }
    }
}

impl Base {
    pub fn play(&mut self, cursor: Cursor, fade: f64, sampling: &mut Sampling) {
        self.start(cursor, fade, |[old, new], weight, arcs| {
            let (mut pose, mut other) = (Vec::new(), Vec::new());
            old.sample(sampling, &mut pose);
            new.sample(sampling, &mut other);
            mix(&mut pose, &other, weight, arcs);
            let scalars = FrozenScalars::new(
                |kind| old.scalar_names(kind).chain(new.scalar_names(kind)),
                |kind, name| {
                    let (from, to) = (old.scalar(kind, name), new.scalar(kind, name));
                    from + (to - from) * weight
                },
            );
            FrozenPose { pose, scalars }
        });
        if self.is_fading() && self.may_oppose(sampling.skeleton) {
            self.keep_arcs(sampling.skeleton.len());
        }
    }

    /// Whether the current clip may have a bone half a turn from the mix that it fades from.
    fn may_oppose(&self, skeleton: &Skeleton) -> bool {
        let bounds =
            |cursor: &Cursor, bone| cursor.clip().map_or(TurnBounds::REST, |clip| clip.turn_bounds(skeleton, bone));
        let may_oppose = |bone| {
            let older = self.older_live().map(|old| bounds(old, bone)).reduce(TurnBounds::union);
            older.is_some_and(|older| older.may_oppose(bounds(&self.current, bone)))
        };
        // The clips' bounds hold neither a long arc nor a frozen pose.
        self.keeps_arcs()
            || self.links().any(|(link, _)| matches!(link, Link::Frozen(_)))
            || (0..skeleton.len()).any(may_oppose)
    }

    /// [`Self::sample`], which also brings the fades' arcs up to date.
    pub fn follow_arcs(&mut self, sampling: &mut Sampling, pose: &mut Vec<Transform>, spare: &mut Vec<Transform>) {
        let mut is_first = true;
        self.visit_links(|link, weight, mut arcs| {
            if std::mem::take(&mut is_first) {
                return link.sample(sampling, pose);
            }
            link.sample(sampling, spare);
            for (bone, arc) in arcs.iter_mut().flat_map(|arcs| &mut arcs.0).enumerate() {
                arc.follow(&pose[bone], &spare[bone], weight);
            }
            mix(pose, spare, weight, arcs.as_deref());
        });
    }

    /// Moves the clips that are fading out. They fire no events and never go on to their `next`.
    #[inline]
    pub fn advance_older(&mut self, progress: Progress) {
        for cursor in self.older_live_mut() {
            cursor.follow(&cursor.sweep(progress));
        }
    }

    /// The root motion of the whole mix, when the current clip makes `sweep` and the others are about to move too.
    pub fn travel(&self, sweep: &Sweep, progress: Progress) -> Step {
        self.links().fold(Step::default(), |below, (link, weight)| {
            let Link::Live(cursor) = link else { return below };
            let sweep = if std::ptr::eq(cursor, &self.current) { *sweep } else { cursor.sweep(progress) };
            below.mix(cursor.travel_in(&sweep), weight.into())
        })
    }

    pub fn sample(&self, sampling: &mut Sampling, pose: &mut Vec<Transform>, spare: &mut Vec<Transform>) {
        for (index, ((link, weight), arcs)) in self.links().zip(self.arcs()).enumerate() {
            if index == 0 {
                link.sample(sampling, pose);
            } else if weight > 0.0 {
                link.sample(sampling, spare);
                mix(pose, spare, weight, arcs);
            }
        }
    }

    /// A clip that doesn't key it gives `default`.
    pub fn scalar(&self, kind: Scalar, name: &str, default: f32) -> f32 {
        self.links().fold(0.0, |below, (link, weight)| {
            let effect = link.scalar(kind, name);
            below + (default * effect.x + effect.y - below) * weight
        })
    }

    /// A curve, which `unkeyed` gives for a clip that doesn't key it, at a time.
    pub fn curve_or(&self, name: &str, unkeyed: impl Fn(&Clip, f64) -> f32) -> f32 {
        self.links().fold(0.0, |below, (link, weight)| {
            let Link::Live(cursor) = link else { return below + (link.scalar(Scalar::Curve, name).y - below) * weight };
            let of_clip = |clip: &Clip, time: f64| clip.curve(name, time).unwrap_or_else(|| unkeyed(clip, time));
            let value: f32 = cursor.shares().map(|share| of_clip(share.clip, share.seconds) * share.weight).sum();
            below + (value - below) * weight
        })
    }

    pub fn keyed_morphs(&self) -> impl Iterator<Item = &Name> {
        self.links().flat_map(|(link, _)| link.scalar_names(Scalar::Morph))
    }

    /// Whether the whole mix is one clip, or two on the shortest arcs.
    #[inline(always)]
    pub fn is_pair(&self) -> bool {
        match self.is_fading() {
            true => {
                !self.current.is_blend()
                    && self.only_fade().is_some_and(|(old, _)| !old.is_blend())
                    && self.takes_short_arcs()
            }
            false => self.current.share_count() <= 2,
        }
    }

    /// The mix, if it [`Self::is_pair`].
    #[inline(always)]
    pub fn pair(&self) -> Pair<'_> {
        let current = &self.current;
        let own = (current.clip(), current.time());
        let moment = |Share { clip, seconds, .. }| (Some(clip), seconds);
        match self.only_fade() {
            Some((old, weight)) => ((old.clip(), old.time()), Some((own, weight))),
            None if !current.is_blend() => (own, None),
            None => {
                (current.share(0).map_or(own, moment), current.share(1).map(|second| (moment(second), second.weight)))
            }
        }
    }

    pub fn set_blend(&mut self, blend: Vec2) {
        self.live_mut().for_each(|cursor| cursor.set_blend(blend));
    }

    pub fn rebind(&mut self, change: &Rebinding) {
        self.current = change.cursor(&self.current);
        self.arcs_mut().for_each(|arcs| arcs.rebind(change));
        for source in self.older_mut() {
            match source {
                Source::Live(cursor) => *cursor = change.cursor(cursor),
                Source::Frozen(frozen) => frozen.pose = change.pose(&frozen.pose),
            }
        }
    }
}
