//! What each pipeline is made of: its shader, buffers, targets and tests.

use wgpu::{
    BindGroupLayout, BlendState, ColorTargetState, ColorWrites, CompareFunction, PrimitiveTopology, TextureFormat,
    VertexAttribute, VertexStepMode, vertex_attr_array,
};

use super::{BLOOM, COLOR, DEPTH, Features, Layouts, MeshPass, NUMBERS, Program, SAMPLES, SHADOW, SURFACES, Sides};
use crate::render::buckets::Instance;
use crate::render::contact::Patch;
use crate::render::flat::Corner;
use crate::render::meshes::PackedVertex;

macro_rules! shaders {
    ($($name:literal),+) => {
        &[$(include_str!(concat!("../shaders/", $name, ".wgsl"))),+]
    };
}

/// A vertex buffer's stride, what it steps by, and its attributes.
type Buffer = (usize, VertexStepMode, Vec<VertexAttribute>);

fn buffer<T>(step_mode: VertexStepMode, attributes: &[VertexAttribute]) -> Buffer {
    (size_of::<T>(), step_mode, attributes.into())
}

fn blended(format: TextureFormat) -> ColorTargetState {
    ColorTargetState { blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..format.into() }
}

pub struct Spec<'a> {
    files: &'static [&'static str],
    features: Features,
    vertex: &'static str,
    fragment: Option<&'static str>,
    groups: Vec<Option<&'a BindGroupLayout>>,
    buffers: Vec<Buffer>,
    topology: PrimitiveTopology,
    cull: Option<wgpu::Face>,
    /// The format, the test, and whether what passes is written.
    depth: Option<(TextureFormat, CompareFunction, bool)>,
    targets: Vec<ColorTargetState>,
}

