//! Finding a device, and turning its failures into errors.

use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use image::RgbaImage;
use wgpu::Backends;

use super::quiet::quietly;

#[cfg(not(target_os = "linux"))]
const NO_ADAPTER: &str = "no graphics adapter was found, and drawing needs Vulkan, OpenGL, Metal or Direct3D 12.\n\
    Installing the newest driver for the graphics card may mend that.";
#[cfg(target_os = "linux")]
const NO_ADAPTER: &str = "no graphics adapter was found, and drawing needs Vulkan, OpenGL, Metal or Direct3D 12.\n\
    A software driver will do, and needs no display:\n  \
    Debian, Ubuntu: sudo apt-get install mesa-vulkan-drivers libvulkan1\n  \
    Fedora:         sudo dnf install mesa-vulkan-drivers vulkan-loader\n  \
    Arch:           sudo pacman -S vulkan-swrast vulkan-icd-loader";

/// The least that a shader compiler can be asked for.
const TRIAL_SHADER: &str = "@vertex fn vertex() -> @builtin(position) vec4f { return vec4f(0, 0, 0, 1); }
    @fragment fn fragment() -> @location(0) vec4f { return vec4f(1); }";

/// The bits of the backends whose driver has refused a valid shader.
static REFUSED_A_SHADER: AtomicU32 = AtomicU32::new(0);

/// Why nothing could be drawn. It is the machine's fault, never the cart's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RenderError(pub String);

impl fmt::Display for RenderError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl std::error::Error for RenderError {}

/// The backends to try, in order. Starting GL is slow, so it waits until the others have failed. One that has refused a
/// shader comes last, so that a window's next device is of another.
pub fn backends() -> Vec<Backends> {
    let allowed = Backends::from_env().unwrap_or(Backends::all()) & wgpu::Instance::enabled_backend_features();
    let mut order = vec![Backends::VULKAN, Backends::METAL, Backends::DX12, Backends::GL];
    order.retain(|&backend| allowed.contains(backend));
    order.sort_by_key(|backend| backend.bits() & REFUSED_A_SHADER.load(Ordering::Relaxed) != 0);
    order
}

pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    pub is_software: bool,
    /// The first thing that went wrong. After it the device is of no use.
    failure: Arc<OnceLock<String>>,
}

impl Gpu {
    pub fn headless(backends: Vec<Backends>) -> Result<Self, RenderError> {
        first_that_works(backends, |backends| {
            Self::open(&instance(backends, wgpu::InstanceDescriptor::new_without_display_handle()), None)
        })
    }

