//! The names in a skin's `hide` and `materials`, which a wearer may lack without its being an error.

use super::{Category, lookalike};
use crate::assets::Library;
use crate::assets::color::Color;
use crate::assets::material::MaterialRef;
use crate::assets::model::Section;
use crate::assets::skin::Skin;
use crate::source::{Data, Fault, Spot, is_same_name};

/// A name in a skin that is not among those below it, with the one that is most like it.
#[derive(Debug)]
pub struct NearMiss {
    category: Category,
    name: String,
    meant: String,
}

impl Skin {
    /// Its names that `sections` lack by a letter or so. It allocates nothing for those that they have.
    pub fn near_misses<'a>(&self, sections: impl Iterator<Item = &'a Section> + Clone) -> Vec<NearMiss> {
        let parts = sections.clone().filter_map(|section| section.name.as_deref());
        let hidden = self.hide.iter().filter(|name| parts.clone().all(|part| part != *name)).filter_map(|name| {
            let meant = lookalike(name, parts.clone().filter(|part| self.hide.iter().all(|own| own != part)))?;
            Some(NearMiss { category: Category::Part, name: name.clone(), meant: meant.into() })
        });
        let materials = sections.filter_map(|section| section.material.as_ref());
        let keys = self.materials.iter().map(|(key, _)| key);
        let replaced = keys.filter(|key| !materials.clone().any(|it| it.is_named_by(key))).filter_map(|key| {
            let mut others = materials.clone().filter(|it| self.recolor(it).is_none()).map(MaterialRef::to_string);
            let meant = match Color::parse(key).map(|color| color.to_string()) {
                // Colours that differ in a digit are no series, as `wall1` and `wall2` are.
                Some(color) => others.find(|other| strsim::osa_distance(&color, other) == 1),
                None => lookalike(key, others),
            };
            Some(NearMiss { category: Category::Material, name: key.clone(), meant: meant? })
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
        (!is_used_color && !self.may_define(*category, name) && !self.may_build(*category, name)).then(|| {
            let spot = skin.spot_of(miss).unwrap_or_default();
            skin.origin.fault(spot, category.misspelt(name, meant)).lint(super::NAME_MISSPELT)
        })
    }
}

/// Of every skin, against every model and skin.
pub(super) fn misspelt(library: &Library) -> Vec<Fault> {
    let sections: Vec<&Section> = library.sections().collect();
    let of_skin = |skin: &Skin| {
        let misses = skin.near_misses(sections.iter().copied());
        misses.iter().filter_map(|miss| library.misspelt_in_skin(skin, miss)).collect::<Vec<_>>()
    };
    library.skins.all().flat_map(|skin| of_skin(skin)).collect()
}
