//! The scene's meshes, rigid and skinned, as one geometry with a part for each primitive.

use std::rc::Rc;

use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};
use gltf::json::accessor::Type;
use gltf::json::mesh::{Mesh, Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index, Root, Skin};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::materials::{MappedMaterial, Materials};
use super::morphs::{Copies, Displacements};
use super::nodes::Scene;
use super::store::Store;
use super::{Omissions, Outcome, check_numbers, instances, item, known, name_or_number, within};
use crate::anim::direction;
use crate::assets::catalog::Catalog;
use crate::assets::import::geometry::GeometryBuilder;
use crate::assets::import::targets::{Target, Targets};
use crate::assets::import::unique_names;
use crate::assets::model::{Geometry, Morph, MorphDelta, Section};
use crate::assets::texture::Texture;
use crate::mesh::Vertex;

/// Sets of four joints and weights that are looked through for a vertex's heaviest four.
const MOST_SETS: u32 = 4;

/// The geometry has no morphs yet: they are joined from the targets once the clips are known.
pub fn read(
    root: &Root,
    target_names: &[Vec<String>],
    scene: &Scene,
    store: &mut Store,
    textures: &Catalog<Texture>,
    omissions: &mut Omissions,
) -> Outcome<(Geometry, Targets)> {
    let (materials, geometry) = (Materials::new(root, textures), GeometryBuilder::default());
    let mut builder = Builder { root, scene, store, omissions, materials, skins: FxHashMap::default(), geometry };
    let mut all_targets = Targets::new();
    for (bone, node) in scene.nodes.iter().map(|&node| &root.nodes[node]).enumerate() {
        let Some(index) = node.mesh else { continue };
        let skin = node.skin.map(|skin| builder.skin(skin)).transpose()?;
        let mesh = item(&root.meshes, index, "meshes")?;
        let weights = node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default();
        let targets = builder.targets(mesh, &target_names[index.value()], weights).map_err(within("meshes", index))?;
        let targets = all_targets.entry(bone).or_insert(targets);
        let copies = instances::read(node, builder.store).map_err(within("nodes", scene.nodes[bone]))?;
        for (number, primitive) in mesh.primitives.iter().enumerate() {
            let added = builder.store.decompress(primitive).and_then(|()| {
                copies.iter().try_for_each(|&copy| builder.add(primitive, (bone, copy), skin.as_deref(), targets))
            });
            added.map_err(|why| format!("meshes[{index}].primitives[{number}]: {why}"))?;
        }
    }
    Ok((builder.geometry.finish(), all_targets))
}

/// A bone, and the matrix that takes a mesh into its frame.
type Bind = (usize, Affine3A);

/// One attribute of each vertex.
struct Column(Rc<[f32]>, usize);

impl Column {
    fn at(&self, vertex: usize) -> &[f32] {
        &self.0[vertex * self.1..][..self.1]
    }
}

struct Attributes {
    positions: Column,
    normals: Option<Column>,
    uvs: Option<Column>,
    colors: Option<Column>,
    /// Joints, and their weights.
    influences: Vec<(Column, Column)>,
}

struct Builder<'a, 'b> {
    root: &'a Root,
    scene: &'a Scene,
    store: &'a mut Store<'b>,
    omissions: &'a mut Omissions,
    materials: Materials<'a>,
    skins: FxHashMap<usize, Rc<[Bind]>>,
    geometry: GeometryBuilder,
}

fn attribute(primitive: &Primitive, semantic: Semantic) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Checked::Valid(semantic)).copied()
}

impl Builder<'_, '_> {
    fn skin(&mut self, index: Index<Skin>) -> Outcome<Rc<[Bind]>> {
        if !self.skins.contains_key(&index.value()) {
            let binds = self.binds(item(&self.root.skins, index, "skins")?).map_err(within("skins", index))?;
            self.skins.insert(index.value(), binds);
        }
        Ok(self.skins[&index.value()].clone())
    }

    fn binds(&mut self, skin: &Skin) -> Outcome<Rc<[Bind]>> {
        let matrices = skin.inverse_bind_matrices.map(|index| self.store.numbers(index, &[Type::Mat4])).transpose()?;
        let bind = |(number, &node): (usize, &Index<_>)| {
            let outside = || format!("its joint nodes[{node}] is not in the scene; export the armature with the mesh");
            let bone = self.scene.bone(self.root, node)?.ok_or_else(outside)?;
            let Some((numbers, width)) = &matrices else { return Ok((bone, Affine3A::IDENTITY)) };
            let matrix = numbers.chunks(*width).nth(number).ok_or("it has fewer inverse bind matrices than joints")?;
            Ok((bone, Affine3A::from_mat4(Mat4::from_cols_slice(matrix))))
        };
        skin.joints.iter().enumerate().map(bind).collect()
    }

