//! Surfaces gathered into a geometry, with one part for each name and material, however the file splits them.

use glam::Affine3A;
use rustc_hash::FxHashMap;

use crate::anim::{Name, Rig, Skeleton};
use crate::assets::material::MaterialRef;
use crate::assets::model::{Geometry, Joint, Model, Section};
use crate::mesh::Surface;
use crate::source::limits;

#[derive(Default)]
pub struct Parts {
    parts: Vec<(Section, Surface)>,
    /// Each part's place, by its name and the caller's number for its material.
    places: FxHashMap<(Option<Name>, usize), usize>,
    triangles: usize,
}

pub fn check_triangles(count: usize) -> Result<(), String> {
    match count > limits::TRIANGLES {
        true => {
            Err(format!("this is past the limit of {} triangles in a model; simplify or split it", limits::TRIANGLES))
        }
        false => Ok(()),
    }
}

impl Parts {
    pub fn add(
        &mut self,
        name: Option<&Name>,
        (number, material): (usize, Option<&MaterialRef>),
        surface: Surface,
    ) -> Result<(), String> {
        if surface.triangles.is_empty() {
            return Ok(());
        }
        self.triangles += surface.triangles.len();
        check_triangles(self.triangles)?;
        let part = *self.places.entry((name.cloned(), number)).or_insert(self.parts.len());
        if part == self.parts.len() {
            let section = Section { part, name: name.cloned(), material: material.cloned(), ..Section::default() };
            self.parts.push((section, Surface::default()));
        }
        let whole = &mut self.parts[part].1;
        let first = whole.vertices.len() as u32;
        whole.vertices.extend(surface.vertices);
        whole.triangles.extend(surface.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub fn into_geometry(self, joints: Vec<Joint>) -> Geometry {
        let (mut vertices, mut indices, mut sections) = (Vec::new(), Vec::new(), Vec::new());
        for (section, surface) in self.parts {
            let (first_vertex, first_index) = (vertices.len() as u32, indices.len() as u32);
            vertices.extend(surface.vertices);
            indices.extend(surface.triangles.iter().flatten().map(|index| first_vertex + index));
            sections.push(Section { indices: first_index..indices.len() as u32, ..section });
        }
        Geometry::new(vertices, indices, sections, joints)
    }

    /// A model with no bones.
    pub fn into_prop(self) -> Model {
        let geometry = self.into_geometry(vec![Joint::new(None, Affine3A::IDENTITY)]);
        Model::new(Rig::new(Skeleton::default(), Vec::new(), []), geometry)
    }
}
