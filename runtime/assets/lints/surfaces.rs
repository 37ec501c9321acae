//! Lints on a model's triangles.

use glam::{I64Vec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{MOST_ALIKE, Subject, Written};
use crate::assets::model::{Geometry, Section};
use crate::mesh::{Aabb, Seal, edge_key, seal, signed_volume};
use crate::source::{Fault, short, short_vector};

/// A point may be this share of the model's size from where its counterpart would put it.
const SYMMETRY_SLACK: f32 = 1e-3;
/// So many faces are listed in a message.
const FEW: usize = 12;

fn part_of<'a>(asset: Written<'a>, section: &Section) -> Option<Written<'a>> {
    asset.field("parts")?.item(section.part)
}

fn corners<'a>(
    geometry: &'a Geometry,
    section: &Section,
    positions: &'a [Vec3],
) -> impl Iterator<Item = Vec3> + use<'a> {
    geometry.triangles(section).iter().flatten().map(|&index| positions[index as usize])
}

pub fn inside_out(subject: &Subject) -> Vec<Fault> {
    let of_model = inside_out_parts(&subject.model.geometry, subject.written());
    let skins = subject.figure.skins.iter().map(|worn| &worn.skin);
    let of_skins = skins.flat_map(|skin| inside_out_parts(&skin.geometry, Written::root(&skin.origin)));
    of_model.into_iter().chain(of_skins).collect()
}

/// Only a `mesh` can be: the other shapes find their own outside, and an open one has none.
pub fn inside_out_parts(geometry: &Geometry, asset: Written) -> Vec<Fault> {
    let positions: Vec<Vec3> = geometry.vertices.iter().map(|vertex| vertex.position).collect();
    let check = |section: &Section| {
        let (faces, triangles) = (part_of(asset, section)?.field("faces")?, geometry.triangles(section));
        let flatness = 1e-6 * f64::from(Aabb::around(corners(geometry, section, &positions)).size().length()).powi(3);
        match seal(&positions, triangles) {
            Seal::Closed if !section.is_flipped && signed_volume(&positions, triangles) < -flatness => {
                Some(faces.fault(
                    "this closed mesh faces inward, so only its far side shows; list each face's corners the other way \
                 round (counter-clockwise from outside), or add \"flip_normals\": true",
                ))
            }
            Seal::Mixed => Some(faces.fault(match &odd_faces(faces)[..] {
                [] => "some faces are turned the other way from their neighbours; reverse their corners".into(),
                odd => format!(
                    "faces {:?}{} are turned the other way from the rest, so they show as holes; reverse their corners",
                    &odd[..odd.len().min(FEW)],
                    if odd.len() > FEW { " and more" } else { "" }
                ),
            })),
            _ => None,
        }
    };
    geometry.sections.iter().filter_map(check).take(MOST_ALIKE).collect()
}

/// In each connected shell, the faces that run against most of the others.
fn odd_faces(faces: Written) -> Vec<usize> {
    let mut uses = FxHashMap::<[u32; 2], (usize, bool)>::default();
    let mut neighbours: Vec<Vec<(usize, bool)>> = faces.items().map(|_| Vec::new()).collect();
    for (face, written) in faces.items().enumerate() {
        let points: Vec<u32> = written.items().filter_map(Written::number).map(|number| number as u32).collect();
        for (&from, &to) in points.iter().zip(points.iter().cycle().skip(1)) {
            if let Some((other, rises)) = uses.insert(edge_key(from, to), (face, from < to)) {
                neighbours[face].push((other, rises == (from < to)));
                neighbours[other].push((face, rises == (from < to)));
            }
        }
    }
    let (mut seen, mut odd) = (vec![false; neighbours.len()], Vec::new());
    for first in 0..neighbours.len() {
        let (mut sides, mut pending) = ([Vec::new(), Vec::new()], vec![(first, false)]);
        while let Some((face, is_turned)) = pending.pop() {
            if !std::mem::replace(&mut seen[face], true) {
                sides[usize::from(is_turned)].push(face);
                pending.extend(neighbours[face].iter().map(|&(other, clashes)| (other, is_turned != clashes)));
            }
        }
        odd.extend(sides.into_iter().rev().min_by_key(Vec::len).unwrap_or_default());
    }
    odd.sort_unstable();
    odd
}

pub fn asymmetric(subject: &Subject) -> Vec<Fault> {
    let (geometry, Some(axis)) = (&subject.model.geometry, subject.model.symmetry) else { return Vec::new() };
    let positions = subject.model.rest_positions();
    let slack = (SYMMETRY_SLACK * subject.size()).max(f32::MIN_POSITIVE);
    let cell = |point: Vec3| (point / slack).round().as_i64vec3();
    let taken: FxHashSet<I64Vec3> = positions.iter().map(|&point| cell(point)).collect();
    let reflect = |point: Vec3| point - 2.0 * point * Vec3::AXES[axis];
    let is_taken = |point: Vec3| {
        let mut steps =
            (0..27).map(|step| I64Vec3::new(step % 3, step / 3 % 3, step / 9)).map(|step| (step + 1) % 3 - 1);
        steps.any(|step| taken.contains(&cell(point).saturating_add(step)))
    };
    let check = |section: &Section| {
        let lonely = corners(geometry, section, &positions).find(|&point| !is_taken(reflect(point)))?;
        let (bounds, name) = (Aabb::around(corners(geometry, section, &positions)), ["x", "y", "z"][axis]);
        let mend = match bounds.center()[axis] {
            _ if bounds.min[axis] >= 0.0 || bounds.max[axis] <= 0.0 => {
                format!(
                    "build its other side with {{\"shape\": \"mirror\", \"axis\": \"{name}\", \"of\": {}}}",
                    section.part
                )
            }
            off if off.abs() > slack => format!("move it by {} along {name}", short(-off)),
            _ => "give its two halves the same corners".into(),
        };
        let (here, there) = (short_vector(lonely), short_vector(reflect(lonely)));
        let what =
            format!("the model should be symmetric in {name}, but this part's corner {here} has none at {there}");
        let place = part_of(subject.written(), section).unwrap_or(subject.written().nearest("symmetry"));
        Some(place.fault(format!("{what}; {mend}, or drop \"symmetry\"")))
    };
    // A wink is meant to be lopsided.
    geometry.sections.iter().filter(|section| section.variant.is_none()).filter_map(check).take(MOST_ALIKE).collect()
}

pub fn over_budget(subject: &Subject) -> Vec<Fault> {
    let (geometry, count) = (&subject.model.geometry, subject.model.geometry.triangle_count());
    let budget = subject.model.triangle_budget.filter(|&budget| count > budget);
    let largest = geometry.sections.iter().rev().max_by_key(|section| section.indices.len());
    let fault = |(budget, largest): (usize, &Section)| {
        subject.written().nearest("triangle_budget").fault(format!(
            "the model has {count} triangles, {} over its budget of {budget}; simplify parts[{}], the largest with {}, \
             or raise the budget to {count}",
            count - budget,
            largest.part,
            largest.indices.len() / 3
        ))
    };
    budget.zip(largest).map(fault).into_iter().collect()
}
