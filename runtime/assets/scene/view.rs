//! How a scene is seen: its camera, and the environment round it.

use glam::Vec3;

use super::light::{Background, Fog, Sun};
use super::picture::Picture;
use crate::assets::color::Color;
use crate::source::types::*;
use crate::source::{Fields, Node, Object, fields};

fields! {
    /// Those of a scene that say how it is seen.
    pub struct ViewFields {
        /// Default: one that frames what exists at tick 0.
        camera: CameraSpec = custom(CameraSpec::read, CameraFields::schema), default CameraSpec::default();
        /// The sun, or the name of a ready light.
        light: Sun = custom(Sun::read, Sun::schema), default Sun::default();
        /// Fades what is far away.
        fog: Fog = custom(Fog::read, Fog::schema);
        /// The colour behind everything, or a sky's colours from overhead down to the horizon.
        background: Background = Background::field(), default Color::rgb(0x202830).into();
        /// The kind of lighting, anti-aliasing and effects.
        picture: Picture = custom(Picture::read, Picture::schema);
    }

    pub struct CameraFields {
        /// Where it is.
        position: Vec3 = vec3();
        /// What it faces.
        target | look_at: Vec3 = vec3();
        /// The vertical field of view, in degrees.
        fov | fov_deg: f32 = field_of_view();
        /// Whether it is orthographic. Default false.
        ortho: bool = flag();
        /// An orthographic camera's visible height.
        size: f32 = positive();
        /// The nearest depth that is drawn.
        near: f32 = positive();
        /// The farthest depth that is drawn.
        far: f32 = positive();
        /// Another way to give ortho.
        r#type: bool = choice(&[("perspective", false), ("orthographic", true)]);
    }
}

/// The fields that the manual teaches, and `camera.get` gives.
pub const CAMERA_SET_FIELDS: &[&str] = &["position", "target", "fov", "ortho", "size", "near", "far"];

fn field_of_view<'a>() -> impl Type<'a, f32> {
    within(0.01, 179.0)
}

#[derive(Clone, Debug, Default)]
pub struct View {
    pub camera: CameraSpec,
    pub environment: Environment,
}

impl View {
    pub fn read(scene: Object) -> Self {
        let fields = ViewFields::from_object(scene);
        Self { camera: fields.camera(), environment: fields.into() }
    }
}

/// As much of a camera as an author has given.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CameraSpec {
    pub position: Option<Vec3>,
    pub target: Option<Vec3>,
    /// Vertical, in degrees.
    pub fov: Option<f32>,
    pub ortho: Option<bool>,
    /// The height that an orthographic camera sees.
    pub size: Option<f32>,
    pub near: Option<f32>,
    pub far: Option<f32>,
}

impl CameraSpec {
    /// A scene's `camera`.
    pub fn read(node: Node) -> Option<Self> {
        let spec = Self::read_change(node)?;
        if spec.position.is_some() && spec.position == spec.target {
            CameraFields::from_object(node.map()?)
                .target?
                .error("the camera looks at its own position; move one of the two");
        }
        node.accept(spec.checked())
    }

    /// The argument of `camera.set`.
    pub fn read_change(node: Node) -> Option<Self> {
        let object = node.object(CameraFields::TABLE.names)?;
        let fields = CameraFields::from_object(object);
        Some(Self {
            position: fields.position(),
            target: fields.target(),
            fov: fields.fov(),
            ortho: object.either("ortho", "type").and_then(|_| fields.ortho().or(fields.r#type())),
            size: fields.size(),
            near: fields.near(),
            far: fields.far(),
        })
    }

    /// This, with the gaps filled from `below`.
    pub fn over(self, below: Self) -> Self {
        Self {
            position: self.position.or(below.position),
            target: self.target.or(below.target),
            fov: self.fov.or(below.fov),
            ortho: self.ortho.or(below.ortho),
            size: self.size.or(below.size),
            near: self.near.or(below.near),
            far: self.far.or(below.far),
        }
    }

    /// Refuses one through which nothing could be seen.
    pub fn checked(self) -> Result<Self, String> {
        match self.near.zip(self.far) {
            Some((near, far)) if far <= near => {
                Err(format!("the camera's far ({far}) must be above its near ({near})"))
            }
            _ => Ok(self),
        }
    }
}

/// What surrounds everything in a scene, and how it is drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Environment {
    pub background: Background,
    pub sun: Sun,
    pub fog: Option<Fog>,
    /// Once a scene sets it, even to the defaults, it gets cascaded shadows and simplified meshes.
    pub picture: Option<Picture>,
}

impl Default for Environment {
    fn default() -> Self {
        ViewFields::default().into()
    }
}

impl From<ViewFields<'_>> for Environment {
    fn from(fields: ViewFields) -> Self {
        Self { background: fields.background(), sun: fields.light(), fog: fields.fog(), picture: fields.picture() }
    }
}

/// Three numbers that are not all zero.
pub fn direction<'a>() -> impl Type<'a, Vec3> {
    vec3()
        .then(|v, node| if v == Vec3::ZERO { node.fail("a direction cannot be [0, 0, 0]") } else { Some(v) })
        .displayed()
}

/// Normalises a direction of any size that an `f32` can hold.
pub fn unit(direction: Vec3) -> Vec3 {
    direction.as_dvec3().normalize_or_zero().as_vec3()
}
