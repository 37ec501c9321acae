// Blurs what glows, by halving it over and over and then mixing each size back into the next larger.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var smoothly: sampler;

// How much of each size comes from the smaller ones.
const SPREAD = 0.68;

fn around(c: Covered, x: f32, y: f32) -> vec3f {
    let uv = c.clip * vec2(0.5, -0.5) + 0.5 + vec2(x, y) / vec2f(textureDimensions(source));
    return textureSampleLevel(source, smoothly, uv, 0.0).rgb;
}

fn corners(c: Covered, reach: f32) -> vec3f {
    return around(c, reach, reach) + around(c, -reach, reach) + around(c, reach, -reach) + around(c, -reach, -reach);
}

@fragment
fn halve(c: Covered) -> @location(0) vec4f {
    return vec4((2.0 * around(c, 0.0, 0.0) + corners(c, 1.0)) / 6.0, 1.0);
}

@fragment
fn double(c: Covered) -> @location(0) vec4f {
    return vec4(corners(c, 0.6) / 4.0, 1.0) * SPREAD;
}
