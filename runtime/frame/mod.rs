//! All that one picture shows. It owns what it needs, so it can outlive its tick, and is read from a world by a
//! [`FrameBuilder`] or, for sheets and the editor, put together by hand.

mod bounds;
mod builder;
mod cascades;
mod contact;
mod crowd;
mod cull;
mod drawable;
mod drawable_cache;
mod gizmos;
mod motion;
mod record;
mod simplify;
#[cfg(test)]
mod tests;
mod transform_cache;

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{Affine3A, Vec3};

pub use bounds::Mirrored;
pub use builder::FrameBuilder;
pub use cascades::{Cascade, MOST_CASCADES, next_step};
pub use crowd::{Crowd, Group, Groups, Records};
pub use drawable::{Drawable, DrawableOptions, Submesh};
pub use motion::Motion;
pub use record::{Pose, Record};

use crate::anim::BoneMatrix;
use crate::assets::color::Color;
use crate::assets::scene::look::{LookSpec, Outline};
use crate::assets::scene::view::Environment;
use crate::mesh::Aabb;
use crate::world::Inherited;
use crate::world::camera::{Camera, aspect};
use crate::world::hud::Hud;
pub use crate::world::{Identity, Ribbon, Sprite};

#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub size: [u32; 2],
    /// Counts its builder's frames from 1.
    pub number: u32,
    /// In seconds of game time: its tick's, and how long after the tick before that is.
    pub time: f64,
    pub dt: f64,
    /// `None` if it can't be shown between ticks.
    pub before: Option<Arc<motion::PreviousTick>>,
    /// The part of the last tick that the GPU takes back.
    pub rewind: f32,
    pub camera: Camera,
    pub environment: Environment,
    /// Those that the GPU poses. They are not among the bodies.
    pub crowd: Option<Crowd>,
    pub drawables: Vec<Arc<Drawable>>,
    pub bodies: Vec<Body>,
    /// Every body's bones, in its model's space.
    pub bones: Vec<BoneMatrix>,
    /// Every body's morph weights, each with its index in the figure's, in that order.
    pub weights: Vec<(usize, f32)>,
    pub lamps: Vec<Lamp>,
    pub contact_shadows: Vec<ContactShadow>,
    pub sprites: Vec<Sprite>,
    pub ribbons: Vec<Ribbon>,
    pub lines: Vec<Line>,
    pub hud: Hud,
}

/// A figure in a place, and in a pose that the processor has made.
#[derive(Clone, Debug)]
pub struct Body {
    pub identity: Identity,
    /// An index into the frame's drawables.
    pub drawable: usize,
    pub matrix: Affine3A,
    pub motion: Motion,
    /// Whether it, or a bone of it, was elsewhere in the tick before.
    pub has_moved: bool,
    /// The id of its parent, and the bone that it rides.
    pub mount: Option<(u64, Option<usize>)>,
    pub bones: Range<usize>,
    pub weights: Range<usize>,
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
    /// Opaque: its alpha is in `opacity`.
    pub tint: Color,
    pub opacity: f32,
    /// Bodies that share this fade as one solid thing, so that none shows through another.
    pub fades_with: u64,
    pub glow: f32,
    pub frame: i32,
    pub layer: i32,
    pub flash: Option<Color>,
    pub outline: Option<Outline>,
}

impl Default for InstanceParams {
    fn default() -> Self {
        Self::of(&LookSpec::default(), Inherited::ROOT)
    }
}

impl InstanceParams {
    fn of(look: &LookSpec, inherited: Inherited) -> Self {
        Self {
            tint: look.color.with_alpha(255),
            opacity: inherited.opacity * (f32::from(look.color.0[3]) / 255.0),
            fades_with: inherited.fades_with,
            glow: look.glow,
            frame: look.frame,
            layer: look.layer,
            flash: look.flash,
            outline: look.outline,
        }
    }

    /// Whether it changes the colour of a material that has no glow.
    pub fn is_painted(&self) -> bool {
        self.tint != Color::WHITE || self.opacity < 1.0 || self.flash.is_some()
    }

    /// 0 for none.
    pub fn outline_width(&self) -> f32 {
        self.outline.map_or(0.0, |outline| outline.width)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    pub identity: Identity,
    pub position: Vec3,
    /// In the last tick.
    pub moved: Vec3,
    pub radius: f32,
    /// Times its intensity.
    pub color: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub struct ContactShadow {
    pub identity: Identity,
    /// The middle of the caster's underside.
    pub position: Vec3,
    /// In the last tick.
    pub moved: Vec3,
    /// No level surface higher than this above `position` is shaded.
    pub headroom: f32,
    /// Nor any lower than this below it, which is a little past the first floor.
    pub depth: f32,
    pub radius: f32,
    pub opacity: f32,
    /// What casts it, and so is spared.
    pub caster: Option<Caster>,
}

#[derive(Clone, Copy, Debug)]
pub enum Caster {
    /// An index into the frame's bodies.
    Body(usize),
    /// The number of a record of the crowd.
    Member(u32),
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
        let crowd = self.crowd.as_ref().map_or(f32::INFINITY, |crowd| crowd.groups.lowest);
        self.bodies.iter().map(|body| body.bounds.min.y).fold(crowd, f32::min)
    }

    pub fn aspect(&self) -> f32 {
        aspect(self.size)
    }

    /// Adds a figure with its bones in the model's space, and the weights of its morphs.
    pub fn add_figure(&mut self, drawable: Drawable, matrix: Affine3A, bones: &[Affine3A], weights: &[(usize, f32)]) {
        self.drawables.push(Arc::new(drawable));
        self.bones.extend(bones.iter().copied().map(BoneMatrix::from));
        self.add_body(
            self.drawables.len() - 1,
            matrix,
            self.bones.len() - bones.len(),
            weights,
            InstanceParams::default(),
        );
        self.measure_bodies(self.bodies.len() - 1);
    }

    /// Adds the twelve edges of a box.
    pub fn add_box(&mut self, bounds: Aabb, matrix: &Affine3A, color: Color) {
        let corners = bounds.corners().map(|corner| matrix.transform_point3(corner));
        for (corner, &from) in corners.iter().enumerate().filter(|_| !bounds.is_empty()) {
            let ends = [1, 2, 4].into_iter().filter(|axis| corner & axis == 0).map(|axis| corners[corner | axis]);
            self.lines.extend(ends.map(|to| Line { from, to, color, on_top: true }));
        }
    }

    /// Its bones are the frame's last, from `first_bone` on. It is still to be measured.
    fn add_body(
        &mut self,
        drawable: usize,
        matrix: Affine3A,
        first_bone: usize,
        weights: &[(usize, f32)],
        params: InstanceParams,
    ) -> &mut Body {
        self.weights.extend_from_slice(weights);
        self.bodies.push_mut(Body {
            identity: Identity::default(),
            drawable,
            matrix,
            motion: Motion::zeroed(),
            has_moved: false,
            mount: None,
            bones: first_bone..self.bones.len(),
            weights: self.weights.len() - weights.len()..self.weights.len(),
            bounds: Aabb::default(),
            mirrored: Mirrored::None,
            seen: true,
            params,
        })
    }
}
