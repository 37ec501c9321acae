//! How a scene is seen: its camera, sun, fog and background.

use glam::Vec3;

use super::color::Color;
use crate::source::{Node, Object};

/// The fields of a scene that [`View::read`] takes.
pub const VIEW_FIELDS: &[&str] = &["camera", "light", "fog", "background"];
pub const CAMERA_FIELDS: &[&str] = &["type", "fov_deg", "size", "near", "far", "position", "look_at"];
pub const CAMERA_SET_FIELDS: &[&str] = &["position", "target", "fov", "ortho", "size", "near", "far"];
pub const SUN_FIELDS: &[&str] = &["direction", "color", "ambient", "shadows", "shadow_distance"];
pub const FOG_FIELDS: &[&str] = &["color", "near", "far"];

#[derive(Clone, Debug, Default)]
pub struct View {
    pub camera: CameraSpec,
    pub environment: Environment,
}

impl View {
    pub fn read(scene: Object) -> Self {
        let usual = Environment::default();
        let environment = Environment {
            background: scene.optional("background", Color::read).unwrap_or(usual.background),
            sun: scene.optional("light", Sun::read).unwrap_or(usual.sun),
            fog: scene.optional("fog", Fog::read),
        };
        Self { camera: scene.optional("camera", CameraSpec::read).unwrap_or_default(), environment }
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
        let fields = node.object(CAMERA_FIELDS)?;
        let ortho = fields.optional("type", |node| node.choice(&[("perspective", false), ("orthographic", true)]));
        let spec = Self { ortho, ..Self::shared(fields, "look_at", "fov_deg") };
        if spec.position.is_some() && spec.position == spec.target {
            fields.get("look_at")?.error("the camera looks at its own position; move one of the two");
        }
        node.accept(spec.checked())
    }

    /// The argument of `camera.set`.
    pub fn read_change(node: Node) -> Option<Self> {
        let fields = node.object(CAMERA_SET_FIELDS)?;
        Some(Self { ortho: fields.optional("ortho", Node::boolean), ..Self::shared(fields, "target", "fov") })
    }

    fn shared(fields: Object, target: &str, fov: &str) -> Self {
        Self {
            position: fields.optional("position", Node::vec3),
            target: fields.optional(target, Node::vec3),
            fov: fields.optional(fov, |node| node.within(0.01..=179.0)),
            ortho: None,
            size: fields.optional("size", Node::positive),
            near: fields.optional("near", Node::positive),
            far: fields.optional("far", Node::positive),
        }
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

/// What surrounds everything in a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Environment {
    pub background: Color,
    pub sun: Sun,
    pub fog: Option<Fog>,
}

impl Default for Environment {
    fn default() -> Self {
        let sun = Sun {
            direction: Vec3::new(-0.4, -1.0, -0.3),
            color: Color::WHITE,
            ambient: Color::rgb(0x404040),
            shadows: false,
            shadow_distance: None,
        };
        Self { background: Color::rgb(0x202830), sun, fog: None }
    }
}

/// A scene's `light`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sun {
    /// The way that the light travels, as it was written: of any length but zero.
    pub direction: Vec3,
    pub color: Color,
    pub ambient: Color,
    pub shadows: bool,
    /// How far from the camera shadows reach; `None` goes by the distance to the camera's target.
    pub shadow_distance: Option<f32>,
}

impl Sun {
    pub fn read(node: Node) -> Option<Self> {
        let (fields, usual) = (node.object(SUN_FIELDS)?, Environment::default().sun);
        Some(Self {
            direction: fields.optional("direction", direction).unwrap_or(usual.direction),
            color: fields.optional("color", Color::read).unwrap_or(usual.color),
            ambient: fields.optional("ambient", Color::read).unwrap_or(usual.ambient),
            shadows: fields.optional("shadows", Node::boolean).unwrap_or(usual.shadows),
            shadow_distance: fields.optional("shadow_distance", Node::positive),
        })
    }

    /// The unit vector from any surface to the sun.
    pub fn toward(self) -> Vec3 {
        -unit(self.direction)
    }
}

/// Three numbers that are not all zero.
pub fn direction(node: Node) -> Option<Vec3> {
    node.vec3().and_then(|v| if v == Vec3::ZERO { node.fail("a direction cannot be [0, 0, 0]") } else { Some(v) })
}

/// Normalises a direction of any size that an `f32` can hold.
pub fn unit(direction: Vec3) -> Vec3 {
    direction.as_dvec3().normalize_or_zero().as_vec3()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// `None` is the background's.
    pub color: Option<Color>,
    /// The depths at which it starts, and at which it hides everything.
    pub near: f32,
    pub far: f32,
}

impl Fog {
    pub fn read(node: Node) -> Option<Self> {
        let fields = node.object(FOG_FIELDS)?;
        let near = fields.optional("near", Node::number).unwrap_or(0.0);
        let far = fields.optional("far", Node::positive).unwrap_or(near.max(0.0) + 50.0);
        let fog = Self { color: fields.optional("color", Color::read), near, far };
        if fog.far <= fog.near {
            return node.fail(format!("the fog's far ({}) must be above its near ({})", fog.far, fog.near));
        }
        Some(fog)
    }
}
