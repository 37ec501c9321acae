//! A camera's arithmetic: between the world, clip space and pixels.

use glam::{DVec2, DVec3, Mat4, Vec2, Vec3, Vec4};

use crate::assets::scene::view::CameraSpec;
use crate::mesh::Aabb;

/// From what it frames to a camera that nobody has placed: in front, and a little above.
const FRONT: Vec3 = Vec3::new(0.0, 0.309_017, 0.951_057);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub position: Vec3,
    pub target: Vec3,
    /// Vertical, in degrees.
    pub fov: f32,
    pub ortho: bool,
    /// The height that it sees when orthographic.
    pub size: f32,
    pub near: f32,
    pub far: f32,
}

impl Default for Camera {
    fn default() -> Self {
        let (position, target) = (Vec3::new(0.0, 2.0, 4.0), Vec3::Y);
        Self { position, target, fov: 60.0, ortho: false, size: 10.0, near: 0.1, far: 200.0 }
    }
}

/// A camera's own directions, each of unit length.
#[derive(Clone, Copy, Debug)]
pub struct Axes {
    pub right: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
}

impl Axes {
    /// Upright, unless it looks straight up or down: then -Z is up.
    pub fn looking(along: DVec3) -> Self {
        let forward = along.try_normalize().unwrap_or(DVec3::NEG_Z);
        let upward = if forward.x.abs().max(forward.z.abs()) < 1e-5 { DVec3::NEG_Z } else { DVec3::Y };
        let right = forward.cross(upward).normalize();
        Self { right: right.as_vec3(), up: right.cross(forward).as_vec3(), forward: forward.as_vec3() }
    }
}

pub fn aspect([width, height]: [u32; 2]) -> f32 {
    width as f32 / height as f32
}

impl Camera {
    /// This camera, with what `spec` gives replaced.
    pub fn changed(self, spec: CameraSpec) -> Self {
        Self {
            position: spec.position.unwrap_or(self.position),
            target: spec.target.unwrap_or(self.target),
            fov: spec.fov.unwrap_or(self.fov),
            ortho: spec.ortho.unwrap_or(self.ortho),
            size: spec.size.unwrap_or(self.size),
            near: spec.near.unwrap_or(self.near),
            far: spec.far.unwrap_or(self.far),
        }
    }

    /// The camera that keeps to `spec`, and with the freedom left shows all of `subject` from the front.
    pub fn framing(subject: Aabb, aspect: f32, spec: CameraSpec) -> Self {
        Self::framing_from(FRONT, subject, aspect, spec)
    }

    /// Likewise from the side that the unit vector `side` points to.
    pub fn framing_from(side: Vec3, subject: Aabb, aspect: f32, spec: CameraSpec) -> Self {
        const MARGIN: f32 = 1.15;
        let mut camera = Self::default().changed(spec);
        let extent = subject.size().length();
        if !(extent > 0.0 && extent.is_finite()) {
            return camera.with_depth_between(spec, camera.near, camera.far);
        }
        camera.target = spec.target.unwrap_or(subject.center());
        let axes = Axes::looking(spec.position.map_or(-side, |position| camera.target - position).as_dvec3());
        let (mut distance, mut height) = (0.0f32, 0.0f32);
        for corner in subject.corners().map(|corner| corner - camera.target) {
            let aside = MARGIN * corner.dot(axes.up).abs().max(corner.dot(axes.right).abs() / aspect);
            distance = distance.max((aside / camera.slope()).max(extent * 0.2) - corner.dot(axes.forward));
            height = height.max(2.0 * aside);
        }
        camera.position = spec.position.unwrap_or(camera.target + side * distance);
        camera.size = spec.size.unwrap_or(height.max(extent * 0.01));
        let far = camera.far.max(4.0 * (camera.position.distance(subject.center()) + extent));
        let near = if spec.position.is_some() { camera.near } else { camera.near.min(extent * 0.05) };
        camera.with_depth_between(spec, near, far)
    }

    /// Takes the near and far that `spec` leaves open, and keeps them in order.
    fn with_depth_between(self, spec: CameraSpec, near: f32, far: f32) -> Self {
        let far = spec.far.unwrap_or(far.max(2.0 * spec.near.unwrap_or(0.0)));
        Self { near: spec.near.unwrap_or(near.min(far / 2.0)), far, ..self }
    }

    pub fn axes(&self) -> Axes {
        Axes::looking(self.target.as_dvec3() - self.position.as_dvec3())
    }

    /// How much half the view's height grows with each metre of depth, in perspective.
    fn slope(&self) -> f32 {
        libm::tanf(self.fov.to_radians() / 2.0)
    }

    /// Half the width and height of the view at a depth.
    pub fn half_view(&self, depth: f32, aspect: f32) -> Vec2 {
        Vec2::new(aspect, 1.0) * if self.ortho { self.size / 2.0 } else { self.slope() * depth }
    }

