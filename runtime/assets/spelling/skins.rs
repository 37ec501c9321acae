//! The names in a skin's `hide` and `materials`, which a wearer may lack without its being an error.

use super::{Category, lookalike};
use crate::assets::Library;
use crate::assets::color::Color;
use crate::assets::material::MaterialRef;
use crate::assets::model::Geometry;
use crate::assets::skin::Skin;
use crate::source::{Data, Fault, Spot, is_same_name};

/// A name in a skin that is not among those below it, with the one that is most like it.
#[derive(Debug)]
pub struct NearMiss {
    category: Category,
    name: String,
    meant: String,
}

/// The parts and the materials of some geometry.
fn names_in<'a>(geometries: impl Iterator<Item = &'a Geometry> + Clone) -> (Vec<&'a str>, Vec<String>) {
    let sections = geometries.flat_map(|geometry| &geometry.sections);
    let parts = sections.clone().filter_map(|section| section.name.as_deref());
    (parts.collect(), sections.filter_map(|section| section.material.as_ref()).map(MaterialRef::to_string).collect())
}

impl Skin {
    /// Its names that `geometries` lack by a letter or so.
    pub fn near_misses<'a>(&self, geometries: impl Iterator<Item = &'a Geometry> + Clone) -> Vec<NearMiss> {
        if self.hide.is_empty() && self.materials.is_empty() {
            return Vec::new();
        }
        let (parts, materials) = names_in(geometries);
        let hidden = self.hide.iter().filter(|name| !parts.contains(&name.as_str())).filter_map(|name| {
            let meant = lookalike(name, parts.iter().filter(|part| !self.hide.iter().any(|own| own == *part)))?;
            Some(NearMiss { category: Category::Part, name: name.clone(), meant: (*meant).into() })
        });
        let replaced = self.materials.iter().filter_map(|(key, _)| {
            let color = Color::parse(key).map(|color| color.to_string());
            let is_it = |material: &&String| *material == color.as_ref().unwrap_or(key);
            let meant = match &color {
                _ if materials.iter().any(|material| is_it(&material)) => None,
                // Colours that differ in a digit are no series, as `wall1` and `wall2` are.
                Some(color) => materials.iter().find(|material| strsim::osa_distance(color, material) == 1),
                None => lookalike(key, &materials),
            };
            Some(NearMiss { category: Category::Material, name: key.clone(), meant: meant?.clone() })
        });
        hidden.chain(replaced).collect()
    }

    fn spot_of(&self, NearMiss { category, name, .. }: &NearMiss) -> Option<Spot> {
        let root = &self.origin.document.as_ref()?.root;
        match (category, root.get("materials").map(|materials| &materials.data)) {
            (Category::Material, Some(Data::Object(members))) => {
                members.iter().find(|member| member.key == *name).map(|member| member.key_spot)
            }
            _ => root
                .get("hide")?
                .items()
                .iter()
                .find(|item| item.text().is_some_and(|text| is_same_name(text, name)))
                .map(|item| item.spot),
        }
    }
}

impl Library {
    /// The warning for a skin's near miss, unless some other model or skin has the name, or a script may make it.
    pub fn misspelt_in_skin(&self, skin: &Skin, miss: &NearMiss) -> Option<Fault> {
        let NearMiss { category, name, meant } = miss;
        let is_used_color = Color::parse(name).map(MaterialRef::Color).is_some_and(|color| {
            let replacements = self.skins.all().flat_map(|skin| &skin.materials).map(|(_, material)| material);
            self.sections().filter_map(|section| section.material.as_ref()).chain(replacements).any(|it| *it == color)
        });
        (!is_used_color && !self.may_define(*category, name)).then(|| {
            let spot = skin.spot_of(miss).unwrap_or_default();
            skin.origin.fault(spot, category.misspelt(name, meant)).lint(super::NAME_MISSPELT)
        })
    }
}

/// Of every skin, against every model and skin.
pub(super) fn misspelt(library: &Library) -> Vec<Fault> {
    let of_models = library.models.all().map(|model| &*model.geometry);
    let geometries: Vec<&Geometry> = of_models.chain(library.skins.all().map(|skin| &*skin.geometry)).collect();
    let (parts, materials) = names_in(geometries.iter().copied());
    let known: rustc_hash::FxHashSet<&str> = parts.into_iter().chain(materials.iter().map(String::as_str)).collect();
    let has_unknown_name = |skin: &Skin| {
        skin.hide.iter().chain(skin.materials.iter().map(|(key, _)| key)).any(|name| !known.contains(name.as_str()))
    };
    let mut faults = Vec::new();
    for skin in library.skins.all().filter(|skin| has_unknown_name(skin)) {
        let misses = skin.near_misses(geometries.iter().copied());
        faults.extend(misses.iter().filter_map(|miss| library.misspelt_in_skin(skin, miss)));
    }
    faults
}
