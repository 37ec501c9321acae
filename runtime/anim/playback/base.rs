//! An entity's own clip and its fades: the pose under any layers.

use glam::Vec2;

use super::cursor::{Cursor, Progress, Sampling, Sweep, mix};
use super::fades::{Fades, Link, Source};
use super::{Rebinding, distinct};
use crate::anim::kernel::Moment;
use crate::anim::{Name, Step, Transform};

/// A mix of clips that has stopped moving.
#[derive(Clone, Debug, Default)]
pub struct Still {
    pose: Vec<Transform>,
    curves: Vec<(Name, f32)>,
}

pub type Base = Fades<Cursor, Still>;

impl Link<'_, Cursor, Still> {
    fn sample(&self, sampling: &mut Sampling, pose: &mut Vec<Transform>) {
        match self {
            Link::Live(cursor) => cursor.sample(sampling, pose),
            Link::Frozen(still) => pose.clone_from(&still.pose),
        }
    }

    fn curve(&self, name: &str) -> f32 {
        match self {
            Link::Live(cursor) => cursor.curve(name),
            Link::Frozen(still) => still.curves.iter().find(|(own, _)| &**own == name).map(|(_, value)| *value),
        }
        .unwrap_or(0.0)
    }

    fn curve_names(&self) -> Vec<Name> {
        match self {
            Link::Live(cursor) => cursor.curve_names().cloned().collect(),
            Link::Frozen(still) => still.curves.iter().map(|(name, _)| name.clone()).collect(),
        }
    }
}

impl Base {
    pub fn play(&mut self, cursor: Cursor, fade: f64, sampling: &mut Sampling) {
        self.start(cursor, fade, |[old, new], weight| {
            let (mut pose, mut other) = (Vec::new(), Vec::new());
            old.sample(sampling, &mut pose);
            new.sample(sampling, &mut other);
            mix(&mut pose, &other, weight);
            let curves = distinct(old.curve_names(), new.curve_names()).map(|name| {
                let (from, to) = (old.curve(&name), new.curve(&name));
                (name, from + (to - from) * weight)
            });
            Still { pose, curves: curves.collect() }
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
            let Sweep { from, to, laps, .. } =
                if std::ptr::eq(cursor, &self.current) { *sweep } else { cursor.sweep(progress) };
            below.mix(cursor.travel(from, to, laps), weight.into())
        })
    }

    pub fn sample(&self, sampling: &mut Sampling, pose: &mut Vec<Transform>, spare: &mut Vec<Transform>) {
        for (index, (link, weight)) in self.links().enumerate() {
            if index == 0 {
                link.sample(sampling, pose);
            } else if weight > 0.0 {
                link.sample(sampling, spare);
                mix(pose, spare, weight);
            }
        }
    }

    pub fn curve(&self, name: &str) -> f32 {
        self.links().fold(0.0, |below, (link, weight)| below + (link.curve(name) - below) * weight)
    }

    /// The whole mix as one or two clips with their times, and the weight of the second, if it is that simple.
    #[inline(always)]
    pub fn as_pair(&self) -> Option<(Moment<'_>, Option<(Moment<'_>, f32)>)> {
        let current = &self.current;
        match (self.is_fading(), current.is_blend()) {
            (false, false) => Some(((current.clip(), current.time()), None)),
            (true, false) => {
                let (old, weight) = self.only_fade().filter(|(old, _)| !old.is_blend())?;
                Some(((old.clip(), old.time()), Some(((current.clip(), current.time()), weight))))
            }
            (false, true) => {
                let moment = |(clip, _, unit)| (Some(clip), current.time() * unit);
                let second = current.share(1).map(|second| (moment(second), second.1));
                Some((moment(current.share(0)?), second)).filter(|_| current.share_count() <= 2)
            }
            (true, true) => None,
        }
    }

    pub fn set_blend(&mut self, blend: Vec2) {
        self.live_mut().for_each(|cursor| cursor.set_blend(blend));
    }

    pub fn rebind(&mut self, change: &Rebinding) {
        self.current = change.cursor(&self.current);
        for source in self.older_mut() {
            match source {
                Source::Live(cursor) => *cursor = change.cursor(cursor),
                Source::Frozen(still) => still.pose = change.pose(&still.pose),
            }
        }
    }
}
