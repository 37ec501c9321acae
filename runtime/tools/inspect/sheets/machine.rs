//! A state machine as a graph: a card for each state, with a row for each of its transitions and a wire from that row.
//!
//! Cards stand in columns, by how many transitions they are from the start. All the wires to one state have its colour
//! and share its lane, in the gap before its column. Those that lead back go round over the top.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use image::{Rgba, RgbaImage, imageops};

use super::stage::{Actor, BACKGROUND, SheetScene};
use super::{Drawn, Inspection, THREE_QUARTERS, cells};
use crate::anim::machine::{Machine, On, Transition};
use crate::anim::{Ending, Rig};
use crate::assets::color::Color;
use crate::assets::font::CELL_WIDTH;
use crate::player::ui::shortened;
use crate::source::{counted, short};
use crate::tools::pictures::contact_sheet;
use crate::world::hud::{Hud, TextStyle};

/// Past these, the sheet says how many are left off.
const MOST_CARDS: usize = 48;
const MOST_ROWS: usize = 12;
/// Characters.
const LONGEST_NAME: usize = 20;
const LONGEST_CONDITION: usize = 44;

/// Pixels. Wires enter a card at a whole number of rows and leave it at a half, so no two run along each other.
const ROW: f32 = 16.0;
const HEADER: f32 = 4.0 * ROW;
const PADDING: f32 = 8.0;
const LANE: f32 = 10.0;
const MARGIN: f32 = 24.0;
const CORNER: f32 = 5.0;

const PAGE: Color = Color::rgb(0x12161b);
const ROWS: Color = Color::rgb(0x1e252e);
const TEXT: Color = Color::rgb(0xdde3ea);
const FAINT: Color = Color::rgb(0x8b98ab);
const WARNING: Color = Color::rgb(0xff6b6b);
const COLORS: [u32; 12] = [
    0x66d9ff, 0xffa94d, 0x8ce99a, 0xe599f7, 0xffe066, 0x91a7ff, 0x38d9a9, 0xffa8c5, 0xc0eb75, 0xd9b99b, 0xb197fc,
    0xf8f9fa,
];

/// A line of text, in pieces of one colour.
type Line = Vec<(String, Color)>;

fn width_of(line: &Line) -> f32 {
    line.iter().map(|(text, _)| (text.chars().count() * CELL_WIDTH) as f32).sum()
}

fn write(hud: &mut Hud, at: Vec2, line: &Line) {
    let mut x = at.x;
    for (text, color) in line {
        hud.text(x, at.y, text, TextStyle::plain(*color));
        x += (text.chars().count() * CELL_WIDTH) as f32;
    }
}

fn color_of(state: usize) -> Color {
    Color::rgb(COLORS[state % COLORS.len()])
}

/// A transition.
struct Row {
    label: Line,
    destination: Line,
    target: Option<usize>,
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
struct Card {
    state: Option<usize>,
    column: usize,
    /// Beside the picture.
    header: Vec<Line>,
    picture: Option<RgbaImage>,
    rows: Vec<Row>,
    corner: Vec2,
    width: f32,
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

    fn height(&self) -> f32 {
        self.header_height() + self.rows.len() as f32 * ROW
    }

    /// Where the header's text starts.
    fn indent(&self) -> f32 {
        PADDING + self.picture.as_ref().map_or(0.0, |picture| picture.width() as f32)
    }

    fn least_width(&self) -> f32 {
        let rows = self.rows.iter().map(|row| 2.0 * PADDING + width_of(&row.label) + width_of(&row.destination));
        PADDING + self.header.iter().map(|line| self.indent() + width_of(line)).chain(rows).fold(0.0, f32::max)
    }

    fn entrance(&self) -> Vec2 {
        self.corner + Vec2::Y * HEADER / 2.0
    }

    fn exit(&self, row: usize) -> Vec2 {
        self.corner + Vec2::new(self.width, self.header_height() + (row as f32 + 0.5) * ROW)
    }

