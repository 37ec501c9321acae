//! Fits one lender's clips to a rig, in the way that its entry in `animations_from` and the two skeletons call for.

use glam::{Quat, Vec3};

use super::bake::{Baker, carrier};
use super::body::Body;
use super::pairing::{Follows, Pairing};
use super::partners::{self, Partners};
use super::tracks;
use crate::anim::{Clip, ClipData, Humanoid, Rig, Role, StatedRoles, Stride};
use crate::assets::humanoid;
use crate::assets::humanoid::stance::{Floor, Stance};
use crate::assets::model::{Geometry, Model};
use crate::source::extension;

/// How an entry pairs the bones.
pub enum Map {
    /// A plain name.
    Names,
    /// `"bones": "auto"`
    Roles,
    /// As written, else by name.
    Written(Partners),
}

pub struct Fitted {
    pub clips: Vec<ClipData>,
    /// For each of the lender's bones, whether moving it moves an own one.
    pub is_followed: Vec<bool>,
}

pub fn fit(clips: &[&Clip], rig: &Rig, geometry: Option<&Geometry>, lender: &Model, map: Map) -> Fitted {
    let named = partners::by_name(&rig.skeleton, &lender.rig.skeleton);
    let (own_body, source_body) = (Body::new(rig, geometry), Body::new(&lender.rig, Some(&lender.geometry)));
    let written = if let Map::Written(partners) = &map { Some(partners) } else { None };
    let generic = |aligns: bool| {
        let pairing = Pairing::new(&own_body, &source_body, written.unwrap_or(&named).clone(), aligns);
        fit_all(clips, &pairing, None)
    };
    let Some([own, source]) = humanoids(rig, geometry, lender, written) else { return generic(written.is_some()) };

    let file = lender.origin.imported_file();
    let shares_names = partners::cover(&named, &own, &source) && written.is_none_or(|partners| *partners == named);
    let is_exact = |(_, bone): (Role, usize)| {
        named[bone].is_none() || lender.rig.skeleton.find(&rig.skeleton.bones()[bone].name).is_some()
    };
    // Written keys are turns from rest, for any rig with these names.
    if matches!(map, Map::Names) && file.is_none() && shares_names && own.iter().all(is_exact) {
        return generic(false);
    }
    let floor = match file {
        Some(file) if extension(file) == "bvh" => Floor::Unknown,
        Some(_) if lender.geometry.is_placeholder => Floor::NearRest,
        _ => Floor::AtRest,
    };
    let own = Stance::new(rig, &own, geometry, Floor::AtRest);
    let source = Stance::new(&lender.rig, &source, Some(&lender.geometry), floor);
    let ratio =
        if own.has_feet() && source.has_feet() { own.leg / source.leg } else { own.leg_to_sole / source.leg_to_sole };
    let ratio = if ratio.is_normal() { ratio } else { 1.0 };
    if shares_names && is_same_build(&own, &source, &named, ratio) {
        return generic(false);
    }

    let mut partners = written.cloned().unwrap_or_else(|| partners::by_role(&own, &source, &named));
    // A twist bone that happens to have a namesake would bend its limb off the lender's.
    for &(bone, tip) in &own.segments {
        let between = rig.skeleton.lineage(tip.bone).skip(1).take_while(|&above| above > bone);
        for twist in between.filter(|&twist| own.is_on_body[twist] && !own.is_framed[twist]) {
            partners[twist] = partners[twist].filter(|_| partners[twist] != named[twist]);
        }
    }
    let hips = carrier(&own, &partners);
    if source.upright != Quat::IDENTITY {
        (0..partners.len())
            .filter(|&bone| !own.is_on_body[bone] && Some(bone) != hips)
            .for_each(|it| partners[it] = None);
    }
    let mut pairing = Pairing::new(&own_body, &source_body, partners, written.is_some());
    (pairing.ratio, pairing.lift) = (ratio, None);
    for (bone, partner) in pairing.paired().collect::<Vec<_>>() {
        pairing.follows[bone] = match own.humanoid.role(bone) {
            Some(Role::Finger(..)) => Follows::Turns,
            _ if own.is_framed[bone] || Some(bone) == hips => Follows::Baked,
            _ => Follows::Wholly,
        };
        // A tail that is mapped by hand points as the lender's does.
        let is_pointed = written.is_some() && pairing.follows[bone] == Follows::Wholly && named[bone] != Some(partner);
        if !own.is_on_body[bone] && Some(bone) != hips {
            pairing.alignments[bone] = Quat::IDENTITY;
        } else if !is_pointed {
            pairing.alignments[bone] = (source.frames[partner] * own.frames[bone].conjugate()).normalize();
        }
    }
    fit_all(clips, &pairing, Some(&Baker::new(&own, geometry, &source, &pairing, written.is_none())))
}

