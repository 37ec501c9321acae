//! Lays a way over the ground: a straight leg gets more points where the ground under it bends.

use glam::{DVec3, Vec3Swizzles};

use crate::world::nav::mesh::{Mesh, Spot};

/// In cells. Between two points the ground is never more than a step from the line that joins them.
pub fn over_the_ground(mesh: &mut Mesh, bends: &[Spot]) -> Vec<DVec3> {
    let mut points: Vec<DVec3> = bends.iter().take(1).map(|spot| spot.at).collect();
    for leg in bends.windows(2) {
        let samples = samples(mesh, leg[0], leg[1]);
        simplify(&samples, mesh.grid.rise(mesh.grid.climb), &mut points);
    }
    points
}

/// One for each cell, but for level ground.
fn samples(mesh: &mut Mesh, from: Spot, to: Spot) -> Vec<DVec3> {
    let way = (to.at - from.at).xz();
    let passed = mesh.straight(from, to).unwrap_or_default();
    let exits = passed.iter().skip(1).map(|&(_, entry)| entry).chain([way.length()]);
    let mut samples = vec![from.at];
    for (&(polygon, entry), exit) in passed.iter().zip(exits) {
        let count = if mesh.is_level(polygon) { 1.0 } else { (exit - entry).ceil().max(1.0) };
        for sample in 0..=count as u32 {
            let distance = entry + (exit - entry) * f64::from(sample) / count;
            samples.push(mesh.spot(polygon, from.at.xz() + way.normalize_or_zero() * distance).at);
        }
    }
    samples.push(to.at);
    samples
}

/// Adds the samples that matter, all but the first, by the Douglas-Peucker method.
fn simplify(samples: &[DVec3], tolerance: f64, points: &mut Vec<DVec3>) {
    let (mut first, mut pending) = (0, vec![samples.len() - 1]);
    while let Some(&last) = pending.last() {
        let (from, way) = (samples[first], samples[last] - samples[first]);
        let error = |index: usize| {
            let part = (samples[index] - from).xz().length() / way.xz().length().max(f64::MIN_POSITIVE);
            (samples[index].y - from.y - way.y * part.min(1.0)).abs()
        };
        match (first + 1..last).max_by(|&a, &b| error(a).total_cmp(&error(b))) {
            Some(worst) if error(worst) > tolerance => pending.push(worst),
            _ => {
                points.push(samples[last]);
                first = last;
                pending.pop();
            }
        }
    }
}
