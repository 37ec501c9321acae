//! The file's meshes, rigid and skinned, as one geometry with a part for each material of each.

use glam::{Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;
use ufbx::{ElementType, Mesh, MeshPart, Node, SkinDeformer, SkinningMethod};

use super::materials::{MappedMaterial, Materials};
use super::nodes::Bones;
use super::{Budget, Omissions, Outcome, lineage, matrix, morphs, number, vector, within};
use crate::anim::direction;
use crate::assets::color::Color;
use crate::assets::import::geometry::GeometryBuilder;
use crate::assets::import::targets::Targets;
use crate::assets::model::{Geometry, Section};
use crate::mesh::Vertex;

/// The geometry has no morphs yet: they are joined from the targets once the clips are known.
pub fn read(
    bones: &Bones,
    materials: Materials,
    budget: &mut Budget,
    omissions: &mut Omissions,
) -> Outcome<(Geometry, Targets)> {
    let mut builder =
        Builder { bones, materials, budget, omissions, geometry: GeometryBuilder::default(), targets: Targets::new() };
    let is_hidden = |node| lineage(node).any(|node| !node.visible);
    // No one exports nothing but hidden meshes, and some old exporters mark them all so.
    let shows_any = bones.nodes.iter().flatten().any(|node| node.mesh.is_some() && !is_hidden(node));
    for (bone, node) in bones.nodes.iter().enumerate().filter_map(|(bone, node)| Some((bone, (*node)?))) {
        match &node.mesh {
            Some(_) if is_coarser_level(node) => {
                builder.omissions.insert("only the first level of a LOD group is drawn".into());
            }
            Some(_) if shows_any && is_hidden(node) => {
                builder.omissions.insert("hidden meshes are not drawn".into());
            }
            Some(mesh) => builder.add(node, bone, mesh).map_err(within("mesh", &node.element))?,
            None if matches!(node.attrib_type, ElementType::NurbsSurface | ElementType::NurbsTrimSurface) => {
                builder.omissions.insert("NURBS surfaces are not drawn; convert them to polygons".into());
            }
            None => {}
        }
    }
    Ok((builder.geometry.finish(), builder.targets))
}

fn is_coarser_level(node: &Node) -> bool {
    lineage(node)
        .zip(lineage(node).skip(1))
        .any(|(child, parent)| parent.attrib_type == ElementType::LodGroup && !std::ptr::eq(&parent.children[0], child))
}

/// A mesh as one node shows it.
struct Instance<'a> {
    node: &'a Node,
    bone: usize,
    mesh: &'a Mesh,
    skin: Option<&'a SkinDeformer>,
    /// For each of the skin's clusters, its joint, once a vertex follows it.
    joints: Vec<Option<u16>>,
    /// For each vertex made of it, the control point that it is at.
    points: Vec<u32>,
}

struct Builder<'a, 'b> {
    bones: &'a Bones<'a>,
    materials: Materials<'b>,
    budget: &'a mut Budget,
    omissions: &'a mut Omissions,
    geometry: GeometryBuilder,
    targets: Targets,
}

impl Builder<'_, '_> {
    fn add(&mut self, node: &Node, bone: usize, mesh: &Mesh) -> Outcome<()> {
        self.geometry.check_room(mesh.num_triangles)?;
        if mesh.num_point_faces + mesh.num_line_faces > 0 {
            self.omissions.insert("points and lines are not drawn".into());
        }
        self.budget.spend::<ufbx::Face>(mesh.faces.len())?;
        for corners in mesh.faces.iter().map(|face| face.num_indices as usize) {
            // Cutting a ragged polygon into triangles takes time that grows with the square of its corners.
            let too_slow = |_| format!("its polygons of {corners} corners are past the limit; export it triangulated");
            self.budget.spend::<u8>(corners.saturating_mul(corners / 8)).map_err(too_slow)?;
        }
        let skin = mesh.skin_deformers.first().map(|skin| &**skin);
        if skin.is_some_and(|skin| skin.skinning_method == SkinningMethod::DualQuaternion || skin.num_dq_weights > 0) {
            self.omissions.insert("dual quaternion skinning is drawn as linear".into());
        }
        let joints = vec![None; skin.map_or(0, |skin| skin.clusters.len())];
        let mut instance = Instance { node, bone, mesh, skin, joints, points: Vec::new() };
        let (first_vertex, first_index) = (self.geometry.vertices.len(), self.geometry.indices.len());
        for part in mesh.material_parts.iter().filter(|part| part.num_triangles > 0) {
            self.add_part(&mut instance, part)?;
        }
        let surface = morphs::Surface {
            first: first_vertex as u32,
            vertices: &self.geometry.vertices[first_vertex..],
            points: &instance.points,
            indices: &self.geometry.indices[first_index..],
        };
        let targets = morphs::read(mesh, &surface, self.budget, self.omissions)?;
        self.targets.insert(bone, targets);
        Ok(())
    }

