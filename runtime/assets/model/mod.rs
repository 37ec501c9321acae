//! `model/1`: parts on a skeleton, compiled to triangles once and shared by every entity that shows them.

mod adapt;
mod binding;
mod build;
mod geometry;
mod hard;
mod load;
mod morph;
mod numbers;
mod part;
mod part_morphs;
mod read;
mod shape;
#[cfg(test)]
mod tests;

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use rpds::RedBlackTreeMapSync;

pub use binding::{Binding, Bindings, inverse_bind};
pub use geometry::{Geometry, Joint, Section};
pub use load::load;
pub use morph::{Morph, MorphDelta};
pub use part::parts_schema;
pub use read::{MODEL, SMOOTH_ANGLE_DEG, read, read_skin_parts, smooth_angle};

use super::catalog::Catalog;
use super::fresh_id;
use super::ragdoll::RagdollLayout;
use super::rig::read_clip;
use crate::anim::Rig;
use crate::anim::machine::Machine;
use crate::mesh::Aabb;
use crate::source::{Document, Fault, Faults, Named, Place, Spot};

/// What is drawn in a model's place from some distance on.
#[derive(Clone, Debug)]
pub struct Lod {
    pub distance: f32,
    pub mesh: LodMesh,
}

#[derive(Clone, Debug)]
pub enum LodMesh {
    /// The same parts and joints with fewer segments.
    Coarser(Arc<Geometry>),
    /// Another model, whose bones follow those of the same name.
    Model(Named),
}

/// Where an asset came from, so that a fault found later can point there.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// None for a glTF or BVH file.
    pub document: Option<Arc<Document>>,
    /// For faults that the document can't place: an imported file, or the Lua line that made a table.
    pub place: Option<Place>,
    /// Those that came up while it was read.
    pub warnings: Vec<Fault>,
}

impl Origin {
    pub fn fault(&self, spot: Spot, message: impl Into<String>) -> Fault {
        self.placed(match &self.document {
            Some(document) => document.fault(spot, message),
            None => Fault::new(message),
        })
    }

    /// The file that it was imported or adapted from.
    pub fn imported_file(&self) -> Option<&str> {
        match &self.document {
            Some(document) => document.root.get("source")?.text(),
            None => self.place.as_ref().map(|place| &*place.file),
        }
    }

    pub fn placed(&self, fault: Fault) -> Fault {
        Fault { place: fault.place.or_else(|| self.place.clone()), ..fault }
    }
}

#[derive(Clone, Debug)]
pub struct Model {
    /// Changes whenever anything else in it does.
    pub id: u64,
    pub rig: Arc<Rig>,
    pub machine: Option<Arc<Machine>>,
    pub geometry: Arc<Geometry>,
    /// Around the rest pose.
    pub bounds: Aabb,
    /// Nearest first.
    pub lod: Vec<Lod>,
    /// Whether levels may be made for it, since its author has said nothing of any.
    pub is_simplified: bool,
    pub draw_distance: Option<f32>,
    /// The axis, 0 to 2, along which its author says that it is symmetric.
    pub symmetry: Option<usize>,
    pub triangle_budget: Option<usize>,
    pub origin: Origin,
    /// The clips that a script added, by name.
    pub added_clips: RedBlackTreeMapSync<String, Origin>,
    /// See [`Self::ragdoll`].
    pub fitted_ragdoll: OnceLock<Arc<RagdollLayout>>,
}

impl Model {
    /// The geometry's joints name the rig's bones.
    pub fn new(rig: Rig, geometry: impl Into<Arc<Geometry>>) -> Self {
        let geometry = geometry.into();
        Self {
            id: fresh_id(),
            bounds: Aabb::around(geometry.posed_positions(&geometry.joints, rig.skeleton.rest_matrices())),
            rig: Arc::new(rig),
            machine: None,
            geometry,
            lod: Vec::new(),
            is_simplified: true,
            draw_distance: None,
            symmetry: None,
            triangle_budget: None,
            origin: Origin::default(),
            added_clips: RedBlackTreeMapSync::default(),
            fitted_ragdoll: OnceLock::new(),
        }
    }

    /// The same triangles and bones with other clips.
    pub fn with_rig(&self, rig: Rig) -> Self {
        Self { id: fresh_id(), rig: Arc::new(rig), ..self.clone() }
    }

    /// With the clip that `origin`'s document describes, added or in place of the one of that name.
    pub fn with_clip(&self, name: &str, origin: Origin) -> Result<Self, Faults> {
        let document = origin.document.as_ref().ok_or("a clip needs a table that describes it")?;
        let mut model = self.with_rig(document.read(|node| read_clip(node, &self.rig, name))?);
        model.added_clips.insert_mut(name.into(), origin);
        Ok(model)
    }

    pub fn ragdoll(&self) -> &Arc<RagdollLayout> {
        self.fitted_ragdoll.get_or_init(|| Arc::new(RagdollLayout::fit(self)))
    }

    /// Where each vertex is at rest.
    pub fn rest_positions(&self) -> Vec<Vec3> {
        self.geometry.posed_positions(&self.geometry.joints, self.rig.skeleton.rest_matrices())
    }

    /// The models that its levels of detail name.
    pub fn lod_models(&self) -> impl Iterator<Item = &Named> {
        self.lod.iter().filter_map(|level| if let LodMesh::Model(named) = &level.mesh { Some(named) } else { None })
    }

    /// What can be checked only once every model is loaded.
    pub fn check_lod_models(&self, models: &Catalog<Model>) -> Faults {
        let missing = |named: &Named| Some(self.origin.fault(named.spot, models.get(&named.name).err()?));
        Faults(self.lod_models().filter(|named| !models.is_faulty(&named.name)).filter_map(missing).collect())
    }
}
