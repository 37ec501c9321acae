//! Cutting a face into triangles, in whatever plane it lies.
//!
//! Every corner is used, also those in a line: leaving one out would open a crack towards the next face.

use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::monotone;

pub type Triangles = SmallVec<[[usize; 3]; 2]>;

/// A triangle whose height is less than this share of its longest side has its corners in a line.
const FLAT: f64 = 1e-6;
/// Pairs of edges compared before [`crossings`] gives up, besides a share for each edge.
const CROSSING_EFFORT: usize = 20_000_000;
/// Ear clipping gives the better triangles, but its time grows with the square of the corners.
const MOST_CLIPPED: usize = 1000;

/// Along the face's normal, and twice as long as the face's area.
pub fn area_vector(outline: &[DVec3]) -> DVec3 {
    outline.windows(2).map(|pair| (pair[0] - outline[0]).cross(pair[1] - outline[0])).sum()
}

/// Above 0 for a counter-clockwise outline.
pub fn signed_area(outline: &[DVec2]) -> f64 {
    outline.windows(2).map(|pair| turn(outline[0], pair[0], pair[1])).sum::<f64>() / 2.0
}

/// The outline as seen from the tip of a unit `normal`.
pub fn flatten(outline: &[DVec3], normal: DVec3) -> SmallVec<[DVec2; 4]> {
    let right = normal.any_orthonormal_vector();
    let up = normal.cross(right);
    outline.iter().map(|&point| point - outline[0]).map(|point| DVec2::new(point.dot(right), point.dot(up))).collect()
}

/// The plane of a face, also of one whose areas cancel out. `None` if all its corners are in a line.
fn plane_of(outline: &[DVec3]) -> Option<DVec3> {
    let spans = outline.windows(2).map(|pair| (pair[0] - outline[0]).cross(pair[1] - outline[0]));
    let widest = spans.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
    let area = area_vector(outline);
    if area.length() > FLAT * widest.length() { area } else { widest }.try_normalize()
}

/// Twice the triangle's area: above 0 if it is counter-clockwise.
pub(super) fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    (b - a).perp_dot(c - a)
}

/// 1 for a turn to the left, -1 for one to the right, and 0 for three points in a line.
fn side(a: DVec2, b: DVec2, c: DVec2) -> i8 {
    let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
    let area = turn(a, b, c);
    i8::from(area > FLAT * longest) - i8::from(area < -FLAT * longest)
}

/// Pairs of edges that cut through each other, each named by the corner that it leaves.
pub fn crossings(outline: &[DVec2]) -> Vec<[usize; 2]> {
    let ends = |edge: usize| (outline[edge], outline[(edge + 1) % outline.len()]);
    let mut spans: Vec<(DVec2, DVec2, usize)> =
        (0..outline.len()).map(|edge| (ends(edge).0.min(ends(edge).1), ends(edge).0.max(ends(edge).1), edge)).collect();
    spans.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    let pairs = spans.iter().enumerate().flat_map(|(index, first)| {
        spans[index + 1..].iter().take_while(|second| second.0.x <= first.1.x).map(move |second| (first, second))
    });
    let cross = |&[first, second]: &[usize; 2]| {
        let ((a, b), (c, d)) = (ends(first), ends(second));
        side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0
    };
    let near = pairs.take(CROSSING_EFFORT + 64 * outline.len()).filter(|(a, b)| a.0.y <= b.1.y && b.0.y <= a.1.y);
    near.map(|(first, second)| [first.2, second.2]).filter(cross).take(outline.len()).collect()
}

/// Whether a face passes through itself, at a corner or along an edge. Touching is not crossing.
pub fn crosses_itself(outline: &[DVec3]) -> bool {
    let Some(normal) = plane_of(outline).filter(|_| outline.len() > 3) else { return false };
    let flat = flatten(outline, normal);
    if !crossings(&flat).is_empty() {
        return true;
    }
    // A loop that crosses at a corner runs clockwise, so the triangles cover more than the outline does.
    let covered: f64 = triangulate(outline).iter().map(|&[a, b, c]| turn(flat[a], flat[b], flat[c]).abs() / 2.0).sum();
    let reach = flat.iter().map(|point| point.length_squared()).fold(0.0, f64::max);
    covered - signed_area(&flat) > FLAT * reach
}