/// The roles of both rigs. A map by hand makes a humanoid of a rig that was not found to be one.
fn humanoids(rig: &Rig, geometry: Option<&Geometry>, lender: &Model, map: Option<&Partners>) -> Option<[Humanoid; 2]> {
    let find = |rig: &Rig, geometry, mut roles: StatedRoles| {
        roles.retain(|_, bone| bone.is_some());
        roles.extend(rig.stated_roles.iter());
        humanoid::find(rig, geometry, &roles)
    };
    Some(match (rig.humanoid.as_deref(), lender.rig.humanoid.as_deref(), map) {
        (Some(own), Some(source), _) => [own.clone(), source.clone()],
        (Some(own), None, Some(map)) => {
            let roles = own.iter().map(|(role, bone)| (role, map[bone])).collect();
            [own.clone(), find(&lender.rig, Some(&lender.geometry), roles)?]
        }
        (None, Some(source), Some(map)) => {
            let roles = source.iter().map(|(role, bone)| (role, map.iter().position(|it| *it == Some(bone)))).collect();
            [find(rig, geometry, roles)?, source.clone()]
        }
        _ => return None,
    })
}

/// Whether the two are one skeleton but for its size, so that every key fits as it is.
fn is_same_build(own: &Stance, source: &Stance, partners: &Partners, ratio: f32) -> bool {
    let place = |stance: &Stance, bone: usize| {
        let rest = stance.rig.skeleton.rest_matrices();
        Vec3::from(rest[bone].translation) - stance.pelvis(rest)
    };
    let fits = |(bone, partner)| place(own, bone).distance(ratio * place(source, partner)) < 0.005 * own.leg;
    own.humanoid.iter().filter_map(|(_, bone)| Some((bone, partners[bone]?))).all(fits)
}

fn fit_all(clips: &[&Clip], pairing: &Pairing, baker: Option<&Baker>) -> Fitted {
    let mut is_followed = vec![false; pairing.source.len()];
    pairing.paired().flat_map(|(_, partner)| pairing.source.lineage(partner)).for_each(|bone| is_followed[bone] = true);
    Fitted { clips: clips.iter().map(|clip| fit_one(clip, pairing, baker)).collect(), is_followed }
}

fn fit_one(clip: &Clip, pairing: &Pairing, baker: Option<&Baker>) -> ClipData {
    let root_motion =
        clip.root_motion.and_then(|bone| baker.and_then(|it| it.root_motion_bone(bone)).or(pairing.follower(bone)));
    let stride = clip.stride.map(|stride| Stride { metres: stride.metres * pairing.ratio, ..stride });
    let data = ClipData { stride, root_motion, ..clip.without_tracks() };
    if clip.blend.is_some() {
        return data;
    }
    // Bones that don't hang on the one with the root motion follow the clip in place.
    let as_written = tracks::by_bone(&clip.tracks, pairing.source);
    let in_place = tracks::by_bone(clip.tracks_in_place(), pairing.source);
    let travels = pairing.own.below(root_motion);
    let mut own = tracks::retarget(pairing, |bone| if travels[bone] { &as_written } else { &in_place }, clip.length);
    if let Some(baker) = baker {
        let behind = root_motion.map(|root_motion_bone| baker.left_behind(root_motion_bone)).unwrap_or_default();
        let mut unmoved = if behind.is_empty() { Vec::new() } else { own.clone() };
        baker.bake(if root_motion.is_some() { &as_written } else { &in_place }, clip.length, &mut own, false);
        if !behind.is_empty() {
            baker.bake(&in_place, clip.length, &mut unmoved, true);
            behind.into_iter().for_each(|bone| std::mem::swap(&mut own[bone], &mut unmoved[bone]));
        }
    }
    ClipData { tracks: tracks::keyed(own), ..data }
}
