// One triangle over the whole target.

struct Covered {
    @builtin(position) pixel: vec4f,
    @location(0) clip: vec2f,
}

fn covering(corner: u32) -> vec2f {
    return vec2(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0;
}

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> Covered {
    return Covered(vec4(covering(corner), 0.0, 1.0), covering(corner));
}

// At the far end of a shadow map.
@vertex
fn cover_farthest(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4(covering(corner), 1.0, 1.0);
}
