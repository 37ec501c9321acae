//! A small studio: poses in, pictures out, all at one scale.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};
use image::{Rgba, RgbaImage};

use super::Drawn;
use crate::anim::Clip;
use crate::assets::color::Color;
use crate::assets::figure::MorphWeights;
use crate::assets::scene::light::Sun;
use crate::assets::scene::picture::{Lighting, Picture};
use crate::assets::scene::view::Environment;
use crate::assets::{Figure, Library};
use crate::frame::{Drawable, DrawableOptions, Frame, Line};
use crate::mesh::Aabb;
use crate::render::Renderer;
use crate::world::camera::Camera;

pub const BACKGROUND: Color = Color::rgb(0x2a323d);
const GRID: Color = Color::rgb(0x56637a);
/// Pictures are drawn this many times as wide and high, and shrunk, which smooths their edges.
const OVERSAMPLING: u32 = 2;
const MARGIN: f32 = 1.18;

/// A figure in a pose.
pub struct Actor {
    pub figure: Arc<Figure>,
    pub bones: Vec<Affine3A>,
    pub variants: Vec<usize>,
    pub weights: MorphWeights,
    pub place: Affine3A,
}

impl Actor {
    pub fn new(figure: &Arc<Figure>, clip: Option<&Clip>, time: f64) -> Self {
        let (bones, variants) = (figure.rig.pose(clip, time), figure.variants_in(clip, time));
        Self {
            figure: figure.clone(),
            bones,
            variants,
            weights: figure.weights_in(clip, time),
            place: Affine3A::IDENTITY,
        }
    }

    pub fn turned(self, degrees: f32) -> Self {
        Self { place: Affine3A::from_rotation_y(degrees.to_radians()), ..self }
    }

    /// Its vertices on show, on the stage.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.figure
            .posed_points(&self.bones, &self.variants, &self.weights)
            .map(|point| self.place.transform_point3(point))
    }
}

/// Where the camera stands: degrees round from the model's front to its left, and up from level.
#[derive(Clone, Copy)]
pub struct Angle(pub f32, pub f32);

/// A camera without perspective, so that sizes can be compared from picture to picture.
pub struct View {
    camera: Camera,
    pub size: [u32; 2],
    /// Around all that it was fitted to.
    bounds: Aabb,
}

impl View {
    /// Fits all of `points` into a picture `height` pixels high, and as wide as suits them.
    pub fn fit(points: impl Iterator<Item = Vec3>, Angle(yaw, pitch): Angle, height: u32) -> Self {
        let turn = glam::Quat::from_euler(glam::EulerRot::YXZ, yaw.to_radians(), -pitch.to_radians(), 0.0);
        let (mut bounds, mut seen) = (Aabb::EMPTY, Aabb::EMPTY);
        for point in points.filter(|point| point.is_finite()) {
            (bounds, seen) = (bounds.including(point), seen.including(turn.conjugate() * point));
        }
        let (extent, target) = (seen.size(), turn * seen.center());
        let reach = Some(extent.length()).filter(|reach| reach.is_normal()).unwrap_or(1.0);
        let aspect = (extent.x / extent.y.max(reach * 0.01)).clamp(0.8, 1.5);
        let size = MARGIN * extent.y.max(extent.x / aspect).max(reach * 0.01);
        let (position, near, far) = (target + turn * Vec3::Z * 4.0 * reach, 0.1 * reach, 8.0 * reach);
        let camera = Camera { position, target, ortho: true, size, near, far, ..Camera::default() };
        Self { camera, size: [(height as f32 * aspect).round() as u32, height], bounds }
    }

    /// Gives every view the scale of the one that sees most.
    pub fn match_scales(views: &mut [Self]) {
        let size = views.iter().map(|view| view.camera.size).fold(0.0, f32::max);
        let width = views.iter().map(|view| view.size[0]).max().unwrap_or(1);
        views.iter_mut().for_each(|view| (view.camera.size, view.size[0]) = (size, width));
    }

    pub fn pixel(&self, point: Vec3) -> Vec2 {
        self.camera.project(point.as_dvec3(), self.size).unwrap_or_default().truncate().as_vec2()
    }

