// Unlit triangles that come ready in world space: particles, trails and overlay lines.

@group(0) @binding(2) var<uniform> clip_from_world: mat4x4f;

struct Corner {
    @location(0) position: vec3f,
    // Multiplied by alpha; light that only adds has an alpha of 0.
    @location(1) color: vec4f,
    // From -1 to 1 across the shape, then how soft its round edge is (below 0 for no edge), then 1 if fog reaches it.
    @location(2) shape: vec4f,
}

struct Spot {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
    @location(1) shape: vec3f,
}

@vertex
fn place(c: Corner) -> Spot {
    let fog = fog_at(depth_of(c.position)) * c.shape.w;
    let color = vec4(mix(c.color.rgb * scene.gain, fog_color(c.position) * c.color.a, fog), c.color.a);
    return Spot(clip_from_world * vec4(c.position, 1.0), color, c.shape.xyz);
}

@fragment
fn fill(s: Spot) -> Painted {
    let inside = saturate((1.0 - length(s.shape.xy)) / max(s.shape.z, 1e-4));
    let color = s.color * select(smoothstep(0.0, 1.0, inside), 1.0, s.shape.z < 0.0);
    // Light that only adds glows.
    return painted(color, color.rgb * select(0.0, 0.6, s.color.a == 0.0));
}
