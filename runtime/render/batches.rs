//! Sorts a frame's bodies into instanced draws.
//!
//! A section's colours come from the table, not from the pipeline, so neighbouring sections are one draw whatever
//! their materials, and bodies share it however they are recoloured. Only a texture, a blend or a gap splits it.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use rustc_hash::FxHashMap;

use super::blended::{self, BlendSorter, Blended, Step};
use super::contact::{self, Patch};
use super::flat::Corner;
use super::gpu::Gpu;
use super::pipelines::{MeshPass, Sides, Style};
use super::store::{GpuAssets, ImageKey};
use super::sun::SunView;
use crate::assets::material::{Alpha, Material, grid_cell};
use crate::frame::{Body, Drawable, Frame, Mirrored, Submesh};

/// An alpha of 1 in a cutoff's 16 bits, as in `mesh.wgsl`. It keeps 8-bit alphas exact, and leaves room above.
const FULL_ALPHA: f32 = 255.0 * 256.0;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Instance {
    matrices: u32,
    materials: u32,
    body: u32,
    tint: Vec3,
    opacity: f32,
    glow: f32,
    cell: [u32; 2],
}

/// All that the instances of one draw have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Batch {
    pub mesh: u64,
    pub indices: (u32, u32),
    pub image: Option<ImageKey>,
    pub style: Style,
    pub pass: MeshPass,
}

pub struct Draw {
    pub batch: Batch,
    pub instances: Range<u32>,
}

/// Sections of one piece that can be drawn at once.
struct Run {
    batch: Batch,
    /// Where the piece's joints start among the body's, and its materials in the table.
    joints: usize,
    materials: u32,
    /// For a blended section, the joint and point by which it is sorted.
    anchor: (usize, Vec3),
    /// The sky, and what is inside out as a room is, let the sun in.
    casts: bool,
    /// The bucket that it last went to in the camera's pass and the sun's. Most bodies go to the same.
    recent: [Option<(Batch, usize)>; 2],
}

#[derive(Default)]
pub struct DrawList {
    /// Three rows for each of the frame's joints, then the materials.
    pub table: Vec<[u32; 4]>,
    pub instances: Vec<Instance>,
    pub patches: Vec<Patch>,
    pub corners: Vec<Corner>,
    pub shadows: Vec<Draw>,
    pub opaque: Vec<Draw>,
    pub blended: Vec<Step>,
    pub triangles: usize,
}

/// Instances by batch, in the order in which the batches were first met.
#[derive(Default)]
struct Buckets {
    numbers: FxHashMap<Batch, usize>,
    buckets: Vec<(Batch, Vec<Instance>)>,
}

impl Buckets {
    fn add(&mut self, batch: Batch, instance: Instance, recent: &mut Option<(Batch, usize)>) {
        let number = recent.filter(|(known, _)| *known == batch).map(|(_, number)| number).unwrap_or_else(|| {
            *self.numbers.entry(batch).or_insert_with(|| {
                self.buckets.push((batch, Vec::new()));
                self.buckets.len() - 1
            })
        });
        *recent = Some((batch, number));
        self.buckets[number].1.push(instance);
    }

    fn into_draws(self, all: &mut Vec<Instance>) -> Vec<Draw> {
        let draw = |(batch, instances): (Batch, Vec<Instance>)| {
            let first = all.len() as u32;
            all.extend(instances);
            Draw { batch, instances: first..all.len() as u32 }
        };
        self.buckets.into_iter().map(draw).collect()
    }
}

impl DrawList {
    pub fn build(&mut self, frame: &Frame, sun: Option<&SunView>, store: &mut GpuAssets, gpu: &Gpu) {
        self.table.clear();
        self.instances.clear();
        self.triangles = 0;
        self.table.extend_from_slice(bytemuck::cast_slice(&frame.joints));
        self.patches = contact::patches(frame);
        let mut runs: Vec<Vec<Run>> = frame.drawables.iter().map(|drawable| self.runs(drawable, store, gpu)).collect();

        let (mut opaque, mut shadows, mut sorter) = (Buckets::default(), Buckets::default(), BlendSorter::new(frame));
        for (number, body) in frame.bodies.iter().enumerate() {
            let sides = match body.mirrored {
                Mirrored::None => Sides::Front,
                Mirrored::Some => Sides::Both,
                Mirrored::All => Sides::Back,
            };
            for run in &mut runs[body.drawable] {
                let (mut batch, instance) = (run.batch, run.instance(number, body));
                if run.casts && sun.is_some_and(|sun| sun.takes(body)) {
                    shadows.add(batch.shadow(body), instance, &mut run.recent[1]);
                }
                if !body.seen {
                    continue;
                }
                self.triangles += (batch.indices.1 - batch.indices.0) as usize / 3;
                batch.style.sides = if batch.style.sides == Sides::Both { Sides::Both } else { sides };
                if batch.pass == MeshPass::Blended {
                    let center = frame.joints[body.joints + run.anchor.0].affine().transform_point3(run.anchor.1);
                    sorter.add_blended(body, center, Blended::Mesh(batch, instance));
                } else if body.params.opacity < 1.0 {
                    sorter.add_fading(body, batch, instance);
                } else {
                    opaque.add(batch, instance, &mut run.recent[0]);
                }
            }
        }
        self.shadows = shadows.into_draws(&mut self.instances);
        self.opaque = opaque.into_draws(&mut self.instances);
        self.corners.clear();
        self.blended = blended::steps(sorter, &mut self.instances, &mut self.corners);
    }

