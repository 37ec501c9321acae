//! Finds legs and arms from where the joints are, for bones whose names say nothing.

use glam::Vec3;

use super::anatomy::{Anatomy, best, cosine, lowest};
use super::limb::{Limb, middle_joint};
use crate::mesh::Aabb;

/// Of a bone's children, only this many of the likeliest are tried in pairs.
const MOST_PAIRED: usize = 12;

/// A chain that comes down from a bone.
struct Descent {
    /// From its highest joint to its lowest.
    path: Vec<usize>,
    top: Vec3,
    bottom: Vec3,
    length: f32,
}

impl Descent {
    fn below(body: &Anatomy, first: usize, low: usize, up: Vec3) -> Option<Self> {
        let whole = body.path(first, low);
        let height = |bone: usize| body.joints[bone].dot(up);
        let path = whole[best(0..whole.len(), |at| height(whole[at]))?..].to_vec();
        let top = body.joints[path[0]];
        let bottom = if path.len() == 1 { body.tip(low)? } else { body.joints[low] };
        let length = body.length(&path) + bottom.distance(body.joints[low]);
        let drop = (top - bottom).dot(up);
        (cosine(top - bottom, up) > 0.6 && drop > 0.5 * length).then_some(Self { path, top, bottom, length })
    }
}

/// The two like chains that come down lowest from one bone, in no order.
pub fn legs(body: &Anatomy, up: Vec3) -> Option<[Limb; 2]> {
    let mut low: Vec<usize> = body.bones().collect();
    for (bone, parent) in body.bones().rev().filter_map(|bone| Some((bone, body.parent(bone)?))) {
        if body.span(low[parent], low[bone]).dot(up) < 0.0 {
            low[parent] = low[bone];
        }
    }
    let size = Aabb::around(body.joints.iter().copied()).size().max_element();
    let mut found: Option<(f32, [Vec<usize>; 2])> = None;
    for children in body.children.iter().filter(|children| children.len() > 1) {
        let descents = children.iter().filter_map(|&child| Descent::below(body, child, low[child], up));
        let mut descents: Vec<Descent> = descents.filter(|descent| descent.length > 0.15 * size).collect();
        descents.sort_by(|a, b| a.bottom.dot(up).total_cmp(&b.bottom.dot(up)));
        descents.truncate(MOST_PAIRED);
        for (a, b) in pairs(&descents) {
            let (length, unlike) =
                (a.length.min(b.length), (a.length - b.length).abs() + (a.top - b.top).dot(up).abs());
            let score = length - 2.0 * (a.bottom + b.bottom).dot(up) - 3.0 * unlike;
            let is_pair = unlike < 0.35 * length && a.bottom.distance(b.bottom) > 0.02 * length;
            if is_pair && found.as_ref().is_none_or(|(most, _)| score > *most) {
                found = Some((score, [a.path.clone(), b.path.clone()]));
            }
        }
    }
    let (_, [a, b]) = found?;
    // Bones that lead out from the middle of the pelvis start in one place.
    let leads_out = |a: &[usize], b: &[usize]| {
        let is_short = a.len().min(b.len()) > 3 && body.distance(a[0], a[1]) < 0.25 * body.length(a);
        is_short && body.distance(a[0], b[0]) <= 0.5 * body.distance(a[1], b[1])
    };
    let first = (0..).find(|&at| !leads_out(&a[at..], &b[at..]))?;
    Some([leg(body, &a[first..]), leg(body, &b[first..])])
}

fn pairs<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> {
    items.iter().enumerate().flat_map(|(at, a)| items[at + 1..].iter().map(move |b| (a, b)))
}

/// Without the joints that are where the one before them is.
fn distinct(body: &Anatomy, path: &[usize]) -> Vec<usize> {
    let (mut joints, near) = (path.to_vec(), 0.01 * body.length(path));
    joints.dedup_by(|later, earlier| body.distance(*earlier, *later) <= near);
    joints
}

/// `path` goes from the hip to the lowest joint.
pub fn leg(body: &Anatomy, path: &[usize]) -> Limb {
    let path = distinct(body, path);
    let last = path.len() - 1;
    // At the ankle what is left is short, and turns off.
    let is_ankle = |&at: &usize| {
        let (above, below) = (body.length(&path[..=at]), body.length(&path[at..]));
        let turn = cosine(body.span(path[at - 1], path[at]), body.span(path[at], path[at + 1]));
        below < 0.55 * above && turn < 0.95 || below < 0.15 * above
    };
    if last < 2 {
        return Limb { upper: path[0], lower: path.get(1).copied(), end: None };
    }
    let ankle = (2..last).find(is_ankle).unwrap_or(last);
    let limb = Limb { upper: path[0], lower: middle_joint(body, &path[..=ankle]), end: Some(path[ankle]) };
    // A shin may end in a bare marker, beside a foot that hangs on the root.
    let is_marker = body.children[path[ankle]].is_empty() && !body.has_mesh(path[ankle]);
    let is_there = |&bone: &usize| body.distance(bone, path[ankle]) < 0.03 * body.length(&path);
    let loose = body.bones().filter(is_there).filter(|&bone| is_marker && !body.branch_bounds[bone].is_empty());
    Limb { end: limb.loose_end(body, loose).or(limb.end), ..limb }
}