impl<'a> Spec<'a> {
    pub fn of(program: Program, features: Features, layouts: &'a Layouts) -> Self {
        // One triangle over the whole target.
        let cover = |files, groups: &[&'a BindGroupLayout], targets: &[ColorTargetState]| Self {
            files,
            features,
            vertex: "cover",
            fragment: Some("fill"),
            groups: groups.iter().copied().map(Some).collect(),
            buffers: Vec::new(),
            topology: PrimitiveTopology::TriangleList,
            cull: None,
            depth: None,
            targets: targets.into(),
        };
        let colors = &vec![blended(COLOR); 1 + usize::from(features.contains(Features::GLOW))];
        let (tested, untested) = (CompareFunction::GreaterEqual, CompareFunction::Always);
        let in_color_pass =
            |files, groups, test| Self { depth: Some((DEPTH, test, false)), ..cover(files, groups, colors) };
        let (frame, with_surfaces) = (&[&layouts.frame][..], &[&layouts.frame, &layouts.numbers][..]);
        let flat = |topology, test| Self {
            vertex: "place",
            buffers: vec![buffer::<Corner>(
                VertexStepMode::Vertex,
                &vertex_attr_array![0 => Float32x3, 1 => Float32x4, 2 => Float32x4],
            )],
            topology,
            ..in_color_pass(shaders!("scene", "flat"), frame, test)
        };
        let quads = |attributes: Vec<Buffer>, spec| Self {
            vertex: "place",
            buffers: attributes,
            topology: PrimitiveTopology::TriangleStrip,
            ..spec
        };
        let bloom = |fragment, target| Self {
            fragment: Some(fragment),
            ..cover(shaders!("cover", "bloom"), &[&layouts.one_image], &[target])
        };
        match program {
            Program::Scatter => quads(
                vec![buffer::<[u32; 3]>(VertexStepMode::Instance, &vertex_attr_array![0 => Uint32x3])],
                cover(shaders!("scatter"), &[&layouts.numbers], &[NUMBERS.into()]),
            ),
            Program::Joints => {
                cover(shaders!("scene", "table", "cover", "joints"), &[&layouts.posing], &[NUMBERS; 3].map(Into::into))
            }
            Program::ClearShadows => Self {
                vertex: "cover_farthest",
                fragment: None,
                depth: Some((SHADOW, untested, true)),
                ..cover(shaders!("cover"), &[], &[])
            },
            Program::Mesh(pass, sides) => in_color_pass(&[], frame, tested).mesh(pass, sides, layouts),
            Program::Sky => in_color_pass(shaders!("scene", "cover", "sky"), frame, tested),
            Program::Contact => quads(
                vec![buffer::<Patch>(
                    VertexStepMode::Instance,
                    &vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Uint32],
                )],
                in_color_pass(shaders!("scene", "surfaces", "contact"), with_surfaces, untested),
            ),
            Program::Outline => {
                in_color_pass(shaders!("scene", "table", "cover", "surfaces", "outline"), with_surfaces, untested)
            }
            Program::Triangles => flat(PrimitiveTopology::TriangleList, tested),
            Program::Lines { on_top } => flat(PrimitiveTopology::LineList, if on_top { untested } else { tested }),
            Program::HalveGlow => bloom("halve", BLOOM.into()),
            Program::DoubleGlow => bloom("double", blended(BLOOM)),
            Program::Effects => cover(
                shaders!("scene", "table", "cover", "effects"),
                &[&layouts.frame, &layouts.two_images],
                &[COLOR.into()],
            ),
            Program::Window(format) => {
                quads(Vec::new(), cover(shaders!("window"), &[&layouts.two_images], &[blended(format)]))
            }
        }
    }

    fn mesh(self, pass: MeshPass, sides: Sides, layouts: &'a Layouts) -> Self {
        let has = |feature| self.features.contains(feature);
        let unblended = |write_mask| vec![ColorTargetState { write_mask, ..COLOR.into() }; self.targets.len()];
        let targets = match pass {
            // Its alpha is how much it covers, and no part of the picture.
            MeshPass::Opaque if has(Features::COVERAGE) => unblended(ColorWrites::COLOR),
            MeshPass::Opaque => unblended(ColorWrites::ALL),
            MeshPass::DepthOnly => unblended(ColorWrites::empty()),
            MeshPass::Blended => self.targets.clone(),
            MeshPass::Surfaces => vec![SURFACES.into()],
            MeshPass::Shadow | MeshPass::StippledShadow => Vec::new(),
        };
        let depth = match pass {
            MeshPass::Shadow | MeshPass::StippledShadow => (SHADOW, CompareFunction::Less, true),
            _ => (DEPTH, CompareFunction::GreaterEqual, pass != MeshPass::Blended),
        };

        let all = vertex_attr_array![0 => Uint32x4, 2 => Uint32x4, 3 => Float32x2, 4 => Uint16x4, 5 => Float32x4];
        let used =
            [true, !has(Features::DEPTH), has(Features::TEXTURED), has(Features::WEIGHTED), has(Features::WEIGHTED)];
        let attributes: Vec<_> =
            all.into_iter().zip(used).filter_map(|(own, is_used)| is_used.then_some(own)).collect();
        let mut buffers = vec![
            buffer::<PackedVertex>(VertexStepMode::Vertex, &attributes),
            buffer::<Instance>(VertexStepMode::Instance, &vertex_attr_array![1 => Uint32x4]),
        ];
        buffers.extend(
            has(Features::MORPHED)
                .then(|| buffer::<[u32; 2]>(VertexStepMode::Vertex, &vertex_attr_array![6 => Uint32x2])),
        );
        let groups = vec![
            Some(&layouts.frame),
            has(Features::TEXTURED).then_some(if has(Features::MAPPED) { &layouts.maps } else { &layouts.image }),
            has(Features::MORPHED).then_some(&layouts.numbers),
            has(Features::SUN_SHADOWS).then_some(&layouts.shadow),
        ];
        Self {
            files: match pass {
                MeshPass::Shadow => shaders!("scene", "table", "skin"),
                _ => shaders!("scene", "table", "skin", "shadow", "lighting", "mesh"),
            },
            vertex: "place",
            fragment: self.fragment.filter(|_| pass != MeshPass::Shadow),
            groups,
            buffers,
            cull: match sides {
                Sides::Front => Some(wgpu::Face::Back),
                Sides::Back => Some(wgpu::Face::Front),
                Sides::Both => None,
            },
            depth: Some(depth),
            targets,
            ..self
        }
    }

    pub fn compile(self, device: &wgpu::Device) -> wgpu::RenderPipeline {
        let source = wgpu::ShaderSource::Wgsl(self.features.shader(self.files).into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let layout =
            wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts: &self.groups, immediate_size: 0 };
        let buffers: Vec<_> = (self.buffers.iter())
            .map(|&(stride, step_mode, ref attributes)| {
                Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes })
            })
            .collect();
        let targets: Vec<_> = self.targets.into_iter().map(Some).collect();
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(self.vertex),
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            fragment: self.fragment.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            primitive: wgpu::PrimitiveState { topology: self.topology, cull_mode: self.cull, ..Default::default() },
            depth_stencil: self.depth.map(|(format, test, write)| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(write),
                depth_compare: Some(test),
                stencil: Default::default(),
                // Keeps a wall that the sun grazes from shading the ground at its foot.
                bias: wgpu::DepthBiasState {
                    slope_scale: if format == SHADOW { 1.5 } else { 0.0 },
                    ..Default::default()
                },
            }),
            multisample: wgpu::MultisampleState {
                count: if self.features.contains(Features::SMOOTH) { SAMPLES } else { 1 },
                alpha_to_coverage_enabled: self.features.contains(Features::COVERAGE),
                ..Default::default()
            },
            multiview_mask: None,
            cache: None,
        })
    }
}
