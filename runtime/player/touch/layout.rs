//! Where the touch controls lie, and the room that they leave for the frame.

use glam::{Vec2, vec2};

use super::places::{ButtonPlaces, Place};
use crate::player::surface::Surface;
use crate::player::ui::Area;
use crate::world::input::{Button, Input, Stick};

/// How far beside a control a finger may land, in points.
const REACH: f32 = 14.0;
/// The points that all the controls need, upright and sideways. On a smaller screen they shrink.
const UPRIGHT_NEEDS: Vec2 = vec2(340.0, 580.0);
const SIDEWAYS_NEEDS: Vec2 = vec2(470.0, 346.0);
/// In points: a button that is not one of the four round ones, and the least gap around an extra one.
const PILL: Vec2 = vec2(70.0, 36.0);
const GAP: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    Stick(Stick),
    /// A pad to drag on, in place of a captured mouse.
    Look,
    Button(Button),
    Menu,
}

impl Control {
    /// Those for what a cart has read so far.
    pub fn for_cart(input: &Input, places: &ButtonPlaces) -> Vec<Self> {
        use Button::{Down, Left, Right, Up};
        let was_read = |button: &Button| input.local().read.buttons & button.bit() != 0;
        let [left, right] = input.local().read.sticks;
        let steering = (left || [Up, Down, Left, Right].iter().any(was_read)).then_some(Self::Stick(Stick::Left));
        let looking =
            if right { Some(Self::Stick(Stick::Right)) } else { input.local().captured.then_some(Self::Look) };
        let buttons =
            places.0.iter().filter(|it| it.presses.iter().any(was_read)).map(|it| Self::Button(it.presses[0]));
        buttons.chain(steering).chain(looking).chain([Self::Menu]).collect()
    }
}

pub struct Layout {
    /// Each is its area with fully rounded ends.
    pub controls: Vec<(Control, Area)>,
    pub frame_room: Area,
    /// The overlay's pixels to a point.
    pub point: f32,
}

impl Layout {
    /// A control's place doesn't depend on which others there are, so none moves under a thumb.
    pub fn new(surface: &Surface, frame: [u32; 2], wanted: &[Control], places: &ButtonPlaces) -> Self {
        let safe = surface.safe;
        let is_upright = safe.size.y >= 1.2 * safe.size.x;
        let needs = if is_upright { UPRIGHT_NEEDS } else { SIDEWAYS_NEEDS };
        let mut point = surface.point.min((safe.size / needs).min_element());
        let extra_count = if wanted.is_empty() { 0 } else { places.extra_count() };
        let mut extras = extra_areas(safe, point, is_upright, extra_count);
        while extras.len() < extra_count && point > 0.1 {
            point *= 0.9;
            extras = extra_areas(safe, point, is_upright, extra_count);
        }
        let area_of = |control| {
            let place = if let Control::Button(button) = control { places.of(button).map(|it| it.place) } else { None };
            match place {
                Some(Place::Extra(index)) => extras.get(index).copied().unwrap_or_default(),
                Some(Place::Standard(button)) => standard_area(Control::Button(button), safe, point, is_upright),
                None => standard_area(control, safe, point, is_upright),
            }
        };
        let controls: Vec<_> = wanted.iter().map(|&control| (control, area_of(control))).collect();

        let mut frame_room = surface.frame_room();
        let tops = controls.iter().filter(|(control, _)| *control != Control::Menu).map(|(_, area)| area.corner.y);
        if let Some(top) = tops.reduce(f32::min).filter(|_| is_upright) {
            // It stays put as more controls come, wherever there is room for them all.
            let height = (safe.size.x * frame[1] as f32 / frame[0] as f32).ceil();
            let [least, most] = [area_of(Control::Look).corner.y, top].map(|y| y - REACH * point - safe.corner.y);
            frame_room.size.y = height.max(least).min(most).floor().max(1.0);
        }
        Self { controls, frame_room, point }
    }

    /// The nearest control within reach.
    pub fn control_at(&self, at: Vec2) -> Option<(Control, Area)> {
        let distance = |area: Area| {
            let radius = area.size.min_element() / 2.0;
            ((at - area.center()).abs() - (area.size / 2.0 - radius)).max(Vec2::ZERO).length() - radius
        };
        let near = self.controls.iter().copied().filter(|&(_, area)| distance(area) <= REACH * self.point);
        near.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))
    }
}

