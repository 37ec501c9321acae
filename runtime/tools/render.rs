//! `console render`: a cart's frames at chosen ticks, as pictures.

use std::ops::RangeInclusive;
use std::str::FromStr;

use image::RgbaImage;

use crate::game::{Cart, Game};
use crate::player::{Failure, overlays};
use crate::recording::Playthrough;
use crate::render::Renderer;
use crate::script::Printer;
use crate::source::Faults;
use crate::world::input::Player;

/// Ticks as they are written on a command line: `30`, `0,30`, `0..120`, or a mix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ticks {
    /// Rising, and apart.
    ranges: Vec<RangeInclusive<u64>>,
    /// Whether it was written as a list or a range, however few ticks that came to.
    pub is_series: bool,
}

impl FromStr for Ticks {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |word: &str| {
            word.trim().parse::<u64>().map_err(|_| format!("{word:?} is not a tick; write 30, 0,30,60 or 0..120"))
        };
        let range = |item: &str| match item.split_once("..").unwrap_or((item, item)) {
            (first, last) if number(first)? > number(last)? => {
                Err(format!("{item} runs backwards; write {last}..{first}"))
            }
            (first, last) => Ok((number(first)?, number(last)?)),
        };
        let mut written = text.split(',').map(range).collect::<Result<Vec<_>, String>>()?;
        written.sort_unstable();
        let mut ranges: Vec<RangeInclusive<u64>> = Vec::new();
        for (first, last) in written {
            match ranges.last_mut() {
                Some(known) if first <= *known.end() => *known = *known.start()..=last.max(*known.end()),
                _ => ranges.push(first..=last),
            }
        }
        Ok(Self { ranges, is_series: text.contains([',', '.']) })
    }
}

impl Ticks {
    /// In rising order, each once.
    pub fn iter(&self) -> impl Iterator<Item = u64> {
        self.ranges.iter().cloned().flatten()
    }

    pub fn contains(&self, tick: u64) -> bool {
        self.ranges.iter().any(|range| range.contains(&tick))
    }

    pub fn count(&self) -> u64 {
        self.ranges.iter().fold(0, |count, range| count.saturating_add(range.end() - range.start()).saturating_add(1))
    }
}

/// A game that is played forward, and drawn where asked.
pub struct Film {
    pub game: Game,
    play: Playthrough,
    /// Unless one is given, it is started at the first picture.
    renderer: Option<Renderer>,
    /// Whose `game.view` is drawn.
    pub player: Player,
    pub shows_gizmos: bool,
    /// Bones, hitboxes and the like, as F3 shows them.
    pub shows_shapes: bool,
}

impl Film {
    /// `size` takes the place of the cart's resolution.
    pub fn start(cart: &Cart, play: Playthrough, size: Option<[u32; 2]>, printer: Printer) -> Result<Self, Faults> {
        let game = play.prepare(cart, printer)?;
        size.into_iter().for_each(|size| game.world_mut().resolution = size);
        game.load()?;
        Ok(Self { game, play, renderer: None, player: Player::ONE, shows_gizmos: false, shows_shapes: false })
    }

    pub fn drawn_by(self, renderer: Renderer) -> Self {
        Self { renderer: Some(renderer), ..self }
    }

    /// `tick` is not before any that has been asked for.
    pub fn picture_at(&mut self, tick: u64) -> Result<RgbaImage, Failure> {
        self.play_to(tick)?;
        let mut frame = self.game.frame_for(self.player)?;
        if self.shows_shapes {
            overlays::add_bones_and_hitboxes(&mut frame, &mut self.game.world_mut());
        }
        if self.shows_gizmos {
            frame.add_gizmos(&self.game.world().gizmos);
        }
        let renderer = self.renderer.take().map_or_else(Renderer::headless, Ok)?;
        Ok(self.renderer.insert(renderer).picture(&frame)?)
    }

    fn play_to(&mut self, tick: u64) -> Result<(), Faults> {
        let first = self.game.world().clock.tick;
        for now in first..tick {
            if self.game.has_quit() {
                return Err(format!("the cart quit in tick {now}, so there is no frame of tick {tick}").into());
            }
            self.play.tick(&mut self.game)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_come_in_order_and_once_each() {
        let ticks: Ticks = "9, 2..4,3..5,0,9".parse().unwrap();
        assert_eq!((ticks.iter().collect::<Vec<_>>(), ticks.count()), (vec![0, 2, 3, 4, 5, 9], 6));
        assert_eq!(["7", "7..7"].map(|text| text.parse::<Ticks>().unwrap().is_series), [false, true]);
        assert_eq!(format!("0..{}", u64::MAX).parse::<Ticks>().unwrap().count(), u64::MAX);
    }

    #[test]
    fn what_is_no_tick_is_refused() {
        for text in ["", "-1", "1.5", "1,", "..4", "5..2", "1..2..3", "ten"] {
            assert!(text.parse::<Ticks>().is_err(), "{text}");
        }
    }
}
