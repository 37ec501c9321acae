//! Every named part in a cart, with its variants: what a swap can ask for.

use std::collections::{BTreeMap, BTreeSet};

use crate::assets::Library;
use crate::source::suggest;

pub struct Variants<'a>(BTreeMap<&'a str, BTreeSet<&'a str>>);

impl Library {
    pub fn variants(&self) -> Variants<'_> {
        let of_models = self.models.all().map(|model| &model.geometry);
        let geometries = of_models.chain(self.skins.all().map(|skin| &skin.geometry));
        let mut parts = BTreeMap::<_, BTreeSet<_>>::new();
        for section in geometries.flat_map(|geometry| &geometry.sections) {
            if let Some(name) = section.name.as_deref() {
                parts.entry(name).or_default().extend(section.variant.as_deref());
            }
        }
        Variants(parts)
    }
}

impl Variants<'_> {
    /// Fails with the nearest name, unless some model or skin has this part, and this variant of it.
    pub fn find(&self, part: &str, variant: Option<&str>) -> Result<(), String> {
        let Some(variants) = self.0.get(part) else {
            return Err(format!("no model or skin has a part named {part:?}{}", suggest(part, self.0.keys())));
        };
        match variant.filter(|variant| !variants.contains(variant)) {
            Some(variant) => Err(format!("no part {part:?} has the variant {variant:?}{}", suggest(variant, variants))),
            None => Ok(()),
        }
    }
}