    fn add_part(&mut self, instance: &mut Instance, part: &MeshPart) -> Outcome<()> {
        let (mesh, first) = (instance.mesh, self.geometry.indices.len() as u32);
        let material = instance.node.materials.get(part.index as usize);
        let mapped =
            material.map(|material| self.materials.get(material, self.omissions)).transpose()?.unwrap_or_default();
        let named_set = mesh.uv_sets.iter().find(|set| *set.name == *mapped.uv_set);
        let uvs = named_set.map_or(&mesh.vertex_uv, |set| &set.vertex_uv);
        let (mut corners, mut placed) = (Vec::new(), FxHashMap::default());
        for &face in &part.face_indices {
            let triangles = ufbx::triangulate_face_vec(&mut corners, mesh, mesh.faces[face as usize]);
            for &corner in &corners[..triangles as usize * 3] {
                let point = mesh.vertex_indices[corner as usize];
                let mut vertex = unweighted(mesh, uvs, corner as usize, &mapped)?;
                let bits = (vertex.normal.to_array().map(f32::to_bits), vertex.uv.to_array().map(f32::to_bits));
                let next = self.geometry.vertices.len() as u32;
                let index = *placed.entry((point, bits, vertex.color)).or_insert(next);
                if index == next {
                    self.weigh(&mut vertex, point, instance)?;
                    self.geometry.vertices.push(vertex);
                    instance.points.push(point);
                }
                self.geometry.indices.push(index);
            }
        }
        self.geometry.sections.push(Section {
            indices: first..self.geometry.indices.len() as u32,
            part: self.geometry.sections.len(),
            name: Some(self.bones.bones[instance.bone].name.clone()),
            mixes_colors: mesh.vertex_color.exists && !mapped.is_textured,
            material: mapped.material,
            ..Section::default()
        });
        Ok(())
    }

    /// Gives a vertex its four heaviest joints, with weights that sum to 1. One with no weight follows its node.
    fn weigh(&mut self, vertex: &mut Vertex, point: u32, instance: &mut Instance) -> Outcome<()> {
        let weighted = instance.skin.and_then(|skin| Some((skin, skin.vertices.get(point as usize)?)));
        let Some((skin, range)) = weighted.filter(|(_, range)| range.num_weights > 0) else {
            vertex.joints[0] =
                self.geometry.joints.number(Some(instance.bone), matrix(&instance.node.geometry_to_node)?)?;
            return Ok(());
        };
        if range.num_weights > 4 {
            self.omissions.insert("a vertex follows its four heaviest joints; any further weights are ignored".into());
        }
        // ufbx sorts them, heaviest first.
        let heaviest = &(*skin.weights)[range.weight_begin as usize..][..range.num_weights.min(4) as usize];
        let sum: f64 = heaviest.iter().map(|it| it.weight).sum();
        for (slot, it) in heaviest.iter().enumerate() {
            let (cluster, known) =
                (&skin.clusters[it.cluster_index as usize], &mut instance.joints[it.cluster_index as usize]);
            vertex.joints[slot] = match *known {
                Some(joint) => joint,
                None => {
                    let (bone, inverse_bind) = self.bones.joint(instance.node, cluster)?;
                    *known.insert(self.geometry.joints.number(bone, inverse_bind)?)
                }
            };
            vertex.weights[slot] = number(it.weight / sum)?;
        }
        Ok(())
    }
}

/// An attribute at one corner of a polygon, if the mesh has it.
fn at<T: Copy>(values: &[T], indices: &[u32], corner: usize) -> Option<T> {
    values.get(*indices.get(corner)? as usize).copied()
}

fn unweighted(mesh: &Mesh, uvs: &ufbx::VertexVec2, corner: usize, mapped: &MappedMaterial) -> Outcome<Vertex> {
    let Mesh { vertex_position: positions, vertex_normal: normals, vertex_color: colors, .. } = mesh;
    let position = at(&positions.values, &positions.indices, corner).ok_or("a polygon's corner has no position")?;
    let normal = at(&normals.values, &normals.indices, corner).and_then(|normal| direction(vector(normal).ok()?));
    let uv = at(&uvs.values, &uvs.indices, corner).unwrap_or_default();
    // Exporters leave junk in the coordinates of faces that were never unwrapped.
    let uv = Vec2::from([uv.x, uv.y].map(|it| number(it).unwrap_or(0.0)));
    let vertex =
        Vertex::rigid(vector(position)?, normal.unwrap_or(Vec3::Y), mapped.uv_transform.transform_point2(uv), 0);
    // Beside a texture they are masks for an engine's shaders as a rule, and no FBX material multiplies by them.
    Ok(match at(&colors.values, &colors.indices, corner).filter(|_| !mapped.is_textured) {
        Some(it) => {
            Vertex { color: Color::from_vec4(Vec4::new(it.x as f32, it.y as f32, it.z as f32, 1.0)).0, ..vertex }
        }
        None => vertex,
    })
}
