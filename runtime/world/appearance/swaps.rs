//! Which variant of each named part an entity shows: the one that a cart has swapped in, else its clips'.

use smallvec::SmallVec;

use crate::assets::Figure;
use crate::assets::figure::NamedPart;
use crate::assets::model::Section;
use crate::source::{Faults, composed};
use crate::world::{EntityRef, World};

/// A number for each of a figure's named parts; see [`Shown::is_on`](crate::assets::figure::Shown::is_on).
pub type Variants = SmallVec<[usize; 8]>;

impl World {
    /// Shows a variant of a part whatever the clips say; `None` gives the part back to them.
    pub fn swap(&mut self, entity: EntityRef, part: &str, variant: Option<&str>) -> Result<(), Faults> {
        let part = &*composed(part);
        let figure = self.entities[entity].figure.as_deref();
        let is_asked = |section: &Section| {
            section.name.as_deref() == Some(part) && (variant.is_none() || section.variant.as_deref() == variant)
        };
        // A skin that is not on now may have it, so only what nothing has is a slip.
        if !figure.into_iter().flat_map(Figure::geometries).flat_map(|geometry| &geometry.sections).any(is_asked) {
            self.library.variants().find(part, variant)?;
        }
        let swaps = &mut self.entities[entity].outfit.swaps;
        swaps.retain(|(swapped, _)| **swapped != *part);
        swaps.extend(variant.map(|variant| (part.into(), variant.into())));
        Ok(())
    }

    /// The variant on show of each named part. Empty if no part has any.
    pub fn variants(&self, entity: EntityRef) -> Variants {
        let body = &self.entities[entity];
        let Some(figure) = body.figure.as_ref().filter(|figure| figure.has_variants()) else { return Variants::new() };
        figure.variants(|part| {
            let swapped = body.outfit.swaps.iter().find(|(swapped, _)| **swapped == *part);
            swapped.map(|(_, variant)| &**variant).or_else(|| self.animator(entity).variant(part))
        })
    }

    /// The named parts on show, sorted, as `face` or `face:smile`.
    pub fn parts(&self, entity: EntityRef) -> Vec<String> {
        let variants = self.variants(entity).into_iter().chain(std::iter::repeat(0));
        let label = |(part, variant): (&NamedPart, usize)| match variant.checked_sub(1) {
            Some(index) => Some(format!("{}:{}", part.name, part.variants[index])),
            None => part.has_default.then(|| part.name.to_string()),
        };
        let parts = self.entities[entity].figure.iter().flat_map(|figure| &figure.parts);
        let mut labels: Vec<String> = parts.zip(variants).filter_map(label).collect();
        labels.sort_unstable();
        labels
    }
}
