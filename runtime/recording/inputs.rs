//! A scenario's `inputs`: read, fed to a game, and written.

use glam::DVec2;
use serde_json::{Map, Value, json};

use super::{check_tick, tick};
use crate::game::Game;
use crate::source::types::*;
use crate::source::{Fields, Node, fields, schema};
use crate::world::input::{Button, Change, InputEvent, Player, Stick};

fields! {
    pub(super) struct InputFields {
        /// The update that sees it.
        tick: Located<'a, u64> = tick().located(), required;
        /// Whose input it is.
        player: i64 = integer(1, Player::COUNT as i64), default 1;
        /// These stay down until released.
        press: Vec<Button> = list(button()), default Vec::new();
        /// A button in both lists is a tap.
        release: Vec<Button> = list(button()), default Vec::new();
        /// Right and up are positive.
        stick_left: DVec2 = pair(within(-1.0, 1.0));
        /// Right and up are positive.
        stick_right: DVec2 = pair(within(-1.0, 1.0));
        /// In frame pixels from the top left.
        pointer: DVec2 = pair(number());
        /// Motion of a captured pointer in this tick.
        pointer_delta: DVec2 = pair(number());
        /// Notches turned in this tick.
        wheel: f64 = precise(number());
    }
}

fn button<'a>() -> impl Type<'a, Button> {
    let names = || Button::ALL.map(|button| (button.name(), button));
    custom(move |node: Node| node.choice(&names()), move || schema::choices(&names()))
}

fn pair<'a>(component: impl Type<'a, f32>) -> impl Type<'a, DVec2> {
    array::<f64, 2>("numbers", precise(component)).map(DVec2::from)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimedInput {
    pub tick: u64,
    pub event: InputEvent,
}

/// One entry. Its presses come before its releases, so a button in both is a tap.
pub(super) fn read(node: Node, last_tick: u64) -> Option<Vec<TimedInput>> {
    let fields = InputFields::read(node)?;
    let tick = fields.tick().and_then(|tick| check_tick(tick, last_tick));
    let player = Player::numbered(fields.player());
    let mut changes: Vec<Change> = fields.press().into_iter().map(Change::Press).collect();
    changes.extend(fields.release().into_iter().map(Change::Release));
    changes.extend(fields.stick_left().map(|tilt| Change::Stick(Stick::Left, tilt)));
    changes.extend(fields.stick_right().map(|tilt| Change::Stick(Stick::Right, tilt)));
    changes.extend(fields.pointer().map(Change::Pointer));
    changes.extend(fields.pointer_delta().map(Change::Look));
    changes.extend(fields.wheel().map(Change::Wheel));
    let (tick, player) = (tick?, player?);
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
    let tilt = |stick: DVec2| pair(stick.clamp(DVec2::NEG_ONE, DVec2::ONE));
    match change {
        Change::Press(button) => ("press", button.name().into()),
        Change::Release(button) => ("release", button.name().into()),
        Change::Stick(Stick::Left, stick) => ("stick_left", tilt(stick)),
        Change::Stick(Stick::Right, stick) => ("stick_right", tilt(stick)),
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
