//! `skin/1`: changes to how one entity looks. A skin is compiled once, and fitted to a model by [`Figure`](super::Figure).

use std::sync::Arc;

use super::catalog::Catalog;
use super::effects::Effect;
use super::material::{Material, MaterialRef};
use super::model::{Binding, Geometry, Origin, read_format, read_loose_parts};
use super::particles::Particles;
use super::rig::SkinRig;
use crate::source::{Document, Faults, Node, Object, composed};

pub const SKIN_FIELDS: &[&str] =
    &["veduta", "slot", "parts", "smooth_angle_deg", "hide", "materials", "scale", "bones", "effects", "animations"];

#[derive(Debug)]
pub struct Skin {
    /// An entity wears one skin of each slot.
    pub slot: Option<String>,
    /// Its joints follow nothing until it is fitted. Its id stands for the skin's.
    pub geometry: Arc<Geometry>,
    /// One for each joint of the geometry.
    pub bindings: Vec<Binding>,
    pub hide: Vec<String>,
    /// A material's name, or a colour, and what takes its place.
    pub materials: Vec<(String, MaterialRef)>,
    pub rig: SkinRig,
    pub effects: Vec<Effect>,
    pub origin: Origin,
}

impl Skin {
    /// Adds the skin's errors and warnings to `faults`.
    pub fn read(
        document: &Arc<Document>,
        materials: &Catalog<Material>,
        particles: &Catalog<Particles>,
        faults: &mut Faults,
    ) -> Option<Self> {
        let mut found = Faults::default();
        let skin = document.check(&mut found, |node| {
            let fields = node.object(SKIN_FIELDS)?;
            read_format(fields, "skin/1");
            let slot = fields.optional("slot", Node::name).map(String::from);
            let hide = fields.optional("hide", |node| node.list(|node| Some(composed(node.name()?).into())));
            let recolors = fields.optional("materials", Node::map).map(|map| read_recolors(map, materials));
            let effects = fields.optional("effects", |node| node.list(|node| Effect::read(node, particles)));
            let rig = SkinRig::read(fields);
            let (geometry, bindings) = read_loose_parts(fields, materials)?;
            Some(Self {
                slot,
                geometry: Arc::new(geometry),
                bindings,
                hide: hide.unwrap_or_default(),
                materials: recolors.unwrap_or_default(),
                rig,
                effects: effects.unwrap_or_default(),
                origin: Origin::default(),
            })
        });
        let origin = Origin { document: Some(document.clone()), place: None, warnings: found.0.clone() };
        faults.add(found);
        Some(Self { origin, ..skin? })
    }

    /// What it puts in place of a material below it.
    pub fn recolor(&self, material: &MaterialRef) -> Option<&MaterialRef> {
        self.materials.iter().find(|(key, _)| material.is_named_by(key)).map(|(_, replacement)| replacement)
    }

    /// The names of the parts that it takes off what is below it, by hiding or replacing them.
    pub fn covered(&self) -> impl Iterator<Item = &str> {
        let own = self.geometry.sections.iter().filter_map(|section| section.name.as_deref());
        self.hide.iter().map(String::as_str).chain(own)
    }
}

fn read_recolors(map: Object, materials: &Catalog<Material>) -> Vec<(String, MaterialRef)> {
    map.entries().filter_map(|(key, node)| Some((key.into(), MaterialRef::read(node, materials)?))).collect()
}
