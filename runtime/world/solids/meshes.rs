//! The triangle meshes of models, each built when a query first needs it.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use super::shape::{Form, Shape};
use super::triangle_mesh::TriangleMesh;
use crate::assets::model::Model;
use crate::world::{EntityRef, Transforms};

/// By the id of the model, for as long as that lives. Models that adapt one file share a geometry, but not a size.
#[derive(Clone, Default)]
pub struct TriangleMeshes {
    meshes: BTreeMap<u64, (Weak<Model>, Arc<TriangleMesh>)>,
    /// `None` for a flat model.
    hulls: BTreeMap<u64, Option<Arc<TriangleMesh>>>,
}

impl TriangleMeshes {
    /// The triangles of the entity's model in the world, whatever its `collider`. A mesh that the world has is shared.
    pub fn shape_of(&mut self, transforms: &mut impl Transforms, entity: EntityRef) -> Option<Shape> {
        let world = transforms.world();
        let model = &world.entities[entity].figure.as_ref()?.model;
        let mesh = world.solids.meshes.get(model).unwrap_or_else(|| self.get_or_build(model));
        Shape::new(Form::Mesh(mesh), transforms.precise_matrix(entity))
    }

    fn get(&self, model: &Model) -> Option<Arc<TriangleMesh>> {
        self.meshes.get(&model.id).map(|(_, mesh)| mesh.clone())
    }

    pub(super) fn hull(&mut self, model: &Arc<Model>) -> Option<Arc<TriangleMesh>> {
        let mesh = self.get_or_build(model);
        self.hulls.entry(model.id).or_insert_with(|| mesh.hull().map(Arc::new)).clone()
    }

    pub(super) fn get_or_build(&mut self, model: &Arc<Model>) -> Arc<TriangleMesh> {
        if let Some(mesh) = self.get(model) {
            return mesh;
        }
        let (geometry, positions) = (&model.geometry, model.rest_positions());
        let sections = geometry.sections.iter().filter(|section| section.variant.is_none());
        let triangles = sections.flat_map(|section| geometry.triangles(section));
        let mesh =
            Arc::new(TriangleMesh::new(triangles.map(|corners| corners.map(|i| positions[i as usize])).collect()));
        self.meshes.retain(|_, (model, _)| model.strong_count() > 0);
        self.hulls.retain(|id, _| self.meshes.contains_key(id));
        self.meshes.insert(model.id, (Arc::downgrade(model), mesh.clone()));
        mesh
    }
}
