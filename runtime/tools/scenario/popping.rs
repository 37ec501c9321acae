//! The invariant `no_popping`: no joint jumps.
//!
//! Speed alone is no pop, and nor is a sudden start or stop. A pop is one tick's step that is far from both the step
//! before it and the step after, so it is found a tick late.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::path::clip;
use crate::anim::BoneMatrix;
use crate::assets::Figure;
use crate::source::short;
use crate::world::{EntityRef, Identity, Inherited, Transforms, World};

/// A smaller share of the model's longest side than this is not seen.
const LEAST_POP: f32 = 0.04;
/// How many times the longer of the neighbouring steps a pop exceeds them by.
const SHARPNESS: f32 = 2.0;

/// A character at the end of a tick.
struct Sample {
    tick: u64,
    /// The game time since the sample before.
    seconds: f32,
    clip: Option<String>,
    matrix: Affine3A,
    /// In the model's space, in the order of [`points`].
    points: Vec<Vec3>,
}

/// The last four samples of a character, oldest first.
struct History {
    figure: Arc<Figure>,
    is_ragdolled: bool,
    samples: Vec<Sample>,
}

#[derive(Default)]
pub struct Popping {
    /// A teleport changes the identity, and so starts a history afresh.
    histories: BTreeMap<Identity, History>,
    /// The game's, at the end of the last tick.
    time: Option<f64>,
}

impl Popping {
    pub fn has_character(world: &World) -> bool {
        !characters(world).is_empty()
    }

    /// Call it after every tick.
    pub fn find(&mut self, world: &mut World) -> Option<String> {
        // A hit-stop or a pause would leave the steps beside it standing alone. So would the tick that ends a pause.
        // The cart may have changed `dt` since the tick began, so it is the time that says how long that was.
        let time = world.clock.time();
        let seconds = self.time.replace(time).map_or(world.clock.dt(), |before| time - before) as f32;
        if seconds == 0.0 {
            return None;
        }
        // In the tick that begins a pause, clips move on and entities don't, so it is like no other step.
        if world.clock.dt() == 0.0 {
            self.histories.clear();
            return None;
        }
        let mut before = std::mem::take(&mut self.histories);
        for (entity, identity, figure) in characters(world) {
            // The blow that fells a character can fling a limb, and its joint stop it in the next tick.
            let is_ragdolled = world.is_ragdolled(entity);
            let goes_on = |old: &History| Arc::ptr_eq(&old.figure, &figure) && (old.is_ragdolled || !is_ragdolled);
            let history = before.remove(&identity).filter(goes_on);
            let mut samples = history.map(|history| history.samples).unwrap_or_default();
            let bones: Vec<_> = world.bones(entity).iter().map(BoneMatrix::affine).collect();
            samples.push(Sample {
                tick: world.clock.tick,
                seconds,
                clip: clip(world, entity).map(Into::into),
                matrix: world.matrix(entity),
                points: points(&figure).map(|(bone, point)| bones[bone].transform_point3(point)).collect(),
            });
            if let Some(four) = samples.first_chunk::<4>() {
                if let Some((bone, metres)) = first_pop(&figure, four) {
                    return Some(describe(&world.entities[entity].label(), bone, metres, four));
                }
                samples.remove(0);
            }
            self.histories.insert(identity, History { figure, is_ragdolled, samples });
        }
        None
    }
}

/// Those on show that have bones.
fn characters(world: &World) -> Vec<(EntityRef, Identity, Arc<Figure>)> {
    let character = |entity| {
        let figure = world.entities[entity].figure.as_ref().filter(|figure| !figure.rig.skeleton.is_empty())?;
        Some((entity, Inherited::along_chain(&world.entities, entity)?.identity(entity), figure.clone()))
    };
    world.entities.refs().into_iter().filter_map(character).collect()
}

/// Each bone that moves something, with the middle of that in its frame. A joint alone would not show a turn of the
/// last bone of a limb, and would count bones that nobody sees.
fn points(figure: &Figure) -> impl Iterator<Item = (usize, Vec3)> {
    let joints = figure.pieces().iter().flat_map(|piece| &piece.joints).filter(|joint| !joint.bounds.is_empty());
    joints.filter_map(|joint| Some((joint.bone?, joint.inverse_bind.transform_point3(joint.bounds.center()))))
}

/// The bone nearest the root that pops between the middle two samples, and how far it goes.
fn first_pop<'a>(figure: &'a Figure, samples: &[Sample; 4]) -> Option<(&'a str, f32)> {
    let (least, matrix) = (LEAST_POP * figure.model.bounds.size().max_element(), samples[2].matrix);
    let scale = matrix.y_axis.length();
    let pop = |(index, (bone, _)): (usize, (usize, Vec3))| {
        let own = samples.each_ref().map(|sample| sample.points[index]);
        let seen = samples.each_ref().map(|sample| sample.matrix.transform_point3(sample.points[index]));
        // An entity may be put elsewhere under a pose that stays, or be turned with its pose: neither is a pop.
        (jump(own, samples) > least && jump(seen, samples) > least * scale).then(|| (bone, seen[1].distance(seen[2])))
    };
    let (bone, metres) = points(figure).enumerate().filter_map(pop).min_by_key(|(bone, _)| *bone)?;
    Some((&figure.rig.skeleton.bones()[bone].name, metres))
}

/// How far the middle step is from any between its neighbours, or 0 if they are about as long.
fn jump(places: [Vec3; 4], samples: &[Sample; 4]) -> f32 {
    let [before, step, after] =
        [1, 2, 3].map(|at| (places[at] - places[at - 1]) * (samples[2].seconds / samples[at].seconds));
    let change = after - before;
    let share = ((step - before).dot(change) / change.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    let excess = step.distance(before.lerp(after, share));
    if excess > SHARPNESS * before.length().max(after.length()) { excess } else { 0.0 }
}

fn describe(label: &str, bone: &str, metres: f32, [_, from, to, _]: &[Sample; 4]) -> String {
    let [old, new] = [from, to].map(|sample| serde_json::json!(sample.clip));
    let how = match old == new {
        true => format!(
            "in the clip {new}; look for a restart, seek, layer, pose or aim with no fade, or a jump in its keys"
        ),
        false => format!("as the clip {old} gave way to {new}; give that a fade, or a longer one"),
    };
    format!("{bone:?} of {label} jumped {} m in tick {}, {how}", short(metres), to.tick)
}
