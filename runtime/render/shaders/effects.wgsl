// What is done to the whole picture at the end: bloom, the vignette and the palette.

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var glow: texture_2d<f32>;
@group(1) @binding(2) var smoothly: sampler;

// The eye is keenest for green.
const KEENNESS = vec3(3.0, 4.0, 2.0);

fn palette_color(index: u32) -> vec3f {
    return numbers(scene.palette + index).rgb;
}

fn nearest_color(color: vec3f) -> vec3f {
    var best = vec4(0.0, 0.0, 0.0, 3e38);
    for (var index = 0u; index < scene.palette_count; index++) {
        let own = palette_color(index);
        let gap = dot((own - color) * (own - color), KEENNESS);
        best = select(best, vec4(own, gap), gap < best.w);
    }
    return best.rgb;
}

// The nearest colour, or in a share of the pixels the one that mixes with it to come closest.
fn dithered(color: vec3f, pixel: vec2u) -> vec3f {
    let first = nearest_color(color);
    var second = vec4(first, 0.0);
    var least = 3e38;
    for (var index = 0u; index < scene.palette_count && scene.dither > 0.0; index++) {
        let step = palette_color(index) - first;
        let span = dot(step * step, KEENNESS);
        let share = saturate(dot((color - first) * step, KEENNESS) / max(span, 1e-9));
        let miss = first + step * share - color;
        // Colours that are far apart make a loud pattern.
        let gap = dot(miss * miss, KEENNESS) + 0.1 * span * share * (1.0 - share);
        second = select(second, vec4(first + step, share), gap < least);
        least = min(least, gap);
    }
    // Bayer's 4 × 4 pattern.
    let odd = pixel.x ^ pixel.y;
    let rank = ((odd & 1u) << 3u) | ((pixel.y & 1u) << 2u) | (odd & 2u) | ((pixel.y & 2u) >> 1u);
    return select(first, second.rgb, second.w > 0.5 + ((f32(rank) + 0.5) / 16.0 - 0.5) * scene.dither);
}

@fragment
fn fill(c: Covered) -> @location(0) vec4f {
    var color = textureLoad(picture, vec2u(c.pixel.xy), 0).rgb;
#if GLOW
    let spill = textureSampleLevel(glow, smoothly, c.clip * vec2(0.5, -0.5) + 0.5, 0.0).rgb * (1.6 * GLOW_RANGE * scene.bloom);
    // Squeezed as a whole, it keeps its hue however strong it is.
    color += (1.0 - color) * spill / (1.0 + 0.8 * largest(spill));
#endif
    color = saturate(color) * (1.0 - scene.vignette * smoothstep(0.35, 1.5, length(c.clip)));
#if PALETTE
    color = dithered(color, vec2u(c.pixel.xy));
#endif
    return vec4(color, 1.0);
}
