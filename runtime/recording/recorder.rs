//! Turns play into a scenario that passes.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use super::text::Lists;
use super::{Observation, Observer, Playthrough};
use crate::game::Game;
use crate::source::Files;
use crate::source::disk::write_whole_with;

/// It holds all that the file needs, so any thread can write it, and a clone is cheap.
#[derive(Clone)]
pub struct Recorder {
    cart: Arc<Files>,
    play: Playthrough,
    lists: Lists,
    scene_loads: u64,
    observer: Observer,
}

impl Recorder {
    pub fn new(cart: Arc<Files>, seed: u64, scene: Option<String>) -> Self {
        let play = Playthrough { seed, scene, ..Playthrough::default() };
        Self { cart, play, lists: Lists::default(), scene_loads: 1, observer: Observer::default() }
    }

    /// About how large the file is.
    pub fn text_bytes(&self) -> usize {
        self.lists.inputs.text_bytes + self.lists.expect.text_bytes
    }

    /// The last tick observed.
    pub fn ticks(&self) -> u64 {
        self.play.ticks
    }

    /// Call it after loading and after each tick, also one that failed: the recording then shows the same fault.
    pub fn observe(&mut self, game: &Game) {
        let seen = self.observer.observe(game);
        self.add(seen, game);
    }

    /// The second half of [`Self::observe`], for a game that has since played on.
    pub fn add(&mut self, seen: Observation, game: &Game) {
        let input = &game.world().input;
        if seen.tick > self.play.ticks {
            self.lists.add_inputs(&seen.inputs, &input.buttons.own);
            self.play.ticks = seen.tick;
        }
        self.lists.add_labels(&seen.labels, &input.buttons.own);
        seen.expectations.iter().for_each(|expectation| self.lists.expect.push(expectation));
        let saves = game.script.saves();
        if saves.read_at_start().len() != self.play.saves.len() {
            self.play.saves = saves.read_at_start().clone().into_iter().collect();
        }
        (self.scene_loads, self.play.online_players) = (seen.scene_loads, input.online_players);
    }

    /// Writes all that has been observed so far, or leaves the file as it was.
    pub fn save(&self, file: &Path) -> Result<(), String> {
        write_whole_with(file, |out| self.write(file, out))
    }

    /// What [`Self::save`] writes.
    pub fn text(&self, file: &Path) -> String {
        let mut bytes = Vec::new();
        self.write(file, &mut bytes).expect("memory takes every write");
        String::from_utf8_lossy(&bytes).into()
    }

    fn write(&self, file: &Path, out: &mut dyn Write) -> io::Result<()> {
        let mut lists = self.lists.clone();
        if lists.expect.count == 0 {
            // A scenario must check something, and this is true of any run.
            let (tick, count) = (self.play.ticks, self.scene_loads);
            lists.expect.push(&json!({ "tick": tick, "trace": "scene_load", "count_min": count, "count_max": count }));
        }
        self.play.write(&lists, &self.cart, file, out)
    }
}