    /// Depth runs from 1 at `near` to 0 at `far`, which suits a floating-point depth buffer.
    pub fn clip_from_world(&self, aspect: f32) -> Mat4 {
        let (axes, half) = (self.axes(), self.half_view(1.0, aspect));
        let along = |axis: Vec3| axis.extend(-axis.dot(self.position));
        let left_to_far = (Vec4::W * self.far - along(axes.forward)) / (self.far - self.near);
        let (z, w) = if self.ortho { (left_to_far, Vec4::W) } else { (left_to_far * self.near, along(axes.forward)) };
        Mat4::from_cols(along(axes.right) / half.x, along(axes.up) / half.y, z, w).transpose()
    }

    /// The origin and unit direction of the ray through a point of the frame.
    pub fn ray(&self, pixel: DVec2, size: [u32; 2]) -> (DVec3, DVec3) {
        let (axes, half) = (self.axes(), self.half_view(1.0, aspect(size)).as_dvec2());
        let across = (pixel / DVec2::from(size.map(f64::from)) * 2.0 - 1.0) * half;
        let aside = axes.right.as_dvec3() * across.x - axes.up.as_dvec3() * across.y;
        let (position, forward) = (self.position.as_dvec3(), axes.forward.as_dvec3());
        if self.ortho { (position + aside, forward) } else { (position, (forward + aside).normalize_or(forward)) }
    }

    /// Where a point is in the frame, and its depth in metres; `None` behind the camera.
    pub fn project(&self, point: DVec3, size: [u32; 2]) -> Option<DVec3> {
        let (axes, offset) = (self.axes(), point - self.position.as_dvec3());
        let depth = offset.dot(axes.forward.as_dvec3());
        let half = self.half_view(1.0, aspect(size)).as_dvec2() * if self.ortho { 1.0 } else { depth };
        let across = DVec2::new(offset.dot(axes.right.as_dvec3()), -offset.dot(axes.up.as_dvec3())) / half;
        let pixel = (across + 1.0) / 2.0 * DVec2::from(size.map(f64::from));
        (depth > 0.0 && pixel.is_finite()).then_some(pixel.extend(depth))
    }

    /// The four corners of the view at a depth.
    pub fn corners_at(&self, depth: f32, aspect: f32) -> [Vec3; 4] {
        let (axes, half) = (self.axes(), self.half_view(depth, aspect));
        let middle = self.position + axes.forward * depth;
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|(x, y)| middle + axes.right * (x * half.x) + axes.up * (y * half.y))
    }
}

/// The space that a camera sees, as six planes that face inward.
#[derive(Clone, Copy, Debug)]
pub struct Frustum([Vec4; 6]);

impl Frustum {
    pub fn new(camera: &Camera, aspect: f32) -> Self {
        let (rows, forward) = (camera.clip_from_world(aspect).transpose(), camera.axes().forward);
        let (x, y, w, depth) = (rows.x_axis, rows.y_axis, rows.w_axis, forward.extend(-forward.dot(camera.position)));
        let planes = [w + x, w - x, w + y, w - y, depth - Vec4::W * camera.near, Vec4::W * camera.far - depth];
        Self(planes.map(|plane| plane / plane.truncate().length()))
    }

    pub fn touches_ball(&self, center: Vec3, radius: f32) -> bool {
        self.0.iter().all(|plane| plane.dot(center.extend(1.0)) >= -radius)
    }

    pub fn touches(&self, bounds: Aabb) -> bool {
        !bounds.is_empty() && self.0.iter().all(|&plane| furthest_inside(plane, bounds) >= 0.0)
    }

    /// Whether all of the box is inside.
    pub fn holds(&self, bounds: Aabb) -> bool {
        self.0.iter().all(|&plane| furthest_inside(-plane, bounds) <= 0.0)
    }

    /// Whether the box would touch it somewhere on its way along `direction`, as its shadow does.
    pub fn touches_swept(&self, bounds: Aabb, direction: Vec3) -> bool {
        let (mut enters, mut leaves) = (0.0f32, f32::INFINITY);
        for plane in self.0 {
            let (inside, gain) = (furthest_inside(plane, bounds), plane.truncate().dot(direction));
            match gain {
                1e-6.. => enters = enters.max(-inside / gain),
                ..=-1e-6 => leaves = leaves.min(-inside / gain),
                _ if inside < 0.0 => return false,
                _ => {}
            }
        }
        !bounds.is_empty() && enters <= leaves
    }
}

fn furthest_inside(plane: Vec4, bounds: Aabb) -> f32 {
    plane.dot(Vec3::select(plane.truncate().cmpge(Vec3::ZERO), bounds.max, bounds.min).extend(1.0))
}