    /// A mesh's morph targets, which move nothing yet. `weights` are their defaults.
    fn targets(&mut self, mesh: &Mesh, names: &[String], weights: &[f32]) -> Outcome<Vec<Target>> {
        let count = mesh.primitives.iter().flat_map(|primitive| &primitive.targets).map(Vec::len).max().unwrap_or(0);
        self.store.spend(count * size_of::<Target>() + names.iter().map(String::len).sum::<usize>())?;
        check_numbers(weights, "its list of morph weights")?;
        let names: Vec<String> = (0..count).map(|number| name_or_number(&names.get(number).cloned(), number)).collect();
        let target = |(number, name)| Target {
            morph: Morph { default: weights.get(number).copied().unwrap_or(0.0), ..Morph::new(name, Vec::new()) },
            keys: Default::default(),
        };
        Ok(unique_names(&names).into_iter().enumerate().map(target).collect())
    }

    /// With no `skin` it follows `bone`, and `place` is where it is in that frame.
    fn add(
        &mut self,
        primitive: &Primitive,
        (bone, place): Bind,
        skin: Option<&[Bind]>,
        targets: &mut [Target],
    ) -> Outcome<()> {
        self.store.spend(size_of::<Section>())?;
        let Some(positions) = attribute(primitive, Semantic::Positions) else {
            self.omissions.insert("a primitive with no POSITION is not drawn".into());
            return Ok(());
        };
        let count = self.store.count(positions)?;
        let triangles = self.triangles(primitive, count)?;
        if triangles.is_empty() {
            return Ok(());
        }
        let mapped =
            primitive.material.map(|index| self.materials.get(index, self.store, self.omissions)).transpose()?;
        let mapped = mapped.unwrap_or_default();
        let attributes = self.attributes(primitive, positions, &mapped)?;
        let skin = skin.filter(|_| !attributes.influences.is_empty());
        let rigid = if skin.is_none() { self.geometry.joints.number(Some(bone), place)? } else { 0 };

        let (first, mut placed) = (self.geometry.indices.len() as u32, FxHashMap::default());
        let mut sources = Vec::new();
        for triangle in triangles {
            let [a, b, c] = triangle.map(|corner| Vec3::from_slice(attributes.positions.at(corner)));
            let flat = direction((b - a).cross(c - a)).unwrap_or(Vec3::Y);
            for corner in triangle {
                // With no normals, faces are flat and so share no vertices.
                let known = placed.get(&corner).copied().filter(|_| attributes.normals.is_some());
                let index = known.unwrap_or(self.geometry.vertices.len() as u32);
                if known.is_none() {
                    let mut vertex = attributes.vertex(corner, flat, &mapped, rigid);
                    skin.map(|skin| self.weigh(&mut vertex, &attributes, corner, skin)).transpose()?;
                    self.geometry.vertices.push(vertex);
                    placed.insert(corner, index);
                    sources.push((corner as u32, index));
                }
                self.geometry.indices.push(index);
            }
        }
        self.geometry.sections.push(Section {
            indices: first..self.geometry.indices.len() as u32,
            part: self.geometry.sections.len(),
            name: Some(self.scene.bones[bone].name.clone()),
            material: mapped.material,
            mixes_colors: attributes.colors.is_some(),
            ..Section::default()
        });
        self.displace(primitive, sources, attributes.normals.is_none(), targets)
    }

    /// Each triangle's three numbers among `count` vertices.
    fn triangles(&mut self, primitive: &Primitive, count: usize) -> Outcome<Vec<[usize; 3]>> {
        let corners = primitive.indices.map_or(Ok(count), |indices| self.store.count(indices))?;
        let (triangles, places): (_, fn(usize) -> [usize; 3]) = match known(&primitive.mode, "mode")? {
            Mode::Triangles => (corners / 3, |n| [3 * n, 3 * n + 1, 3 * n + 2]),
            Mode::TriangleStrip => (corners.saturating_sub(2), |n| [n, n + 1 + n % 2, n + 2 - n % 2]),
            Mode::TriangleFan => (corners.saturating_sub(2), |n| [n + 1, n + 2, 0]),
            _ => {
                self.omissions.insert("points and lines are not drawn".into());
                return Ok(Vec::new());
            }
        };
        self.geometry.check_room(triangles)?;
        let all = (0..triangles).map(places);
        let Some(indices) = primitive.indices else { return Ok(all.collect()) };
        let (indices, _) = self.store.numbers(indices, &[Type::Scalar])?;
        match indices.iter().find(|&&index| index < 0.0 || index as usize >= count) {
            Some(index) => Err(format!("it has the index {index}, but only {count} vertices")),
            None => Ok(all.map(|triangle| triangle.map(|place| indices[place] as usize)).collect()),
        }
    }

