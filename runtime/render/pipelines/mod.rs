//! Every way of drawing. Each is compiled when it is first used, since that is most of the time a first frame takes.

mod layouts;
mod source;
mod spec;

use rustc_hash::FxHashMap;
use wgpu::TextureFormat;

use super::gpu::Gpu;
pub use layouts::Layouts;
pub use source::Features;
use spec::Spec;

/// Not an sRGB format: colours are stored and blended just as they were written.
pub const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// Half the memory to clear and fill, and still finer than the map's texels.
pub const SHADOW: TextureFormat = TextureFormat::Depth16Unorm;
/// WebGL2 can always draw into these three, and not always into floats.
pub const SURFACES: TextureFormat = TextureFormat::Rg32Uint;
pub const NUMBERS: TextureFormat = TextureFormat::Rgba32Uint;
pub const BLOOM: TextureFormat = TextureFormat::Rgb10a2Unorm;
/// In a pixel of a smooth picture. Every adapter has this many.
pub const SAMPLES: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Program {
    Scatter,
    Joints,
    /// Empties a part of the shadow atlas.
    ClearShadows,
    Mesh(MeshPass, Sides),
    Sky,
    Contact,
    Outline,
    Triangles,
    Lines {
        on_top: bool,
    },
    HalveGlow,
    DoubleGlow,
    Effects,
    Window(TextureFormat),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MeshPass {
    Opaque,
    /// Finds the nearest surface of a fading body, so that only that one is blended.
    DepthOnly,
    Blended,
    /// Notes the nearest surfaces, for contact shadows and outlines.
    Surfaces,
    Shadow,
    /// The shadow of what has holes, or lets light through.
    StippledShadow,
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

pub struct Pipelines {
    pub layouts: Layouts,
    compiled: FxHashMap<(Program, Features), wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        Self { layouts: Layouts::new(gpu), compiled: FxHashMap::default() }
    }

    pub fn get(&mut self, gpu: &Gpu, program: Program, features: Features) -> &wgpu::RenderPipeline {
        let compile = || Spec::of(program, features, &self.layouts).compile(&gpu.device);
        self.compiled.entry((program, features)).or_insert_with(compile)
    }

    pub fn count(&self) -> usize {
        self.compiled.len()
    }
}
