//! A cart's gizmos as lines and labels over a frame.

use std::f32::consts::TAU;

use glam::Vec3;

use super::{Frame, Line};
use crate::assets::color::Color;
use crate::assets::font::CELL_HEIGHT;
use crate::world::gizmos::{Gizmo, Gizmos};
use crate::world::hud::{Align, TextStyle};

const RING_SIDES: u8 = 24;

impl Frame {
    pub fn add_gizmos(&mut self, gizmos: &Gizmos) {
        for &(ref gizmo, color) in gizmos.iter() {
            match *gizmo {
                Gizmo::Line { from, to } => self.lines.push(Line { from, to, color, on_top: true }),
                Gizmo::Ball { center, radius } => self.add_ball(center, radius, color),
                Gizmo::Text { position, ref text } => self.add_label(position, text, color),
            }
        }
    }

    fn add_ball(&mut self, center: Vec3, radius: f32, color: Color) {
        for (across, up) in [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::X)] {
            let corner = |index: u8| {
                let (sine, cosine) = libm::sincosf(TAU * f32::from(index) / f32::from(RING_SIDES));
                center + radius * (across * cosine + up * sine)
            };
            let side = |index| Line { from: corner(index), to: corner(index + 1), color, on_top: true };
            self.lines.extend((0..RING_SIDES).map(side));
        }
    }

    fn add_label(&mut self, position: Vec3, text: &str, color: Color) {
        let Some(place) = self.camera.project(position.as_dvec3(), self.size) else { return };
        let style = TextStyle { align: Align::Center, shadow: Some(Color::rgb(0)), ..TextStyle::plain(color) };
        let height = (text.lines().count() * CELL_HEIGHT) as f32;
        self.hud.text(place.x as f32, place.y as f32 - height, text, style);
    }
}
