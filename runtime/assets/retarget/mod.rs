//! `animations_from`: one model's clips, fitted to another's bones and proportions when it is compiled.
//!
//! Any two rigs can share clips channel by channel (`tracks`), through a `pairing` of their bones. Between humanoids,
//! the body is posed and keyed anew (`bake`) from what each one's `Stance` says, and only the rest goes that way.

mod bake;
mod body;
mod lender;
mod mirror;
mod pairing;
mod partners;
mod posed;
mod resample;
mod shoes;
mod tracks;

pub use mirror::mirror;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::catalog::{Catalog, short_name};
use super::model::{Geometry, Model};
use super::rig::find_bone;
use crate::anim::{Clip, ClipData, Name, Rig, Skeleton};
use crate::source::types::*;
use crate::source::{Data, Fields, Node, Value, composed, fields, schema, suggest};
use lender::{Fitted, Map};

fields! {
    struct SourceFields {
        /// The model whose clips are borrowed.
        model: Located<'a, &'a str> = name().located(), required;
        /// From this model's bone names to that one's, or "auto" to follow the roles of two humanoids.
        bones: Node<'a> = raw(|| schema::either([schema::map(schema::name()), schema::words(["auto"])]));
    }
}

/// So many clips are named in a warning.
const LISTED: usize = 5;

/// That of `animations_from`.
pub fn sources_schema() -> Json {
    schema::list(schema::either([schema::name(), SourceFields::schema()]))
}

/// An entry of `animations_from`.
struct Lender<'a> {
    node: Node<'a>,
    name: &'a str,
    model: &'a Model,
    map: Map,
}

/// The clips of the models that `list` names and `rig` lacks. Of two with one name, the first listed wins.
/// `geometry` tells which way a limb points when no bone hangs on it. `written` is the model's `animations`.
pub fn borrow(
    list: Node,
    rig: &Rig,
    geometry: Option<&Geometry>,
    written: Option<&Value>,
    models: &Catalog<Model>,
) -> Option<Vec<ClipData>> {
    let lenders = list.list(|item| read_lender(item, rig, models))?;
    // Who has each name: a lender, by its place in the list, or the model itself.
    let mut owners: FxHashMap<Name, Option<usize>> =
        rig.clip_names().map(|name| (composed(name).into(), None)).collect();
    for (at, lender) in lenders.iter().enumerate() {
        lender.model.rig.clip_names().for_each(|name| _ = owners.entry(composed(name).into()).or_insert(Some(at)));
    }
    let mut borrowed = Vec::new();
    for (at, Lender { node, name, model, map }) in lenders.into_iter().enumerate() {
        let only = only_clip(&model.rig).map(|clip| (clip, Name::from(composed(short_name(name)))));
        let only = only.filter(|(_, alias)| !owners.contains_key(alias));
        owners.extend(only.iter().map(|(_, alias)| (alias.clone(), Some(at))));
        let has_name = |clip: &Clip| owners[&*composed(&clip.name)] == Some(at);
        let is_only = |clip: &Clip| only.as_ref().is_some_and(|(only, _)| only.name == clip.name);
        let (lent, mut hidden): (Vec<&Clip>, Vec<&Clip>) =
            model.rig.clips().iter().map(|clip| &**clip).partition(|clip| has_name(clip) || is_only(clip));

        let is_replaced =
            |name: &str| written.and_then(|all| all.get(name)).is_some_and(|clip| clip.get("from").is_none());
        // Writing some clips anew is what a model borrows the others for.
        if lent.iter().all(|clip| is_replaced(&clip.name) && !is_only(clip)) {
            hidden.extend(&lent);
        }
        hidden.retain(|clip| !is_empty(clip));
        if !hidden.is_empty() {
            let mend = format!("to keep both, give {name:?} an adapter that cuts its clip under another name");
            let what = "this model or an earlier lender has clips of these names, which hide those";
            node.warn("ANIM_HIDDEN", format!("{what} of {name:?}: {}; {mend}", listed(&hidden)));
        }

        let Fitted { clips, is_followed } = lender::fit(&lent, rig, geometry, model, map);
        warn_of_unfollowed(node, &lent, &is_followed);
        for (clip, fitted) in lent.into_iter().zip(clips) {
            let alias = only.iter().filter(|_| is_only(clip));
            let alias: Vec<_> = alias.map(|(_, alias)| ClipData { name: alias.clone(), ..fitted.clone() }).collect();
            borrowed.extend(has_name(clip).then_some(fitted).into_iter().chain(alias));
        }
    }
    Some(borrowed)
}

