//! A state machine as a graph: a card for each state, with a row for each of its transitions and a wire from that row.
//!
//! Cards stand in columns, by how many transitions they are from the start. All the wires to one state have its colour
//! and share its lane, in the gap before its column. Those that lead back go round over the top.

mod cards;
mod wires;

use glam::Vec2;
use image::{Rgba, RgbaImage, imageops};

use super::stage::{Actor, SheetScene};
use super::{Drawn, Inspection, THREE_QUARTERS, cells};
use crate::anim::machine::Machine;
use crate::assets::color::Color;
use crate::assets::font::CELL_WIDTH;
use crate::player::ui::shortened;
use crate::source::{counted, short};
use crate::tools::pictures::contact_sheet;
use crate::world::hud::{Hud, TextStyle};
use cards::{Card, cards};
use wires::{draw_wire, lay_out, wires};

/// Pixels. Wires enter a card at a whole number of rows and leave it at a half, so no two run along each other.
const ROW: f32 = 16.0;
const HEADER: f32 = 4.0 * ROW;
const MARGIN: f32 = 24.0;

const PAGE: Color = Color::rgb(0x12161b);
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