    /// Uploads what a drawable needs, and puts its materials in the table.
    fn runs(&mut self, drawable: &Drawable, store: &mut GpuAssets, gpu: &Gpu) -> Vec<Run> {
        let (mut runs, mut joints, mut submeshes) = (Vec::<Run>::new(), 0, drawable.submeshes.iter().peekable());
        for (number, piece) in drawable.pieces().iter().enumerate() {
            let (geometry, materials) = (&piece.geometry, self.table.len());
            while let Some(&Submesh { section, ref material, .. }) =
                submeshes.next_if(|submesh| submesh.piece == number)
            {
                // A plain colour has nothing to be combined with, and is spared the conversions.
                let is_plain = material.texture.is_none() && material.emissive == Vec3::ZERO;
                let linear = geometry.sections[section].mixes_colors || material.linear_light && !is_plain;
                let image = store.add_image(gpu, material, linear);
                let info = store.add_mesh(gpu, geometry).sections[section];
                self.table.resize(materials + section, [0; 4]);
                self.table.push(pack_material(material));
                let indices = &geometry.sections[section].indices;
                let style = Style {
                    weighted: info.weighted,
                    textured: image.is_some(),
                    cutout: matches!(material.alpha, Alpha::Cutout(_)),
                    linear,
                    sides: if material.two_sided { Sides::Both } else { Sides::Front },
                };
                let pass = if material.alpha == Alpha::Blend { MeshPass::Blended } else { MeshPass::Opaque };
                let batch = Batch { mesh: geometry.id, indices: (indices.start, indices.end), image, style, pass };
                let casts = material.fog && !geometry.sections[section].is_flipped;
                match runs.last_mut() {
                    Some(run) if (run.joints, run.casts) == (joints, casts) && run.batch.goes_on_with(batch) => {
                        run.batch.indices.1 = indices.end
                    }
                    _ => {
                        let anchor = (joints + info.joint, info.center);
                        runs.push(Run { batch, joints, materials: materials as u32, anchor, casts, recent: [None; 2] });
                    }
                }
            }
            joints += piece.joints.len();
        }
        runs
    }
}

impl Run {
    fn instance(&self, number: usize, body: &Body) -> Instance {
        let (params, grid) = (body.params, self.batch.image.map_or([1, 1], |image| image.grid));
        Instance {
            matrices: 3 * (body.joints + self.joints) as u32,
            materials: self.materials,
            body: number as u32,
            tint: params.tint,
            opacity: params.opacity,
            glow: params.glow,
            cell: [grid_cell(grid, params.frame), grid].map(|[x, y]| y << 16 | x),
        }
    }
}

impl Batch {
    /// Blended sections stay apart, to be sorted.
    fn goes_on_with(self, next: Self) -> bool {
        self.pass == MeshPass::Opaque
            && self.indices.1 == next.indices.0
            && self == Self { indices: self.indices, ..next }
    }

    /// Both sides cast, so that a roof of one plane does too.
    fn shadow(self, body: &Body) -> Self {
        let style = Style { sides: Sides::Both, ..self.style };
        if self.pass == MeshPass::Blended || self.style.cutout || body.params.opacity < 1.0 {
            return Self { pass: MeshPass::StippledShadow, style, ..self };
        }
        Self { pass: MeshPass::Shadow, image: None, style: Style { textured: false, linear: false, ..style }, ..self }
    }
}

/// A material as `mesh.wgsl` unpacks it: albedo, emissive hue, emissive strength, and flags under the cutoff.
fn pack_material(material: &Material) -> [u32; 4] {
    let strength = material.emissive.max_element().max(1e-9);
    let [red, green, blue] = (material.emissive / strength * 255.0).round().to_array().map(|channel| channel as u8);
    let cutoff = if let Alpha::Cutout(cutoff) = material.alpha { (cutoff * FULL_ALPHA).round() as u16 } else { 0 };
    let bits = [material.unlit, material.two_sided, material.alpha != Alpha::Blend, material.fog];
    let flags = bits.into_iter().rev().fold(0, |flags, bit| flags << 1 | u32::from(bit));
    [
        u32::from_le_bytes(material.albedo.0),
        u32::from_le_bytes([red, green, blue, 0]),
        strength.to_bits(),
        u32::from(cutoff) << 16 | flags,
    ]
}
