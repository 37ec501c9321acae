//! Where the cards stand, and how the wires run between them.

use std::collections::BTreeMap;

use glam::Vec2;

use super::cards::Card;
use super::{MARGIN, ROW};
use crate::assets::color::Color;
use crate::world::hud::Hud;

/// Pixels.
const LANE: f32 = 10.0;
const CORNER: f32 = 5.0;

/// From a row of one card to another card, each by its index.
pub struct Wire {
    from: usize,
    row: usize,
    pub to: usize,
}

pub fn wires(cards: &[Card]) -> Vec<Wire> {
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
pub struct Lanes {
    /// The X of each upright lane, by the column that it is before and the card that it leads to.
    upright: BTreeMap<(usize, usize), f32>,
    /// The Y of the lane over the top, by the card that it leads back to.
    overhead: BTreeMap<usize, f32>,
}

/// Places the cards and the lanes under `top`, and gives the size of it all.
pub fn lay_out(cards: &mut [Card], wires: &[Wire], top: f32) -> (Lanes, Vec2) {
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
    pub fn route(&self, cards: &[Card], lanes: &Lanes) -> Vec<Vec2> {
        let (from, to) = (&cards[self.from], &cards[self.to]);
        let (start, end) = (from.exit(self.row), to.entrance());
        let [out, back] = [from.column + 1, to.column].map(|column| lanes.upright[&(column, self.to)]);
        let over = lanes.overhead.get(&self.to).filter(|_| to.column <= from.column);
        let detour = over.into_iter().flat_map(|&y| [Vec2::new(out, y), Vec2::new(back, y)]);
        [start, start.with_x(out)].into_iter().chain(detour).chain([end.with_x(back), end]).collect()
    }
}

/// Two pixels thick, with its corners cut, from a dot to an arrow's head.
pub fn draw_wire(hud: &mut Hud, route: &[Vec2], color: Color) {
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
