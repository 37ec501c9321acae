//! The invariant `no_skating`: a planted sole keeps its place on what it stands on.
//!
//! It finds that by the entities' boxes, and not in the index of solids, so that checking has no effect on a run.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec3, Vec3Swizzles};

use super::path::clip;
use crate::anim::{Foot, Rig};
use crate::source::short;
use crate::world::{EntityRef, Identity, Inherited, Transforms, World};

/// A foot is planted from this value of its curve up.
const PLANTED: f32 = 0.99;
/// These are shares of the leg's length. How far a sole may go in one stance: it rolls from heel to toe.
const MOST_SLIDE: f32 = 0.1;
/// Where no clip has plant curves, a foot is down within this of the entity's height.
const DOWN: f32 = 0.025;
/// A box may be what a sole stands on from this far away, as a heel can hang over its edge.
const NEAR: f32 = 0.3;
/// Less than this in a tick is rounding.
const STILL: f32 = 1e-3;

/// One foot of a character, now.
struct Sole {
    position: Vec3,
    leg_length: f32,
    is_planted: bool,
}

/// One foot's time on the ground, as of the last tick.
struct Stance {
    position: Vec3,
    /// The entities that it may stand on, with its place in the frame of each.
    floors: Vec<(EntityRef, Vec3)>,
    slid: Vec3,
    since: u64,
}

impl Stance {
    /// How far the sole has gone over the floor that it keeps to best.
    fn step(&self, world: &mut World, sole: Vec3) -> Vec3 {
        let step_on = |&(floor, place): &(EntityRef, Vec3)| {
            world.entities.is_alive(floor).then(|| sole - world.matrix(floor).transform_point3(place))
        };
        let steps = self.floors.iter().filter_map(step_on).map(|step| step.with_y(0.0));
        steps.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or((sole - self.position).with_y(0.0))
    }
}

#[derive(Default)]
pub struct Skating {
    /// By character and foot. A teleport changes the identity, and so ends a stance.
    stances: BTreeMap<(Identity, usize), Stance>,
    /// Those of the last tick. A new one is often put in its place only by its first update.
    known: BTreeSet<Identity>,
}

impl Skating {
    pub fn has_planted_foot(world: &mut World) -> bool {
        walkers(world).into_iter().any(|(entity, _)| soles(world, entity).iter().any(|sole| sole.is_planted))
    }

    /// Call it after every tick.
    pub fn find(&mut self, world: &mut World) -> Option<String> {
        let (mut before, tick) = (std::mem::take(&mut self.stances), world.clock.tick);
        let walkers = walkers(world);
        let known = std::mem::replace(&mut self.known, walkers.iter().map(|(_, identity)| *identity).collect());
        for (entity, identity) in walkers.into_iter().filter(|(_, identity)| known.contains(identity)) {
            let rig = world.animator(entity).rig().clone();
            let soles = soles(world, entity).into_iter().zip(&rig.feet).filter(|(sole, _)| sole.is_planted);
            let mut feet = Vec::new();
            for (sole, foot) in soles {
                let stance = before.remove(&(identity, foot.bone));
                let step = stance.as_ref().map_or(Vec3::ZERO, |stance| stance.step(world, sole.position));
                // A leg's length in one tick is a move to another place, as when a character comes back to life.
                feet.push((sole.leg_length > step.length()).then_some((foot, sole, stance, step)));
            }
            let slowest = feet.iter().flatten().map(|(.., step)| step.length()).fold(f32::INFINITY, f32::min);
            for (foot, Sole { position, leg_length, .. }, stance, step) in feet.into_iter().flatten() {
                let (mut slid, since) = stance.as_ref().map_or((Vec3::ZERO, tick), |it| (it.slid, it.since));
                // With no curve to say which is planted, a foot may swing low while another holds.
                if has_plant_curves(&rig) || step.length() <= slowest {
                    slid += step;
                }
                if slid.xz().length() > MOST_SLIDE * leg_length {
                    let (bone, label) = (&rig.skeleton.bones()[foot.bone].name, world.entities[entity].label());
                    return Some(format!(
                        "{bone:?} of {label} has slid {} m while planted, from tick {since} to tick {tick}, in the clip {}; \
                         give the clip a \"stride\" or root motion that fits, set `foot_lock`, or lower the foot's curve \
                         where it is meant to slide",
                        short(slid.length()),
                        serde_json::json!(clip(world, entity)),
                    ));
                }
                let floors = match stance.filter(|_| step.length() < STILL * leg_length) {
                    Some(stance) => stance.floors.into_iter().map(|(floor, _)| floor).collect(),
                    None => floors_at(world, entity, position, NEAR * leg_length),
                };
                let place_on = |floor| {
                    let matrix = world.entities.is_alive(floor).then(|| world.matrix(floor))?;
                    Some((floor, matrix.inverse().transform_point3(position))).filter(|(_, place)| place.is_finite())
                };
                let floors = floors.into_iter().filter_map(place_on).collect();
                self.stances.insert((identity, foot.bone), Stance { position, floors, slid, since });
            }
        }
        None
    }
}

/// The characters on show that stand on their own feet.
fn walkers(world: &World) -> Vec<(EntityRef, Identity)> {
    let stands = |&entity: &EntityRef| !world.animator(entity).rig().feet.is_empty() && !world.is_ragdolled(entity);
    let with_feet = world.entities.refs().into_iter().filter(stands);
    with_feet
        .filter(|&entity| !world.is_airborne(entity))
        .filter_map(|entity| Some((entity, Inherited::along_chain(&world.entities, entity)?.identity(entity))))
        .collect()
}

/// Whether any clip says when a foot is planted.
fn has_plant_curves(rig: &Rig) -> bool {
    let mut curves = rig.feet.iter().filter_map(|foot| foot.curve.as_ref());
    curves.any(|curve| rig.clips().iter().any(|clip| clip.curve(curve, 0.0).is_some()))
}

/// In the order of the rig's feet.
fn soles(world: &mut World, entity: EntityRef) -> Vec<Sole> {
    let (rig, matrix) = (world.animator(entity).rig().clone(), world.matrix(entity));
    let sole_of = |foot: &Foot| {
        let posed = rig.sole(foot, world.bones(entity)[foot.bone].affine());
        let length: f32 = foot.leg.lengths(&rig.skeleton).iter().sum();
        let is_planted = match has_plant_curves(&rig) {
            true => foot.curve.as_ref().is_some_and(|curve| world.animator(entity).curve(curve) >= PLANTED),
            false => posed.y.abs() < DOWN * length,
        };
        Sole { position: matrix.transform_point3(posed), leg_length: length * matrix.y_axis.length(), is_planted }
    };
    rig.feet.iter().map(sole_of).collect()
}

/// All that the character may be standing on: what carries it, and each box near its sole.
fn floors_at(world: &mut World, character: EntityRef, sole: Vec3, reach: f32) -> Vec<EntityRef> {
    let is_carried = world.contacts(character).is_some_and(|contacts| contacts.is_carried);
    let carrier = world.entities[character].parent().filter(|_| is_carried);
    // A capsule can stand on an edge with both feet over it.
    let carrier = world.controller(character).and_then(|controller| controller.platform()).or(carrier);
    let mut floors = world.entities.refs();
    floors.retain(|&other| {
        let is_candidate = world.local_box(other).is_some() && world.animator(other).rig().feet.is_empty();
        Some(other) == carrier
            || is_candidate
                && world.bounds(other).nearest(sole).distance(sole) < reach
                && !world.is_at_or_below(other, character)
    });
    floors
}
