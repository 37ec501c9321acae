//! What is playing, over a short chain of what it is fading from.
//!
//! Each link keeps playing, so a fade can start in the middle of another. When the chain grows too long, its two
//! oldest links are frozen into one as they stand: nothing pops, and the cost stays level.

use super::arcs::Arcs;
use crate::anim::INSTANT;

const MOST_FADING: usize = 3;

#[derive(Clone, Debug)]
pub enum Source<Playing, Snapshot> {
    Live(Playing),
    Frozen(Box<Snapshot>),
}

/// Borrows a [`Source`].
pub enum Link<'a, Playing, Snapshot> {
    Live(&'a Playing),
    Frozen(&'a Snapshot),
}

impl<Playing, Snapshot> Source<Playing, Snapshot> {
    fn link(&self) -> Link<'_, Playing, Snapshot> {
        match self {
            Self::Live(live) => Link::Live(live),
            Self::Frozen(frozen) => Link::Frozen(frozen),
        }
    }
}

/// A source, and the fade from the mix up to it into the next.
#[derive(Clone, Debug)]
struct Fading<Playing, Snapshot> {
    source: Source<Playing, Snapshot>,
    seconds: f64,
    elapsed: f64,
    /// Only if its poses may pass half a turn apart.
    arcs: Option<Box<Arcs>>,
}

impl<Playing, Snapshot> Fading<Playing, Snapshot> {
    #[inline]
    fn weight(&self) -> f32 {
        (self.elapsed / self.seconds) as f32
    }

    #[inline]
    fn takes_short_arcs(&self) -> bool {
        self.arcs.as_deref().is_none_or(Arcs::are_short)
    }

    #[inline]
    fn live_mut(&mut self) -> Option<&mut Playing> {
        if let Source::Live(live) = &mut self.source { Some(live) } else { None }
    }
}

#[derive(Clone, Debug)]
pub struct Crossfades<Playing, Snapshot> {
    pub current: Playing,
    /// Oldest first.
    older: Vec<Fading<Playing, Snapshot>>,
}

impl<Playing, Snapshot> Crossfades<Playing, Snapshot> {
    pub fn new(current: Playing) -> Self {
        Self { current, older: Vec::new() }
    }

    #[inline]
    pub fn is_fading(&self) -> bool {
        !self.older.is_empty()
    }

    #[inline]
    pub fn prefetch(&self) {
        crate::anim::kernel::prefetch(&self.older);
    }

    /// `freeze` mixes two links by a weight, along arcs.
    pub fn start(
        &mut self,
        new: Playing,
        seconds: f64,
        freeze: impl FnOnce([Link<Playing, Snapshot>; 2], f32, Option<&Arcs>) -> Snapshot,
    ) {
        let old = std::mem::replace(&mut self.current, new);
        if seconds <= INSTANT {
            return self.older.clear();
        }
        if self.older.len() == MOST_FADING {
            let oldest = self.older.remove(0);
            let frozen =
                freeze([oldest.source.link(), self.older[0].source.link()], oldest.weight(), oldest.arcs.as_deref());
            self.older[0].source = Source::Frozen(Box::new(frozen));
        }
        self.older.reserve_exact(1);
        self.older.push(Fading { source: Source::Live(old), seconds, elapsed: 0.0, arcs: None });
    }

    /// Has the latest fade keep its arcs.
    pub fn keep_arcs(&mut self, bones: usize) {
        self.older.last_mut().into_iter().for_each(|latest| latest.arcs = Some(Arcs::new(bones)));
    }

    #[inline]
    pub fn keeps_arcs(&self) -> bool {
        self.older.iter().any(|fading| fading.arcs.is_some())
    }

    #[inline]
    pub fn takes_short_arcs(&self) -> bool {
        self.older.iter().all(Fading::takes_short_arcs)
    }

    /// For each of [`Self::links`], the arcs along which it is mixed in.
    pub fn arcs(&self) -> impl Iterator<Item = Option<&Arcs>> {
        [None].into_iter().chain(self.older.iter().map(|fading| fading.arcs.as_deref()))
    }

    pub fn arcs_mut(&mut self) -> impl Iterator<Item = &mut Arcs> {
        self.older.iter_mut().filter_map(|fading| fading.arcs.as_deref_mut())
    }

    /// Goes through [`Self::links`], with arcs that can be changed.
    pub fn visit_links(&mut self, mut visit: impl FnMut(Link<Playing, Snapshot>, f32, Option<&mut Arcs>)) {
        let (mut weight, mut arcs) = (1.0, None);
        for fading in &mut self.older {
            visit(fading.source.link(), weight, arcs);
            (weight, arcs) = (fading.weight(), fading.arcs.as_deref_mut());
        }
        visit(Link::Live(&self.current), weight, arcs);
    }

    /// A fade that is over hides all before it.
    #[inline]
    pub fn advance(&mut self, seconds: f64) {
        let mut hidden = 0;
        for (index, fading) in self.older.iter_mut().enumerate() {
            fading.elapsed += seconds;
            if fading.elapsed >= fading.seconds - INSTANT {
                hidden = index + 1;
            }
        }
        if hidden > 0 {
            self.older.drain(..hidden);
        }
    }

    /// Moves just the latest fade, which began part of the way through a tick.
    pub fn catch_up(&mut self, seconds: f64) {
        if let Some(latest) = self.older.last_mut() {
            latest.elapsed += seconds;
            self.advance(0.0);
        }
    }

    /// Oldest first, each with the weight at which it is mixed over those before it. The first has 1.
    pub fn links(&self) -> impl Iterator<Item = (Link<'_, Playing, Snapshot>, f32)> {
        let links = self.older.iter().map(|fading| fading.source.link()).chain([Link::Live(&self.current)]);
        links.zip([1.0].into_iter().chain(self.older.iter().map(Fading::weight)))
    }

    /// For each of [`Self::links`], how much its weight grows in a second.
    pub fn fade_rates(&self) -> impl Iterator<Item = f64> {
        [0.0].into_iter().chain(self.older.iter().map(|fading| 1.0 / fading.seconds))
    }

    /// What the current source is fading from, and the current one's weight, if that is all there is.
    #[inline]
    pub fn only_fade(&self) -> Option<(&Playing, f32)> {
        match &self.older[..] {
            [fading @ Fading { source: Source::Live(live), .. }] => Some((live, fading.weight())),
            _ => None,
        }
    }

    #[inline]
    pub fn older_mut(&mut self) -> impl Iterator<Item = &mut Source<Playing, Snapshot>> {
        self.older.iter_mut().map(|fading| &mut fading.source)
    }

    #[inline]
    pub fn older_live_mut(&mut self) -> impl Iterator<Item = &mut Playing> {
        self.older.iter_mut().filter_map(Fading::live_mut)
    }

    pub fn live_mut(&mut self) -> impl Iterator<Item = &mut Playing> {
        self.older.iter_mut().filter_map(Fading::live_mut).chain([&mut self.current])
    }

    #[inline]
    pub fn older_live(&self) -> impl Iterator<Item = &Playing> {
        self.older.iter().filter_map(|fading| if let Source::Live(live) = &fading.source { Some(live) } else { None })
    }
}
