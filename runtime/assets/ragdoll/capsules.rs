//! Fitting capsules to the triangles that a segment moves.

use std::f32::consts::PI;

use glam::{Quat, Vec3};
use smallvec::{SmallVec, smallvec};

use super::segments::Choice;
use crate::anim::{BoneRagdoll, Role};
use crate::assets::humanoid::anatomy::Anatomy;
use crate::assets::model::Model;
use crate::mesh::Aabb;

/// A vertex belongs to each segment that has this much of its weight.
const LEAST_WEIGHT: f32 = 0.35;
/// The part of a surface that may lie outside its box on each side: ears, plumes and buckles.
const OUTLIERS: f32 = 0.02;
/// As parts of the model's size.
const THICKEST_ARM: f32 = 0.06;
const LONG_EDGE: f32 = 0.04;
/// The least radius, as a part of the model's size.
const THINNEST: f32 = 0.018;
/// What is this many times as wide as it is thick takes two capsules, so that it lies flat.
const FLAT: f32 = 1.4;

/// How far a cross-section reaches along its diagonal, at 1.41 for an ellipse and 2 for a rectangle. What reaches
/// farther takes four capsules if it is large, as a blocky head is, whose corners would go through the floor.
const BLOCKY: f32 = 1.62;

/// All that is within `radius` of the line between two points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    pub ends: [Vec3; 2],
    pub radius: f32,
}

impl Capsule {
    pub fn center(&self) -> Vec3 {
        self.ends[0].midpoint(self.ends[1])
    }

    pub fn lowest(&self) -> f32 {
        self.ends[0].y.min(self.ends[1].y) - self.radius
    }

    /// Measured in cubes with sides of `unit`.
    pub fn volume(&self, unit: f32) -> f32 {
        let (radius, length) = (self.radius / unit, self.ends[0].distance(self.ends[1]) / unit);
        PI * radius * radius * (length + radius * 4.0 / 3.0)
    }
}

/// Where a segment is in the body.
pub struct Site {
    /// The joint of the one segment that hangs on it, as the elbow is to an upper arm.
    pub next: Option<Vec3>,
    pub frame: Quat,
    pub is_trunk: bool,
    /// It is one of several that the trunk is cut into.
    pub is_backbone: bool,
    /// Its parts are known to lie along its frame.
    pub is_aligned: bool,
    /// The model's.
    pub size: f32,
}

/// Points, each with the area that it stands for.
#[derive(Clone, Default)]
pub struct Surface(Vec<(Vec3, f32)>);

impl Surface {
    /// One for each segment. What swings on a spring or is held in a hand is left out.
    pub fn of_segments(model: &Model, anatomy: &Anatomy, choice: &Choice, size: f32) -> Vec<Self> {
        let (geometry, skeleton) = (&*model.geometry, anatomy.skeleton);
        let role = |bone: usize| model.rig.humanoid.as_ref()?.role(bone);
        let hands = skeleton.below(anatomy.bones().filter(|&bone| matches!(role(bone), Some(Role::Hand(_)))));
        let is_anatomy = |bone: usize| role(bone).is_some() || anatomy.names[bone].part.is_some();
        let is_held = |bone: usize| hands[bone] && !anatomy.branch(bone).into_iter().any(is_anatomy);
        let mut is_left_out: Vec<bool> = Vec::new();
        for (index, bone) in skeleton.bones().iter().enumerate() {
            let has_body = choice.segments.iter().any(|segment| segment.bone == index);
            let is_inherited = bone.parent.is_some_and(|parent| is_left_out[parent]);
            is_left_out.push(!has_body && (is_inherited || bone.spring.is_some() || is_held(index)));
        }

        let owner = |joint: usize| choice.owners[geometry.joints[joint].bone.filter(|&bone| !is_left_out[bone])?];
        let owners: Vec<Option<usize>> = (0..geometry.joints.len()).map(owner).collect();
        let (positions, mut surfaces) = (model.rest_positions(), vec![Self::default(); choice.segments.len()]);
        // Adds the point midway between some vertices to the segments that move it.
        let mut add = |vertices: &[u32], area: f32| {
            let (mut point, mut weights) = (Vec3::ZERO, SmallVec::<[(usize, f32); 4]>::new());
            let share = 1.0 / vertices.len() as f32;
            for &vertex in vertices {
                point += positions[vertex as usize] * share;
                for (joint, weight) in geometry.vertices[vertex as usize].influences() {
                    let Some(segment) = owners[joint] else { continue };
                    match weights.iter_mut().find(|(known, _)| *known == segment) {
                        Some((_, sum)) => *sum += weight * share,
                        None => weights.push((segment, weight * share)),
                    }
                }
            }
            for (segment, weight) in weights.into_iter().filter(|&(_, weight)| weight >= LEAST_WEIGHT) {
                surfaces[segment].0.extend(area.is_normal().then_some((point, area * weight)));
            }
        };
        let mut areas = vec![0.0; positions.len()];
        let shown = geometry.sections.iter().filter(|section| section.variant.is_none());
        for &[a, b, c] in shown.flat_map(|section| geometry.triangles(section)) {
            let [first, second, third] = [a, b, c].map(|corner| positions[corner as usize]);
            let area = (second - first).cross(third - first).length();
            for (from, to) in [(a, b), (b, c), (c, a)] {
                areas[from as usize] += area;
                // A coarse skin may have one ring of vertices to a bone, and nothing but long edges between.
                let [start, end] = [from, to].map(|corner| &geometry.vertices[corner as usize]);
                let is_long = positions[from as usize].distance(positions[to as usize]) > LONG_EDGE * size;
                if is_long && (start.joints, start.weights) != (end.joints, end.weights) {
                    add(&[from, to], area);
                }
            }
        }
        (0..).zip(areas).for_each(|(vertex, area)| add(&[vertex], area));

        // With no triangles, a segment spans its joints.
        for (index, surface) in surfaces.iter_mut().enumerate().filter(|(_, surface)| surface.0.is_empty()) {
            let own = anatomy.bones().filter(|&bone| choice.owners[bone] == Some(index) && !is_left_out[bone]);
            let bones = own.chain(choice.children(index).map(|child| child.bone));
            surface.0.extend(bones.map(|bone| (anatomy.joints[bone], 1.0)));
        }
        surfaces
    }

