//! Meshes on the GPU: uploaded when first drawn, and freed when nothing holds their source any more.

use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;
use wgpu::{BindingResource, BufferUsages};

use super::gpu::{Gpu, RenderError};
use super::pipelines::Layouts;
use super::table;
use crate::assets::model::Geometry;
use crate::mesh::{Aabb, Vertex};

/// A vertex as `skin.wgsl` reads it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PackedVertex {
    position: Vec3,
    heaviest_joint: u32,
    normal: [i16; 4],
    color: [u8; 4],
    section: u32,
    uv: Vec2,
    joints: [u16; 4],
    weights: [f32; 4],
}

pub struct Mesh {
    source: Weak<Geometry>,
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub sections: Vec<SectionInfo>,
    /// Uploaded when a morph first shows.
    pub morphs: Option<Morphs>,
}

pub struct Morphs {
    /// Each vertex's range of the deltas.
    pub ranges: wgpu::Buffer,
    pub deltas: wgpu::BindGroup,
}

#[derive(Clone, Copy, Default)]
pub struct SectionInfo {
    /// Whether any vertex follows more than one joint.
    pub weighted: bool,
    /// Its middle and a joint that moves it, by which it is sorted when blended.
    pub center: Vec3,
    pub joint: usize,
}

#[derive(Default)]
pub struct Meshes(FxHashMap<u64, Mesh>);

impl Meshes {
    pub fn forget_unused(&mut self) {
        self.0.retain(|_, mesh| mesh.source.strong_count() > 0);
    }

    #[cfg(test)]
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn add(&mut self, gpu: &Gpu, geometry: &Arc<Geometry>) -> &mut Mesh {
        self.0.entry(geometry.id).or_insert_with(|| upload(gpu, geometry))
    }

    pub fn add_morphs(&mut self, gpu: &Gpu, layouts: &Layouts, geometry: &Arc<Geometry>) -> Result<(), RenderError> {
        let mesh = self.add(gpu, geometry);
        if mesh.morphs.is_none() {
            mesh.morphs = Some(upload_morphs(gpu, layouts, geometry)?);
        }
        Ok(())
    }

    pub fn get(&self, id: u64) -> &Mesh {
        &self.0[&id]
    }
}

fn upload(gpu: &Gpu, geometry: &Arc<Geometry>) -> Mesh {
    let pack = |vertex: &Vertex| PackedVertex {
        position: vertex.position,
        heaviest_joint: vertex.influences().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(joint, _)| joint as u32),
        normal: (vertex.normal * f32::from(i16::MAX)).round().extend(0.0).as_i16vec4().into(),
        color: vertex.color,
        section: 0,
        uv: vertex.uv,
        joints: vertex.joints,
        weights: vertex.weights,
    };
    let mut vertices: Vec<PackedVertex> = geometry.vertices.iter().map(pack).collect();
    let mut sections = Vec::new();
    for (number, section) in geometry.sections.iter().enumerate() {
        let (mut info, mut bounds) = (SectionInfo::default(), Aabb::EMPTY);
        for index in geometry.triangles(section).as_flattened().iter().map(|&index| index as usize) {
            vertices[index].section = number as u32;
            info.joint = vertices[index].heaviest_joint as usize;
            info.weighted |= geometry.vertices[index].influences().count() > 1;
            bounds = bounds.including(vertices[index].position);
        }
        sections.push(SectionInfo { center: bounds.center(), ..info });
    }
    Mesh {
        source: Arc::downgrade(geometry),
        vertices: gpu.filled_buffer(bytemuck::cast_slice(&vertices), BufferUsages::VERTEX),
        indices: gpu.filled_buffer(bytemuck::cast_slice(&geometry.indices), BufferUsages::INDEX),
        sections,
        morphs: None,
    }
}

fn upload_morphs(gpu: &Gpu, layouts: &Layouts, geometry: &Geometry) -> Result<Morphs, RenderError> {
    let numbered = geometry.morphs.iter().zip(0u32..);
    let mut deltas: Vec<_> =
        numbered.flat_map(|(morph, number)| morph.deltas.iter().map(move |own| (own, number))).collect();
    deltas.sort_by_key(|(delta, _)| delta.vertex);
    let before = |vertex: u32| deltas.partition_point(|(delta, _)| delta.vertex < vertex) as u32;
    let ranges: Vec<[u32; 2]> = (0..geometry.vertices.len() as u32).map(|own| [own, own + 1].map(before)).collect();
    let with = |vector: Vec3, word: u32| [vector.x.to_bits(), vector.y.to_bits(), vector.z.to_bits(), word];
    let texels: Vec<_> =
        deltas.iter().flat_map(|&(own, number)| [with(own.position, number), with(own.normal, 0)]).collect();
    let view = table::filled(gpu, &texels, "numbers in one model's morphs")?;
    Ok(Morphs {
        ranges: gpu.filled_buffer(bytemuck::cast_slice(&ranges), BufferUsages::VERTEX),
        deltas: gpu.bind(&layouts.numbers, &[BindingResource::TextureView(&view)]),
    })
}
