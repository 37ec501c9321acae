//! Narrowing a bevel at just those points where it would run over an edge or fold a face.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use glam::DVec3;
use smallvec::SmallVec;

use super::Cuts;
use super::points::BevelPoints;
use crate::mesh::triangulate::{area_vector, crossings, flatten};

/// The most of an edge that the cuts at its ends may take, so that a sliver of each face is left.
const MOST_OF_AN_EDGE: f64 = 0.99;
/// How much a strip may widen for each metre of its length.
const TAPER: f64 = 0.04;
const STEP: f64 = 0.8;
/// By then a cut is a ten-thousandth of its width.
const MOST_STEPS: usize = 42;

/// For each point of the mesh, the share of its planned offsets that fits.
pub fn scales(cuts: &Cuts, new_points: &BevelPoints) -> Vec<f64> {
    let mesh = cuts.mesh;
    let mut scales = fit_edges(cuts, new_points);
    let mut changed = vec![false; scales.len()];
    new_points.points[scales.len()..].iter().for_each(|&(source, _)| changed[source as usize] = true);
    for _ in 0..MOST_STEPS {
        let mut folding = vec![false; scales.len()];
        for (face, corners) in mesh.faces().enumerate() {
            if mesh.corners[corners.clone()].iter().any(|corner| changed[corner.point as usize]) {
                folding_points(cuts, new_points, &scales, face, corners)
                    .into_iter()
                    .for_each(|point| folding[point] = true);
            }
        }
        if !folding.contains(&true) {
            break;
        }
        scales.iter_mut().zip(&folding).filter(|(_, folds)| **folds).for_each(|(scale, _)| *scale *= STEP);
        changed = folding;
    }
    taper(cuts, &mut scales);
    scales
}

/// Where a strip runs on through many points, as round a subdivided rim, it narrows gradually and not in lumps.
fn taper(cuts: &Cuts, scales: &mut [f64]) {
    let mesh = cuts.mesh;
    let mut links = vec![SmallVec::<[(usize, f64); 2]>::new(); scales.len()];
    for (corner, next) in mesh.edges().filter(|&(corner, _)| cuts.widths[corner] > 0.0) {
        let gain = TAPER * mesh.position(corner).distance(mesh.position(next)) / cuts.widths[corner];
        links[mesh.corners[corner].point as usize].push((mesh.corners[next].point as usize, gain));
    }
    // Narrowest first. Floats above 0 are in the order of their bits.
    let narrowed = (0..scales.len()).filter(|&point| scales[point] < 1.0);
    let mut pending: BinaryHeap<_> = narrowed.map(|point| Reverse((scales[point].to_bits(), point))).collect();
    while let Some(Reverse((_, point))) = pending.pop() {
        for &(next, gain) in &links[point] {
            if links[next].len() == 2 && scales[point] + gain < scales[next] {
                scales[next] = scales[point] + gain;
                pending.push(Reverse((scales[next].to_bits(), next)));
            }
        }
    }
}

fn fit_edges(cuts: &Cuts, new_points: &BevelPoints) -> Vec<f64> {
    let mesh = cuts.mesh;
    let mut scales = vec![1.0f64; mesh.points.len()];
    for (corner, next) in mesh.edges() {
        let (direction, length) = (mesh.position(next) - mesh.position(corner)).normalize_and_length();
        let leaving = new_points.corners[corner][new_points.corners[corner].len() - 1];
        let taken =
            [new_points.offset(leaving).dot(direction), -new_points.offset(new_points.corners[next][0]).dot(direction)];
        let fits = MOST_OF_AN_EDGE * length / (taken[0].max(0.0) + taken[1].max(0.0));
        for (end, _) in [corner, next].into_iter().zip(taken).filter(|&(_, taken)| taken > 1e-6 * length) {
            let scale = &mut scales[mesh.corners[end].point as usize];
            *scale = scale.min(fits);
        }
    }
    scales
}

/// The points whose cuts turn this face over or make its outline cross. Narrowing can't mend one that came that way.
fn folding_points(
    cuts: &Cuts,
    new_points: &BevelPoints,
    scales: &[f64],
    face: usize,
    corners: Range<usize>,
) -> Vec<usize> {
    let (mesh, normal) = (cuts.mesh, cuts.normals[face]);
    if normal == DVec3::ZERO {
        return Vec::new();
    }
    let planned = new_points.corners[corners.clone()].iter().flatten().map(|&point| new_points.points[point as usize]);
    let (sources, outline): (Vec<usize>, Vec<DVec3>) = planned
        .map(|(source, offset)| {
            (source as usize, mesh.points[source as usize].position + offset * scales[source as usize])
        })
        .unzip();
    if area_vector(&outline).dot(normal) <= 0.0 {
        return sources;
    }
    let crossing = crossings(&flatten(&outline, normal));
    if crossing.is_empty() || !crossings(&flatten(&mesh.outline(corners), normal)).is_empty() {
        return Vec::new();
    }
    crossing.into_iter().flatten().flat_map(|edge| [sources[edge], sources[(edge + 1) % sources.len()]]).collect()
}