fn read_lender<'a>(item: Node<'a>, rig: &Rig, models: &'a Catalog<Model>) -> Option<Lender<'a>> {
    let ((name, node), map) = match item.data() {
        Data::Text(_) => ((item.name()?, item), None),
        Data::Object(_) => {
            let fields = SourceFields::read(item)?;
            (fields.model()?, fields.bones())
        }
        _ => return item.expected("a model's name, or an object with \"model\" and \"bones\""),
    };
    let model = node.accept(models.get(name))?;
    let map = match map {
        None => Map::Names,
        Some(node) if node.value.text().is_some() => {
            node.choice(&[("auto", ())])?;
            let mend = "say which bones are its \"hips\", \"upper_leg_l\" and \"upper_leg_r\" in its \"humanoid\"";
            match (&rig.humanoid, &model.rig.humanoid) {
                (Some(_), Some(_)) => Map::Roles,
                (None, _) => return node.fail(format!("this model is no humanoid; {mend}, or map the bones by hand")),
                _ => return node.fail(format!("{name:?} is no humanoid; {mend}, or map the bones by hand")),
            }
        }
        Some(node) => Map::Written(read_bone_map(node, &rig.skeleton, &model.rig.skeleton, name)?),
    };
    Some(Lender { node: item, name, model, map })
}

/// For each own bone, the source's bone that it follows: the one in `map`, else the one with its name.
fn read_bone_map(map: Node, own: &Skeleton, source: &Skeleton, model: &str) -> Option<Vec<Option<usize>>> {
    let mut partners = partners::by_name(own, source);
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

/// Exporters add takes with nothing in them.
fn is_empty(clip: &Clip) -> bool {
    clip.length == 0.0 && clip.tracks.is_empty() && clip.morphs.is_empty() && clip.blend.is_none()
}

/// The one clip that a rig has, or the one that moves anything.
fn only_clip(rig: &Rig) -> Option<&Clip> {
    let mut clips =
        rig.clips().iter().filter(|clip| rig.clips().len() == 1 || !clip.tracks.is_empty() || !clip.morphs.is_empty());
    clips.next().filter(|_| clips.next().is_none()).map(|clip| &**clip)
}

fn listed(clips: &[&Clip]) -> String {
    let names: Vec<String> = clips.iter().take(LISTED).map(|clip| format!("{:?}", clip.name)).collect();
    names.join(", ") + &if clips.len() > LISTED { format!(" and {} more", clips.len() - LISTED) } else { String::new() }
}

/// `is_followed` marks the lender's bones that move any of the borrower's.
fn warn_of_unfollowed(entry: Node, lent: &[&Clip], is_followed: &[bool]) {
    let mend = "add a map, \"bones\": {\"own name\": \"their name\"}";
    let is_lost = |clip: &&Clip| {
        !clip.tracks.is_empty() && clip.morphs.is_empty() && !clip.tracks.iter().any(|track| is_followed[track.bone])
    };
    let lost: Vec<&Clip> = lent.iter().copied().filter(is_lost).collect();
    if !is_followed.is_empty() && !is_followed.contains(&true) {
        let why = "no bone here has the name of one there, so these clips move nothing";
        entry.warn("ANIM_NO_SHARED_BONES", format!("{why}; {mend}"));
    } else if !lost.is_empty() {
        let what = "these clips key only bones that nothing here follows, so they move no bone";
        entry.warn("ANIM_MOVES_NO_BONE", format!("{what}: {}; {mend}", listed(&lost)));
    }
}