    fn attributes(
        &mut self,
        primitive: &Primitive,
        positions: Index<Accessor>,
        mapped: &MappedMaterial,
    ) -> Outcome<Attributes> {
        let count = self.store.count(positions)?;
        let (numbers, width) = self.store.numbers(positions, &[Type::Vec3])?;
        let mut column = |semantic: Semantic, types: &[Type]| {
            let Some(index) = attribute(primitive, semantic.clone()) else { return Ok(None) };
            match self.store.count(index)? {
                own if own < count => {
                    Err(format!("it has {count} vertices, but its {} has {own}", semantic.to_string()))
                }
                _ => self.store.numbers(index, types).map(|(numbers, width)| Some(Column(numbers, width))),
            }
        };
        let mut influences = Vec::new();
        for set in 0..MOST_SETS {
            influences.extend(
                column(Semantic::Joints(set), &[Type::Vec4])?.zip(column(Semantic::Weights(set), &[Type::Vec4])?),
            );
        }
        Ok(Attributes {
            positions: Column(numbers, width),
            normals: column(Semantic::Normals, &[Type::Vec3])?,
            uvs: column(Semantic::TexCoords(mapped.uv_set), &[Type::Vec2])?,
            colors: column(Semantic::Colors(0), &[Type::Vec4, Type::Vec3])?,
            influences,
        })
    }

    /// Adds what a primitive's morph targets do to the vertices just made from it. `sources` has the number in the
    /// file and the index of each, in the order in which they were made.
    fn displace(
        &mut self,
        primitive: &Primitive,
        mut sources: Vec<(u32, u32)>,
        is_flat: bool,
        targets: &mut [Target],
    ) -> Outcome<()> {
        let Some(written) = &primitive.targets else { return Ok(()) };
        let first = sources[0].1;
        sources.sort_unstable();
        let copies = Copies { vertices: &self.geometry.vertices, sources };
        for (written, Target { morph, .. }) in written.iter().zip(targets) {
            let mut read = |index: Option<Index<Accessor>>| -> Outcome<Displacements> {
                let displacements = index.map_or(Ok(Rc::default()), |index| self.store.displacements(index))?;
                self.store.spend(displacements.len() / 4).map(|()| displacements)
            };
            let positions = read(written.positions)?;
            let deltas = match is_flat {
                true => copies.flat_deltas(&positions, first),
                false => copies.deltas(&positions, &read(written.normals)?),
            };
            self.store.spend(deltas.len() * size_of::<MorphDelta>() / size_of::<f32>())?;
            let farthest = positions.iter().map(|(_, by)| by.abs().max_element()).fold(0.0, f32::max);
            check_numbers(&[farthest * morph.default], "with its morph targets, it")?;
            morph.deltas.extend(deltas);
        }
        Ok(())
    }

    /// Gives a vertex its four heaviest joints, with weights that sum to 1. One with no weight follows its first.
    fn weigh(&mut self, vertex: &mut Vertex, attributes: &Attributes, at: usize, skin: &[Bind]) -> Outcome<()> {
        let all = attributes.influences.iter().flat_map(|(joints, weights)| joints.at(at).iter().zip(weights.at(at)));
        let mut heavy: SmallVec<[(f32, f32); 8]> =
            all.map(|(&joint, &weight)| (joint, weight)).filter(|it| it.1 > 0.0).collect();
        heavy.sort_by(|a, b| b.1.total_cmp(&a.1));
        if heavy.len() > 4 {
            self.omissions.insert("a vertex follows its four heaviest joints; any further weights are ignored".into());
            heavy.truncate(4);
        } else if heavy.is_empty() {
            heavy.push((attributes.influences[0].0.at(at)[0], 1.0));
        }
        let sum: f32 = heavy.iter().map(|(_, weight)| weight).sum();
        for (slot, (joint, weight)) in heavy.into_iter().enumerate() {
            let missing = || format!("a vertex follows joint {joint}, but its skin has {}", skin.len());
            let &(bone, inverse_bind) = skin.get(joint as usize).ok_or_else(missing)?;
            (vertex.joints[slot], vertex.weights[slot]) =
                (self.geometry.joints.number(Some(bone), inverse_bind)?, weight / sum);
        }
        Ok(())
    }
}

impl Attributes {
    fn vertex(&self, at: usize, flat: Vec3, mapped: &MappedMaterial, joint: u16) -> Vertex {
        let normal = self.normals.as_ref().and_then(|normals| direction(Vec3::from_slice(normals.at(at))));
        let uv = self.uvs.as_ref().map_or(Vec2::ZERO, |uvs| Vec2::from_slice(uvs.at(at)));
        let position = Vec3::from_slice(self.positions.at(at));
        let white = Vertex::rigid(position, normal.unwrap_or(flat), mapped.uv_transform.transform_point2(uv), joint);
        let Some(color) = self.colors.as_ref().map(|colors| colors.at(at)) else { return white };
        let color = Vec4::new(color[0], color[1], color[2], color.get(3).copied().unwrap_or(1.0));
        Vertex { color: mapped.vertex_color(color).0, ..white }
    }
}
