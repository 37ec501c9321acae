//! Joints, their names and their roles over the model, from the front and from the side.

use glam::{Vec2, Vec3};
use image::{Rgba, RgbaImage, imageops};

use super::Drawn;
use super::stage::{Actor, Angle, BACKGROUND, SheetScene, View};
use crate::anim::{Rig, Skeleton};
use crate::assets::Figure;
use crate::assets::color::Color;
use crate::assets::font::{CELL_HEIGHT, CELL_WIDTH};
use crate::tools::pictures::{contact_sheet, spread};
use crate::world::hud::{Align, Hud, TextStyle};

const HEIGHT: u32 = 480;
const ROW: f32 = CELL_HEIGHT as f32 + 2.0;
/// A longer name loses its start, which in an imported rig is the same for every bone.
const LONGEST_NAME: usize = 24;
const ROLE: Color = Color::rgb(0x8ce99a);
const LEADER: Color = Color::rgb(0x8b98ab).with_alpha(110);

pub fn sheet(stage: &mut SheetScene, figure: &Figure, actor: Actor) -> Drawn {
    let joints: Vec<Vec3> = actor.bones.iter().map(|bone| bone.translation.into()).collect();
    let fit = |yaw| View::fit(actor.points().chain(joints.iter().copied()), Angle(yaw, 6.0), HEIGHT);
    // A little off the side, or the left limbs would hide the right.
    let mut views = [fit(0.0), fit(70.0)];
    View::match_scales(&mut views);
    let mut cells = Vec::new();
    for (view, side) in views.iter().zip(["front", "left"]) {
        let pixels = joints.iter().map(|&joint| view.pixel(joint)).collect();
        let label = if joints.is_empty() { format!("{side}: no bones") } else { side.into() };
        cells.push(Some((label, labelled(&stage.overlay(view, [(&actor, 0.45)])?, &figure.rig, pixels))));
    }
    Ok(contact_sheet(&cells, 2))
}

/// Warm for the model's left, cool for its right.
pub fn side_color(skeleton: &Skeleton, bone: usize) -> Color {
    let across = |matrix: &glam::Affine3A| matrix.translation.x - skeleton.rest_matrices()[0].translation.x;
    let widest = skeleton.rest_matrices().iter().map(|matrix| across(matrix).abs()).fold(f32::MIN_POSITIVE, f32::max);
    Color::rgb(match across(&skeleton.rest_matrices()[bone]) / widest {
        0.05.. => 0xffa94d,
        ..=-0.05 => 0x66d9ff,
        _ => 0xf4f1de,
    })
}

pub fn name(skeleton: &Skeleton, bone: usize) -> String {
    let letters: Vec<char> = skeleton.bones()[bone].name.chars().filter(|letter| !letter.is_control()).collect();
    match letters.len().checked_sub(LONGEST_NAME + 1) {
        Some(extra) => ['…'].iter().chain(&letters[extra + 2..]).collect(),
        None => letters.into_iter().collect(),
    }
}

/// The picture between two margins of names, each tied to its joint by a line.
fn labelled(picture: &RgbaImage, rig: &Rig, mut joints: Vec<Vec2>) -> RgbaImage {
    let skeleton = &*rig.skeleton;
    let role = |bone: usize| rig.humanoid.as_ref()?.role(bone).map(|role| role.to_string());
    let width = |bone: usize| name(skeleton, bone).chars().count() + role(bone).map_or(0, |role| role.len() + 1);
    let longest = (0..joints.len()).map(width).max().unwrap_or(0);
    let (margin, half) = ((longest * CELL_WIDTH + 10) as u32, joints.len().div_ceil(2));
    let height = picture.height().max(((half + 1) as f32 * ROW) as u32);
    let corner = Vec2::new(margin as f32, ((height - picture.height()) / 2) as f32);
    let mut canvas = RgbaImage::from_pixel(picture.width() + 2 * margin, height, Rgba(BACKGROUND.0));
    imageops::replace(&mut canvas, picture, corner.x as i64, corner.y as i64);
    joints.iter_mut().for_each(|joint| *joint += corner);

    let (mut hud, mut order) = (Hud::default(), (0..joints.len()).collect::<Vec<_>>());
    order.sort_by(|&a, &b| joints[a].x.round().total_cmp(&joints[b].x.round()));
    let (left, right) = order.split_at_mut(half);
    let (near, far) = (corner.x, corner.x + picture.width() as f32);
    for (bones, edge, gap, align) in [(left, near, -4.0, Align::Right), (right, far, 4.0, Align::Left)] {
        bones.sort_by(|&a, &b| joints[a].y.total_cmp(&joints[b].y));
        let rows = spread(bones.iter().map(|&bone| joints[bone].y).collect(), ROW, ROW..height as f32 - ROW);
        for (&bone, y) in bones.iter().zip(rows) {
            hud.line(Vec2::new(edge, y), joints[bone], LEADER);
            let style = TextStyle { align, ..TextStyle::plain(side_color(skeleton, bone)) };
            let (top, name) = (y - CELL_HEIGHT as f32 / 2.0, name(skeleton, bone));
            hud.text(edge + gap, top, &name, style);
            if let Some(role) = role(bone) {
                let beyond = ((name.chars().count() + 1) * CELL_WIDTH) as f32 * f32::signum(gap);
                hud.text(edge + gap + beyond, top, &role, TextStyle { align, ..TextStyle::plain(ROLE) });
            }
        }
    }
    for (bone, parent) in skeleton.bones().iter().enumerate().filter_map(|(at, bone)| Some((at, bone.parent?))) {
        for nudge in [Vec2::ZERO, Vec2::X, Vec2::Y] {
            hud.line(joints[parent] + nudge, joints[bone] + nudge, side_color(skeleton, bone));
        }
    }
    for (bone, &joint) in joints.iter().enumerate() {
        hud.circle(joint, 4.5, BACKGROUND, true);
        hud.circle(joint, 3.0, side_color(skeleton, bone), true);
    }
    hud.paint(&mut canvas);
    canvas
}
