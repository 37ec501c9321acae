//! Expressions: mixes of the meshes' morph targets, each as one more morph.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::{Avatar, Omissions, Outcome, Scene, Store, Targets, Version, items, members};
use crate::anim::{Name, shared_morph_name};
use crate::assets::model::{Morph, MorphDelta};
use crate::source::composed;

/// What 1.0 calls the presets of 0.x that it renamed.
const RENAMED: [(&str, &str); 14] = [
    ("a", "aa"),
    ("i", "ih"),
    ("u", "ou"),
    ("e", "ee"),
    ("o", "oh"),
    ("joy", "happy"),
    ("sorrow", "sad"),
    ("fun", "relaxed"),
    ("blink_l", "blinkLeft"),
    ("blink_r", "blinkRight"),
    ("lookup", "lookUp"),
    ("lookdown", "lookDown"),
    ("lookleft", "lookLeft"),
    ("lookright", "lookRight"),
];
const MATERIAL_BINDS: [&str; 3] = ["materialValues", "materialColorBinds", "textureTransformBinds"];

pub fn read(
    avatar: &Avatar,
    scene: &Scene,
    targets: &Targets,
    store: &mut Store,
    omissions: &mut Omissions,
) -> Outcome<Vec<Morph>> {
    let (mut morphs, mut taken) = (Vec::new(), FxHashSet::default());
    for (name, expression) in named(avatar.version) {
        if MATERIAL_BINDS.iter().any(|list| items(&expression[list]).next().is_some()) {
            omissions.insert("what an expression does to materials is ignored".into());
        }
        let mut deltas = Vec::new();
        let (list, full_weight) = match avatar.version {
            Version::Zero(_) => ("binds", 100.0),
            Version::One(_) => ("morphTargetBinds", 1.0),
        };
        for bind in items(&expression[list]) {
            let weight = bind["weight"].as_f64().map_or(1.0, |weight| (weight / full_weight).clamp(0.0, 1.0)) as f32;
            let index = bind["index"].as_u64().and_then(|index| usize::try_from(index).ok());
            store.spend(scene.nodes.len())?;
            // Avatars are often stripped of targets that their expressions still list.
            for target in bones(avatar, bind, scene)?.iter().filter_map(|bone| targets.get(bone)?.get(index?)) {
                store.spend(target.morph.deltas.len() * size_of::<MorphDelta>() / size_of::<f32>())?;
                let scaled =
                    |it: &MorphDelta| MorphDelta { position: it.position * weight, normal: it.normal * weight, ..*it };
                deltas.extend(target.morph.deltas.iter().map(scaled));
            }
        }
        let name = Name::from(composed(name));
        if !deltas.is_empty() && taken.insert(name.clone()) {
            morphs.push(Morph::new(name, deltas));
        }
    }
    Ok(morphs)
}

/// An expression takes the place of a target of the same name, which as a rule it is made of.
pub fn with_expressions(mut targets: Vec<Morph>, expressions: Vec<Morph>) -> Vec<Morph> {
    let names: FxHashSet<&str> = expressions.iter().map(|expression| &*expression.name).collect();
    targets.retain(|target| !names.contains(shared_morph_name(&target.name).unwrap_or(&target.name)));
    targets.extend(expressions);
    targets
}

/// A preset of 0.x comes twice: under the name that 1.0 has for it, so that one script fits any avatar, and its own.
fn named(version: Version<'_>) -> Vec<(&str, &Value)> {
    let all: Vec<(&str, &Value)> = match version {
        Version::Zero(vrm) => {
            let groups = || items(&vrm["blendShapeMaster"]["blendShapeGroups"]);
            let presets = groups().filter_map(|group| {
                let old = group["presetName"].as_str().filter(|name| *name != "unknown")?;
                Some((RENAMED.iter().find(|(name, _)| *name == old).map_or(old, |(_, new)| *new), group))
            });
            presets.chain(groups().filter_map(|group| Some((group["name"].as_str()?, group)))).collect()
        }
        Version::One(vrm) => {
            let kinds = ["preset", "custom"].into_iter();
            kinds.flat_map(|kind| members(&vrm["expressions"][kind])).map(|(name, it)| (name.as_str(), it)).collect()
        }
    };
    all.into_iter().filter(|(name, _)| !name.is_empty()).collect()
}

/// Those whose meshes a bind moves. In 0.x it names a mesh, and in 1.0 a node.
fn bones(avatar: &Avatar, bind: &Value, scene: &Scene) -> Outcome<Vec<usize>> {
    Ok(match avatar.version {
        Version::Zero(_) => {
            let shows = |node: usize| avatar.root.nodes[node].mesh.is_some_and(|mesh| bind["mesh"] == mesh.value());
            (0..scene.nodes.len()).filter(|&bone| shows(scene.nodes[bone])).collect()
        }
        Version::One(_) => Vec::from_iter(avatar.bone(&bind["node"], scene)?),
    })
}
