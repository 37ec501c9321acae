// Contact shadows: each darkens the opaque surfaces already drawn that lie below it.

@group(1) @binding(0) var ground: texture_2d<u32>;

struct Patch {
    // Left, bottom, right and top in clip space.
    @location(0) rectangle: vec4f,
    // The middle of the caster's underside, and the radius.
    @location(1) disc: vec4f,
    // The darkness, the drop at which it is gone, and the heights above and below which nothing is shaded.
    @location(2) fade: vec4f,
    @location(3) body: u32,
}

struct Covered {
    @builtin(position) pixel: vec4f,
    @location(0) clip: vec2f,
    @location(1) @interpolate(flat, either) disc: vec4f,
    @location(2) @interpolate(flat, either) fade: vec4f,
    @location(3) @interpolate(flat, either) body: u32,
}

@vertex
fn cover(@builtin(vertex_index) corner: u32, p: Patch) -> Covered {
    let clip = mix(p.rectangle.xy, p.rectangle.zw, vec2(f32(corner & 1u), f32(corner >> 1u)));
    return Covered(vec4(clip, 0.0, 1.0), clip, p.disc, p.fade, p.body);
}

@fragment
fn darken(c: Covered) -> @location(0) vec4f {
    let found = textureLoad(ground, vec2u(c.pixel.xy), 0).xy;
    let depth = bitcast<f32>(found.x);
    let aside = scene.right * c.clip.x + scene.up * c.clip.y;
    let position = scene.eye + scene.forward * depth + aside * mix(depth, 1.0, scene.ortho);
    let level = f32(found.y & 255u) / 255.0;

    let away = distance(position.xz, c.disc.xz);
    let uphill = away * sqrt(saturate(1.0 - level * level)) / max(level, 0.5);
    let below = position.y <= c.fade.z + uphill && position.y >= c.fade.w && (found.y >> 8u) != c.body;
    let near = 1.0 - saturate((c.disc.y - position.y) / c.fade.y);
    let disc = 1.0 - smoothstep(0.45, 1.0, away / c.disc.w);
    let shade = select(0.0, c.fade.x * near * disc * smoothstep(0.1, 0.5, level), below);
    // Darkening takes away the surface's own colour, but none of the fog before it.
    return vec4(scene.fog * fog_at(depth) * shade, shade);
}
