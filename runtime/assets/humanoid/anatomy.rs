//! A skeleton in one pose, with what its parts and names say of each bone.

use glam::{Affine3A, Vec3};

use super::names::{BoneName, Part, Section};
use crate::anim::Skeleton;
use crate::assets::model::Geometry;
use crate::mesh::{Aabb, Vertex};

pub struct Anatomy<'a> {
    pub skeleton: &'a Skeleton,
    pub names: Vec<BoneName>,
    pub children: Vec<Vec<usize>>,
    /// In the model's space.
    pub joints: Vec<Vec3>,
    /// For each bone, around the vertices that follow it.
    pub own_bounds: Vec<Aabb>,
    /// The same, with those of the bones below it.
    pub branch_bounds: Vec<Aabb>,
    geometry: Option<&'a Geometry>,
    pose: &'a [Affine3A],
}

impl<'a> Anatomy<'a> {
    /// `pose` has each bone's matrix in the model's space.
    pub fn new(skeleton: &'a Skeleton, geometry: Option<&'a Geometry>, pose: &'a [Affine3A]) -> Self {
        let (mut own_bounds, mut children) = (vec![Aabb::EMPTY; pose.len()], vec![Vec::new(); pose.len()]);
        let geometry = geometry.filter(|geometry| !geometry.is_placeholder);
        for joint in geometry.iter().flat_map(|geometry| &geometry.joints).filter(|joint| !joint.bounds.is_empty()) {
            if let Some(bone) = joint.bone {
                own_bounds[bone] = own_bounds[bone].union(joint.bounds.transformed(&joint.matrix(pose)));
            }
        }
        let mut branch_bounds = own_bounds.clone();
        for (bone, parent) in (0..pose.len()).rev().filter_map(|bone| Some((bone, skeleton.bones()[bone].parent?))) {
            branch_bounds[parent] = branch_bounds[parent].union(branch_bounds[bone]);
            children[parent].insert(0, bone);
        }
        let joints = pose.iter().map(|matrix| matrix.translation.into()).collect();
        Self {
            skeleton,
            names: skeleton.names().map(BoneName::read).collect(),
            children,
            joints,
            own_bounds,
            branch_bounds,
            geometry,
            pose,
        }
    }

    pub fn bones(&self) -> std::ops::Range<usize> {
        0..self.joints.len()
    }

    pub fn parent(&self, bone: usize) -> Option<usize> {
        self.skeleton.bones()[bone].parent
    }

    /// What its name says that it is, unless that is a helper.
    pub fn part(&self, bone: usize) -> Option<Part> {
        self.names[bone].part.filter(|_| !self.names[bone].is_helper)
    }

    pub fn has_mesh(&self, bone: usize) -> bool {
        !self.own_bounds[bone].is_empty()
    }

    pub fn span(&self, from: usize, to: usize) -> Vec3 {
        self.joints[to] - self.joints[from]
    }

    pub fn distance(&self, from: usize, to: usize) -> f32 {
        self.span(from, to).length()
    }

    /// From joint to joint.
    pub fn length(&self, path: &[usize]) -> f32 {
        path.windows(2).map(|pair| self.distance(pair[0], pair[1])).sum()
    }

    /// Whether `bone` is `top` or hangs below it.
    pub fn carries(&self, top: usize, bone: usize) -> bool {
        self.skeleton.lineage(bone).find(|&above| above <= top) == Some(top)
    }

    pub fn common_ancestor(&self, a: usize, b: usize) -> Option<usize> {
        self.skeleton.lineage(a).find(|&above| self.carries(above, b))
    }

    /// The bones from `top` down to `end`, which hangs below it.
    pub fn path(&self, top: usize, end: usize) -> Vec<usize> {
        let mut path: Vec<usize> = self.skeleton.lineage(end).take_while(|&bone| bone >= top).collect();
        path.reverse();
        path
    }

    /// `top` and all that hangs below it, parents first.
    pub fn branch(&self, top: usize) -> Vec<usize> {
        let (mut branch, mut next) = (vec![top], 0);
        while let Some(&bone) = branch.get(next) {
            branch.extend(&self.children[bone]);
            next += 1;
        }
        branch
    }

    /// The vertices that follow `top` or a bone below it more than any other, each with that bone.
    pub fn vertices(&self, top: usize) -> Vec<(usize, Vec3)> {
        let Some(geometry) = self.geometry else { return Vec::new() };
        let below = self.skeleton.below([top]);
        let place = |vertex: &Vertex| {
            let (heaviest, _) = best(vertex.influences(), |(_, weight)| weight)?;
            let joint = &geometry.joints[heaviest];
            let bone = joint.bone.filter(|&bone| below[bone])?;
            Some((bone, joint.matrix(self.pose).transform_point3(vertex.position)))
        };
        geometry.vertices.iter().filter_map(place).collect()
    }

    /// Where a bone ends if no joint of the body follows it: at its farthest child, or across its parts.
    pub fn tip(&self, bone: usize) -> Option<Vec3> {
        let joint = self.joints[bone];
        let before = self.parent(bone).map_or(0.0, |parent| self.distance(parent, bone));
        let children = self.children[bone].iter().copied();
        let farthest = best(children.filter(|&child| self.distance(bone, child) > 0.2 * before), |child| {
            self.distance(bone, child)
        });
        let across = self.has_mesh(bone).then(|| 2.0 * self.own_bounds[bone].center() - joint);
        // The weights of a stubby leg fade far up into the body, so only its sole shows where it ends.
        if across.is_some_and(|across| cosine(across - joint, Vec3::NEG_Y) < 0.6) && self.is_stub_leg(bone) {
            return Some(joint.with_y(self.own_bounds[bone].min.y));
        }
        // A socket or a prop off to one side of the parts says nothing of where they point.
        let is_along = |end: &Vec3| across.is_none_or(|across| cosine(*end - joint, across - joint) > 0.85);
        farthest.map(|child| self.joints[child]).filter(is_along).or(across).filter(|tip| *tip != joint)
    }

    /// Whether it is a last bone that is named as a leg, and that an upright model stands on.
    fn is_stub_leg(&self, bone: usize) -> bool {
        let is_leg = matches!(self.part(bone), Some(Part::Leg(Section::Upper | Section::Any)));
        is_leg && self.children[bone].is_empty() && {
            let whole = self.own_bounds.iter().copied().fold(Aabb::EMPTY, Aabb::union);
            let share = |y: f32| (y - whole.min.y) / whole.size().y;
            let is_low = (0.05..0.4).contains(&share(self.joints[bone].y));
            is_low && share(self.own_bounds[bone].min.y) < 0.02 && whole.size().y > whole.size().z
        }
    }
}

/// 0 if either has no length.
pub fn cosine(a: Vec3, b: Vec3) -> f32 {
    a.normalize_or_zero().dot(b.normalize_or_zero())
}

/// The first of those with the highest score.
pub fn best<T: Copy>(items: impl IntoIterator<Item = T>, score: impl Fn(T) -> f32) -> Option<T> {
    items.into_iter().map(|item| (-score(item), item)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item)
}

/// +Y first.
pub const AXES: [Vec3; 6] = [Vec3::Y, Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X, Vec3::NEG_Y];

pub fn nearest_axis(way: Vec3) -> Vec3 {
    best(AXES, |axis| axis.dot(way)).unwrap_or(Vec3::Y)
}

/// The least of a box along a direction. Infinite for an empty one.
pub fn lowest(bounds: Aabb, up: Vec3) -> f32 {
    if bounds.is_empty() { f32::INFINITY } else { bounds.center().dot(up) - (bounds.size() / 2.0).dot(up.abs()) }
}
