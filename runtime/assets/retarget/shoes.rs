//! Keeps the tips of a borrower's feet out of the floor. A shoe that is longer than the lender's cannot tip as far.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec3};

use crate::anim::{Role, Side};
use crate::assets::humanoid::anatomy::{Anatomy, best};
use crate::assets::humanoid::stance::{Point, Stance};
use crate::assets::model::Geometry;

/// The pitches, in degrees, at each of which the lowest vertex is noted.
const PITCHES: [f32; 4] = [12.0, 30.0, 55.0, 80.0];

pub struct Shoe {
    pub foot: usize,
    pub toes: Option<usize>,
    tips: Vec<Point>,
}

/// The own heels and toes. A shoe counts as no longer than the lender's, or its tip would lift the other foot.
pub fn soles(shoes: &[Shoe], own: &Stance, source: &Stance, ratio: f32) -> Vec<Point> {
    let (rest, their_rest) = (own.rig.skeleton.rest_matrices(), source.rig.skeleton.rest_matrices());
    let shortened = |(&[heel, toe], theirs): (&[Point; 2], &[Point; 2])| {
        let most = ratio * theirs[0].at(their_rest).distance(theirs[1].at(their_rest));
        let place = heel.at(rest).move_towards(toe.at(rest), most);
        [heel, if shoes.iter().any(|shoe| shoe.foot == toe.bone) { Point::on(toe.bone, place, rest) } else { toe }]
    };
    own.soles.as_chunks().0.iter().zip(source.soles.as_chunks().0).flat_map(shortened).collect()
}

impl Shoe {
    /// `None` for a leg whose foot moves no mesh.
    pub fn of(stance: &Stance, geometry: Option<&Geometry>, side: Side) -> Option<Self> {
        let bone = |role: fn(Side) -> Role| stance.humanoid.bone(role(side));
        let (foot, rest) = (bone(Role::Foot)?, stance.rig.skeleton.rest_matrices());
        let vertices = Anatomy::new(&stance.rig.skeleton, geometry, rest).vertices(foot);
        let (frame, ankle) = (stance.frames[foot], Vec3::from(rest[foot].translation));
        let tip = |pitch: f32| {
            let down = frame * Quat::from_rotation_x(-pitch.to_radians()) * Vec3::NEG_Y;
            let (_, place) = best(vertices.iter().copied(), |(_, place)| place.dot(down))?;
            let mut within = frame.conjugate() * (place - ankle);
            // What is in the floor when it stands may stay there.
            within.y = within.y.max(-stance.ankles[side as usize].1);
            let toes =
                bone(Role::Toes).filter(|&toes| Vec3::from(rest[toes].translation).distance(ankle) < within.length());
            let moves = |toes: &usize| vertices.iter().any(|(bone, _)| bone == toes);
            (within.z > 0.0).then(|| Point::on(toes.filter(moves).unwrap_or(foot), ankle + frame * within, rest))
        };
        let tips: Vec<Point> = PITCHES.into_iter().filter_map(tip).collect();
        (!tips.is_empty()).then_some(Self { foot, toes: bone(Role::Toes), tips })
    }

    /// The turn about the ankle that lifts its tip a `share` of the way to `floor`. `left` is across the foot.
    pub fn lift(&self, pose: &[Affine3A], left: Vec3, floor: f32, share: f32) -> Option<Quat> {
        let ankle = Point::joint(self.foot).at(pose);
        let axis = left.with_y(0.0).try_normalize()?;
        let needed = |tip: &Point| {
            let reach = tip.at(pose) - ankle;
            let (ahead, down) = (reach.dot(axis.cross(Vec3::Y)), -reach.y);
            let most = libm::asinf(((ankle.y - floor) / libm::hypotf(ahead, down)).clamp(0.0, 1.0));
            let dip = libm::atan2f(down, ahead);
            // Past straight down the tip comes up again by itself.
            (dip - most).min(3.0 * (PI - most - dip))
        };
        let angle = self.tips.iter().map(needed).fold(0.0, f32::max) * share;
        (angle > 0.0).then(|| Quat::from_axis_angle(axis, -angle))
    }
}
