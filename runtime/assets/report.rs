//! What there is to know of a model: the report of `inspect` and `mesh.info`.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, Vec3};
use serde::Serialize;

use super::Figure;
use super::figure::{Piece, Shown, weight_of};
use super::humanoid::Standing;
use crate::anim::machine::Machine;
use crate::anim::{Clip, Foot, Name, Rig, Role, to_degrees};
use crate::mesh::{Aabb, Seal, seal, signed_volume};
use crate::source::{Fault, Faults, as_written};

type Position = [f64; 3];

#[derive(Debug, Serialize)]
pub struct Report {
    pub model: String,
    pub skins: Vec<String>,
    pub triangles: usize,
    pub aabb: [Position; 2],
    /// The signed sum over the parts.
    pub volume: f64,
    /// Whether each part is closed.
    pub watertight: bool,
    pub parts: Vec<PartReport>,
    pub bones: Vec<BoneReport>,
    /// From roles to bones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub humanoid: Option<BTreeMap<String, String>>,
    pub feet: Vec<FootReport>,
    pub animations: Vec<ClipReport>,
    pub morphs: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub machine: Option<MachineReport>,
    #[serde(serialize_with = "issues")]
    pub issues: Faults,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pose: Option<PoseReport>,
}

#[derive(Debug, Serialize)]
pub struct PartReport {
    /// The model's parts have the numbers that they have in its file. Each skin's follow on.
    pub index: usize,
    pub name: Option<String>,
    pub variant: Option<String>,
    pub material: Option<String>,
    pub skin: Option<String>,
    pub triangles: usize,
    pub volume: f64,
    pub watertight: bool,
    #[serde(skip)]
    pub bones: BTreeSet<usize>,
    #[serde(skip)]
    bounds: Aabb,
}

#[derive(Debug, Serialize)]
pub struct BoneReport {
    pub name: String,
    pub parent: Option<String>,
    pub position: Position,
    pub parts: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standing: Option<StandingReport>,
}

/// A bone in a T-pose, on a humanoid whose rest pose does not stand.
#[derive(Debug, Serialize)]
pub struct StandingReport {
    pub position: Position,
    /// From rest, about the model's axes.
    pub rotation_deg: Position,
}

#[derive(Debug, Serialize)]
pub struct ClipReport {
    pub name: String,
    pub length: f64,
    #[serde(rename = "loop")]
    pub loops: bool,
    pub next: Option<String>,
    pub bones: Vec<String>,
    pub stride: Option<f64>,
    pub root_motion: Option<String>,
    pub curves: Vec<String>,
    pub morphs: Vec<String>,
    pub events: Vec<EventReport>,
}

#[derive(Debug, Serialize)]
pub struct EventReport {
    pub t: f64,
    pub name: String,
}

