//! How the touch controls look. They are see-through, since they may lie over the frame.

use glam::{Vec2, vec2};

use super::places::{Place, TouchButton};
use super::{Control, Finger, Layout, TRAVEL, TouchControls};
use crate::assets::color::Color;
use crate::player::ui::{ACCENT, ALARM, Area, COOL, Canvas, INK, TEXT, room_in, shortened};
use crate::world::input::{Button, Stick};

const PLATE: Color = Color::rgb(0x1d2330).with_alpha(140);
const RIM: Color = TEXT.with_alpha(110);
const LABEL: Color = TEXT.with_alpha(220);

impl TouchControls {
    pub fn draw(&self, canvas: &mut Canvas, layout: &Layout) {
        let rim = (1.6 * layout.point).round().max(1.0);
        for &(control, area) in &layout.controls {
            let finger = self.fingers.iter().find(|finger| finger.control == control);
            match control {
                Control::Button(button) => {
                    if let Some(button) = self.buttons.of(button) {
                        draw_button(canvas, area, rim, button, finger.is_some());
                    }
                }
                Control::Stick(stick) => draw_stick(canvas, area, rim, stick, finger),
                Control::Look => {
                    canvas.rounded(area, f32::INFINITY, PLATE, rim, if finger.is_some() { ACCENT } else { RIM });
                    draw_arrows(canvas, area);
                    canvas.write_centered(area, "LOOK", LABEL, 1.0);
                }
                Control::Menu => {
                    canvas.rounded(area, f32::INFINITY, PLATE, rim, RIM);
                    let (bar, step) = (vec2(area.size.x * 0.42, rim), (area.size.y * 0.14).round());
                    for row in [-1.0, 0.0, 1.0] {
                        canvas.fill(Area::around(area.center() + vec2(0.0, row * step), bar), LABEL);
                    }
                }
            }
        }
    }
}

fn draw_button(canvas: &mut Canvas, area: Area, rim: f32, button: &TouchButton, is_held: bool) {
    let color = match button.place {
        Place::Standard(Button::A) => ACCENT,
        Place::Standard(Button::B) => ALARM,
        Place::Standard(Button::X) => COOL,
        Place::Standard(Button::Y) => Color::rgb(0x8fdc7a),
        _ => TEXT,
    };
    let edge = if color == TEXT { RIM } else { color.with_alpha(200) };
    canvas.rounded(area, f32::INFINITY, if is_held { color.with_alpha(220) } else { PLATE }, rim, edge);
    let label = shortened(&button.label, room_in(area.size.x).max(6));
    let scale = if label.chars().count() == 1 { (area.size.y / 20.0).round().max(1.0) } else { 1.0 };
    canvas.write_centered(area, &label, if is_held { INK } else { color }, scale);
}

fn draw_stick(canvas: &mut Canvas, area: Area, rim: f32, stick: Stick, finger: Option<&Finger>) {
    canvas.rounded(area, f32::INFINITY, PLATE, rim, RIM);
    if stick == Stick::Left {
        draw_arrows(canvas, area);
    }
    let tilt = finger.map_or(Vec2::ZERO, |finger| finger.tilt().as_vec2() * vec2(1.0, -1.0));
    // Of the same parity as the base, so that it rests in the very middle.
    let size = area.size - 2.0 * (area.size * 0.27).round();
    let knob = Area::around(area.center() + tilt * TRAVEL * area.size / 2.0, size);
    let color = if finger.is_some() { ACCENT } else { TEXT };
    canvas.rounded(knob, f32::INFINITY, color.with_alpha(if finger.is_some() { 200 } else { 70 }), rim, color);
}

fn draw_arrows(canvas: &mut Canvas, area: Area) {
    let length = (area.size.x / 18.0).round();
    for way in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
        let tip = (area.size.x * 0.42).floor();
        for row in (0..length as u32).map(|row| row as f32) {
            let size = way.abs() + way.perp().abs() * (2.0 * row + 1.0);
            canvas.fill(Area::around(area.center().floor() + 0.5 + way * (tip - row), size), RIM);
        }
    }
}
