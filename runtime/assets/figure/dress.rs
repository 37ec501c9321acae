//! Fitting a stack of skins to a model.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Figure, NamedPart, Piece, Shown, Worn, morphs};
use crate::anim::Rig;
use crate::assets::catalog::Catalog;
use crate::assets::effects::Effect;
use crate::assets::material::MaterialRef;
use crate::assets::model::{Geometry, Joint, LodMesh, Model, Section, inverse_bind};
use crate::assets::rig::find_bone;
use crate::assets::spelling::NearMiss;
use crate::source::{Fault, Faults};

impl Worn {
    fn misfit(&self, fault: Fault) -> Fault {
        let message = format!("the skin {:?} doesn't fit this model: {}", self.name, fault.message);
        self.skin.origin.placed(Fault { message, ..fault })
    }

    fn joints(&self, rig: &Rig, faults: &mut Faults) -> Vec<Joint> {
        let joints = self.skin.bindings.iter().zip(&self.skin.geometry.joints).filter_map(|(binding, loose)| {
            let joint = binding.on(&rig.skeleton).map_err(|(spot, why)| self.misfit(self.skin.origin.fault(spot, why)));
            Some(Joint { bounds: loose.bounds, ..faults.keep(joint)? })
        });
        joints.collect()
    }

    fn effects(&self, rig: &Rig, faults: &mut Faults) -> Vec<(Option<usize>, Effect)> {
        let fit = |effect: &Effect| {
            let Some(named) = &effect.bone else { return Some((None, effect.clone())) };
            let bone = find_bone(&rig.skeleton, &named.name);
            let bone = faults.keep(bone.map_err(|why| self.misfit(self.skin.origin.fault(named.spot, why))))?;
            Some((Some(bone), effect.clone()))
        };
        self.skin.effects.iter().filter_map(fit).collect()
    }
}

/// The model's rig with each skin's bones, scales and clips.
pub fn derive_rig(model: &Model, skins: &[Worn]) -> Result<Arc<Rig>, Faults> {
    skins.iter().try_fold(model.rig.clone(), |rig, worn| {
        let Some(document) = &worn.skin.origin.document else { return Ok(rig) };
        let misfits = |faults: Faults| Faults(faults.0.into_iter().map(|fault| worn.misfit(fault)).collect());
        worn.skin.rig.apply(&rig, document).map_err(misfits)
    })
}

/// A geometry on the figure's rig, and how many skins are under it or are it.
struct Layer<'a> {
    geometry: &'a Arc<Geometry>,
    joints: Vec<Joint>,
    height: usize,
}

struct Stack<'a> {
    skins: &'a [Worn],
    /// For each part's name, the height of the topmost skin that hides or replaces it.
    covers: FxHashMap<&'a str, usize>,
}

impl<'a> Stack<'a> {
    fn new(skins: &'a [Worn]) -> Self {
        let covers =
            skins.iter().zip(1..).flat_map(|(worn, height)| worn.skin.covered().map(move |name| (name, height)));
        Self { skins, covers: covers.collect() }
    }

    fn uncovered<'b>(&'b self, layer: &'b Layer) -> impl Iterator<Item = (usize, &'b Section)> {
        let is_covered = |name: &str| self.covers.get(name).is_some_and(|&height| height > layer.height);
        let is_replaced =
            layer.geometry.is_placeholder && self.skins.iter().any(|worn| !worn.skin.geometry.sections.is_empty());
        layer
            .geometry
            .sections
            .iter()
            .enumerate()
            .filter(move |(_, section)| !is_replaced && !section.name.as_deref().is_some_and(is_covered))
    }

    /// A skin may name the material that a part came with, or the one that a skin below gave it.
    fn recolored(&self, original: &MaterialRef, height: usize) -> MaterialRef {
        let above = self.skins[height..].iter().map(|worn| &worn.skin);
        above.fold(original, |now, skin| skin.recolor(original).or_else(|| skin.recolor(now)).unwrap_or(now)).clone()
    }

    fn named_parts(&self, layers: &[&Layer]) -> Vec<NamedPart> {
        let mut frames = BTreeMap::<_, BTreeSet<_>>::new();
        for (_, section) in layers.iter().flat_map(|layer| self.uncovered(layer)) {
            if let Some(name) = &section.name {
                frames.entry(name.clone()).or_default().insert(section.variant.clone());
            }
        }
        let part = |(name, frames): (_, BTreeSet<_>)| NamedPart {
            name,
            has_default: frames.contains(&None),
            variants: frames.into_iter().flatten().collect(),
        };
        frames.into_iter().map(part).collect()
    }

    fn piece(&self, layer: &Layer, figure: &Figure) -> Option<Piece> {
        let show = |(index, section): (usize, &Section)| {
            let part = section.name.as_ref().and_then(|name| figure.part(name));
            let variant = match &section.variant {
                // A stand-in may have frames that the model lacks, and nothing can ask for those.
                Some(name) => Some(figure.parts[part?].variant(name)).filter(|&variant| variant > 0)?,
                None => 0,
            };
            let material = section.material.as_ref().map(|material| self.recolored(material, layer.height));
            Some(Shown { section: index, indices: section.indices.clone(), material, part, variant })
        };
        let shown: Vec<Shown> = self.uncovered(layer).filter_map(show).collect();
        let (geometry, joints) = (layer.geometry.clone(), layer.joints.clone());
        let morphs = geometry.morphs.iter().filter_map(|morph| figure.morph(&morph.name)).collect();
        (!shown.is_empty()).then_some(Piece { geometry, joints, shown, morphs })
    }
}

