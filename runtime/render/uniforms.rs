//! The camera, the light, the sky and the fog, laid out as `scene.wgsl` reads them.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use super::draw_list::DrawList;
use super::sun::{ShadowMap, ShadowMaps};
use crate::assets::color::{Color, to_linear};
use crate::assets::scene::light::Background;
use crate::assets::scene::picture::{Lighting, Picture};
use crate::frame::{Frame, MOST_CASCADES};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Scene {
    light_from_world: [Vec4; 3],
    cascades: [[Vec4; 3]; MOST_CASCADES],
    eye: Vec3,
    ortho: f32,
    forward: Vec3,
    padding: u32,
    right: Vec3,
    pixel: f32,
    up: Vec3,
    shadow_distance: f32,
    to_sun: Vec3,
    exposure: f32,
    sun: Vec3,
    gain: f32,
    above: Vec3,
    fog_near: f32,
    below: Vec3,
    fog_rate: f32,
    fog: Vec3,
    fog_is_sky: f32,
    sky: [Vec4; Background::MOST_COLORS],
    frame: u32,
    rewind: f32,
    second: u32,
    fraction: f32,
    groups: u32,
    group_count: u32,
    anchors: u32,
    surface_scale: u32,
    outline_reach: u32,
    palette: u32,
    palette_count: u32,
    dither: f32,
    bloom: f32,
    vignette: f32,
    more_padding: [u32; 2],
    lamp_tiles: [u32; 4],
}

/// What the exposure multiplies the frame's own values by.
pub fn gain(picture: &Picture) -> f32 {
    libm::powf(picture.exposure, 1.0 / 2.2)
}

/// The texels along a pixel's side in which surfaces are found. A smooth outline needs more than one.
pub fn surface_scale(list: &DrawList, picture: &Picture, size: [u32; 2], largest: u32) -> u32 {
    if picture.smooth && list.outlines.is_some() && 2 * size[0].max(size[1]) <= largest { 2 } else { 1 }
}

impl Scene {
    pub fn new(
        frame: &Frame,
        picture: &Picture,
        list: &DrawList,
        shadows: Option<&ShadowMaps>,
        surface_scale: u32,
    ) -> Self {
        let camera = frame.camera;
        let (axes, half) = (camera.axes(), camera.half_view(1.0, frame.aspect()));
        let mut scene = Self {
            eye: camera.position,
            ortho: f32::from(camera.ortho),
            forward: axes.forward,
            right: axes.right * half.x,
            up: axes.up * half.y,
            pixel: 2.0 * half.y / frame.size[1] as f32,
            exposure: picture.exposure,
            gain: gain(picture),
            frame: frame.number,
            rewind: frame.rewind,
            // Any multiple of the epoch will do.
            second: (frame.time as u64 % (1 << 16)) as u32,
            fraction: (frame.time.fract() - frame.dt * f64::from(frame.rewind)) as f32,
            groups: list.addresses.joint_groups.0,
            group_count: list.addresses.joint_groups.1,
            anchors: list.addresses.anchors,
            surface_scale,
            outline_reach: list.outlines.map_or(0, |(_, width)| (width * surface_scale as f32 + 0.25) as u32),
            lamp_tiles: glam::UVec3::from(list.addresses.lamp_tiles).extend(0).into(),
            palette: list.addresses.palette,
            palette_count: picture.palette.as_ref().map_or(0, |colors| colors.len() as u32),
            dither: picture.dither,
            bloom: picture.bloom,
            vignette: picture.vignette,
            ..Self::zeroed()
        };
        scene.set_lights(frame, picture.lighting);
        scene.set_sky_and_fog(frame);
        if let Some(shadows) = shadows {
            scene.set_shadows(shadows);
        }
        scene
    }

    fn set_lights(&mut self, frame: &Frame, lighting: Lighting) {
        let sun = frame.environment.sun;
        let light = |color: Vec3| match lighting {
            Lighting::Physical => color.map(to_linear) * sun.intensity,
            Lighting::Plain | Lighting::Toon => color,
        };
        let colors = [sun.color, sun.sky.unwrap_or(sun.ambient), sun.ground.unwrap_or(sun.ambient)];
        [self.sun, self.above, self.below] = colors.map(|color| light(color.to_vec3()));
        self.to_sun = sun.toward();
    }

    fn set_sky_and_fog(&mut self, frame: &Frame) {
        let background = &frame.environment.background;
        let color = |index| background.colors().get(index).copied().unwrap_or(background.horizon());
        self.sky = std::array::from_fn(color).map(Color::to_vec4);
        self.sky[0].w = (background.colors().len() - 1) as f32;
        if let Some(fog) = frame.environment.fog {
            self.fog = fog.color.unwrap_or(background.horizon()).to_vec3() * self.gain;
            self.fog_is_sky = f32::from(fog.color.is_none());
            (self.fog_near, self.fog_rate) = (fog.near, 1.0 / (fog.far - fog.near));
        }
    }

    fn set_shadows(&mut self, shadows: &ShadowMaps) {
        self.light_from_world = [0, 1, 2].map(|axis| shadows.turn.matrix3.col(axis).extend(0.0));
        self.shadow_distance = shadows.distance;
        for (slot, &(far, map)) in self.cascades.iter_mut().zip(&shadows.maps) {
            // A tile of no size shades nothing.
            *slot = map.map_or(
                [Vec4::W * far, Vec4::ZERO, Vec4::ZERO],
                |ShadowMap { origin, scale, corner, size, texel }| {
                    [scale.extend(far), (-origin * scale).extend(texel), Vec4::from((corner.as_vec2(), size.as_vec2()))]
                },
            );
        }
    }
}
