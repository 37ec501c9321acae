//! Every way of drawing. Each is compiled when it is first used, since that is most of the time a first frame takes.

use rustc_hash::FxHashMap;
use wgpu::{BindingType, CompareFunction, TextureFormat, TextureSampleType, VertexStepMode, vertex_attr_array};

use super::batches::Instance;
use super::contact::Patch;
use super::flat::Corner;
use super::gpu::Gpu;
use crate::mesh::Vertex;

/// Not an sRGB format: colours are stored and blended just as they were written.
pub const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// Half the memory to clear and fill, and still finer than the map's texels.
pub const SHADOW: TextureFormat = TextureFormat::Depth16Unorm;
pub const GROUND: TextureFormat = TextureFormat::Rg32Uint;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pipeline {
    Mesh { pass: MeshPass, style: Style, lighting: Lighting },
    Contact,
    Triangles,
    Lines { on_top: bool },
    Window(TextureFormat),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MeshPass {
    Opaque,
    /// Also notes for contact shadows what it draws.
    OpaqueGround,
    /// Finds the nearest surface of a fading body, so that only that one is blended.
    DepthOnly,
    Blended,
    Shadow,
    /// The shadow of what has holes, or lets light through.
    StippledShadow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Style {
    pub weighted: bool,
    pub textured: bool,
    pub cutout: bool,
    pub sides: Sides,
}

/// The triangles that are drawn, by how they wind on screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sides {
    Front,
    /// The outside of a mirrored body.
    Back,
    /// The shader decides.
    Both,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Lighting {
    pub lamps: bool,
    pub sun_shadows: bool,
}

pub struct Layouts {
    pub scene: wgpu::BindGroupLayout,
    pub image: wgpu::BindGroupLayout,
    pub shadow: wgpu::BindGroupLayout,
    pub ground: wgpu::BindGroupLayout,
    pub window: wgpu::BindGroupLayout,
}

pub struct Pipelines {
    pub layouts: Layouts,
    modules: FxHashMap<&'static str, wgpu::ShaderModule>,
    compiled: FxHashMap<Pipeline, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = |bindings: &[BindingType]| {
            let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
            let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = bindings.iter().zip(0..).map(entry).collect();
            gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        let view_dimension = wgpu::TextureViewDimension::D2;
        let texture = |sample_type| BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let (numbers, colors) =
            (texture(TextureSampleType::Uint), texture(TextureSampleType::Float { filterable: true }));
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let layouts = Layouts {
            scene: layout(&[uniform, numbers]),
            image: layout(&[colors, sampler]),
            shadow: layout(&[
                texture(TextureSampleType::Depth),
                BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
            ]),
            ground: layout(&[numbers]),
            window: layout(&[colors, colors, sampler]),
        };
        Self { layouts, modules: FxHashMap::default(), compiled: FxHashMap::default() }
    }

    pub fn get(&mut self, gpu: &Gpu, pipeline: Pipeline) -> &wgpu::RenderPipeline {
        self.compiled.entry(pipeline).or_insert_with(|| {
            let recipe = Recipe::of(pipeline, &self.layouts);
            let (name, source) = recipe.shader;
            let module = self.modules.entry(name).or_insert_with(|| {
                let source = wgpu::ShaderSource::Wgsl(source.into());
                gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(name), source })
            });
            recipe.compile(&gpu.device, module)
        })
    }
}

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

struct Recipe<'a> {
    shader: (&'static str, &'static str),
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

impl<'a> Recipe<'a> {
    fn of(pipeline: Pipeline, layouts: &'a Layouts) -> Self {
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

    fn compile(self, device: &wgpu::Device, module: &wgpu::ShaderModule) -> wgpu::RenderPipeline {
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
