// What every shader of a frame knows: the camera, the light and the fog. `uniforms.rs` fills it.

const MAX_LAMPS = 64u;

struct Lamp {
    // The centre, and one over the radius squared.
    place: vec4f,
    color: vec4f,
}

struct Scene {
    clip_from_world: mat4x4f,
    shadow_from_world: mat4x4f,
    // The ray through the clip position (x, y) is the middle one, plus x times `right` and y times `up`.
    eye: vec3f,
    ortho: f32,
    forward: vec3f,
    lamp_count: u32,
    right: vec3f,
    shadow_texel: f32,
    up: vec3f,
    shadow_distance: f32,
    to_sun: vec3f,
    shadow_bias: f32,
    sun: vec3f,
    fog_near: f32,
    ambient: vec3f,
    // Per metre past `fog_near`; 0 with no fog.
    fog_rate: f32,
    fog: vec3f,
    lamps: array<Lamp, MAX_LAMPS>,
}

@group(0) @binding(0) var<uniform> scene: Scene;

fn depth_of(position: vec3f) -> f32 {
    return dot(position - scene.eye, scene.forward);
}

fn fog_at(depth: f32) -> f32 {
    return saturate((depth - scene.fog_near) * scene.fog_rate);
}
