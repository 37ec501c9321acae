//! What each pipeline is made of: its shader, buffers, targets and tests.

use wgpu::{CompareFunction, TextureFormat, VertexStepMode, vertex_attr_array};

use super::batches::Instance;
use super::contact::Patch;
use super::flat::Corner;
use super::pipelines::{COLOR, DEPTH, GROUND, Layouts, Lighting, MeshPass, Pipeline, SHADOW, Sides, Style};
use crate::mesh::Vertex;

/// A shader's name, and its source after what all shaders of a frame share.
macro_rules! scene_shader {
    ($name:literal) => {
        ($name, concat!(include_str!("shaders/scene.wgsl"), include_str!(concat!("shaders/", $name, ".wgsl"))))
    };
}

const fn buffer<T>(
    step_mode: VertexStepMode,
    attributes: &[wgpu::VertexAttribute],
) -> Option<wgpu::VertexBufferLayout<'_>> {
    Some(wgpu::VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes })
}

type Buffers = &'static [Option<wgpu::VertexBufferLayout<'static>>];

const MESH_BUFFERS: Buffers = &[
    buffer::<Vertex>(
        VertexStepMode::Vertex,
        &vertex_attr_array![0 => Float32x3, 1 => Float32x3, 4 => Float32x2, 2 => Unorm8x4, 5 => Uint16x4, 6 => Float32x4],
    ),
    buffer::<[u32; 2]>(VertexStepMode::Vertex, &vertex_attr_array![3 => Uint32x2]),
    buffer::<Instance>(
        VertexStepMode::Instance,
        &vertex_attr_array![7 => Uint32x3, 8 => Float32x3, 9 => Float32x2, 10 => Uint32x2],
    ),
];
const PATCH_BUFFERS: Buffers = &[buffer::<Patch>(
    VertexStepMode::Instance,
    &vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Uint32],
)];
const FLAT_BUFFERS: Buffers =
    &[buffer::<Corner>(VertexStepMode::Vertex, &vertex_attr_array![0 => Float32x3, 1 => Float32x4, 2 => Float32x4])];

pub struct PipelineSpec<'a> {
    pub shader: (&'static str, &'static str),
    vertex: &'static str,
    fragment: Option<&'static str>,
    switches: Vec<(&'static str, bool)>,
    groups: Vec<&'a wgpu::BindGroupLayout>,
    buffers: Buffers,
    topology: wgpu::PrimitiveTopology,
    cull: Option<wgpu::Face>,
    /// The test, and whether what passes is written.
    depth: Option<(CompareFunction, bool)>,
    from_sun: bool,
    targets: Vec<wgpu::ColorTargetState>,
}

fn blended(format: TextureFormat) -> wgpu::ColorTargetState {
    wgpu::ColorTargetState { blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..format.into() }
}

impl<'a> PipelineSpec<'a> {
    pub fn of(pipeline: Pipeline, layouts: &'a Layouts) -> Self {
        let flat = Self {
            shader: scene_shader!("flat"),
            vertex: "place",
            fragment: Some("fill"),
            switches: Vec::new(),
            groups: vec![&layouts.scene],
            buffers: FLAT_BUFFERS,
            topology: wgpu::PrimitiveTopology::TriangleList,
            cull: None,
            depth: Some((CompareFunction::GreaterEqual, false)),
            from_sun: false,
            targets: vec![blended(COLOR)],
        };
        let (strip, lines) = (wgpu::PrimitiveTopology::TriangleStrip, wgpu::PrimitiveTopology::LineList);
        let untested = Some((CompareFunction::Always, false));
        match pipeline {
            Pipeline::Mesh { pass, style, lighting } => flat.mesh(pass, style, lighting, layouts),
            Pipeline::Triangles => flat,
            Pipeline::Lines { on_top } => {
                Self { topology: lines, depth: if on_top { untested } else { flat.depth }, ..flat }
            }
            Pipeline::Contact => Self {
                shader: scene_shader!("contact"),
                vertex: "cover",
                fragment: Some("darken"),
                groups: vec![&layouts.scene, &layouts.ground],
                buffers: PATCH_BUFFERS,
                topology: strip,
                depth: untested,
                ..flat
            },
            Pipeline::Window(format) => Self {
                shader: ("window", include_str!("shaders/window.wgsl")),
                vertex: "cover",
                switches: vec![("SRGB_SURFACE", format.has_srgb_suffix())],
                groups: vec![&layouts.window],
                buffers: &[],
                topology: strip,
                depth: None,
                targets: vec![blended(format)],
                ..flat
            },
        }
    }

