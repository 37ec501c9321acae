// Contact shadows: each darkens the opaque surfaces already drawn that lie below it.

struct Patch {
    // Left, bottom, right and top in clip space.
    @location(0) rectangle: vec4f,
    // The middle of the caster's underside, and the radius.
    @location(1) disc: vec4f,
    // The darkness, the drop at which it is gone, and the heights above and below which nothing is shaded.
    @location(2) fade: vec4f,
    @location(3) caster: u32,
}

struct Covered {
    @builtin(position) pixel: vec4f,
    @location(0) clip: vec2f,
    @location(1) @interpolate(flat, either) disc: vec4f,
    @location(2) @interpolate(flat, either) fade: vec4f,
    @location(3) @interpolate(flat, either) caster: u32,
}

@vertex
fn place(@builtin(vertex_index) corner: u32, p: Patch) -> Covered {
    let clip = mix(p.rectangle.xy, p.rectangle.zw, vec2(f32(corner & 1u), f32(corner >> 1u)));
    return Covered(vec4(clip, 0.0, 1.0), clip, p.disc, p.fade, p.caster);
}

@fragment
fn fill(c: Covered) -> Painted {
    let found = surface_at(vec2i(c.pixel.xy) * scene.surface_scale);
    let position = position_at(c.clip, found.depth);
    let level = found.level;

    let away = distance(position.xz, c.disc.xz);
    let uphill = away * sqrt(saturate(1.0 - level * level)) / max(level, 0.5);
    let below = position.y <= c.fade.z + uphill && position.y >= c.fade.w && found.record != c.caster;
    let near = 1.0 - saturate((c.disc.y - position.y) / c.fade.y);
    let disc = 1.0 - smoothstep(0.45, 1.0, away / c.disc.w);
    let shade = select(0.0, c.fade.x * near * disc * smoothstep(0.1, 0.5, level), below);
    // Darkening takes away the surface's own colour, but none of the fog before it.
    return painted(vec4(fog_color(position) * fog_at(found.depth) * shade, shade), vec3(0.0));
}
