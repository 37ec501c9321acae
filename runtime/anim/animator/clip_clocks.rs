//! A character that only plays, fades and blends clips, as a few clocks from which its pose at any time follows.

use smallvec::SmallVec;

use super::{Animator, Needs};
use crate::anim::Clip;
use crate::anim::playback::Link;

pub const MOST_CLIP_CLOCKS: usize = 4;

/// One clip of the mix. The clips of a blend are mixed first, each over those before it by its `share`. Then that
/// is mixed over all before it, by the `fade` of the last of them.
#[derive(Clone, Copy)]
pub struct ClipClock<'a> {
    /// `None` is the rest pose.
    pub clip: Option<&'a Clip>,
    /// How far into the clip it is.
    pub seconds: f64,
    /// How much that grows in a second of game time.
    pub rate: f64,
    pub loops: bool,
    /// 1 for the first clip of a blend, and for a clip by itself.
    pub share: f32,
    /// A weight, and how much it grows in a second until it is 1.
    pub fade: Option<(f32, f64)>,
}

impl Animator {
    pub fn is_fading(&self) -> bool {
        self.base.is_fading()
    }

    /// `None` if its pose takes more than that.
    pub fn clip_clocks(&self) -> Option<SmallVec<[ClipClock<'_>; MOST_CLIP_CLOCKS]>> {
        if self.needs != Needs::Clips || !self.base.takes_short_arcs() {
            return None;
        }
        let mut clocks = SmallVec::<[ClipClock; MOST_CLIP_CLOCKS]>::new();
        for ((link, weight), fade_rate) in self.base.links().zip(self.base.fade_rates()) {
            let Link::Live(cursor) = link else { return None };
            let rest = ClipClock { clip: None, seconds: 0.0, rate: 0.0, loops: false, share: 1.0, fade: None };
            let mut total = 0.0;
            for share in cursor.shares() {
                total += share.weight;
                clocks.push(ClipClock {
                    clip: Some(share.clip),
                    seconds: share.seconds,
                    rate: cursor.rate_of(&share, self.speed),
                    loops: cursor.loops(),
                    share: share.weight / total,
                    fade: None,
                });
            }
            if cursor.share_count() == 0 {
                clocks.push(rest);
            }
            clocks.last_mut()?.fade = Some((weight, fade_rate));
        }
        (clocks.len() <= MOST_CLIP_CLOCKS).then_some(clocks)
    }
}
