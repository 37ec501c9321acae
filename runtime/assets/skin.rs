//! `skin/1`: changes to how one entity looks. A skin is compiled once, and fitted to a model by [`Figure`](super::Figure).

use std::sync::Arc;

use super::catalog::Catalog;
use super::effects::Effect;
use super::effects::particles::Particles;
use super::material::{Material, MaterialRef};
use super::model::{Binding, Geometry, Origin, SMOOTH_ANGLE_DEG, parts_schema, read_skin_parts, smooth_angle};
use super::rig::{BoneFields, SkinRig, bone_scale, clips_schema};
use crate::source::types::*;
use crate::source::{Document, Faults, Fields, Node, Object, composed, fields, schema};

fields! {
    pub struct SkinFields("skin/1") {
        /// An entity wears one skin of each slot.
        slot: &'a str = name();
        /// The shapes that it is made of.
        parts: Node<'a> = raw(parts_schema);
        /// Faces that meet at this angle or less shade smoothly.
        smooth_angle_deg: f32 = smooth_angle(), default SMOOTH_ANGLE_DEG;
        /// Named parts below that it takes off.
        hide: Vec<String> = list(name().map(|name| String::from(composed(name)))), default Vec::new();
        /// From a material or colour below to what takes its place.
        materials: Object<'a> = custom(Node::map, || schema::map(schema::name()));
        /// By bone: scales it with all that hangs on it.
        scale: Object<'a> = custom(Node::map, || schema::map(bone_scale().schema()));
        /// Parents first.
        bones: Node<'a> = raw(|| schema::list(BoneFields::schema()));
        /// They last while it is worn.
        effects: Node<'a> = raw(|| schema::list(Effect::schema()));
        /// Clips, by name.
        animations: Node<'a> = raw(clips_schema);
    }
}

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
            let fields = SkinFields::read(node)?;
            SkinFields::TABLE.check_format(node.map()?);
            let (slot, hide) = (fields.slot().map(String::from), fields.hide());
            let recolors = fields.materials().map(|map| read_recolors(map, materials));
            let effects = fields.effects().and_then(|node| node.list(|node| Effect::read(node, particles)));
            let rig = SkinRig::read(&fields);
            let (geometry, bindings) = read_skin_parts(fields.parts(), fields.smooth_angle_deg(), materials)?;
            Some(Self {
                slot,
                geometry: Arc::new(geometry),
                bindings,
                hide,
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