/// How far ahead of the ankles the feet reach, along `front`: by their joints, and by their parts.
pub fn toes_ahead(body: &Anatomy, legs: &[Limb; 2], front: Vec3) -> [f32; 2] {
    let ahead = |foot: usize| {
        let farthest = best(body.branch(foot), |bone| body.distance(foot, bone)).unwrap_or(foot);
        let middle =
            if body.branch_bounds[foot].is_empty() { body.joints[foot] } else { body.branch_bounds[foot].center() };
        [body.span(foot, farthest).dot(front), (middle - body.joints[foot]).dot(front)]
    };
    legs.iter().filter_map(|leg| leg.end).map(ahead).fold([0.0; 2], |sum, foot| [sum[0] + foot[0], sum[1] + foot[1]])
}

/// Where a figure's pelvis is and how it lies, from its legs.
#[derive(Clone, Copy)]
pub struct Pelvis {
    /// Between the hip joints.
    pub middle: Vec3,
    pub up: Vec3,
    pub left: Vec3,
    /// From the middle to a hip joint.
    pub half_width: f32,
    /// The length of a leg, by which other distances are judged.
    pub leg: f32,
}

impl Pelvis {
    pub fn height(&self, point: Vec3) -> f32 {
        (point - self.middle).dot(self.up)
    }

    pub fn aside(&self, point: Vec3) -> f32 {
        (point - self.middle).dot(self.left)
    }

    pub fn ahead(&self, point: Vec3) -> f32 {
        (point - self.middle).dot(self.left.cross(self.up))
    }
}

/// The left and right of two long chains that start on one bone above the pelvis. `is_taken` marks the legs.
pub fn arms(body: &Anatomy, pelvis: &Pelvis, is_taken: &[bool]) -> Option<[Limb; 2]> {
    let (mut far, mut lengths): (Vec<usize>, _) = (body.bones().collect(), vec![0.0; body.joints.len()]);
    for (bone, parent) in body.bones().rev().filter_map(|bone| Some((bone, body.parent(bone)?))) {
        let length = lengths[bone] + body.distance(parent, bone);
        if length > lengths[parent] {
            (far[parent], lengths[parent]) = (far[bone], length);
        }
    }
    let mut found: Option<(f32, [Limb; 2])> = None;
    for (junction, children) in body.children.iter().enumerate().filter(|(_, children)| children.len() > 1) {
        let mut firsts: Vec<usize> = children.iter().copied().filter(|&child| !is_taken[child]).collect();
        firsts.sort_by(|a, b| lengths[*b].total_cmp(&lengths[*a]));
        firsts.truncate(MOST_PAIRED);
        let from = pelvis.aside(body.joints[junction]);
        let arm_below = |&first: &usize| arm(body, pelvis, from, &body.path(first, far[first]));
        let is_high = |arm: &Limb| pelvis.height(body.joints[arm.upper]) > 0.15 * pelvis.leg;
        let arms: Vec<Limb> = firsts.iter().filter_map(arm_below).filter(is_high).collect();
        for (a, b) in pairs(&arms) {
            let [here, there] = [a, b].map(|arm| body.joints[arm.upper]);
            let (length, width) = (a.length(body).min(b.length(body)), pelvis.aside(here) - pelvis.aside(there));
            let off_centre = body.distance(junction, a.upper) - body.distance(junction, b.upper);
            let unlike = (a.length(body) - b.length(body)).abs() + off_centre.abs();
            // Hair is higher than arms, and wings and capes are behind them.
            let behind = (pelvis.ahead(body.joints[junction]) - pelvis.ahead(here.midpoint(there))).max(0.0);
            let score = length.min(0.7 * pelvis.leg) + width.abs().min(0.4 * pelvis.leg) - 3.0 * unlike - 2.0 * behind;
            let is_pair = length > 0.25 * pelvis.leg && width.abs() > pelvis.half_width && unlike < 0.5 * length;
            let is_on_neck = found.as_ref().is_some_and(|(_, [arm, _])| {
                pelvis.height(body.joints[junction]) > pelvis.height(body.joints[arm.upper]) + 0.05 * pelvis.leg
            });
            if is_pair && !is_on_neck && found.as_ref().is_none_or(|(most, _)| score > *most) {
                found = Some((score, if width > 0.0 { [*a, *b] } else { [*b, *a] }));
            }
        }
    }
    found.map(|(_, arms)| arms)
}

