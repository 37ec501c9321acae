@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;
@group(0) @binding(1) var<storage> bones: array<mat3x4f>;

override BONES: u32;

struct Shaded {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
}

@vertex
fn place(
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) bone: f32,
    @builtin(instance_index) character: u32,
) -> Shaded {
    let rows = bones[character * BONES + u32(bone)];
    return Shaded(clip_from_world * vec4(vec4(position, 1.0) * rows, 1.0), vec4(normal, 0.0) * rows);
}

@fragment
fn shade(surface: Shaded) -> @location(0) vec4f {
    return vec4(vec3(0.25 + saturate(dot(normalize(surface.normal), vec3(0.36, 0.89, 0.27)))), 1.0);
}