    fn mesh(self, pass: MeshPass, style: Style, lighting: Lighting, layouts: &'a Layouts) -> Self {
        let unwritten = wgpu::ColorTargetState { write_mask: wgpu::ColorWrites::empty(), ..COLOR.into() };
        let (vertex, fragment, targets) = match pass {
            MeshPass::Opaque => ("from_camera", Some("color"), vec![COLOR.into()]),
            MeshPass::OpaqueGround => ("from_camera", Some("color_and_ground"), vec![COLOR.into(), GROUND.into()]),
            MeshPass::DepthOnly => ("from_camera", Some("color"), vec![unwritten]),
            MeshPass::Blended => ("from_camera", Some("color"), vec![blended(COLOR)]),
            MeshPass::Shadow => ("depth_from_sun", None, Vec::new()),
            MeshPass::StippledShadow => ("from_sun", Some("stippled"), Vec::new()),
        };
        let from_sun = matches!(pass, MeshPass::Shadow | MeshPass::StippledShadow);
        let switches = vec![
            ("WEIGHTED", style.weighted),
            ("TEXTURED", style.textured),
            ("CUTOUT", style.cutout),
            ("LINEAR", style.linear),
            ("BLENDED", pass == MeshPass::Blended),
            ("BOTH_SIDES", style.sides == Sides::Both),
            ("LAMPS", lighting.lamps),
            ("SUN_SHADOWS", lighting.sun_shadows),
        ];
        let groups = [&layouts.scene, &layouts.image, &layouts.shadow][..if from_sun { 2 } else { 3 }].to_vec();
        let cull = match style.sides {
            Sides::Front => Some(wgpu::Face::Back),
            Sides::Back => Some(wgpu::Face::Front),
            Sides::Both => None,
        };
        let test = if from_sun { CompareFunction::Less } else { CompareFunction::GreaterEqual };
        let (shader, depth) = (scene_shader!("mesh"), Some((test, pass != MeshPass::Blended)));
        Self {
            shader,
            vertex,
            fragment,
            switches,
            groups,
            buffers: MESH_BUFFERS,
            cull,
            depth,
            from_sun,
            targets,
            ..self
        }
    }

    pub fn compile(self, device: &wgpu::Device, module: &wgpu::ShaderModule) -> wgpu::RenderPipeline {
        let label = Some(self.shader.0);
        let groups: Vec<_> = self.groups.into_iter().map(Some).collect();
        let layout = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &groups, immediate_size: 0 };
        let constants: Vec<_> = self.switches.into_iter().map(|(name, on)| (name, f64::from(on))).collect();
        let options = || wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let targets: Vec<_> = self.targets.into_iter().map(Some).collect();
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(self.vertex),
                compilation_options: options(),
                buffers: self.buffers,
            },
            fragment: self.fragment.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: options(),
                targets: &targets,
            }),
            primitive: wgpu::PrimitiveState { topology: self.topology, cull_mode: self.cull, ..Default::default() },
            depth_stencil: self.depth.map(|(test, write)| wgpu::DepthStencilState {
                format: if self.from_sun { SHADOW } else { DEPTH },
                depth_write_enabled: Some(write),
                depth_compare: Some(test),
                stencil: Default::default(),
                // Keeps a wall that the sun grazes from shading the ground at its foot.
                bias: wgpu::DepthBiasState { slope_scale: if self.from_sun { 1.5 } else { 0.0 }, ..Default::default() },
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}
