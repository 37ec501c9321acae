//! Animation events, and who sees them when. `game`'s callbacks see an event in the tick in which it fires. The kinds
//! see it in the first tick in which they update, which is later if the game pauses first. Each sees it once.

use std::collections::BTreeMap;

use crate::anim::Name;
use crate::world::{EntityRef, World};

/// A cart can go on moving a strider through a pause of any length.
const MOST_DEFERRED: usize = 1024;

#[derive(Clone, Debug, Default)]
pub struct Events {
    /// This tick's, sorted by entity once step 2 is over.
    pub fired: Vec<(EntityRef, Name)>,
    /// Passed by strides in step 5, for the next tick.
    pub upcoming: Vec<(EntityRef, Name)>,
    /// Fired in ticks in which the kinds didn't update.
    deferred: BTreeMap<EntityRef, Vec<Name>>,
    kinds_are_updating: bool,
    /// Kept between ticks for its memory.
    text: String,
}

impl Events {
    pub fn begin_tick(&mut self) {
        self.fired.clear();
        self.fired.append(&mut self.upcoming);
    }

    pub fn forget(&mut self, entity: EntityRef) {
        self.deferred.remove(&entity);
    }
}

impl World {
    /// The events that the entity's clips have passed, in order, for the callback that is running.
    pub fn anim_events(&self, entity: EntityRef) -> impl Iterator<Item = &str> {
        let Events { fired, deferred, kinds_are_updating, .. } = &self.animation.events;
        let earlier = deferred.get(&entity).filter(|_| *kinds_are_updating).into_iter().flatten();
        let from_its_first = &fired[fired.partition_point(|(other, _)| *other < entity)..];
        let now = from_its_first.iter().take_while(move |(own, _)| *own == entity).map(|(_, name)| name);
        earlier.chain(now).map(|name| &**name)
    }

    pub(in crate::world) fn kinds_are_updating(&self) -> bool {
        self.animation.events.kinds_are_updating
    }

    /// Before step 4.
    pub fn begin_kind_events(&mut self) {
        let events = &mut self.animation.events;
        events.kinds_are_updating = !self.clock.is_paused();
        if events.kinds_are_updating {
            return;
        }
        for (entity, name) in events.fired.iter().filter(|(entity, _)| self.entities.is_alive(*entity)) {
            let names = events.deferred.entry(*entity).or_default();
            if names.len() < MOST_DEFERRED {
                names.push(name.clone());
            }
        }
    }

    /// After step 4.
    pub fn end_kind_events(&mut self) {
        if std::mem::take(&mut self.animation.events.kinds_are_updating) {
            self.animation.events.deferred.clear();
        }
    }

    pub(super) fn trace_events(&mut self) {
        let mut events = std::mem::take(&mut self.animation.events);
        events.fired.sort_by_key(|(entity, _)| *entity);
        for (_, name) in &events.fired {
            events.text.clear();
            events.text.extend(["anim:", name]);
            self.trace(&events.text);
        }
        self.animation.events = events;
    }
}
