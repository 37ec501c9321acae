//! What the passes of one frame share, and how they draw a mesh.

use wgpu::{BindGroup, RenderPass, TextureView};

use crate::assets::scene::picture::{Lighting, Picture};
use crate::frame::Frame;
use crate::render::buckets::Draw;
use crate::render::buffers::{FrameBuffers, VIEW_STRIDE};
use crate::render::draw_list::DrawList;
use crate::render::gpu::Gpu;
use crate::render::images::Images;
use crate::render::meshes::Meshes;
use crate::render::pipelines::{Features, MeshPass, Pipelines, Program, Sides};
use crate::render::sun::ShadowMaps;
use crate::render::targets::{Target, Targets};

/// On a real GPU a smaller draw gains too little, and the first flash would stop to compile the usual pipeline.
const FEWEST_LEAN_TRIANGLES: usize = 1_000_000;

pub struct Recorder<'a> {
    pub gpu: &'a Gpu,
    pub pipelines: &'a mut Pipelines,
    pub meshes: &'a Meshes,
    pub images: &'a mut Images,
    pub targets: &'a mut Targets,
    pub buffers: &'a FrameBuffers,
    /// For the joints' pass, and for all after it.
    pub groups: [BindGroup; 2],
    pub frame: &'a Frame,
    pub picture: &'a Picture,
    pub list: &'a DrawList,
    pub shadows: Option<&'a ShadowMaps>,
    pub surface_scale: u32,
    /// Those of models, contact shadows, particles and lines.
    pub calls: usize,
}

impl Recorder<'_> {
    /// One of the frame's own size.
    pub(super) fn target(&mut self, target: Target) -> TextureView {
        self.targets.get(self.gpu, target, self.frame.size)
    }

    pub(super) fn has_bloom(&self) -> bool {
        self.picture.bloom > 0.0
    }

    /// What every pipeline of the colour pass is made for.
    pub(super) fn pass_features(&self) -> Features {
        Features::SMOOTH.when(self.picture.smooth)
            | Features::GLOW.when(self.has_bloom())
            | Features::SKY.when(self.frame.environment.background.colors().len() > 1)
    }

    fn light_features(&self) -> Features {
        Features::PHYSICAL.when(self.picture.lighting == Lighting::Physical)
            | Features::TOON.when(self.picture.lighting == Lighting::Toon)
            | Features::LAMPS.when(!self.frame.lamps.is_empty())
            | Features::SUN_SHADOWS.when(self.shadows.is_some())
            | Features::CASCADES.when(self.shadows.is_some_and(|shadows| shadows.maps.len() > 1))
    }

    /// wgpu skips a pipeline that is already set.
    pub(super) fn start(&mut self, pass: &mut RenderPass, program: Program, features: Features) {
        pass.set_pipeline(self.pipelines.get(self.gpu, program, features));
    }

    /// View 0 is the camera's, and the cascades' follow.
    pub(super) fn look_from(&self, pass: &mut RenderPass, view: usize) {
        pass.set_bind_group(0, &self.groups[1], &[view as u32 * VIEW_STRIDE]);
    }

    pub(super) fn draw_mesh(&mut self, pass: &mut RenderPass, draw: &Draw) {
        let Draw { batch, instances, .. } = draw;
        self.start(pass, Program::Mesh(batch.pass, batch.sides), self.mesh_features(draw));
        if let Some(image) = batch.image {
            pass.set_bind_group(1, self.images.group(self.gpu, &self.pipelines.layouts, image), &[]);
        }
        let mesh = self.meshes.get(batch.mesh);
        pass.set_vertex_buffer(0, mesh.vertices.slice(..));
        pass.set_vertex_buffer(1, self.buffers.instances.slice(..));
        if let Some(morphs) = mesh.morphs.as_ref().filter(|_| draw.is_morphed) {
            pass.set_vertex_buffer(2, morphs.ranges.slice(..));
            pass.set_bind_group(2, &morphs.deltas, &[]);
        }
        pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(batch.indices.0..batch.indices.1, 0, instances.clone());
        self.calls += 1;
    }

    fn mesh_features(&self, Draw { batch, instances, is_lean, is_morphed }: &Draw) -> Features {
        let own = batch.features | Features::MORPHED.when(*is_morphed);
        let shaded = own | Features::PLACED | Features::BOTH_SIDES.when(batch.sides == Sides::Both);
        let (in_pass, light) = (self.pass_features(), self.light_features());
        let triangles = instances.len() * (batch.indices.1 - batch.indices.0) as usize / 3;
        let gains_from_lean = self.gpu.is_software || triangles >= FEWEST_LEAN_TRIANGLES;
        match batch.pass {
            MeshPass::Shadow => own | Features::DEPTH,
            MeshPass::StippledShadow => own | Features::PLACED | Features::STIPPLED,
            MeshPass::Surfaces => shaded | Features::SURFACES,
            MeshPass::DepthOnly => shaded | in_pass,
            MeshPass::Blended => shaded | in_pass | light | Features::BLENDED,
            MeshPass::Opaque if *is_lean && batch.sides != Sides::Both && gains_from_lean => {
                let is_placed = !light.is_empty() || self.frame.environment.fog.is_some();
                own | in_pass | light | Features::LEAN | Features::PLACED.when(is_placed)
            }
            MeshPass::Opaque => {
                shaded
                    | in_pass
                    | light
                    | Features::COVERAGE.when(self.picture.smooth && own.contains(Features::CUTOUT))
            }
        }
    }
}
