// Shades a model's surface. With LINEAR, colours are filtered, multiplied and added in linear light, and the texture's
// format decodes it. With BOTH_SIDES, the material has two, or the bones differ in handedness.

#if TEXTURED
@group(1) @binding(0) var image_sampler: sampler;
@group(1) @binding(1) var image: texture_2d<f32>;
#endif
#if MAPPED
@group(1) @binding(2) var metal_rough_map: texture_2d<f32>;
@group(1) @binding(3) var normal_map: texture_2d<f32>;
@group(1) @binding(4) var emissive_map: texture_2d<f32>;
@group(1) @binding(5) var occlusion_map: texture_2d<f32>;
#endif

const FULL_ALPHA = 65280.0;

fn normal_of(s: Surface) -> vec3f {
    return s.normal.xyz * inverseSqrt(max(dot(s.normal.xyz, s.normal.xyz), 1e-12));
}

#if LEAN
@fragment
fn fill(s: Surface) -> Painted {
    var p = Point(s.clip.xy, vec3(0.0), normal_of(s), s.color.rgb, 1.0, 0.0, 1.0, 1.0);
#if PLACED
    p.position = s.position.xyz;
    p.sun = sunlight(p.position, p.normal);
#endif
    let light = reflected(p) * scene.gain;
    let fog = select(0.0, fog_at(depth_of(p.position)), PLACED);
    return painted(vec4(mix(saturate(light), fog_color(p.position), fog), 1.0), past_white(light) * (1.0 - fog));
}
#else

fn halves(word: u32) -> vec2f {
    return vec2f(vec2(word & 0xffffu, word >> 16u));
}

#if TEXTURED
// A frame of a grid repeats by itself, and stops half a texel short of its neighbours.
fn uv_of(s: Surface) -> vec2f {
    let uv = vec2(s.normal.w, s.position.w);
    let size = 1.0 / halves(s.info.w);
    let margin = min(0.5 / vec2f(textureDimensions(image)), 0.5 * size);
    let in_cell = halves(s.info.z) * size + clamp(fract(uv) * size, margin, size - margin);
    return select(uv, in_cell, s.info.w != 0x10001u);
}
#endif

// Its alpha is the opacity, or with COVERAGE how much of the pixel a cutout covers.
fn base_color(s: Surface) -> vec4f {
    var color = s.color;
#if TEXTURED
    color *= textureSample(image, image_sampler, uv_of(s));
#endif
#if CUTOUT
    // Half a step of slack keeps an alpha that equals the cutoff, whatever interpolation has rounded it to.
    let above = color.a * FULL_ALPHA - (f32(s.info.x >> 16u) - 0.5);
#if COVERAGE
    return vec4(color.rgb, saturate(above / max(fwidth(above), 0.25) + 0.5));
#else
    if above < 0.0 {
        discard;
    }
#endif
#endif
#if !COVERAGE
    return vec4(color.rgb, select(color.a, 1.0, (s.info.x & OPAQUE) != 0u) * s.emitted.a);
#endif
}

// Whether the side that is seen is the back.
fn is_back(s: Surface, front: bool) -> bool {
    let back = BOTH_SIDES && front == ((s.info.x & MIRRORED) != 0u);
#if BOTH_SIDES
    if back && (s.info.x & TWO_SIDED) == 0u {
        discard;
    }
#endif
    return back;
}

#if STIPPLED
// Leaves holes in a shadow in step with the caster's transparency. The pattern repeats every three texels, as the
// filter does, so it reads back as an even shade.
@fragment
fn fill(s: Surface) {
    let at = vec2u(s.clip.xy) % 3u;
    let rank = (at.x + at.y) % 3u * 3u + at.y;
    if base_color(s).a * 9.0 < f32(rank) + 0.5 {
        discard;
    }
}
#endif

#if SURFACES
// As `surfaces.wgsl` reads it. Only what is opaque takes contact shadows.
@fragment
fn fill(s: Surface, @builtin(front_facing) front: bool) -> @location(0) vec2u {
    let alpha = base_color(s).a;
    let up = select(1.0, -1.0, is_back(s, front)) * normal_of(s).y;
    let level = select(u32(saturate(up) * 255.0 + 0.5), 0u, alpha < 1.0);
    let width = u32(s.emitted.x * 4.0 + 0.5);
    return vec2((bitcast<u32>(depth_of(s.position.xyz)) & ~127u) | width, (s.info.y << 8u) | level);
}
#endif

