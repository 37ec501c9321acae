//! A scenario's `inputs`: read, fed to a game, and written.

use glam::DVec2;
use serde_json::{Map, Value, json};

use super::{Playthrough, check_tick, tick};
use crate::source::types::*;
use crate::source::{Document, Fields, Node, Object, fields, schema};
use crate::world::input::{Button, Change, Input, InputEvent, Label, Player, Stick, Typing};

fields! {
    pub(super) struct InputFields {
        /// The update that sees it.
        tick: Located<'a, u64> = tick().located(), required;
        /// Whose input it is.
        player: i64 = integer(1, Player::COUNT as i64), default 1;
        /// These stay down until released.
        press: Vec<Located<'a, &'a str>> = list(button()), default Vec::new();
        /// A button in both lists is a tap.
        release: Vec<Located<'a, &'a str>> = list(button()), default Vec::new();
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
        /// Typed in this tick, with \b for Backspace and \n for Enter. The cart must have called input.typing(true).
        text: &'a str = text().then(typed);
        /// The player leaves an online game: game.player_left runs, and every button is let go of.
        leave: bool = flag(), default false;
        /// By button: what input.label gives from this tick on.
        labels: Object<'a> = custom(Node::map, || schema::map(schema::text()));
    }
}

fn button<'a>() -> impl Type<'a, Located<'a, &'a str>> {
    custom(Node::name, || json!({ "type": "string", "minLength": 1, "examples": Button::NAMES })).located()
}

fn typed<'a>(text: &'a str, node: Node) -> Option<&'a str> {
    if text.chars().count() > Typing::MOST {
        return node.fail(format!("a tick takes at most {} characters; spread these over more ticks", Typing::MOST));
    }
    match text.chars().find(|&character| !Typing::can_type(character)) {
        Some(control) => node.fail(format!("{control:?} cannot be typed; the only control characters are \\b and \\n")),
        None => Some(text),
    }
}

