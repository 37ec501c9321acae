// Lays the HUD over the picture, and scales both into a window.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var hud: texture_2d<f32>;
@group(0) @binding(2) var scaling: sampler;

struct Spot {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn place(@builtin(vertex_index) corner: u32) -> Spot {
    let uv = vec2(f32(corner & 1u), f32(corner >> 1u));
    return Spot(vec4(uv * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0), uv);
}

// Sharp bilinear scaling: only a pixel that a seam between two texels runs through is a blend of them.
fn sharpened(uv: vec2f) -> vec2f {
    // A layer that is not in use is one texel.
    let size = vec2f(max(textureDimensions(picture), textureDimensions(hud)));
    let texel = uv * size;
    let seam = round(texel);
    // A little under a pixel, so that at a whole scale rounding errors blend nothing.
    let blend_width = clamp(0.95 * fwidth(texel), vec2(1e-5), vec2(1.0));
    return (seam + clamp((texel - seam) / blend_width, vec2(-0.5), vec2(0.5))) / size;
}

@fragment
fn fill(s: Spot) -> @location(0) vec4f {
    let uv = sharpened(s.uv);
    let over = textureSample(hud, scaling, uv);
    let color = textureSample(picture, scaling, uv) * (1.0 - over.a) + over;
    // Such a surface encodes what it is given, so it is given colours that come out unchanged.
    if SRGB_SURFACE {
        let curved = pow((color.rgb + 0.055) / 1.055, vec3(2.4));
        return vec4(select(curved, color.rgb / 12.92, color.rgb <= vec3(0.04045)), color.a);
    }
    return color;
}
