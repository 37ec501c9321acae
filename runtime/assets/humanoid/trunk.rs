//! Finds the hips, spine, neck and head, once the limbs are known.

use super::anatomy::{Anatomy, best};
use super::limb::Limb;
use super::names::{Part, without_prefix};
use super::shape::Pelvis;
use crate::anim::Role;

/// `is_taken` marks the limbs. `None` if nothing can be the hips.
pub fn roles(
    body: &Anatomy,
    pelvis: &Pelvis,
    legs: &[Limb; 2],
    arms: &[Limb],
    is_taken: &[bool],
) -> Option<Vec<(Role, usize)>> {
    let fork = body.common_ancestor(legs[0].upper, legs[1].upper);
    let chest = if let [left, right] = arms { body.common_ancestor(left.upper, right.upper) } else { None };
    let chest = chest.filter(|&chest| fork.is_none_or(|fork| !body.carries(chest, fork)));
    let is_free = |&bone: &usize| !is_taken[bone] && !body.carries(bone, legs[0].upper);
    let is_high =
        |&bone: &usize| pelvis.height(body.joints[bone]) > 0.0 || chest.is_some_and(|at| body.carries(at, bone));
    let candidates: Vec<usize> = body.bones().filter(is_free).filter(is_high).collect();

    let is_head = |&bone: &usize| body.part(bone) == Some(Part::Head) && body.names[bone].side.is_none();
    let score = |bone: usize| {
        let is_on_body = chest.or(fork).is_some_and(|below| body.carries(below, bone));
        f32::from(is_on_body) + 2.0 * f32::from(!body.branch_bounds[bone].is_empty())
    };
    let named_head = best(candidates.iter().copied().filter(is_head), score);
    let top = named_head.or_else(|| crown(body, pelvis, chest, &candidates)).or(chest);
    let hips = hips(body, pelvis, fork, top)?;

    let mut roles = vec![(Role::Hips, hips)];
    let above_hips = |top: usize| body.path(hips, top).split_off(1);
    let mut column = top.filter(|&top| body.carries(hips, top)).map(above_hips).unwrap_or_default();
    column.retain(|&bone| is_free(&bone) && !body.names[bone].is_helper || Some(bone) == chest);
    let named_neck = column.iter().position(|&bone| body.part(bone) == Some(Part::Neck));
    let past_chest = column.iter().position(|&bone| Some(bone) == chest).map(|at| at + 1);
    // Arms that hang elsewhere, or none, leave only the height of the shoulders to go by.
    let past_shoulders = arms.first().map(|arm| {
        let shoulder = pelvis.height(body.joints[arm.upper]);
        column.iter().take_while(|&&bone| pelvis.height(body.joints[bone]) < shoulder).count()
    });
    let neck = named_neck.or(past_chest).or(past_shoulders);
    let head = match (named_head, neck) {
        (Some(head), _) => column.iter().position(|&bone| bone == head),
        (None, Some(neck)) => head_among(body, pelvis, &column[neck..]).map(|at| neck + at),
        (None, None) => column.len().checked_sub(1).filter(|&at| at > 0 && body.part(column[at]).is_none()),
    };
    let neck = neck.filter(|&neck| neck < head.unwrap_or(column.len()));
    roles.extend(head.map(|at| (Role::Head, column[at])));
    roles.extend(neck.map(|at| (Role::Neck, column[at])));
    let is_just_chest = |bone: &&usize| {
        let name = without_prefix(&body.skeleton.bones()[**bone].name).to_lowercase();
        body.part(**bone) == Some(Part::Chest) && !name.contains("upper") && !name.ends_with(char::is_numeric)
    };
    match &column[..neck.or(head).unwrap_or(column.len())] {
        [] => {}
        [only] if body.part(*only) == Some(Part::Chest) => roles.push((Role::Chest, *only)),
        [spine, higher @ ..] => {
            roles.push((Role::Spine, *spine));
            roles.extend(higher.iter().find(is_just_chest).or(higher.last()).map(|&chest| (Role::Chest, chest)));
        }
    }
    Some(roles)
}

/// The highest joint over the middle of the body.
fn crown(body: &Anatomy, pelvis: &Pelvis, chest: Option<usize>, candidates: &[usize]) -> Option<usize> {
    let base = chest.map_or(pelvis.middle, |chest| body.joints[chest]);
    let is_near_pelvis = |bone: usize| body.joints[bone].distance(pelvis.middle) < 0.6 * pelvis.leg;
    let is_on_body = |&bone: &usize| match chest {
        Some(chest) => body.carries(chest, bone),
        None => body.skeleton.lineage(bone).skip(1).any(is_near_pelvis),
    };
    let candidates = candidates.iter().copied().filter(|&bone| !body.names[bone].is_helper).filter(is_on_body);
    best(candidates, |bone| {
        let off = (body.joints[bone] - base).reject_from_normalized(pelvis.up).length();
        let moves_mesh = body.skeleton.lineage(bone).take(2).any(|bone| body.has_mesh(bone));
        pelvis.height(body.joints[bone]) - 0.9 * off + 0.1 * pelvis.leg * f32::from(moves_mesh)
    })
}

/// The bone that carries both the legs and the trunk, or the one above it that is named as the hips.
fn hips(body: &Anatomy, pelvis: &Pelvis, fork: Option<usize>, top: Option<usize>) -> Option<usize> {
    let distance = |bone: usize| body.joints[bone].distance(pelvis.middle);
    let is_named = |&bone: &usize| body.part(bone) == Some(Part::Hips);
    let shared = fork.and_then(|fork| top.map_or(Some(fork), |top| body.common_ancestor(fork, top)));
    if let Some(shared) = shared.filter(|&shared| distance(shared) < 0.6 * pelvis.leg) {
        let near = body.skeleton.lineage(shared).take_while(|&bone| distance(bone) < 0.6 * pelvis.leg);
        return near.take(4).find(is_named).or(Some(shared));
    }
    // Some exporters hang the thighs on the root, beside a spine whose first bone is the pelvis.
    let column = top.map(|top| body.path(0, top)).unwrap_or_default();
    let first = column.iter().position(|&bone| distance(bone) < 0.3 * pelvis.leg);
    let first = first.filter(|&at| shared.is_none() || column.len() > at + 3 || is_named(&column[at]));
    first.map(|at| column[at]).or(shared).or(fork)
}

/// Which of the bones above the chest is the head: those after it are hair, hats and markers.
fn head_among(body: &Anatomy, pelvis: &Pelvis, column: &[usize]) -> Option<usize> {
    let column = &column[..column.len().min(4)];
    let volume = |bone: usize| if body.has_mesh(bone) { body.own_bounds[bone].size().element_product() } else { 0.0 };
    let largest = column.iter().map(|&bone| volume(bone)).fold(0.0, f32::max);
    let forks = column.iter().skip(1).position(|&bone| body.children[bone].len() > 1).map(|at| at + 1);
    if largest > 0.0 {
        let largest_at = column.iter().rposition(|&bone| volume(bone) > 0.5 * largest);
        // A joint just above the first is no hat, however little it moves.
        let has_neck = column.len() > 1 && body.distance(column[0], column[1]) < 0.15 * pelvis.leg;
        return forks.or(largest_at.max(has_neck.then_some(1)));
    }
    let step = |at: usize| body.distance(column[at - 1], column[at]);
    let last = column.len().checked_sub(1)?;
    forks.or(Some(if last > 1 && step(last) > 1.2 * step(last - 1) { last - 1 } else { last }))
}