    pub fn open(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Option<Self> {
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let wish = wgpu::RequestAdapterOptions { power_preference, compatible_surface: surface, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&wish)).ok()?;
        let limits = adapter.limits();
        let memory_hints = wgpu::MemoryHints::MemoryUsage;
        let wish = wgpu::DeviceDescriptor { required_limits: limits.clone(), memory_hints, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wish)).ok()?;

        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        let is_software = adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        if is_software {
            keep_freed_memory();
        }
        let backend = Backends::from(adapter.get_info().backend);
        device.on_uncaptured_error(Arc::new(move |error| {
            if matches!(error, wgpu::Error::Internal { .. }) {
                REFUSED_A_SHADER.fetch_or(backend.bits(), Ordering::Relaxed);
            }
            _ = on_error.set(match error {
                wgpu::Error::OutOfMemory { .. } => {
                    "the graphics device ran out of memory; draw less, or a smaller frame".into()
                }
                other => format!("the graphics device failed: {other}"),
            });
        }));
        device.set_device_lost_callback(move |_, why| _ = on_loss.set(format!("the graphics device was lost. {why}")));
        // Direct3D's shader compiler is a library of its own, which can be missing or too old on a working device.
        Some(Self { adapter, device, queue, limits, is_software, failure })
            .filter(|gpu| backend != Backends::DX12 || gpu.compiles())
    }

    fn compiles(&self) -> bool {
        let source = wgpu::ShaderSource::Wgsl(TRIAL_SHADER.into());
        let module = &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let targets = &[Some(wgpu::TextureFormat::Rgba8Unorm.into())];
        _ = self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets,
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        self.check().is_ok()
    }

    pub fn check(&self) -> Result<(), RenderError> {
        self.failure.get().map_or(Ok(()), |failure| Err(RenderError(failure.trim().into())))
    }

    pub fn check_size(&self, [width, height]: [u32; 2]) -> Result<(), RenderError> {
        let most = self.limits.max_texture_dimension_2d;
        if width.min(height) == 0 || width.max(height) > most {
            return Err(RenderError(format!("this adapter draws 1 to {most} pixels a side, not {width} × {height}")));
        }
        Ok(())
    }

    pub fn wait(&self) -> Result<(), RenderError> {
        self.check()?;
        // wgpu's own `poll` panics when the device is lost during the wait; its core returns the error.
        if let Some(Err(error)) = self.device.as_core().map(|core| core.poll(wgpu::wgt::PollType::wait_indefinitely()))
        {
            _ = self.failure.set(format!("the graphics device failed: {error}"));
        }
        self.check()
    }

    pub fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    pub fn filled_buffer(&self, bytes: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let buffer = self.buffer(bytes.len().max(4) as u64, usage);
        self.queue.write_buffer(&buffer, 0, bytes);
        buffer
    }

    /// With a number of mipmap levels, and of samples in a pixel.
    pub fn texture(
        &self,
        size: [u32; 2],
        [levels, samples]: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: extent(size),
            mip_level_count: levels,
            sample_count: samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        self.device.create_texture(&descriptor).create_view(&Default::default())
    }

    /// A texture that shaders read and [`Gpu::write`] fills.
    pub fn input_texture(&self, size: [u32; 2], levels: u32, format: wgpu::TextureFormat) -> wgpu::TextureView {
        self.texture(size, [levels, 1], format, wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST)
    }

    /// Fills the top left of one level with whole rows of `bytes`.
    pub fn write(&self, view: &wgpu::TextureView, level: u32, size: [u32; 2], bytes: &[u8]) {
        let target = wgpu::TexelCopyTextureInfo { mip_level: level, ..view.texture().as_image_copy() };
        self.queue.write_texture(target, bytes, rows_of((bytes.len() / size[1] as usize) as u32), extent(size));
    }

    /// Fills a texture of 16-byte texels row by row, from the row `first` on.
    pub fn write_rows(&self, view: &wgpu::TextureView, first: u32, texels: &[[u32; 4]]) {
        let width = view.texture().width();
        let (whole, rest) = texels.split_at(texels.len() - texels.len() % width as usize);
        let rows = whole.len() as u32 / width;
        for (y, size, texels) in [(first, [width, rows], whole), (first + rows, [rest.len() as u32, 1], rest)] {
            if !texels.is_empty() {
                let origin = wgpu::Origin3d { x: 0, y, z: 0 };
                let target = wgpu::TexelCopyTextureInfo { origin, ..view.texture().as_image_copy() };
                self.queue.write_texture(target, bytemuck::cast_slice(texels), rows_of(16 * size[0]), extent(size));
            }
        }
    }

    pub fn bind(&self, layout: &wgpu::BindGroupLayout, resources: &[wgpu::BindingResource]) -> wgpu::BindGroup {
        let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = resources.iter().cloned().zip(0..).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    /// Waits for an RGBA texture's pixels.
    pub fn read(&self, texture: &wgpu::Texture) -> Result<RgbaImage, RenderError> {
        let (width, height) = (texture.width(), texture.height());
        let stride = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.buffer(u64::from(stride) * u64::from(height), wgpu::BufferUsages::MAP_READ);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let target = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: rows_of(stride) };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
        self.queue.submit([encoder.finish()]);
        self.check()?;
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.wait()?;
        let rows = buffer
            .get_mapped_range(..)
            .map_err(|error| RenderError(format!("the frame cannot be read back: {error}")))?;
        let mut picture = RgbaImage::new(width, height);
        for (row, padded) in picture.chunks_exact_mut(width as usize * 4).zip(rows.chunks(stride as usize)) {
            row.copy_from_slice(&padded[..row.len()]);
        }
        Ok(picture)
    }
}

pub fn instance(backends: Backends, usual: wgpu::InstanceDescriptor) -> wgpu::Instance {
    let flags = wgpu::InstanceFlags::empty().with_env();
    wgpu::Instance::new(wgpu::InstanceDescriptor { backends, flags, ..usual })
}

pub fn first_that_works<T>(backends: Vec<Backends>, open: impl FnMut(Backends) -> Option<T>) -> Result<T, RenderError> {
    quietly(|| backends.into_iter().find_map(open)).ok_or_else(|| match std::env::var("WGPU_BACKEND") {
        Ok(chosen) => {
            RenderError(format!("{NO_ADAPTER}\nOnly {chosen:?} was tried; unset WGPU_BACKEND to try them all."))
        }
        Err(_) => RenderError(NO_ADAPTER.into()),
    })
}

fn extent([width, height]: [u32; 2]) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}

fn rows_of(bytes: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(bytes), rows_per_image: None }
}

/// llvmpipe frees megabytes after each draw. To hand them to the system and fault them in again can double a frame's time.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn keep_freed_memory() {
    // SAFETY: it only sets how much glibc keeps in hand, under the allocator's lock.
    unsafe { libc::mallopt(libc::M_TOP_PAD, 64 << 20) };
}
