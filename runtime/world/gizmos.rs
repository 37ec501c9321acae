//! Marks in the world for the author's eyes. Each lasts for the tick that makes it.

use glam::Vec3;

use crate::assets::color::Color;

/// In one tick; each character of text counts as one.
const MOST_GIZMOS: usize = 100_000;

#[derive(Clone, Debug)]
pub enum Gizmo {
    Line { from: Vec3, to: Vec3 },
    Ball { center: Vec3, radius: f32 },
    Text { position: Vec3, text: String },
}

#[derive(Clone, Debug, Default)]
pub struct Gizmos {
    marks: Vec<(Gizmo, Color)>,
    weight: usize,
}

impl Gizmos {
    pub fn clear(&mut self) {
        self.marks.clear();
        self.weight = 0;
    }

    pub fn add(&mut self, gizmo: Gizmo, color: Color) -> Result<(), String> {
        self.weight += if let Gizmo::Text { text, .. } = &gizmo { text.chars().count().max(1) } else { 1 };
        if self.weight > MOST_GIZMOS {
            return Err(format!("this passes the limit of {MOST_GIZMOS} gizmos and letters in one tick; draw fewer"));
        }
        self.marks.push((gizmo, color));
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Gizmo, Color)> {
        self.marks.iter()
    }
}