#if !STIPPLED && !SURFACES
#if MAPPED
// The tangents are those of the triangle, found from how the position and the coordinates change across the screen.
fn bumped(s: Surface, normal: vec3f, mapped: vec3f) -> vec3f {
    let uv = vec2(s.normal.w, s.position.w);
    let along_x = cross(dpdy(s.position.xyz), normal);
    let along_y = cross(normal, dpdx(s.position.xyz));
    let hand = sign(dot(dpdx(s.position.xyz), along_x));
    let tangent = unit(along_x * dpdx(uv.x) + along_y * dpdy(uv.x)) * hand;
    // Green points up the picture, and v runs down it.
    let bitangent = -unit(along_x * dpdx(uv.y) + along_y * dpdy(uv.y)) * hand;
    let slope = mapped.xy * s.finish.z;
    return unit(tangent * slope.x + bitangent * slope.y + normal * max(mapped.z, 1e-3));
}
#endif

@fragment
fn fill(s: Surface, @builtin(front_facing) front: bool) -> Painted {
    var p = Point(s.clip.xy, s.position.xyz, normal_of(s), vec3(0.0), 1.0, 0.0, 1.0, 1.0);
    let surface_normal = p.normal;
    var emitted = s.emitted.rgb;
#if PHYSICAL
    p.roughness = s.finish.x;
    p.metallic = s.finish.y;
#endif
#if MAPPED
    let uv = uv_of(s);
    let metal_rough = textureSample(metal_rough_map, image_sampler, uv);
    p.roughness *= metal_rough.g;
    p.metallic *= metal_rough.b;
    p.occlusion = textureSample(occlusion_map, image_sampler, uv).r;
    p.normal = bumped(s, p.normal, textureSample(normal_map, image_sampler, uv).xyz * 2.0 - 1.0);
    emitted *= textureSample(emissive_map, image_sampler, uv).rgb;
#endif
#if PHYSICAL
    // A highlight that is smaller than a pixel would sparkle.
    p.roughness = min(max(p.roughness, 0.06) + 0.5 * largest(fwidth(surface_normal)), 1.0);
#endif
    let base = base_color(s);
    let side = select(1.0, -1.0, is_back(s, front));
    p.normal *= side;
    p.sun = sunlight(p.position, surface_normal * side);
    let is_unlit = (s.info.x & UNLIT) != 0u;

#if PHYSICAL
    p.albedo = base.rgb;
    let radiance = select(reflected(p), p.albedo, is_unlit) * scene.exposure;
    let total = radiance + emitted * scene.exposure;
    var color = saturate(to_srgb(select(tone_mapped(total), total, is_unlit)));
    let glow = to_srgb(emitted * scene.exposure + max(radiance - 2.0, vec3(0.0)) * 0.25);
#else
    p.albedo = select(base.rgb, to_srgb(base.rgb), LINEAR);
    let light = select(reflected(p), p.albedo, is_unlit);
    var color = light + emitted;
#if LINEAR
    color = select(color, to_srgb(to_linear(light) + emitted), any(emitted > vec3(0.0)));
    emitted = to_srgb(emitted);
#endif
    color = saturate(color * scene.gain);
    let glow = emitted * scene.gain + past_white(light * scene.gain);
#endif
    let flash = unpack4x8unorm(s.info.y);
    let fog = select(0.0, fog_at(depth_of(p.position)), (s.info.x & FOGGED) != 0u);
    color = mix(mix(color, flash.rgb, flash.a), fog_color(p.position), fog);
    let alpha = select(1.0, base.a, BLENDED);
    return painted(vec4(color * alpha, select(alpha, base.a, COVERAGE)), glow * ((1.0 - fog) * (1.0 - flash.a) * alpha));
}
#endif
#endif

// What is lit well past white glows too.
fn past_white(light: vec3f) -> vec3f {
    return max(light - 1.3, vec3(0.0));
}