/// Two triangles fewer than there are corners, wound as the face is, whose free edges are exactly its outline.
pub fn triangulate(outline: &[DVec3]) -> Triangles {
    let count = outline.len();
    let fan = || (2..count).map(|corner| [0, corner - 1, corner]).collect();
    let Some(normal) = (count > 3).then(|| plane_of(outline)).flatten() else { return fan() };
    let flat = flatten(outline, normal);
    let is_convex =
        |corner: usize| side(flat[(corner + count - 1) % count], flat[corner], flat[(corner + 1) % count]) > 0;
    if count == 4 {
        let is_shorter = outline[1].distance(outline[3]) < outline[0].distance(outline[2]) * (1.0 - FLAT);
        let odd_diagonal = is_convex(0) && is_convex(2) && (is_shorter || !is_convex(1) || !is_convex(3));
        return if odd_diagonal { smallvec![[0, 1, 3], [1, 2, 3]] } else { fan() };
    }
    let swept = if count > MOST_CLIPPED { monotone::triangulate(&flat) } else { None };
    let mut triangles = swept.unwrap_or_else(|| {
        let mut ears = Vec::<usize>::new();
        earcut::Earcut::new().earcut(flat.iter().map(DVec2::to_array), &[], &mut ears);
        fill_gaps(ears.as_chunks().0, count)
    });
    flip_slivers(&mut triangles, &flat);
    triangles
}

/// Earcut skips corners that are in a line. This covers them with triangles of no area.
fn fill_gaps(ears: &[[usize; 3]], count: usize) -> Triangles {
    // In any triangulation, each triangle hangs from the chord between its lowest and highest corners.
    let mut hanging = vec![SmallVec::<[(usize, usize); 2]>::new(); count];
    for &(mut ear) in ears {
        ear.sort_unstable();
        hanging[ear[0]].push((ear[2], ear[1]));
    }
    hanging.iter_mut().for_each(|chords| chords.sort_unstable());
    let (mut triangles, mut chords) = (Triangles::new(), vec![(0, count - 1)]);
    while let Some((low, high)) = chords.pop() {
        let longest_from =
            |start: usize| hanging[start][..hanging[start].partition_point(|chord| chord.0 <= high)].last();
        if high - low < 2 {
            continue;
        }
        if let Some(&(_, apex)) = longest_from(low).filter(|chord| chord.0 == high) {
            triangles.push([low, apex, high]);
            chords.extend([(low, apex), (apex, high)]);
            continue;
        }
        let mut corner = low;
        while corner < high {
            let next = longest_from(corner).map_or(corner + 1, |chord| chord.0);
            triangles.extend((corner > low).then_some([low, corner, next]));
            chords.push((corner, next));
            corner = next;
        }
    }
    triangles
}

/// Rids the face of triangles with no area, by splitting the neighbour across each one's longest side.
fn flip_slivers(triangles: &mut [[usize; 3]], flat: &[DVec2]) {
    let facing = |[a, b, c]: [usize; 3]| side(flat[a], flat[b], flat[c]);
    let sides = |[a, b, c]: [usize; 3]| [[a, b, c], [b, c, a], [c, a, b]];
    let mut slivers: Vec<usize> = (0..triangles.len()).filter(|&index| facing(triangles[index]) == 0).collect();
    if slivers.is_empty() {
        return;
    }
    let mut owners = FxHashMap::default();
    for (index, &triangle) in triangles.iter().enumerate() {
        owners.extend(sides(triangle).map(|[a, b, apex]| ((a, b), (index, apex))));
    }
    // Each flip leaves one sliver fewer, so this ends.
    while let Some(sliver) = slivers.pop() {
        let length = |&[a, b, _]: &[usize; 3]| flat[a].distance_squared(flat[b]);
        let longest = sides(triangles[sliver]).into_iter().max_by(|a, b| length(a).total_cmp(&length(b)));
        let Some([a, b, middle]) = longest.filter(|&triangle| facing(triangle) == 0) else { continue };
        let Some(&(neighbour, apex)) = owners.get(&(b, a)) else { continue };
        let halves = [(sliver, [middle, a, apex]), (neighbour, [b, middle, apex])];
        if halves.iter().any(|&(_, half)| facing(half) <= 0) {
            continue;
        }
        for (index, half) in halves {
            triangles[index] = half;
            for [from, to, apex] in sides(half) {
                owners.insert((from, to), (index, apex));
                slivers.extend(owners.get(&(to, from)).map(|&(beside, _)| beside));
            }
        }
    }
}
