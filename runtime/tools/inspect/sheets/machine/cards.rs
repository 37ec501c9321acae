//! A card for each state, with a row for each of its transitions.

use std::collections::BTreeSet;

use glam::Vec2;
use image::RgbaImage;

use super::{FAINT, HEADER, Line, ROW, TEXT, WARNING, color_of, width_of, write};
use crate::anim::machine::{Machine, On, Transition};
use crate::anim::{Ending, Rig};
use crate::assets::color::Color;
use crate::player::ui::shortened;
use crate::source::short;
use crate::tools::inspect::sheets::stage::BACKGROUND;
use crate::world::hud::Hud;

/// Past these, the sheet says how many are left off.
const MOST_CARDS: usize = 48;
const MOST_ROWS: usize = 12;
/// Characters.
const LONGEST_NAME: usize = 20;
const LONGEST_CONDITION: usize = 44;
/// Pixels.
const PADDING: f32 = 8.0;
const ROWS: Color = Color::rgb(0x1e252e);

/// A transition.
pub struct Row {
    label: Line,
    destination: Line,
    pub target: Option<usize>,
}

impl Row {
    fn new(machine: &Machine, transition: &Transition) -> Self {
        let on = match transition.on {
            On::Nothing => None,
            On::End => Some("end".into()),
            On::Signal(signal) => Some(shortened(&machine.signals[signal], LONGEST_NAME)),
        };
        let clauses = [
            ("on ", on),
            ("during ", transition.during.as_ref().map(|window| shortened(window, LONGEST_NAME))),
            ("if ", transition.condition.as_ref().map(|(_, text)| shortened(text, LONGEST_CONDITION))),
            ("", transition.is_unconditional().then(|| "at once".into())),
            ("fade ", transition.fade.map(|seconds| format!("{} s", short(seconds)))),
        ];
        let pieces = |(word, text): (&str, Option<String>)| Some([(word.to_owned(), FAINT), (text? + " ", TEXT)]);
        let name = shortened(&machine.states[transition.target].name, LONGEST_NAME);
        Self {
            label: clauses.into_iter().filter_map(pieces).flatten().collect(),
            destination: vec![(format!("→ {name}"), color_of(transition.target))],
            target: Some(transition.target),
        }
    }
}

/// A state, or `any`.
pub struct Card {
    pub state: Option<usize>,
    pub column: usize,
    /// Beside the picture.
    header: Vec<Line>,
    pub picture: Option<RgbaImage>,
    pub rows: Vec<Row>,
    pub corner: Vec2,
    pub width: f32,
}

impl Card {
    fn new(machine: &Machine, rig: &Rig, state: Option<usize>, column: usize) -> Self {
        let transitions = state.map_or(&machine.any, |state| &machine.states[state].transitions);
        let mut rows: Vec<Row> =
            transitions.iter().take(MOST_ROWS).map(|transition| Row::new(machine, transition)).collect();
        if transitions.len() > MOST_ROWS {
            let label = vec![(format!("and {} more", transitions.len() - MOST_ROWS), FAINT)];
            rows.push(Row { label, destination: Line::new(), target: None });
        }
        let header = match state {
            Some(state) => state_header(machine, rig, state),
            None => vec![vec![("from any state".into(), TEXT)]],
        };
        Self { state, column, header, picture: None, rows, corner: Vec2::ZERO, width: 0.0 }
    }

    fn header_height(&self) -> f32 {
        if self.state.is_some() { HEADER } else { 2.0 * ROW }
    }

    pub fn height(&self) -> f32 {
        self.header_height() + self.rows.len() as f32 * ROW
    }

    /// Where the header's text starts.
    fn indent(&self) -> f32 {
        PADDING + self.picture.as_ref().map_or(0.0, |picture| picture.width() as f32)
    }

    pub fn least_width(&self) -> f32 {
        let rows = self.rows.iter().map(|row| 2.0 * PADDING + width_of(&row.label) + width_of(&row.destination));
        PADDING + self.header.iter().map(|line| self.indent() + width_of(line)).chain(rows).fold(0.0, f32::max)
    }

    pub fn entrance(&self) -> Vec2 {
        self.corner + Vec2::Y * HEADER / 2.0
    }

    pub fn exit(&self, row: usize) -> Vec2 {
        self.corner + Vec2::new(self.width, self.header_height() + (row as f32 + 0.5) * ROW)
    }

    /// The picture goes on afterwards.
    pub fn draw(&self, hud: &mut Hud) {
        let (Vec2 { x, y }, color) = (self.corner, self.state.map_or(FAINT, color_of));
        hud.rect(x - 1.0, y - 3.0, self.width + 2.0, self.height() + 4.0, color);
        hud.rect(x, y, self.width, self.height(), ROWS);
        hud.rect(x, y, self.width, self.header_height(), BACKGROUND);
        let top = y + (self.header_height() - 14.0 * self.header.len() as f32) / 2.0 + 2.0;
        for (index, line) in self.header.iter().enumerate() {
            write(hud, Vec2::new(x + self.indent(), top + 14.0 * index as f32), line);
        }
        for (index, row) in self.rows.iter().enumerate() {
            let end = self.exit(index) - Vec2::new(PADDING, 5.0);
            write(hud, end.with_x(x + PADDING), &row.label);
            write(hud, end - Vec2::X * width_of(&row.destination), &row.destination);
        }
    }
}

fn state_header(machine: &Machine, rig: &Rig, index: usize) -> Vec<Line> {
    let state = &machine.states[index];
    let mut title = vec![(shortened(&state.name, LONGEST_NAME), color_of(index))];
    title.extend((index == machine.start).then(|| ("  ▶ start".into(), TEXT)));
    title.extend(state.is_final.then(|| ("  ■ final".into(), TEXT)));
    let mut lines = vec![title, vec![("plays ".into(), FAINT), (shortened(&state.anim, LONGEST_NAME), TEXT)]];
    if let Some(clip) = rig.clip(&state.anim) {
        let ending = match state.ending(clip) {
            Ending::Loop => "loops".into(),
            Ending::Hold => "once".into(),
            Ending::Next(next) => format!("then {}", shortened(&next, LONGEST_NAME)),
        };
        let what = match clip.blend {
            Some(_) => format!("a blend of {}", clip.members.len()),
            None => format!("{} s", short(clip.length)),
        };
        lines.push(vec![(format!("{what}, {ending}"), FAINT)]);
    }
    lines
}

/// The cards, breadth first: no transition then leads more than one column to the right.
pub fn cards(machine: &Machine, rig: &Rig) -> Vec<Card> {
    let mut cards = vec![Card::new(machine, rig, Some(machine.start), 0)];
    cards.extend(machine.any.first().map(|_| Card::new(machine, rig, None, 0)));
    let (mut placed, mut is_reached) = (BTreeSet::from([machine.start]), true);
    for next in 0..MOST_CARDS {
        if next == cards.len() {
            let Some(stray) = (0..machine.states.len()).find(|&state| placed.insert(state)) else { break };
            cards.push(Card::new(machine, rig, Some(stray), 0));
            is_reached = false;
        }
        let card = &mut cards[next];
        card.header.extend((!is_reached).then(|| vec![("no way from the start".into(), WARNING)]));
        let (transitions, column) =
            (card.state.map_or(&machine.any, |own| &machine.states[own].transitions), card.column);
        let targets = transitions.iter().map(|transition| transition.target).filter(|&target| placed.insert(target));
        cards.extend(targets.map(|target| Card::new(machine, rig, Some(target), column + 1)));
    }
    cards.truncate(MOST_CARDS);
    cards
}