fn standard_area(control: Control, safe: Area, point: f32, is_upright: bool) -> Area {
    let (anchor, offset, size) = placement(control, is_upright);
    let size = (size * point).round();
    Area { corner: (safe.corner + anchor * safe.size + offset * point - size / 2.0).round(), size }
}

/// Up to `count` places that no standard control can have, each the nearest to the right thumb that is left.
fn extra_areas(safe: Area, point: f32, is_upright: bool, count: usize) -> Vec<Area> {
    if count == 0 {
        return Vec::new();
    }
    let buttons = Button::STANDARD.into_iter().filter(|button| (Button::A..=Button::Select).contains(button));
    let standard = buttons.map(Control::Button).chain(Stick::ALL.map(Control::Stick)).chain([Control::Menu]);
    let mut taken: Vec<Area> = standard.map(|control| standard_area(control, safe, point, is_upright)).collect();
    let standard_count = taken.len();

    let (size, gap) = ((PILL * point).round(), (GAP * point).max(1.0));
    // Tried from the corner in steps that are fine enough to nestle, and no further than a large phone reaches.
    let (step, first) = ((PILL + GAP) / vec2(4.0, 2.0) * point, safe.end() - size / 2.0 - gap);
    let grid = (0..44).flat_map(|column| (0..44).map(move |row| vec2(column as f32, row as f32)));
    let mut areas: Vec<Area> = grid.map(|cell| Area::around(first - cell * step, size)).collect();
    areas.retain(|area| safe.contains(area.corner - gap));
    let thumb = safe.end() - vec2(94.0, 112.0) * point;
    areas.sort_by_key(|area| area.center().distance_squared(thumb) as u32);
    for area in areas {
        let near = area.grown(0.75 * gap);
        let overlaps = |other: &Area| near.corner.cmplt(other.end()).all() && other.corner.cmplt(near.end()).all();
        if taken.len() < standard_count + count && !taken.iter().any(overlaps) {
            taken.push(area);
        }
    }
    taken.split_off(standard_count)
}

/// A spot of the safe area as shares of its size, then in points the way from there to the control's middle, and its
/// size.
fn placement(control: Control, is_upright: bool) -> (Vec2, Vec2, Vec2) {
    let [top_left, top_right] = [vec2(0.0, 0.0), vec2(1.0, 0.0)];
    let [left, middle, right] = [0.0, 0.5, 1.0].map(|across| vec2(across, 1.0));
    let face = |way: Vec2| (right, vec2(-94.0, -112.0) + 52.0 * way, Vec2::splat(60.0));
    match control {
        Control::Menu => (top_right, vec2(-30.0, 28.0), Vec2::splat(38.0)),
        Control::Stick(Stick::Left) => (left, vec2(84.0, -112.0), Vec2::splat(128.0)),
        Control::Stick(Stick::Right) | Control::Look if is_upright => (right, vec2(-94.0, -316.0), Vec2::splat(96.0)),
        Control::Stick(Stick::Right) | Control::Look => (right, vec2(-238.0, -66.0), Vec2::splat(96.0)),
        Control::Button(Button::B) => face(Vec2::X),
        Control::Button(Button::X) => face(Vec2::NEG_X),
        Control::Button(Button::Y) => face(Vec2::NEG_Y),
        Control::Button(Button::L) => (left, vec2(48.0, -230.0), PILL),
        Control::Button(Button::R) => (right, vec2(-48.0, -230.0), PILL),
        Control::Button(Button::Select) if is_upright => (middle, vec2(-41.0, -230.0), PILL),
        Control::Button(Button::Start) if is_upright => (middle, vec2(41.0, -230.0), PILL),
        // At the very sides, since a frame's top corners are where a cart puts its gauges.
        Control::Button(Button::Select) => (top_left, vec2(40.0, 74.0), PILL),
        Control::Button(Button::Start) => (top_right, vec2(-40.0, 74.0), PILL),
        Control::Button(_) => face(Vec2::Y),
    }
}
