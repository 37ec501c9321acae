//! All that one picture shows. It owns what it needs, so it can outlive its tick, and is read from a world by a
//! [`FrameBuilder`] or, for sheets and the editor, put together by hand.

mod builder;
mod contact;
mod cull;
mod drawable;
mod drawable_cache;
mod interpolate;
mod joints;
#[cfg(test)]
mod tests;
mod transform_cache;

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

pub use builder::FrameBuilder;
pub use drawable::{Drawable, DrawableOptions, Submesh};
pub use joints::Mirrored;

use crate::anim::BoneMatrix;
use crate::assets::color::Color;
use crate::assets::view::Environment;
use crate::mesh::Aabb;
use crate::world::camera::{Camera, aspect};
use crate::world::hud::Hud;
pub use crate::world::{Identity, Ribbon, Sprite};

#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub size: [u32; 2],
    /// Counts the scenes that have been entered.
    pub scene: u64,
    pub camera: Camera,
    pub environment: Environment,
    pub drawables: Vec<Arc<Drawable>>,
    pub bodies: Vec<Body>,
    /// Every body's bones, in its model's space.
    pub bones: Vec<BoneMatrix>,
    /// For every joint of every body's pieces, what takes a vertex to the world.
    pub joints: Vec<BoneMatrix>,
    pub lamps: Vec<Lamp>,
    pub contact_shadows: Vec<ContactShadow>,
    pub sprites: Vec<Sprite>,
    pub ribbons: Vec<Ribbon>,
    pub lines: Vec<Line>,
    pub hud: Hud,
}

/// A figure in a place and a pose.
#[derive(Clone, Debug)]
pub struct Body {
    pub identity: Identity,
    /// An index into the frame's drawables.
    pub drawable: usize,
    pub matrix: Affine3A,
    /// The id of its parent, and the bone that it rides.
    pub mount: Option<(u64, Option<usize>)>,
    pub bones: Range<usize>,
    /// Where its joints start.
    pub joints: usize,
    /// In the world, as posed.
    pub bounds: Aabb,
    pub mirrored: Mirrored,
    /// False when only its shadow can be in view.
    pub seen: bool,
    pub params: InstanceParams,
}

/// What a body has for itself, on top of the drawable that it shares.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InstanceParams {
    pub tint: Vec3,
    pub opacity: f32,
    /// Bodies that share this fade as one solid thing, so that none shows through another.
    pub fades_with: u64,
    pub glow: f32,
    pub frame: i32,
    pub layer: i32,
}

impl Default for InstanceParams {
    fn default() -> Self {
        Self { tint: Vec3::ONE, opacity: 1.0, fades_with: 0, glow: 1.0, frame: 0, layer: 0 }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    pub identity: Identity,
    pub position: Vec3,
    pub radius: f32,
    /// Times its intensity.
    pub color: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub struct ContactShadow {
    pub identity: Identity,
    /// The middle of the caster's underside.
    pub position: Vec3,
    /// No level surface higher than this above `position` is shaded.
    pub headroom: f32,
    /// Nor any lower than this below it, which is a little past the first floor.
    pub depth: f32,
    pub radius: f32,
    pub opacity: f32,
    /// The body that casts it, and so is spared.
    pub body: Option<usize>,
}

impl ContactShadow {
    /// The drop at which it has faded away.
    pub fn reach(&self) -> f32 {
        Self::reach_of(self.radius)
    }

    fn reach_of(radius: f32) -> f32 {
        2.0 + 4.0 * radius
    }

    /// How far below its floor it still falls, on a slope or a step.
    fn spill(&self) -> f32 {
        0.25 + self.radius
    }

    /// Around all that it can fall on, slopes included.
    pub fn bounds(&self) -> Aabb {
        let around = |height: f32| Vec3::new(self.radius, height, self.radius);
        Aabb::new(self.position - around(self.depth), self.position + around(self.headroom + self.radius))
    }
}

/// A line in the world, one pixel wide.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub from: Vec3,
    pub to: Vec3,
    pub color: Color,
    /// Whether it shows through what is in front of it.
    pub on_top: bool,
}

impl Frame {
    pub fn new(size: [u32; 2], camera: Camera) -> Self {
        Self { size, camera, ..Self::default() }
    }

    /// The height of the lowest thing drawn.
    pub fn lowest(&self) -> f32 {
        self.bodies.iter().map(|body| body.bounds.min.y).fold(f32::INFINITY, f32::min)
    }

    pub fn aspect(&self) -> f32 {
        aspect(self.size)
    }

    /// How far from the camera the sun's shadows reach, if it casts any.
    pub fn shadow_distance(&self) -> Option<f32> {
        let (sun, camera) = (self.environment.sun, self.camera);
        let usual = if camera.ortho { camera.far } else { (4.0 * camera.position.distance(camera.target)).max(30.0) };
        let unfogged = self.environment.fog.map_or(f32::INFINITY, |fog| fog.far * 1.2);
        sun.shadows.then(|| sun.shadow_distance.unwrap_or(usual).min(unfogged).min(camera.far * 1.2))
    }

    /// Adds a figure with its bones in the model's space.
    pub fn add_figure(&mut self, drawable: Drawable, matrix: Affine3A, bones: &[Affine3A], params: InstanceParams) {
        self.drawables.push(Arc::new(drawable));
        self.bones.extend(bones.iter().copied().map(BoneMatrix::from));
        self.add_body(self.drawables.len() - 1, matrix, self.bones.len() - bones.len(), params);
        self.place_joints(self.bodies.len() - 1);
    }

    /// Adds the twelve edges of a box.
    pub fn add_box(&mut self, bounds: Aabb, matrix: &Affine3A, color: Color) {
        let corners = bounds.corners().map(|corner| matrix.transform_point3(corner));
        for (corner, &from) in corners.iter().enumerate().filter(|_| !bounds.is_empty()) {
            let ends = [1, 2, 4].into_iter().filter(|axis| corner & axis == 0).map(|axis| corners[corner | axis]);
            self.lines.extend(ends.map(|to| Line { from, to, color, on_top: true }));
        }
    }

    /// Its bones are the frame's last, from `first_bone` on. Its joints are still to be placed.
    fn add_body(&mut self, drawable: usize, matrix: Affine3A, first_bone: usize, params: InstanceParams) -> &mut Body {
        self.bodies.push_mut(Body {
            identity: Identity::default(),
            drawable,
            matrix,
            mount: None,
            bones: first_bone..self.bones.len(),
            joints: 0,
            bounds: Aabb::default(),
            mirrored: Mirrored::None,
            seen: true,
            params,
        })
    }
}
