//! The camera, the light and the fog, laid out as `scene.wgsl` reads them.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};

use super::sun::SunView;
use crate::frame::{Frame, Lamp};

const MAX_LAMPS: usize = 64;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Scene {
    clip_from_world: Mat4,
    shadow_from_world: Mat4,
    eye: Vec3,
    ortho: f32,
    forward: Vec3,
    lamp_count: u32,
    right: Vec3,
    shadow_texel: f32,
    up: Vec3,
    shadow_distance: f32,
    to_sun: Vec3,
    shadow_bias: f32,
    sun: Vec3,
    fog_near: f32,
    ambient: Vec3,
    fog_rate: f32,
    fog: Vec4,
    lamps: [[Vec4; 2]; MAX_LAMPS],
}

impl Scene {
    pub fn new(frame: &Frame, shadows: Option<&SunView>) -> Self {
        let (camera, environment) = (frame.camera, frame.environment);
        let (axes, half) = (camera.axes(), camera.half_view(1.0, frame.aspect()));
        let mut scene = Self {
            clip_from_world: camera.clip_from_world(frame.aspect()),
            eye: camera.position,
            ortho: f32::from(camera.ortho),
            forward: axes.forward,
            right: axes.right * half.x,
            up: axes.up * half.y,
            to_sun: environment.sun.toward(),
            sun: environment.sun.color.to_vec3(),
            ambient: environment.sun.ambient.to_vec3(),
            ..Self::zeroed()
        };
        if let Some(fog) = environment.fog {
            scene.fog = fog.color.unwrap_or(environment.background).to_vec4();
            (scene.fog_near, scene.fog_rate) = (fog.near, 1.0 / (fog.far - fog.near));
        }
        if let Some(view) = shadows {
            (scene.shadow_from_world, scene.shadow_distance) = (view.shadow_from_world, view.distance);
            (scene.shadow_texel, scene.shadow_bias) =
                (view.texel, 0.25 * view.texel / view.depth_range + 1.5 / 65535.0);
        }
        for (slot, lamp) in scene.lamps.iter_mut().zip(nearest_lamps(frame)) {
            *slot = [lamp.position.extend(lamp.radius.powi(-2)), lamp.color.extend(0.0)];
            scene.lamp_count += 1;
        }
        scene
    }
}

/// The lamps whose light comes closest to what the camera looks at are first.
fn nearest_lamps(frame: &Frame) -> Vec<&Lamp> {
    let mut lamps: Vec<&Lamp> = frame.lamps.iter().collect();
    let gap = |lamp: &Lamp| lamp.position.distance(frame.camera.target) - lamp.radius;
    lamps.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
    lamps
}