/// `path` goes out from a chest that is `from` aside of the pelvis, to the end of a finger or a prop.
fn arm(body: &Anatomy, pelvis: &Pelvis, from: f32, path: &[usize]) -> Option<Limb> {
    let path = without_prop(body, distinct(body, path));
    let out = |at: usize| (pelvis.aside(body.joints[path[at]]) - from).abs();
    let step = |at: usize| path.get(at + 1).map_or(f32::INFINITY, |&next| body.distance(path[at], next));
    // A collar bone starts near the middle, or is short beside the bone after it.
    let is_collar = |at: usize| {
        let is_short = path.len() > at + 3 && step(at) < 0.62 * step(at + 1) && step(at) < 0.22 * pelvis.leg;
        out(at) < 0.6 * pelvis.half_width || is_short
    };
    let first = (0..path.len().min(3)).find(|&at| !is_collar(at))?;
    Some(arm_from(body, &path[first..]))
}

/// A sword or a staff is a last bone that is longer than any of the arm, and lies across it. It starts in the hand.
fn without_prop(body: &Anatomy, mut path: Vec<usize>) -> Vec<usize> {
    if let [_, .., before, grip, end] = path[..] {
        let steps = path[..path.len() - 1].windows(2).map(|pair| body.distance(pair[0], pair[1]));
        let is_long = body.distance(grip, end) > 1.3 * steps.fold(0.0, f32::max);
        if is_long && cosine(body.span(before, grip), body.span(grip, end)) < 0.5 {
            path.pop();
        }
    }
    path
}

/// `path` starts at the upper arm.
pub fn arm_from(body: &Anatomy, path: &[usize]) -> Limb {
    let path = distinct(body, path);
    let step = |at: usize| body.distance(path[at], path[at + 1]);
    let has_fingers = |&at: &usize| body.children[path[at]].len() > 1 && step(at) < 0.6 * step(at - 1);
    let last = (2..path.len() - 1).find(has_fingers).unwrap_or(path.len() - 1).min(8);
    // The upper and lower arm are long, alike, and straight. Twist bones lie around their middles.
    let fit = |(elbow, wrist): (usize, usize)| {
        let (upper, lower) = (body.distance(path[0], path[elbow]), body.distance(path[elbow], path[wrist]));
        let crooked = body.length(&path[..=wrist]) - upper - lower;
        let penalty = |at: usize| {
            let (from, whole) = if at < elbow { (0, upper) } else { (elbow, lower) };
            if (0.2..0.7).contains(&(body.distance(path[from], path[at]) / whole)) { 0.12 } else { 0.5 }
        };
        let skipped: f32 = (1..wrist).filter(|&at| at != elbow).map(penalty).sum();
        (upper + lower) * (1.0 - skipped) - 2.0 * (upper - lower).abs() - 40.0 * crooked
    };
    match best((2..=last).flat_map(|wrist| (1..wrist).map(move |elbow| (elbow, wrist))), fit) {
        Some((elbow, wrist)) => Limb { upper: path[0], lower: Some(path[elbow]), end: Some(path[wrist]) },
        None => Limb { upper: path[0], lower: path.get(1).copied(), end: None },
    }
}

/// Whether more limbs come down to the floor on both sides, away from the pelvis: an animal's forelegs, or a table's.
pub fn has_more_legs(body: &Anatomy, pelvis: &Pelvis, legs: &[Limb; 2], is_taken: &[bool]) -> bool {
    let bottom = |bone: usize| lowest(body.own_bounds[bone], pelvis.up).min(body.joints[bone].dot(pelvis.up));
    let floor =
        legs.iter().map(|leg| (body.joints[leg.upper] + leg.reach(body)).dot(pelvis.up)).fold(f32::MIN, f32::max);
    let hips = pelvis.middle.dot(pelvis.up);
    let stands = |bone: &usize| {
        let is_high = |&above: &usize| body.joints[above].dot(pelvis.up) > floor.midpoint(hips);
        let top = body.skeleton.lineage(*bone).find(is_high);
        let is_apart = top.is_some_and(|top| pelvis.ahead(body.joints[top]).abs() > 0.4 * pelvis.leg);
        !is_taken[*bone] && bottom(*bone) < floor + 0.25 * (hips - floor) && is_apart
    };
    let sides: Vec<f32> = body.bones().filter(stands).map(|bone| pelvis.aside(body.joints[bone])).collect();
    [1.0, -1.0].into_iter().all(|sign| sides.iter().any(|aside| aside * sign > 0.2 * pelvis.half_width))
}