    /// A forearm that is much wider than it is long has a spear or a shield among its parts. Leaves that out.
    pub fn leave_out_what_is_held(&mut self, joint: Vec3, frame: Quat, size: f32) {
        let extent = self.bounds(frame).size();
        let is_on_arm = |(point, _): &(Vec3, f32)| {
            (point - joint).reject_from_normalized(frame * Vec3::Y).length() < THICKEST_ARM * size
        };
        if extent.x.max(extent.z) > (1.5 * extent.y).max(4.0 * THICKEST_ARM * size) && self.0.iter().any(is_on_arm) {
            self.0.retain(is_on_arm);
        }
    }

    pub fn center(&self) -> Vec3 {
        self.bounds(Quat::IDENTITY).center()
    }

    /// The box around nearly all of it, along the axes of `frame`.
    fn bounds(&self, frame: Quat) -> Aabb {
        let outside = OUTLIERS * self.0.iter().map(|(_, area)| area).sum::<f32>();
        let past_outliers = |sorted: &mut dyn Iterator<Item = &(f32, f32)>| {
            let mut passed = 0.0;
            let inside = sorted.filter(|(_, area)| {
                passed += area;
                passed > outside
            });
            inside.map(|(place, _)| *place).next().unwrap_or(0.0)
        };
        let [x, y, z] = Vec3::AXES.map(|axis| {
            let axis = frame * axis;
            let mut sorted: Vec<(f32, f32)> = self.0.iter().map(|(point, area)| (point.dot(axis), *area)).collect();
            sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
            [past_outliers(&mut sorted.iter()), past_outliers(&mut sorted.iter().rev())]
        });
        Aabb::new(Vec3::new(x[0], y[0], z[0]), Vec3::new(x[1], y[1], z[1]))
    }

    pub fn fit(&self, site: &Site) -> SmallVec<[Capsule; 2]> {
        let thinnest = THINNEST * site.size;
        let volume = |bounds: Aabb| bounds.size().max(Vec3::splat(thinnest)).element_product();
        let (mut frame, mut bounds) = (site.frame, self.bounds(site.frame));
        let level = (!site.is_aligned).then(|| self.bounds(Quat::IDENTITY));
        if let Some(level) = level.filter(|&level| volume(level) < 0.9 * volume(bounds)) {
            (frame, bounds) = (Quat::IDENTITY, level);
        }

        let mut half = (bounds.size() / 2.0).max(Vec3::splat(thinnest));
        if site.is_backbone && site.is_aligned {
            // A slice of a back is as thick as the back, however short it is.
            half.y = half.y.max(0.9 * half.x.min(half.z));
        }
        let mut axes = [0, 1, 2];
        axes.sort_by(|&a, &b| half[b].total_cmp(&half[a]));
        let [length, width, depth] = axes.map(|axis| half[axis]);
        let [along, across, through] = axes.map(|axis| frame * Vec3::AXES[axis]);
        let center = frame * bounds.center();

        let to_corner = |(point, _): &(Vec3, f32)| {
            (point - center).dot(across).abs() / width + (point - center).dot(through).abs() / depth
        };
        let area = |(_, area): &(Vec3, f32)| *area;
        let in_corners: f32 = self.0.iter().filter(|point| to_corner(point) > BLOCKY).map(area).sum();
        if !site.is_backbone && depth > 0.08 * site.size && in_corners > 0.1 * self.0.iter().map(area).sum::<f32>() {
            let radius = (0.55 * width).min(0.9 * depth);
            let edge = |(right, front): (f32, f32)| {
                let middle = center + across * right * (width - radius) + through * front * (depth - radius);
                Capsule { ends: [-1.0, 1.0].map(|end| middle + along * end * (length - radius)), radius }
            };
            return [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].into_iter().map(edge).collect();
        }

        // Two capsules cost twice as much as one, and a thin limb may as well roll.
        let is_flat = width > FLAT * depth && (site.is_trunk || width > 0.07 * site.size);
        let radius =
            if is_flat { (width / 2.0).clamp(depth, 1.2 * depth) } else { width.midpoint(depth).min(1.2 * depth) };
        let mut reach = [radius - length, length - radius];
        if let Some(next) = site.next.filter(|_| !site.is_trunk) {
            // A knee must not sink into the floor between the round ends of two capsules.
            let next = (next - center).dot(along).clamp(-length, length);
            reach = [reach[0].min(next + 0.3 * radius), reach[1].max(next - 0.3 * radius)];
        }
        let capsule = |aside: f32| Capsule { ends: reach.map(|far| center + along * far + across * aside), radius };
        if is_flat { smallvec![capsule(radius - width), capsule(width - radius)] } else { smallvec![capsule(0.0)] }
    }
}

/// With what a bone's `"ragdoll"` field says of them.
pub fn corrected(mut capsules: SmallVec<[Capsule; 2]>, joint: Vec3, written: &BoneRagdoll) -> SmallVec<[Capsule; 2]> {
    if let Some(ends) = written.ends {
        capsules = smallvec![Capsule { ends: ends.map(|end| joint + end), ..capsules[0] }];
    }
    capsules.iter_mut().for_each(|capsule| capsule.radius = written.radius.unwrap_or(capsule.radius));
    capsules
}
