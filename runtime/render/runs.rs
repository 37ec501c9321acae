//! A drawable as runs of sections that can each be drawn at once.
//!
//! A section's colours come from the table, not from the pipeline, so neighbouring sections are one draw whatever
//! their materials, and bodies share it however they are recoloured. Only a texture, a blend or a gap splits it.

use glam::Vec3;

use super::gpu::Gpu;
use super::images::{ImageKey, Images};
use super::meshes::Meshes;
use super::pipelines::{Features, MeshPass, Sides};
use super::table::{Table, Texel};
use crate::assets::material::{Alpha, Material};
use crate::assets::scene::picture::{Lighting, Picture};
use crate::frame::{Drawable, Mirrored, Submesh};

/// An alpha of 1 in a cutoff's 16 bits, as in `mesh.wgsl`. It keeps 8-bit alphas exact, and leaves room above.
const FULL_ALPHA: f32 = 255.0 * 256.0;

/// All that the instances of one draw have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Batch {
    pub mesh: u64,
    pub indices: (u32, u32),
    pub image: Option<ImageKey>,
    /// Those that the mesh and its material ask for.
    pub features: Features,
    pub sides: Sides,
    pub pass: MeshPass,
}

/// Sections of one piece.
pub struct Run {
    batch: Batch,
    pub piece: usize,
    /// Where the piece's joints start among the body's, and its materials in the table.
    pub joints: u32,
    pub materials: u32,
    /// For a blended section, the piece's joint and the point by which it is sorted.
    pub anchor: (usize, Vec3),
    /// The sky, and what is inside out as a room is, let the sun in.
    pub casts: bool,
    /// Whether its materials are nothing but lit colours.
    pub is_plain: bool,
}

/// What makes runs, and uploads what they need.
pub struct RunMaker<'a> {
    pub gpu: &'a Gpu,
    pub meshes: &'a mut Meshes,
    pub images: &'a mut Images,
    pub picture: &'a Picture,
}

impl RunMaker<'_> {
    /// Puts the drawable's materials in the table.
    pub fn runs(&mut self, drawable: &Drawable, table: &mut Table) -> Vec<Run> {
        let (mut runs, mut joints, mut submeshes) = (Vec::<Run>::new(), 0, drawable.submeshes.iter().peekable());
        let lighting = self.picture.lighting;
        for (piece, geometry) in drawable.geometries.iter().enumerate() {
            let (materials, first) = (table.end(), table.texels.len());
            while let Some(Submesh { section, material, .. }) = submeshes.next_if(|submesh| submesh.piece == piece) {
                let (own, info) =
                    (&geometry.sections[*section], self.meshes.add(self.gpu, geometry).sections[*section]);
                let emissive = match &material.finish.emissive_map {
                    Some((map, color)) if lighting != Lighting::Plain && map.texture().is_some() => *color,
                    _ => material.emissive,
                };
                // A plain colour has nothing to be combined with, and is spared the conversions.
                let is_color = material.texture.is_none() && emissive == Vec3::ZERO;
                let linear = lighting == Lighting::Physical || own.mixes_colors || material.linear_light && !is_color;
                let image = self.images.add(self.gpu, material, linear, self.picture);
                table.texels.resize(first + 2 * section, [0; 4]);
                table.push(&pack_material(material, emissive, image.is_some_and(|image| image.has_normal_map())));
                let features = Features::WEIGHTED.when(info.weighted)
                    | Features::TEXTURED.when(image.is_some())
                    | Features::MAPPED.when(image.is_some_and(|image| image.has_maps()))
                    | Features::CUTOUT.when(matches!(material.alpha, Alpha::Cutout(_)))
                    | Features::LINEAR.when(linear);
                let batch = Batch {
                    mesh: geometry.id,
                    indices: (own.indices.start, own.indices.end),
                    image,
                    features,
                    sides: if material.two_sided { Sides::Both } else { Sides::Front },
                    pass: if material.alpha == Alpha::Blend { MeshPass::Blended } else { MeshPass::Opaque },
                };
                let casts = material.fog && !own.is_flipped;
                let is_plain = is_color && material.fog && !material.unlit && Features::WEIGHTED.contains(features);
                match runs.last_mut() {
                    _ if own.indices.is_empty() => {}
                    Some(run) if (run.piece, run.casts) == (piece, casts) && run.batch.goes_on_with(batch) => {
                        run.batch.indices.1 = own.indices.end;
                        run.is_plain &= is_plain;
                    }
                    _ => {
                        let anchor = (info.joint, info.center);
                        runs.push(Run { batch, piece, joints, materials, anchor, casts, is_plain });
                    }
                }
            }
            joints += geometry.joints.len() as u32;
        }
        runs
    }
}

impl Run {
    pub fn triangles(&self) -> usize {
        (self.batch.indices.1 - self.batch.indices.0) as usize / 3
    }

    /// As the camera sees it.
    pub fn batch(&self, mirrored: Mirrored) -> Batch {
        let sides = match (self.batch.sides, mirrored) {
            (Sides::Both, _) | (_, Mirrored::Some) => Sides::Both,
            (_, Mirrored::None) => Sides::Front,
            (_, Mirrored::All) => Sides::Back,
        };
        Batch { sides, ..self.batch }
    }

    /// Both sides cast, so that a roof of one plane does too.
    pub fn shadow(&self, is_fading: bool) -> Batch {
        let batch = Batch { sides: Sides::Both, ..self.batch };
        if batch.pass == MeshPass::Blended || batch.features.contains(Features::CUTOUT) || is_fading {
            return Batch { pass: MeshPass::StippledShadow, ..batch };
        }
        Batch { pass: MeshPass::Shadow, image: None, features: batch.features & Features::WEIGHTED, ..batch }
    }

    /// As the pass that finds the nearest surfaces draws it.
    pub fn surface(&self, mirrored: Mirrored) -> Batch {
        let batch = Batch { pass: MeshPass::Surfaces, ..self.batch(mirrored) };
        match batch.features.contains(Features::CUTOUT) {
            true => batch,
            false => Batch { image: None, features: batch.features & Features::WEIGHTED, ..batch },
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
}

/// As `skin.wgsl` unpacks it. First the albedo; the emissive hue with the roughness; the emissive strength; and the
/// flags, how metallic it is and the cutoff. Then the grid, and the normal map's scale.
fn pack_material(material: &Material, emissive: Vec3, has_normal_map: bool) -> [Texel; 2] {
    let (finish, strength) = (&material.finish, emissive.max_element().max(1e-9));
    let byte = |part: f32| (part * 255.0).round() as u8;
    let cutoff = if let Alpha::Cutout(cutoff) = material.alpha { (cutoff * FULL_ALPHA).round() as u16 } else { 0 };
    let bits = [material.unlit, material.two_sided, material.alpha != Alpha::Blend, material.fog];
    let flags = bits.into_iter().rev().fold(0, |flags, bit| flags << 1 | u32::from(bit));
    let normal_scale = finish.normal_map.as_ref().filter(|_| has_normal_map).map_or(0.0, |(_, scale)| *scale);
    [
        [
            u32::from_le_bytes(material.albedo.0),
            u32::from_le_bytes((emissive / strength).extend(finish.roughness).to_array().map(byte)),
            strength.to_bits(),
            u32::from(cutoff) << 16 | u32::from(byte(finish.metallic)) << 8 | flags,
        ],
        [material.grid[0], material.grid[1], normal_scale.to_bits(), 0],
    ]
}