/// `rig` is what [`derive_rig`] gave. `models` has the stand-ins for levels of detail.
pub fn dress(model: &Arc<Model>, skins: &[Worn], rig: Arc<Rig>, models: &Catalog<Model>) -> Result<Figure, Faults> {
    let mut faults = Faults::default();
    let layers: Vec<Layer> = (skins.iter().zip(1..))
        .map(|(worn, height)| Layer { geometry: &worn.skin.geometry, joints: worn.joints(&rig, &mut faults), height })
        .collect();
    let effects = skins.iter().flat_map(|worn| worn.effects(&rig, &mut faults)).collect();
    if faults.has_errors() {
        faults.0.dedup();
        return Err(faults);
    }

    let (stack, bodies) = (Stack::new(skins), bodies(model, models));
    let parts = stack.named_parts(&[&bodies[0].1].into_iter().chain(&layers).collect::<Vec<_>>());
    let (near_misses, levels) = (near_misses(model, skins), Vec::new());
    let (morphs, default_weights) =
        morphs::joined(bodies.iter().map(|(_, body)| body).chain(&layers).map(|layer| &**layer.geometry));
    let (model, skins) = (model.clone(), skins.into());
    let mut figure = Figure { model, skins, rig, parts, morphs, default_weights, effects, near_misses, levels };
    for (distance, body) in &bodies {
        let pieces = [body].into_iter().chain(&layers).filter_map(|layer| stack.piece(layer, &figure)).collect();
        figure.levels.push((*distance, pieces));
    }
    Ok(figure)
}

fn near_misses(model: &Model, skins: &[Worn]) -> Vec<(usize, NearMiss)> {
    let of_skin = |(place, worn): (usize, &Worn)| {
        let below = [&*model.geometry].into_iter().chain(skins[..place].iter().map(|under| &*under.skin.geometry));
        worn.skin.near_misses(below.flat_map(|geometry| &geometry.sections)).into_iter().map(move |miss| (place, miss))
    };
    skins.iter().enumerate().flat_map(of_skin).collect()
}

/// The bottom layer from each distance on. A stand-in that has been removed is left out.
fn bodies<'a>(model: &'a Model, models: &'a Catalog<Model>) -> Vec<(f32, Layer<'a>)> {
    let own = |geometry: &'a Arc<Geometry>| Layer { geometry, joints: geometry.joints.clone(), height: 0 };
    let farther = model.lod.iter().filter_map(|level| match &level.mesh {
        LodMesh::Coarser(geometry) => Some((level.distance, own(geometry))),
        LodMesh::Model(named) => {
            let other = models.get(&named.name).ok()?;
            let joints = other.geometry.joints.iter().map(|joint| carried_over(joint, other, model)).collect();
            Some((level.distance, Layer { joints, ..own(&other.geometry) }))
        }
    });
    [(0.0, own(&model.geometry))].into_iter().chain(farther).collect()
}

/// A joint of `from`, following the nearest bone at or above its own that `to` has too, from the same place at rest.
fn carried_over(joint: &Joint, from: &Model, to: &Model) -> Joint {
    let (theirs, ours) = (&from.rig.skeleton, &to.rig.skeleton);
    let mut lineage = joint.bone.into_iter().flat_map(|bone| theirs.lineage(bone));
    let bone = lineage.find_map(|bone| ours.find(&theirs.bones()[bone].name));
    let inverse_bind = inverse_bind(ours, bone) * joint.matrix(theirs.rest_matrices());
    Joint { bone, inverse_bind, ..*joint }
}
