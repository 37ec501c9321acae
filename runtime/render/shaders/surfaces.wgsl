// What the nearest surface is at each pixel, for contact shadows and outlines.

@group(1) @binding(0) var surfaces: texture_2d<u32>;

struct Found {
    // 0 where there is none.
    depth: f32,
    outline_width: f32,
    record: u32,
    // How nearly it faces up.
    level: f32,
}

fn surface_at(texel: vec2i) -> Found {
    let found = textureLoad(surfaces, clamp(texel, vec2(0), vec2i(textureDimensions(surfaces)) - 1), 0).xy;
    return Found(bitcast<f32>(found.x & ~127u), f32(found.x & 127u) / 4.0, found.y >> 8u, f32(found.y & 255u) / 255.0);
}
