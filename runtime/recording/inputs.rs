//! A scenario's `inputs`: read, fed to a game, and written.

use glam::DVec2;
use serde_json::{Map, Value, json};

use super::read_tick;
use crate::game::Game;
use crate::source::Node;
use crate::world::input::{Button, Change, InputEvent, Player, Stick};

pub const FIELDS: &[&str] =
    &["tick", "player", "press", "release", "stick_left", "stick_right", "pointer", "pointer_delta", "wheel"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimedInput {
    pub tick: u64,
    pub event: InputEvent,
}

fn stick_field(stick: Stick) -> &'static str {
    match stick {
        Stick::Left => "stick_left",
        Stick::Right => "stick_right",
    }
}

/// One entry. Its presses come before its releases, so a button in both is a tap.
pub(super) fn read(node: Node, last_tick: u64) -> Option<Vec<TimedInput>> {
    let fields = node.object(FIELDS)?;
    let tick = fields.required("tick", |node| read_tick(node, last_tick));
    let player = fields.optional("player", |node| Player::numbered(node.integer(1..=Player::COUNT as i64)?));
    let names = Button::ALL.map(|button| (button.name(), button));
    let buttons = |key| fields.optional(key, |node| node.list(|name| name.choice(&names))).unwrap_or_default();
    let finite = |node: Node| node.number().and(node.double());
    let point = |node: Node| node.array("numbers", finite).map(DVec2::from);
    let tilt = |node: Node| node.array("numbers", |part| part.within(-1.0..=1.0).and(part.double())).map(DVec2::from);

    let mut changes: Vec<Change> = buttons("press").into_iter().map(Change::Press).collect();
    changes.extend(buttons("release").into_iter().map(Change::Release));
    for stick in Stick::ALL {
        changes.extend(fields.optional(stick_field(stick), tilt).map(|tilt| Change::Stick(stick, tilt)));
    }
    changes.extend(fields.optional("pointer", point).map(Change::Pointer));
    changes.extend(fields.optional("pointer_delta", point).map(Change::Look));
    changes.extend(fields.optional("wheel", finite).map(Change::Wheel));
    let (tick, player) = (tick?, player.unwrap_or_default());
    Some(changes.into_iter().map(|change| TimedInput { tick, event: InputEvent { player, change } }).collect())
}

/// Feeds those of a sorted list that the game's next tick is to see.
pub fn feed(inputs: &[TimedInput], game: &Game) {
    let mut world = game.world_mut();
    let next = world.clock.tick + 1;
    let due = &inputs[inputs.partition_point(|input| input.tick.max(1) < next)..];
    due.iter().take_while(|input| input.tick <= next).for_each(|input| world.input.feed(input.event));
}

/// Entries that read back to the same effect. Events share one until their order would be lost.
pub(super) fn entries(inputs: &[TimedInput]) -> Vec<Value> {
    let mut entries = Vec::new();
    for together in inputs.chunk_by(|a, b| (a.tick, a.event.player) == (b.tick, b.event.player)) {
        let TimedInput { tick, event: InputEvent { player, .. } } = together[0];
        let mut start = Map::from_iter([("tick".into(), tick.into())]);
        start.extend((player != Player::ONE).then(|| ("player".into(), player.number().into())));
        let mut entry = start.clone();
        for input in together {
            let (key, value) = field(input.event.change);
            let has = |key: &str| entry.get(key).and_then(Value::as_array).is_some_and(|list| list.contains(&value));
            let is_button = value.is_string();
            if if is_button { has(key) || has("release") } else { entry.contains_key(key) } {
                entries.push(std::mem::replace(&mut entry, start.clone()).into());
            }
            match entry.get_mut(key) {
                Some(Value::Array(buttons)) => buttons.push(value),
                _ => drop(entry.insert(key.into(), if is_button { json!([value]) } else { value })),
            }
        }
        entries.push(entry.into());
    }
    entries
}

fn field(change: Change) -> (&'static str, Value) {
    let pair = |pair: DVec2| json!(pair.to_array());
    match change {
        Change::Press(button) => ("press", button.name().into()),
        Change::Release(button) => ("release", button.name().into()),
        Change::Stick(stick, tilt) => (stick_field(stick), pair(tilt.clamp(DVec2::NEG_ONE, DVec2::ONE))),
        Change::Pointer(position) => ("pointer", pair(position)),
        Change::Look(motion) => ("pointer_delta", pair(motion)),
        Change::Wheel(notches) => ("wheel", notches.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Document;
    use crate::world::input::Input;

    #[test]
    fn any_events_of_a_tick_are_seen_the_same_after_writing_and_reading() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut live, mut replayed) = (Input::default(), Input::default());
        for tick in 1..500 {
            let event = |_| {
                let (button, pair) = (Button::ALL[random.usize(..2)], DVec2::new(random.f64(), -random.f64()));
                let (press, release) = (Change::Press(button), Change::Release(button));
                let moves = [Change::Stick(Stick::Right, pair), Change::Pointer(pair), Change::Look(pair)];
                let change = [&moves[..], &[Change::Wheel(pair.x), press, press, release, release]].concat();
                let event = InputEvent { player: Player::ALL[random.usize(..2)], change: change[random.usize(..8)] };
                TimedInput { tick, event }
            };
            let inputs: Vec<TimedInput> = (0..tick % 12).map(event).collect();
            let document =
                Document::parse("inputs.json", Value::from(entries(&inputs)).to_string().as_bytes()).unwrap();
            let again = document.read(|root| root.list(|entry| read(entry, tick))).unwrap().concat();
            for (input, events) in [(&mut live, inputs), (&mut replayed, again)] {
                events.iter().for_each(|timed| input.feed(timed.event));
                input.latch();
            }
            assert!(Player::ALL.iter().all(|&player| live.player(player) == replayed.player(player)), "tick {tick}");
        }
    }
}