    /// The picture goes on afterwards.
    fn draw(&self, hud: &mut Hud) {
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
fn cards(machine: &Machine, rig: &Rig) -> Vec<Card> {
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

/// From a row of one card to another card, each by its index.
struct Wire {
    from: usize,
    row: usize,
    to: usize,
}

fn wires(cards: &[Card]) -> Vec<Wire> {
    let mut wires = Vec::new();
    for (from, card) in cards.iter().enumerate() {
        for (row, target) in card.rows.iter().enumerate().filter_map(|(index, row)| Some((index, row.target?))) {
            let to = cards.iter().position(|other| other.state == Some(target)).filter(|&to| to != from);
            wires.extend(to.map(|to| Wire { from, row, to }));
        }
    }
    wires
}

/// Where the wires run.
struct Lanes {
    /// The X of each upright lane, by the column that it is before and the card that it leads to.
    upright: BTreeMap<(usize, usize), f32>,
    /// The Y of the lane over the top, by the card that it leads back to.
    overhead: BTreeMap<usize, f32>,
}

/// Places the cards and the lanes under `top`, and gives the size of it all.
fn lay_out(cards: &mut [Card], wires: &[Wire], top: f32) -> (Lanes, Vec2) {
    let mut lanes = Lanes { upright: BTreeMap::new(), overhead: BTreeMap::new() };
    for &Wire { from, to, .. } in wires {
        lanes.upright.extend([((cards[from].column + 1, to), 0.0), ((cards[to].column, to), 0.0)]);
        lanes.overhead.extend((cards[to].column <= cards[from].column).then_some((to, 0.0)));
    }
    lanes.overhead.values_mut().zip(0u8..).for_each(|(y, index)| *y = top + f32::from(index) * LANE);
    let top = top + (lanes.overhead.len() + 1) as f32 * LANE;
    let (mut x, mut bottom) = (MARGIN - LANE, top);
    for column in 0..=cards.iter().map(|card| card.column + 1).max().unwrap_or(0) {
        for (_, lane) in lanes.upright.range_mut((column, 0)..(column + 1, 0)) {
            x += LANE;
            *lane = x;
        }
        let width = cards.iter().filter(|card| card.column == column).map(Card::least_width).fold(0.0, f32::max);
        let mut y = top;
        for card in cards.iter_mut().filter(|card| card.column == column) {
            (card.corner, card.width) = (Vec2::new(x + 2.0 * LANE, y), width);
            bottom = bottom.max(y + card.height());
            y += card.height() + 2.0 * ROW;
        }
        x += if width > 0.0 { width + 3.0 * LANE } else { 0.0 };
    }
    (lanes, Vec2::new(x, bottom) + MARGIN)
}

impl Wire {
    /// Its corners, from the row to the card.
    fn route(&self, cards: &[Card], lanes: &Lanes) -> Vec<Vec2> {
        let (from, to) = (&cards[self.from], &cards[self.to]);
        let (start, end) = (from.exit(self.row), to.entrance());
        let [out, back] = [from.column + 1, to.column].map(|column| lanes.upright[&(column, self.to)]);
        let over = lanes.overhead.get(&self.to).filter(|_| to.column <= from.column);
        let detour = over.into_iter().flat_map(|&y| [Vec2::new(out, y), Vec2::new(back, y)]);
        [start, start.with_x(out)].into_iter().chain(detour).chain([end.with_x(back), end]).collect()
    }
}

/// Two pixels thick, with its corners cut, from a dot to an arrow's head.
fn draw_wire(hud: &mut Hud, route: &[Vec2], color: Color) {
    let toward = |from: Vec2, to: Vec2| from + (to - from).normalize_or_zero() * CORNER.min(from.distance(to) / 2.0);
    let cut = route.windows(3).flat_map(|bend| [toward(bend[1], bend[0]), toward(bend[1], bend[2])]);
    let (start, end) = (route[0], route[route.len() - 1]);
    let points: Vec<Vec2> = [start].into_iter().chain(cut).chain([end - Vec2::X * 4.0]).collect();
    for nudge in [Vec2::ZERO, Vec2::NEG_X, Vec2::NEG_Y] {
        points.windows(2).for_each(|pair| hud.line(pair[0] + nudge, pair[1] + nudge, color));
    }
    hud.circle(start, 3.0, color, true);
    for half in [1.0, 2.0, 3.0, 4.0] {
        hud.rect(end.x - 1.0 - 2.0 * half, end.y - half, 2.0, 2.0 * half, color);
    }
}

fn heading(name: &str, machine: &Machine, cards: &[Card]) -> Vec<Line> {
    let count = machine.states.len();
    let left_off = count - cards.iter().filter(|card| card.state.is_some()).count();
    let mut title = vec![(shortened(name, 60), TEXT), (format!(": {}", counted(count, "state")), FAINT)];
    title.extend(machine.fade.map(|seconds| (format!(", fade {} s", short(seconds)), FAINT)));
    title.extend((left_off > 0).then(|| (format!(", {left_off} not shown"), WARNING)));
    let lists = [("parameters ", &machine.parameters), ("triggers and events ", &machine.signals)];
    let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
    let lists = lists.map(|(what, names)| vec![(what.into(), FAINT), (shortened(&names.join(", "), 120), TEXT)]);
    [title].into_iter().chain(lists).collect()
}

pub fn sheet(stage: &mut SheetScene, inspection: &Inspection) -> Drawn {
    let (figure, rig) = (&inspection.figure, &inspection.figure.rig);
    let Some(machine) = figure.model.machine.as_deref() else {
        let shot = ("no \"machine\"".into(), inspection.actor());
        return Ok(contact_sheet(&cells(stage, &[shot], THREE_QUARTERS, 240)?, 1));
    };
    let mut cards = cards(machine, rig);
    let shot = |state: usize| {
        let clip = rig.clip(&machine.states[state].anim).map(|clip| &**clip);
        (String::new(), Actor::new(figure, clip, clip.map_or(0.0, |clip| clip.shown().length / 2.0)))
    };
    let shots: Vec<_> = cards.iter().filter_map(|card| card.state).map(shot).collect();
    let pictures = cells(stage, &shots, THREE_QUARTERS, HEADER as u32)?;
    for (card, cell) in cards.iter_mut().filter(|card| card.state.is_some()).zip(pictures) {
        card.picture = cell.map(|(_, picture)| picture);
    }

    let (wires, heading, mut hud) = (wires(&cards), heading(&inspection.name, machine, &cards), Hud::default());
    let (lanes, size) = lay_out(&mut cards, &wires, (heading.len() + 2) as f32 * ROW);
    for (index, line) in heading.iter().enumerate() {
        write(&mut hud, Vec2::new(MARGIN, (index + 1) as f32 * ROW), line);
    }
    cards.iter().for_each(|card| card.draw(&mut hud));
    for wire in &wires {
        draw_wire(&mut hud, &wire.route(&cards, &lanes), cards[wire.to].state.map_or(FAINT, color_of));
    }
    let width = heading.iter().map(|line| width_of(line) + 2.0 * MARGIN).fold(size.x, f32::max);
    let mut sheet = RgbaImage::from_pixel(width as u32, size.y as u32, Rgba(PAGE.0));
    hud.paint(&mut sheet);
    for (corner, picture) in cards.iter().filter_map(|card| Some((card.corner, card.picture.as_ref()?))) {
        imageops::replace(&mut sheet, picture, corner.x as i64, corner.y as i64);
    }
    Ok(sheet)
}
