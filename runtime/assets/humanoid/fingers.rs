//! Finds a hand's fingers, by their names or by how they lie.

use glam::Vec3;

use super::anatomy::{Anatomy, best};
use super::names::Part;
use crate::anim::{Finger, Role, Side};

/// `hand` is the lower arm if the fingers hang on that.
pub fn roles(body: &Anatomy, hand: usize, side: Side) -> Vec<(Role, usize)> {
    let branch = body.branch(hand).split_off(1);
    let named = |finger: Finger| {
        let is_it = |bone: &usize| body.part(*bone) == Some(Part::Finger(Some(finger)));
        let chain_to = |last: usize| body.path(hand, last).into_iter().filter(is_it).collect::<Vec<_>>();
        let last = best(branch.iter().copied().filter(is_it), |last| chain_to(last).len() as f32)?;
        Some((finger, chain_to(last)))
    };
    let mut fingers: Vec<_> = Finger::ALL.into_iter().filter_map(named).collect();
    if fingers.is_empty() {
        fingers = by_shape(body, hand, &branch);
    }
    let joints = |(finger, chain): (Finger, Vec<usize>)| {
        // Of four bones, either the first crosses the palm or the last only marks the tip.
        let crosses_palm = chain.len() > 3
            && finger != Finger::Thumb
            && body.distance(hand, chain[0]) < body.distance(chain[0], chain[1]);
        let knuckles = chain.into_iter().skip(crosses_palm.into());
        (1..=3).zip(knuckles).map(move |(joint, bone)| (Role::Finger(side, finger, joint), bone))
    };
    fingers.into_iter().flat_map(joints).collect()
}

/// The thumb is the chain that starts nearest the wrist, and the others follow it in order.
fn by_shape(body: &Anatomy, hand: usize, branch: &[usize]) -> Vec<(Finger, Vec<usize>)> {
    let chain_to = |last: usize| {
        let is_own = |&bone: &usize| bone == last || bone != hand && body.children[bone].len() == 1;
        let mut chain: Vec<usize> = body.skeleton.lineage(last).take_while(is_own).collect();
        chain.retain(|&bone| !body.names[bone].is_helper);
        chain.reverse();
        chain
    };
    let ends = branch.iter().copied().filter(|&bone| body.children[bone].is_empty());
    let mut chains: Vec<Vec<usize>> = ends.map(chain_to).filter(|chain| chain.len() > 1).collect();
    let out = |chain: &[usize]| body.distance(hand, chain[0]) + body.distance(hand, chain[1]);
    let thumb = best(0..chains.len(), |at| -out(&chains[at]));
    let Some(thumb) = thumb.filter(|_| (2..=5).contains(&chains.len())).map(|at| chains.remove(at)) else {
        return Vec::new();
    };
    let along = chains.iter().map(|chain| body.span(hand, chain[1])).sum::<Vec3>().normalize_or_zero();
    let thumbward = body.span(hand, thumb[1]) - along * body.span(hand, thumb[1]).dot(along);
    let from_thumb = |chain: &[usize]| -body.joints[chain[1]].dot(thumbward);
    chains.sort_by(|a, b| from_thumb(a).total_cmp(&from_thumb(b)));
    Finger::ALL.into_iter().zip([thumb].into_iter().chain(chains)).collect()
}
