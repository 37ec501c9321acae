//! The skeleton and the names of bones and parts, drawn over the model.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec2, Vec3, vec2};

use crate::assets::color::Color;
use crate::assets::figure::Figure;
use crate::mesh::Aabb;
use crate::player::ui::shortened;
use crate::player::ui::{ACCENT, Area, CELL, COOL, Canvas, DIM, INK, TEXT, width_of};
use crate::tools::pictures::spread;
use crate::world::camera::Camera;

const LINE: f32 = CELL.y + 1.0;

pub struct Label {
    text: String,
    at: Vec2,
    color: Color,
}

fn project(camera: &Camera, canvas: &Canvas, point: Vec3) -> Option<Vec2> {
    Some(camera.project(point.as_dvec3(), canvas.size.as_uvec2().into())?.truncate().as_vec2().floor())
}

/// Draws the joints and what joins them, and gives their names.
pub fn skeleton(canvas: &mut Canvas, camera: &Camera, figure: &Figure, pose: &[Affine3A]) -> Vec<Label> {
    let joints: Vec<_> = pose.iter().map(|bone| project(camera, canvas, bone.translation.into())).collect();
    let bones = || figure.rig.skeleton.bones().iter().zip(&joints).filter_map(|(bone, at)| Some((bone, (*at)?)));
    for (from, to) in bones().filter_map(|(bone, at)| Some((joints[bone.parent?]?, at))) {
        canvas.hud.line(from + 1.0, to + 1.0, INK.with_alpha(160));
        canvas.hud.line(from, to, ACCENT);
    }
    for (_, at) in bones() {
        canvas.hud.circle(at, 3.0, INK, true);
        canvas.hud.circle(at, 2.0, TEXT, true);
    }
    bones().map(|(bone, at)| Label { text: bone.name.to_string(), at, color: ACCENT }).collect()
}

/// A name for the middle of each part on show. One of the model's own that has none gets its index in the file.
pub fn parts(canvas: &Canvas, camera: &Camera, figure: &Figure, pose: &[Affine3A], variants: &[usize]) -> Vec<Label> {
    let mut middles = BTreeMap::<String, (Vec3, Color)>::new();
    for piece in figure.pieces() {
        let (geometry, is_own) = (&piece.geometry, piece.geometry.id == figure.model.geometry.id);
        let positions = geometry.posed_positions(&piece.joints, pose);
        for shown in piece.shown.iter().filter(|shown| shown.is_on(variants) && !shown.indices.is_empty()) {
            let section = &geometry.sections[shown.section];
            let (text, color) = match (&section.name, &section.variant) {
                (Some(name), Some(variant)) => (format!("{name}:{variant}"), COOL),
                (Some(name), None) => (name.to_string(), COOL),
                (None, _) if is_own => (format!("[{}]", section.part), DIM),
                (None, _) => continue,
            };
            let corners = shown.indices.clone().map(|at| positions[geometry.indices[at as usize] as usize]);
            // A name that two limbs share points at the first, since their middle is neither.
            middles.entry(text).or_insert_with(|| (Aabb::around(corners).center(), color));
        }
    }
    let label = |(text, (middle, color))| Some(Label { text, at: project(camera, canvas, middle)?, color });
    middles.into_iter().filter_map(label).collect()
}

/// Writes labels in a column on each side of `free`. Where there are too many, those near the pointer are written.
pub fn write(canvas: &mut Canvas, mut labels: Vec<Label>, free: Area, pointer: Vec2) {
    labels.sort_by(|a, b| a.at.distance(pointer).total_cmp(&b.at.distance(pointer)));
    labels.truncate(2 * (free.size.y / LINE) as usize);
    labels.sort_by(|a, b| a.at.x.total_cmp(&b.at.x).then_with(|| a.text.cmp(&b.text)));
    labels.iter_mut().for_each(|label| label.text = shortened(&label.text, 20));
    let right = labels.split_off(labels.len() / 2);
    for (mut column, is_right) in [(labels, false), (right, true)] {
        column.sort_by(|a, b| a.at.y.total_cmp(&b.at.y));
        let width = column.iter().map(|label| width_of(&label.text)).fold(0.0, f32::max);
        let edge = if is_right { free.end().x - width } else { free.corner.x + width };
        let wanted: Vec<f32> = column.iter().map(|label| label.at.y - CELL.y / 2.0).collect();
        for (label, y) in column.iter().zip(spread(wanted, LINE, free.corner.y..free.end().y - LINE)) {
            let (x, gap) = if is_right { (edge, -3.0) } else { (edge - width_of(&label.text), 2.0) };
            canvas.hud.line(vec2(edge + gap, y + CELL.y / 2.0), label.at, label.color.with_alpha(70));
            canvas.fill(Area::new(x - 1.0, y, width_of(&label.text) + 1.0, CELL.y), INK.with_alpha(150));
            canvas.write(vec2(x, y), &label.text, label.color);
        }
    }
}
