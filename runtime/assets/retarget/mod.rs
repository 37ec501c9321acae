//! `animations_from`: one model's clips, fitted to another's bones and proportions when it is compiled.

mod body;
mod pairing;
mod resample;
mod tracks;

use rustc_hash::FxHashSet;
use serde_json::Value as Json;

use super::catalog::Catalog;
use super::model::{Geometry, Model};
use super::rig::find_bone;
use crate::anim::{Clip, ClipData, Rig, Skeleton, Stride};
use crate::source::types::*;
use crate::source::{Data, Fields, Node, fields, schema, suggest};
use body::Body;
use pairing::Pairing;

fields! {
    struct SourceFields {
        /// The model whose clips are borrowed.
        model: Located<'a, &'a str> = name().located(), required;
        /// From this model's bone names to that one's.
        bones: Node<'a> = raw(|| schema::map(schema::name()));
    }
}

/// That of `animations_from`.
pub fn sources_schema() -> Json {
    schema::list(schema::either([schema::name(), SourceFields::schema()]))
}

/// The clips of the models that `list` names, for `rig`. Of two with one name, the first listed wins.
/// `geometry` tells which way a limb points when no bone hangs on it.
pub fn borrow(list: Node, rig: &Rig, geometry: Option<&Geometry>, models: &Catalog<Model>) -> Option<Vec<ClipData>> {
    let (own, mut taken) = (Body::new(rig, geometry), FxHashSet::default());
    let borrowed = list.list(|item| {
        let ((name, node), map) = match item.data() {
            Data::Text(_) => ((item.name()?, item), None),
            Data::Object(_) => {
                let fields = SourceFields::read(item)?;
                (fields.model()?, fields.bones())
            }
            _ => return item.expected("a model's name, or an object with \"model\" and \"bones\""),
        };
        let model = node.accept(models.get(name))?;
        let source = Body::new(&model.rig, Some(&model.geometry));
        let partners = read_bone_map(map, &rig.skeleton, &model.rig.skeleton, name)?;
        if partners.iter().all(Option::is_none) && !model.rig.skeleton.is_empty() {
            let why = "no bone here has the name of one there, so these clips move nothing";
            item.warn("ANIM_NO_SHARED_BONES", format!("{why}; add a map, \"bones\": {{\"own name\": \"their name\"}}"));
        }
        let pairing = Pairing::new(&own, &source, partners, map.is_some());
        let clips = model.rig.clips().iter().filter(|clip| taken.insert(clip.name.clone()));
        Some(clips.map(|clip| fit(clip, &pairing)).collect::<Vec<_>>())
    })?;
    Some(borrowed.into_iter().flatten().collect())
}

/// For each own bone, the source's bone that it follows: the one in `map`, else the one with its name.
fn read_bone_map(map: Option<Node>, own: &Skeleton, source: &Skeleton, model: &str) -> Option<Vec<Option<usize>>> {
    let mut partners: Vec<_> = own.names().map(|name| source.find(name)).collect();
    let Some(map) = map else { return Some(partners) };
    for (name, node) in map.map()?.entries() {
        let bone = node.accept(find_bone(own, name).map_err(|why| match source.find(name) {
            Some(_) => format!("{why}; the map goes from this model's names to those of {model:?}"),
            None => why,
        }));
        let partner = node.name().and_then(|name| {
            let missing = || node.fail(format!("{model:?} has no bone {name:?}{}", suggest(name, source.names())));
            source.find(name).or_else(missing)
        });
        if let Some(bone) = bone {
            partners[bone] = partner;
        }
    }
    Some(partners)
}

fn fit(clip: &Clip, pairing: &Pairing) -> ClipData {
    let root_motion = clip.root_motion.and_then(|bone| pairing.heir(bone));
    ClipData {
        tracks: if clip.blend.is_some() { Vec::new() } else { tracks::retarget(clip, pairing, root_motion) },
        stride: clip.stride.map(|stride| Stride { metres: stride.metres * pairing.ratio, ..stride }),
        root_motion,
        ..clip.data().clone()
    }
}
