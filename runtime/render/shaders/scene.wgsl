// What every shader of a frame knows: the camera, the light, the sky and the fog. `uniforms.rs` fills it.

// A glow target holds up to this many times white.
const GLOW_RANGE = 4.0;

struct Cascade {
    // From the light's space to the map's clip space.
    scale: vec3f,
    far: f32,
    offset: vec3f,
    texel: f32,
    // Its corner and size in the atlas, in texels.
    tile: vec4f,
}

struct Scene {
    light_from_world: mat3x3f,
    cascades: array<Cascade, 4>,
    // The ray through the clip position (x, y) is the middle one, plus x times `right` and y times `up`.
    eye: vec3f,
    ortho: f32,
    forward: vec3f,
    right: vec3f,
    // The height of a pixel at a depth of one.
    pixel: f32,
    up: vec3f,
    shadow_distance: f32,
    to_sun: vec3f,
    // What the exposure multiplies linear light by, and the frame's own values.
    exposure: f32,
    sun: vec3f,
    gain: f32,
    // Ambient light.
    above: vec3f,
    fog_near: f32,
    below: vec3f,
    // Per metre past `fog_near`; 0 with no fog.
    fog_rate: f32,
    fog: vec3f,
    // 1 if the fog takes the sky's colours.
    fog_is_sky: f32,
    // From overhead down. The first's alpha is the number of steps between them.
    sky: array<vec4f, 8>,
    // For `joints.wgsl`. The clock is a whole second within the epoch and what is left over.
    frame: u32,
    rewind: f32,
    second: u32,
    fraction: f32,
    groups: u32,
    group_count: u32,
    anchors: u32,
    // The surfaces' texels to a pixel, along a side, and the widest outline in those.
    surface_scale: i32,
    outline_reach: i32,
    palette: u32,
    palette_count: u32,
    dither: f32,
    bloom: f32,
    vignette: f32,
    // See `lamps.rs`.
    lamp_tiles: vec3u,
}

@group(0) @binding(0) var<uniform> scene: Scene;

// What the colour pass writes, multiplied by alpha.
struct Painted {
    @location(0) color: vec4f,
#if GLOW
    @location(1) glow: vec4f,
#endif
}

fn painted(color: vec4f, glow: vec3f) -> Painted {
#if GLOW
    return Painted(color, vec4(glow / max(GLOW_RANGE, largest(glow)), color.a));
#else
    return Painted(color);
#endif
}

fn to_linear(value: vec3f) -> vec3f {
    return select(pow((max(value, vec3(0.0)) + 0.055) / 1.055, vec3(2.4)), value / 12.92, value <= vec3(0.04045));
}

fn to_srgb(light: vec3f) -> vec3f {
    return select(1.055 * pow(max(light, vec3(1e-9)), vec3(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3(0.0031308));
}

fn largest(v: vec3f) -> f32 {
    return max(max(v.x, v.y), v.z);
}

fn depth_of(position: vec3f) -> f32 {
    return dot(position - scene.eye, scene.forward);
}

fn position_at(clip: vec2f, depth: f32) -> vec3f {
    let aside = scene.right * clip.x + scene.up * clip.y;
    return scene.eye + scene.forward * depth + aside * mix(depth, 1.0, scene.ortho);
}

// `down` runs from 0 overhead to 1 at the horizon.
fn sky_color(down: f32) -> vec3f {
    let along = down * scene.sky[0].a;
    var color = mix(scene.sky[0].rgb, scene.sky[1].rgb, saturate(along));
    color = mix(mix(color, scene.sky[2].rgb, saturate(along - 1.0)), scene.sky[3].rgb, saturate(along - 2.0));
    color = mix(mix(color, scene.sky[4].rgb, saturate(along - 3.0)), scene.sky[5].rgb, saturate(along - 4.0));
    return mix(mix(color, scene.sky[6].rgb, saturate(along - 5.0)), scene.sky[7].rgb, saturate(along - 6.0));
}

// The colours crowd towards the horizon, where a camera looks as a rule.
fn sky_toward(direction: vec3f) -> vec3f {
    let low = 1.0 - saturate(direction.y);
    return sky_color(low * low);
}

// An orthographic camera looks one way only, so its sky runs down the frame.
fn sky_behind(position: vec3f) -> vec3f {
    let ray = position - scene.eye;
    let low = 1.0 - saturate(ray.y * inverseSqrt(max(dot(ray, ray), 1e-12)));
    return sky_color(mix(low * low, 0.5 - 0.5 * dot(ray, scene.up) / dot(scene.up, scene.up), scene.ortho));
}

fn fog_at(depth: f32) -> f32 {
    return saturate((depth - scene.fog_near) * scene.fog_rate);
}

fn fog_color(position: vec3f) -> vec3f {
#if SKY
    return mix(scene.fog, sky_behind(position) * scene.gain, scene.fog_is_sky);
#else
    return scene.fog;
#endif
}
