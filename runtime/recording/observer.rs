//! What a recording takes from one tick. It is apart from the recorder, since an online game may take a tick back.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{TimedInput, TimedLabel};
use crate::game::Game;
use crate::world::World;

/// A crowd could otherwise grow a recording past the size that can be read back. Inputs are always kept.
const MOST_EXPECTATIONS: usize = 100_000;

pub struct Observation {
    pub tick: u64,
    pub inputs: Vec<TimedInput>,
    pub labels: Vec<TimedLabel>,
    /// One for each change of clip.
    pub expectations: Vec<Value>,
    pub scene_loads: u64,
}

#[derive(Clone, Default)]
pub struct Observer {
    /// By id, the clip that each entity was last seen to play.
    clips: BTreeMap<u64, String>,
    expectation_count: usize,
}

impl Observer {
    pub fn observe(&mut self, game: &Game) -> Observation {
        let world = game.world();
        let tick = world.clock.tick;
        let labels = world.input.labels.newly_read.iter().map(|label| TimedLabel { tick, label: label.clone() });
        Observation {
            tick,
            inputs: world.input.latched_events().into_iter().map(|event| TimedInput { tick, event }).collect(),
            labels: labels.collect(),
            expectations: self.changes_of_clip(&world),
            scene_loads: world.traces.get("scene_load").map_or(0, |traced| traced.count),
        }
    }

    fn changes_of_clip(&mut self, world: &World) -> Vec<Value> {
        if self.clips.len() > 2 * world.entities.count() {
            self.clips.retain(|&id, _| world.entities.with_id(id).is_some());
        }
        let mut changes = Vec::new();
        for (entity, body) in world.entities.iter() {
            let playing = world.animator(entity).name().map(|name| &**name);
            if self.expectation_count >= MOST_EXPECTATIONS {
                break;
            } else if playing == self.clips.get(&entity.id).map(String::as_str) {
                continue;
            }
            match playing {
                Some(clip) => self.clips.insert(entity.id, clip.into()),
                None => self.clips.remove(&entity.id),
            };
            let name = body.name().filter(|name| world.entities.find(name) == Some(entity));
            let subject = name.map_or(entity.id.into(), |name| json!(**name));
            changes.push(json!({ "tick": world.clock.tick, "entity": subject, "path": "anim", "value": playing }));
            self.expectation_count += 1;
        }
        changes
    }
}
