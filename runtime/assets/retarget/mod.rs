//! `animations_from`: one model's clips, fitted to another's bones and proportions when it is compiled.

mod body;
mod pairing;
mod resample;
mod tracks;

use rustc_hash::FxHashSet;

use super::catalog::Catalog;
use super::model::{Geometry, Model};
use super::rig::find_bone;
use crate::anim::{Clip, ClipData, Rig, Skeleton, Stride};
use crate::source::{Data, Node, suggest};
use body::Body;
use pairing::Pairing;

pub const LENDER_FIELDS: &[&str] = &["model", "bones"];

/// The clips of the models that `list` names, for `rig`. Of two with one name, the first listed wins.
/// `geometry` tells which way a limb points when no bone hangs on it.
pub fn borrow(list: Node, rig: &Rig, geometry: Option<&Geometry>, models: &Catalog<Model>) -> Option<Vec<ClipData>> {
    let (own, mut taken) = (Body::new(rig, geometry), FxHashSet::default());
    let lent = list.list(|item| {
        let (name, map) = match item.data() {
            Data::Text(_) => (item, None),
            Data::Object(_) => {
                let fields = item.object(LENDER_FIELDS)?;
                (fields.required("model", Some)?, fields.get("bones"))
            }
            _ => return item.expected("a model's name, or an object with \"model\" and \"bones\""),
        };
        let lender = name.accept(models.get(name.name()?))?;
        let source = Body::new(&lender.rig, Some(&lender.geometry));
        let partners = read_partners(map, &rig.skeleton, &lender.rig.skeleton, name.name()?)?;
        if partners.iter().all(Option::is_none) && !lender.rig.skeleton.is_empty() {
            let why = "no bone here has the name of one there, so these clips move nothing";
            item.warn("ANIM_NO_SHARED_BONES", format!("{why}; add a map, \"bones\": {{\"own name\": \"their name\"}}"));
        }
        let pairing = Pairing::new(&own, &source, partners, map.is_some());
        let clips = lender.rig.clips().iter().filter(|clip| taken.insert(clip.name.clone()));
        Some(clips.map(|clip| fit(clip, &pairing)).collect::<Vec<_>>())
    })?;
    Some(lent.into_iter().flatten().collect())
}

/// For each own bone, the source's bone that it follows: the one in `map`, else the one with its name.
fn read_partners(map: Option<Node>, own: &Skeleton, source: &Skeleton, lender: &str) -> Option<Vec<Option<usize>>> {
    let mut partners: Vec<_> = own.names().map(|name| source.find(name)).collect();
    let Some(map) = map else { return Some(partners) };
    for (name, node) in map.map()?.entries() {
        let bone = node.accept(find_bone(own, name).map_err(|why| match source.find(name) {
            Some(_) => format!("{why}; the map goes from this model's names to those of {lender:?}"),
            None => why,
        }));
        let partner = node.name().and_then(|name| {
            let missing = || node.fail(format!("{lender:?} has no bone {name:?}{}", suggest(name, source.names())));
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