#[derive(Debug, Serialize)]
pub struct MachineReport {
    pub start: String,
    pub states: Vec<String>,
    pub parameters: Vec<String>,
    pub triggers: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct FootReport {
    pub bone: String,
    pub thigh: String,
    pub shin: String,
    /// From the joint.
    pub sole: Position,
    pub curve: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct PoseReport {
    pub anim: String,
    pub time: f64,
    pub aabb: [Position; 2],
    pub bones: BTreeMap<String, Position>,
    pub morphs: BTreeMap<String, f64>,
}

/// To a micrometre, which is about what a model's floats hold.
fn position(point: Vec3) -> Position {
    point.to_array().map(|part| (as_written(part) * 1e6).round() / 1e6 + 0.0)
}

fn corners(bounds: Aabb) -> [Position; 2] {
    if bounds.is_empty() { [[0.0; 3]; 2] } else { [bounds.min, bounds.max].map(position) }
}

fn issues<S: serde::Serializer>(issues: &Faults, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(issues.iter().map(Fault::to_json))
}

impl Report {
    /// `lints` go after the warnings that came up while the model and its skins were read.
    pub fn new(name: &str, figure: &Figure, lints: Faults) -> Self {
        let rest = figure.rig.pose(None, 0.0);
        let parts = parts(figure, &rest);
        let origins = [&figure.model.origin].into_iter().chain(figure.skins.iter().map(|worn| &worn.skin.origin));
        let warnings = origins.flat_map(|origin| origin.warnings.iter().map(|fault| origin.placed(fault.clone())));
        Self {
            model: name.into(),
            skins: figure.skins.iter().map(|worn| worn.name.to_string()).collect(),
            triangles: parts.iter().map(|part| part.triangles).sum(),
            aabb: corners(parts.iter().map(|part| part.bounds).fold(Aabb::EMPTY, Aabb::union)),
            volume: as_written(parts.iter().map(|part| part.volume).sum::<f64>() as f32) + 0.0,
            watertight: parts.iter().all(|part| part.watertight),
            bones: bones(figure, &rest, &parts),
            parts,
            humanoid: roles(&figure.rig),
            feet: figure.rig.feet.iter().map(|foot| FootReport::new(foot, &figure.rig)).collect(),
            animations: figure.rig.clips().iter().map(|clip| ClipReport::new(clip, &figure.rig)).collect(),
            morphs: figure.morphs.iter().map(ToString::to_string).collect(),
            machine: figure.model.machine.as_deref().map(MachineReport::new),
            issues: Faults(warnings.chain(lints.0).collect()),
            pose: None,
        }
    }

    pub fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}

fn parts(figure: &Figure, rest: &[Affine3A]) -> Vec<PartReport> {
    let skins = figure.skins.iter().map(|worn| (Some(&*worn.name), &worn.skin.geometry));
    let (mut parts, mut first) = (Vec::new(), 0);
    for (skin, geometry) in [(None, &figure.model.geometry)].into_iter().chain(skins) {
        if let Some(piece) = figure.pieces().iter().find(|piece| piece.geometry.id == geometry.id) {
            let positions = geometry.posed_positions(&piece.joints, rest);
            parts.extend(piece.shown.iter().map(|shown| {
                let part = PartReport::new(piece, shown, &positions, rest);
                PartReport { index: first + part.index, skin: skin.map(Into::into), ..part }
            }));
        }
        first += geometry.sections.iter().map(|section| section.part + 1).max().unwrap_or(0);
    }
    parts.sort_by_key(|part| part.index);
    parts
}

impl PartReport {
    fn new(piece: &Piece, shown: &Shown, positions: &[Vec3], rest: &[Affine3A]) -> Self {
        let section = &piece.geometry.sections[shown.section];
        let triangles = piece.geometry.triangles(section);
        let used = || triangles.iter().flatten().map(|&index| index as usize);
        let joints =
            || used().flat_map(|index| piece.geometry.vertices[index].influences()).map(|(at, _)| &piece.joints[at]);
        // What a mirrored bone carries is drawn with its faces turned round.
        let handedness = joints().next().map_or(1.0, |joint| joint.matrix(rest).matrix3.determinant().signum());
        Self {
            index: section.part,
            name: section.name.as_deref().map(Into::into),
            variant: section.variant.as_deref().map(Into::into),
            material: shown.material.as_ref().map(ToString::to_string),
            skin: None,
            triangles: triangles.len(),
            volume: as_written(signed_volume(positions, triangles) as f32 * handedness) + 0.0,
            watertight: seal(positions, triangles) == Seal::Closed,
            bones: joints().filter_map(|joint| joint.bone).collect(),
            bounds: Aabb::around(used().map(|index| positions[index])),
        }
    }
}

fn bones(figure: &Figure, rest: &[Affine3A], parts: &[PartReport]) -> Vec<BoneReport> {
    let (all, standing) = (figure.rig.skeleton.bones(), Standing::of(&figure.rig, Some(&figure.model.geometry)));
    let mut reports: Vec<BoneReport> = (all.iter().zip(rest).enumerate())
        .map(|(at, (bone, matrix))| BoneReport {
            name: bone.name.to_string(),
            parent: bone.parent.map(|parent| all[parent].name.to_string()),
            position: position(matrix.translation.into()),
            parts: Vec::new(),
            standing: standing.as_ref().and_then(|standing| standing.bones[at]).map(|(place, turn)| StandingReport {
                position: position(place),
                rotation_deg: position(to_degrees(turn)),
            }),
        })
        .collect();
    for part in parts {
        part.bones.iter().for_each(|&bone| reports[bone].parts.push(part.index));
    }
    reports.iter_mut().for_each(|bone| bone.parts.dedup());
    reports
}

fn roles(rig: &Rig) -> Option<BTreeMap<String, String>> {
    let named = |(role, bone): (Role, usize)| (role.to_string(), rig.skeleton.bones()[bone].name.to_string());
    Some(rig.humanoid.as_ref()?.iter().map(named).collect())
}

impl ClipReport {
    fn new(clip: &Clip, rig: &Rig) -> Self {
        let morphs: BTreeSet<&str> =
            clip.with_members().flat_map(|clip| &clip.morphs).map(|keys| &*keys.name).collect();
        Self {
            name: clip.name.to_string(),
            length: if clip.length > 0.0 { clip.length } else { clip.shown().length },
            loops: clip.loops(),
            next: clip.next().map(Into::into),
            bones: clip.keyed_bones().into_iter().map(|bone| rig.skeleton.bones()[bone].name.to_string()).collect(),
            stride: clip.stride.map(|stride| as_written(stride.metres)),
            root_motion: clip.root_motion.map(|bone| rig.skeleton.bones()[bone].name.to_string()),
            curves: clip.curves.iter().map(|curve| curve.name.to_string()).collect(),
            morphs: morphs.into_iter().map(Into::into).collect(),
            events: clip.events.iter().map(|event| EventReport { t: event.t, name: event.name.to_string() }).collect(),
        }
    }
}

impl FootReport {
    fn new(foot: &Foot, rig: &Rig) -> Self {
        let [thigh, shin, bone] = foot.leg.bones().map(|bone| rig.skeleton.bones()[bone].name.to_string());
        Self { bone, thigh, shin, sole: position(foot.sole), curve: foot.curve.as_deref().map(Into::into) }
    }
}

impl MachineReport {
    fn new(machine: &Machine) -> Self {
        Self {
            start: machine.states[machine.start].name.to_string(),
            states: machine.states.iter().map(|state| state.name.to_string()).collect(),
            parameters: machine.parameters.iter().map(ToString::to_string).collect(),
            triggers: machine.signals.iter().map(ToString::to_string).collect(),
        }
    }
}

impl PoseReport {
    /// `time` is clamped to the clip, not wrapped.
    pub fn new(figure: &Figure, clip: &Clip, time: f64) -> Self {
        let time = time.clamp(0.0, clip.shown().length);
        let matrices = figure.rig.pose(Some(clip), time);
        let (variants, weights) = (figure.variants_in(Some(clip), time), figure.weights_in(Some(clip), time));
        let weighed = |(index, name): (usize, &Name)| (name.to_string(), as_written(weight_of(&weights, index)));
        let joints = figure.rig.skeleton.names().zip(&matrices);
        Self {
            anim: clip.name.to_string(),
            time,
            aabb: corners(Aabb::around(figure.posed_points(&matrices, &variants, &weights))),
            bones: joints.map(|(name, matrix)| (name.into(), position(matrix.translation.into()))).collect(),
            morphs: figure.morphs.iter().enumerate().map(weighed).collect(),
        }
    }
}
