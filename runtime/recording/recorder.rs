//! Turns play into a scenario that passes.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use super::text::Lists;
use super::{Playthrough, TimedInput, TimedLabel};
use crate::game::Game;
use crate::source::Files;
use crate::source::disk::write_whole_with;
use crate::world::World;

/// A crowd could otherwise grow a recording past the size that can be read back. Inputs are always kept.
const MOST_EXPECTATIONS: usize = 100_000;

/// It holds all that the file needs, so any thread can write it, and a clone is cheap.
#[derive(Clone)]
pub struct Recorder {
    cart: Arc<Files>,
    play: Playthrough,
    lists: Lists,
    scene_loads: u64,
    /// By id, the clip that each entity was last seen to play.
    clips: BTreeMap<u64, String>,
}

impl Recorder {
    pub fn new(cart: Arc<Files>, seed: u64, scene: Option<String>) -> Self {
        let play = Playthrough { seed, scene, ..Playthrough::default() };
        Self { cart, play, lists: Lists::default(), scene_loads: 1, clips: BTreeMap::new() }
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
        let world = game.world();
        let (tick, own) = (world.clock.tick, &world.input.buttons.own);
        if tick > self.play.ticks {
            let events = world.input.latched_events().into_iter();
            self.lists.add_inputs(&events.map(|event| TimedInput { tick, event }).collect::<Vec<_>>(), own);
            self.play.ticks = tick;
        }
        let labels = world.input.labels.newly_read.iter().map(|label| TimedLabel { tick, label: label.clone() });
        self.lists.add_labels(&labels.collect::<Vec<_>>(), own);
        let saves = game.script.saves();
        if saves.read_at_start().len() != self.play.saves.len() {
            self.play.saves = saves.read_at_start().clone().into_iter().collect();
        }
        self.scene_loads = world.traces.get("scene_load").map_or(0, |traced| traced.count);
        self.note_clips(&world);
    }

    fn note_clips(&mut self, world: &World) {
        if self.clips.len() > 2 * world.entities.count() {
            self.clips.retain(|&id, _| world.entities.with_id(id).is_some());
        }
        for (entity, body) in world.entities.iter() {
            let playing = world.animator(entity).name().map(|name| &**name);
            if self.lists.expect.count >= MOST_EXPECTATIONS {
                return;
            } else if playing == self.clips.get(&entity.id).map(String::as_str) {
                continue;
            }
            match playing {
                Some(clip) => self.clips.insert(entity.id, clip.into()),
                None => self.clips.remove(&entity.id),
            };
            let name = body.name().filter(|name| world.entities.find(name) == Some(entity));
            let subject = name.map_or(entity.id.into(), |name| json!(**name));
            let tick = world.clock.tick;
            self.lists.expect.push(&json!({ "tick": tick, "entity": subject, "path": "anim", "value": playing }));
        }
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