    /// A round grid at y = 0, or under a model that is built round its origin.
    fn floor(&self) -> Vec<Line> {
        const RIM: u8 = 64;
        let (bounds, longest) = (self.bounds, self.bounds.size().max_element());
        if !longest.is_normal() {
            return Vec::new();
        }
        let height = if bounds.min.y < -0.25 * bounds.size().y { bounds.min.y } else { 0.0 };
        let (middle, radius) =
            (bounds.center().with_y(height - longest * 1e-3), 0.55 * bounds.size().with_y(longest * 0.3).length());
        let step = libm::exp2f(libm::log2f(radius / 4.0).round());
        let chord = |across: Vec3, mark: i8| {
            let aside = f32::from(mark) * step - middle.dot(across) % step;
            let half = across.cross(Vec3::Y) * (radius * radius - aside * aside).sqrt();
            (aside.abs() < radius).then(|| (middle + across * aside - half, middle + across * aside + half))
        };
        let chords = (-7..=7).flat_map(|mark| [chord(Vec3::X, mark), chord(Vec3::Z, mark)]).flatten();
        let rim = |at: u8| middle + Vec3::Z.rotate_y(std::f32::consts::TAU * f32::from(at) / f32::from(RIM)) * radius;
        let lines = chords.chain((0..RIM).map(|at| (rim(at), rim(at + 1))));
        lines.map(|(from, to)| Line { from, to, color: GRID, on_top: false }).collect()
    }
}

pub struct SheetScene<'a> {
    pub renderer: &'a mut Renderer,
    pub library: &'a Library,
}

impl SheetScene<'_> {
    pub fn picture(&mut self, view: &View, actor: &Actor) -> Drawn {
        self.large(view, Some(actor)).map(|large| shrunk(&large))
    }

    /// Each actor with its opacity, over those before it. They are drawn apart, as parts of them often coincide.
    pub fn overlay<'a>(&mut self, view: &View, actors: impl IntoIterator<Item = (&'a Actor, f32)>) -> Drawn {
        let empty = self.large(view, None)?;
        let mut mixed = empty.clone();
        for (actor, opacity) in actors {
            let solid = self.large(view, Some(actor))?;
            let pixels = mixed.pixels_mut().zip(solid.pixels()).zip(empty.pixels());
            for ((under, over), _) in pixels.filter(|((_, over), bare)| over != bare) {
                *under = Rgba(Color::from_vec4(Color(under.0).to_vec4().lerp(Color(over.0).to_vec4(), opacity)).0);
            }
        }
        Ok(shrunk(&mixed))
    }

    fn large(&mut self, view: &View, actor: Option<&Actor>) -> Drawn {
        let mut frame = Frame::new(view.size.map(|side| side * OVERSAMPLING), view.camera);
        let axes = view.camera.axes();
        let direction = 0.8 * axes.forward + 0.4 * axes.right - 0.5 * Vec3::Y;
        frame.environment = Environment {
            background: BACKGROUND.into(),
            sun: Sun { direction, shadows: false, ..Sun::STUDIO },
            fog: None,
            picture: Some(Picture { lighting: Lighting::Physical, ..Picture::default() }),
        };
        frame.lines = view.floor();
        if let Some(Actor { figure, bones, variants, weights, place }) = actor {
            let drawable = Drawable::new(
                figure,
                DrawableOptions { variants, ..DrawableOptions::default() },
                &self.library.materials,
            );
            frame.add_figure(drawable, *place, bones, weights);
        }
        self.renderer.picture(&frame)
    }
}

fn shrunk(large: &RgbaImage) -> RgbaImage {
    const SAMPLES: u32 = OVERSAMPLING * OVERSAMPLING;
    RgbaImage::from_fn(large.width() / OVERSAMPLING, large.height() / OVERSAMPLING, |x, y| {
        let mut sum = [SAMPLES / 2; 4];
        for at in 0..SAMPLES {
            let sample = large[(x * OVERSAMPLING + at % OVERSAMPLING, y * OVERSAMPLING + at / OVERSAMPLING)];
            sum.iter_mut().zip(sample.0).for_each(|(sum, channel)| *sum += u32::from(channel));
        }
        Rgba(sum.map(|sum| (sum / SAMPLES) as u8))
    })
}