fn pair<'a>(component: impl Type<'a, f32>) -> impl Type<'a, DVec2> {
    array::<f64, 2>("numbers", precise(component)).map(DVec2::from)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimedInput {
    pub tick: u64,
    pub event: InputEvent,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TimedLabel {
    pub tick: u64,
    pub label: Label,
}

/// Adds one entry to `play`. Its presses come before its releases, so a button in both is a tap.
pub(super) fn read(node: Node, last_tick: u64, document: &Document, play: &mut Playthrough) -> Option<()> {
    let fields = InputFields::read(node)?;
    let tick = fields.tick().and_then(|tick| check_tick(tick, last_tick));
    let player = Player::numbered(fields.player());
    let mut button = |(name, node): Located<&str>| play.own_buttons.read(name, node, document);
    let mut changes: Vec<Change> = fields.press().into_iter().filter_map(&mut button).map(Change::Press).collect();
    changes.extend(fields.release().into_iter().filter_map(&mut button).map(Change::Release));
    let labels = fields.labels().into_iter().flat_map(Object::entries);
    let labels: Vec<_> = labels.filter_map(|(name, node)| button((name, node)).zip(node.text())).collect();
    changes.extend(fields.stick_left().map(|tilt| Change::Stick(Stick::Left, tilt)));
    changes.extend(fields.stick_right().map(|tilt| Change::Stick(Stick::Right, tilt)));
    changes.extend(fields.pointer().map(Change::Pointer));
    changes.extend(fields.pointer_delta().map(Change::Look));
    changes.extend(fields.wheel().map(Change::Wheel));
    changes.extend(fields.text().unwrap_or_default().chars().map(Change::Text));
    changes.extend(fields.leave().then_some(Change::Leave));
    let (tick, player) = (tick?, player?);
    play.inputs.extend(changes.into_iter().map(|change| TimedInput { tick, event: InputEvent { player, change } }));
    let labels = labels.into_iter().map(|(button, text)| Label { player, button, text: text.into() });
    play.labels.extend(labels.map(|label| TimedLabel { tick, label }));
    Some(())
}

/// Feeds what this tick is to see. No update runs in tick 0, so its inputs wait for tick 1, but its labels don't.
pub(super) fn feed(play: &Playthrough, tick: u64, input: &mut Input) {
    let in_cart = |button, input: &Input| play.own_buttons.in_cart(button, &input.buttons);
    let due = &play.inputs[play.inputs.partition_point(|timed| timed.tick.max(1) < tick)..];
    for &TimedInput { event, .. } in due.iter().take_while(|timed| timed.tick.max(1) <= tick) {
        let change = match event.change {
            Change::Press(button) => in_cart(button, input).map(Change::Press),
            Change::Release(button) => in_cart(button, input).map(Change::Release),
            other => Some(other),
        };
        change.into_iter().for_each(|change| input.feed(InputEvent { change, ..event }));
    }
    let due = &play.labels[play.labels.partition_point(|timed| timed.tick < tick)..];
    for TimedLabel { label, .. } in due.iter().take_while(|timed| timed.tick == tick) {
        if let Some(button) = in_cart(label.button, input) {
            input.labels.set(label.player, button, &label.text);
        }
    }
}

fn empty_entry(tick: u64, player: Player) -> Map<String, Value> {
    let mut entry = Map::from_iter([("tick".into(), tick.into())]);
    entry.extend((player != Player::ONE).then(|| ("player".into(), player.number().into())));
    entry
}

/// Entries that read back to the same effect. Events share one until their order would be lost. `own` names the
/// buttons that are not standard.
pub(super) fn entries(inputs: &[TimedInput], own: &[String]) -> Vec<Value> {
    let mut entries = Vec::new();
    for together in inputs.chunk_by(|a, b| (a.tick, a.event.player) == (b.tick, b.event.player)) {
        let start = empty_entry(together[0].tick, together[0].event.player);
        let mut entry = start.clone();
        for input in together {
            let (key, value) = field(input.event.change, own);
            let has = |key: &str| entry.get(key).and_then(Value::as_array).is_some_and(|list| list.contains(&value));
            let is_button = matches!(key, "press" | "release");
            if if is_button { has(key) || has("release") } else { key != "text" && entry.contains_key(key) } {
                entries.push(std::mem::replace(&mut entry, start.clone()).into());
            }
            match entry.get_mut(key) {
                Some(Value::Array(buttons)) => buttons.push(value),
                Some(Value::String(text)) => text.push_str(value.as_str().unwrap_or_default()),
                _ => drop(entry.insert(key.into(), if is_button { json!([value]) } else { value })),
            }
        }
        entries.push(entry.into());
    }
    entries
}

pub(super) fn label_entries(labels: &[TimedLabel], own: &[String]) -> Vec<Value> {
    let entry = |together: &[TimedLabel]| {
        let mut entry = empty_entry(together[0].tick, together[0].label.player);
        let texts = together.iter().map(|timed| (timed.label.button.name(own).to_owned(), json!(timed.label.text)));
        entry.insert("labels".into(), Value::Object(texts.collect()));
        Value::Object(entry)
    };
    labels.chunk_by(|a, b| (a.tick, a.label.player) == (b.tick, b.label.player)).map(entry).collect()
}

fn field(change: Change, own: &[String]) -> (&'static str, Value) {
    let pair = |pair: DVec2| json!(pair.to_array());
    let tilt = |stick: DVec2| pair(stick.clamp(DVec2::NEG_ONE, DVec2::ONE));
    match change {
        Change::Press(button) => ("press", button.name(own).into()),
        Change::Release(button) => ("release", button.name(own).into()),
        Change::Stick(Stick::Left, stick) => ("stick_left", tilt(stick)),
        Change::Stick(Stick::Right, stick) => ("stick_right", tilt(stick)),
        Change::Pointer(position) => ("pointer", pair(position)),
        Change::Look(motion) => ("pointer_delta", pair(motion)),
        Change::Wheel(notches) => ("wheel", notches.into()),
        Change::Text(character) => ("text", character.to_string().into()),
        Change::Leave => ("leave", true.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_events_of_a_tick_are_seen_the_same_after_writing_and_reading() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut live, mut replayed) = (Input::default(), Input::default());
        (live.local_mut().typing.is_on, replayed.local_mut().typing.is_on) = (true, true);
        for tick in 1..500 {
            let event = |_| {
                let (button, pair) = (Button::STANDARD[random.usize(..2)], DVec2::new(random.f64(), -random.f64()));
                let (press, release) = (Change::Press(button), Change::Release(button));
                let moves = [Change::Stick(Stick::Right, pair), Change::Pointer(pair), Change::Look(pair)];
                let text = ['é', '\n'].map(Change::Text);
                let change = [&moves[..], &text, &[Change::Wheel(pair.x), press, press, release, release]].concat();
                let event = InputEvent { player: Player::ALL[random.usize(..2)], change: change[random.usize(..10)] };
                TimedInput { tick, event }
            };
            let inputs: Vec<TimedInput> = (0..tick % 12).map(event).collect();
            let document =
                Document::parse("inputs.json", Value::from(entries(&inputs, &[])).to_string().as_bytes()).unwrap();
            let mut again = Playthrough::default();
            document.read(|root| root.list(|entry| read(entry, tick, &document, &mut again))).unwrap();
            for (input, events) in [(&mut live, inputs), (&mut replayed, again.inputs)] {
                events.iter().for_each(|timed| input.feed(timed.event));
                input.latch();
            }
            assert!(Player::ALL.iter().all(|&player| live.player(player) == replayed.player(player)), "tick {tick}");
            assert_eq!(live.local().typing.text(), replayed.local().typing.text());
        }
    }
}
