// Skins and shades models. A pipeline turns on only the features that its batch uses, which keeps the common ones
// quick to compile and to run on a software rasteriser.

override WEIGHTED: bool;
override TEXTURED: bool;
override CUTOUT: bool;
// Colours are filtered, multiplied and added in linear light, and the texture's format decodes it.
override LINEAR: bool;
override BLENDED: bool;
// Both sides reach the fragment shader: the material has two, or the bones differ in handedness.
override BOTH_SIDES: bool;
override LAMPS: bool;
override SUN_SHADOWS: bool;

// Rows of matrices and materials. A texture, because GL may have no storage buffers in vertex shaders.
@group(0) @binding(1) var table: texture_2d<u32>;
@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;
@group(2) @binding(0) var shadow_map: texture_depth_2d;
@group(2) @binding(1) var shadow_sampler: sampler_comparison;

const TABLE_WIDTH = 2048u;
const FULL_ALPHA = 65280.0;
const UNLIT = 1u;
const TWO_SIDED = 2u;
const OPAQUE = 4u;
const FOGGED = 8u;
const MIRRORED = 16u;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec4f,
    // The heaviest joint, and the section.
    @location(3) links: vec2u,
    @location(4) uv: vec2f,
    @location(5) joints: vec4u,
    @location(6) weights: vec4f,
    // Where the instance's matrices and materials start in the table, and its body's number.
    @location(7) instance: vec3u,
    @location(8) tint: vec3f,
    // Opacity and glow.
    @location(9) strength: vec2f,
    // The frame's column and row in the texture's grid, then the grid's columns and rows: 16 bits each.
    @location(10) cell: vec2u,
}

// Packed tight, because a software rasteriser pays for each location at every vertex, used or not.
struct Surface {
    @builtin(position) @invariant clip: vec4f,
    // The fourth numbers of these two are the texture's u and v.
    @location(0) position: vec4f,
    @location(1) normal: vec4f,
    @location(2) color: vec4f,
    // The emitted light, and the opacity.
    @location(3) @interpolate(flat, either) emitted: vec4f,
    // Flags with the cutoff above them, the body's number, and the vertex's `cell`.
    @location(4) @interpolate(flat, either) info: vec4u,
}

fn entry(index: u32) -> vec4u {
    return textureLoad(table, vec2(index % TABLE_WIDTH, index / TABLE_WIDTH), 0);
}

fn joint(first: u32, number: u32) -> mat3x4f {
    let at = first + 3u * number;
    return mat3x4f(bitcast<vec4f>(entry(at)), bitcast<vec4f>(entry(at + 1u)), bitcast<vec4f>(entry(at + 2u)));
}

// The rows of the vertex's world matrix.
fn skin(v: Vertex) -> mat3x4f {
    let first = v.instance.x;
    if WEIGHTED {
        return joint(first, v.joints.x) * v.weights.x + joint(first, v.joints.y) * v.weights.y
            + joint(first, v.joints.z) * v.weights.z + joint(first, v.joints.w) * v.weights.w;
    }
    return joint(first, v.links.x);
}

fn unit(v: vec3f) -> vec3f {
    let largest = max(max(abs(v.x), abs(v.y)), max(abs(v.z), 1e-30));
    let scaled = v * (1.0 / largest);
    return scaled * inverseSqrt(max(dot(scaled, scaled), 1e-12));
}

fn to_linear(value: vec3f) -> vec3f {
    return select(pow((max(value, vec3(0.0)) + 0.055) / 1.055, vec3(2.4)), value / 12.92, value <= vec3(0.04045));
}

fn to_srgb(light: vec3f) -> vec3f {
    return select(1.055 * pow(max(light, vec3(1e-9)), vec3(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3(0.0031308));
}

fn place(v: Vertex, clip_from_world: mat4x4f) -> Surface {
    let rows = skin(v);
    var out: Surface;
    let uv = select(vec2(0.0), v.uv, TEXTURED);
    out.position = vec4(vec4(v.position, 1.0) * rows, uv.x);
    out.clip = clip_from_world * vec4(out.position.xyz, 1.0);

    // Cofactors turn normals as the inverse transpose does, and still work when a scale is zero.
    let cofactors = mat3x3f(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
    let mirrored = dot(rows[0].xyz, cofactors[0]) < 0.0;
    out.normal = vec4(unit(v.normal * cofactors) * select(1.0, -1.0, mirrored), uv.y);

    let material = entry(v.instance.y + v.links.y);
    let emissive = unpack4x8unorm(material.y).rgb * bitcast<f32>(material.z) * v.strength.y;
    let albedo = unpack4x8unorm(material.x);
    out.color = albedo * v.color * vec4(v.tint, 1.0);
    out.emitted = vec4(emissive, v.strength.x);
    if LINEAR {
        out.color = vec4(to_linear(albedo.rgb * v.tint) * to_linear(v.color.rgb), out.color.a);
        out.emitted = vec4(to_linear(emissive), v.strength.x);
    }
    out.info = vec4(material.w | select(0u, MIRRORED, mirrored), v.instance.z, select(vec2(0u), v.cell, TEXTURED));
    return out;
}

@vertex
fn from_camera(v: Vertex) -> Surface {
    return place(v, scene.clip_from_world);
}

@vertex
fn from_sun(v: Vertex) -> Surface {
    return place(v, scene.shadow_from_world);
}

@vertex
fn depth_from_sun(v: Vertex) -> @builtin(position) vec4f {
    return scene.shadow_from_world * vec4(vec4(v.position, 1.0) * skin(v), 1.0);
}

fn halves(word: u32) -> vec2f {
    return vec2f(vec2(word & 0xffffu, word >> 16u));
}

fn base_color(s: Surface) -> vec4f {
    var color = s.color;
    if TEXTURED {
        // A frame of a grid repeats by itself, and stops half a texel short of its neighbours.
        let uv = vec2(s.position.w, s.normal.w);
        let size = 1.0 / halves(s.info.w);
        let margin = min(0.5 / vec2f(textureDimensions(image)), 0.5 * size);
        let in_cell = halves(s.info.z) * size + clamp(fract(uv) * size, margin, size - margin);
        color *= textureSample(image, image_sampler, select(uv, in_cell, s.info.w != 0x10001u));
    }
    // Half a step of slack keeps an alpha that equals the cutoff, whatever interpolation has rounded it to.
    if CUTOUT && color.a * FULL_ALPHA < f32(s.info.x >> 16u) - 0.5 {
        discard;
    }
    if LINEAR {
        color = vec4(to_srgb(color.rgb), color.a);
    }
    return vec4(color.rgb, select(color.a, 1.0, (s.info.x & OPAQUE) != 0u) * s.emitted.a);
}

// A box filter three texels wide, from four blended comparisons.
fn sunlight(position: vec3f, normal: vec3f) -> f32 {
    let facing = dot(normal, scene.to_sun);
    let lift = scene.shadow_texel * (0.4 + 1.2 * sqrt(saturate(1.0 - facing * facing)));
    let at = (scene.shadow_from_world * vec4(position + normal * lift, 1.0)).xyz;
    let side = vec2f(textureDimensions(shadow_map));
    let texel = (at.xy * vec2(0.5, -0.5) + 0.5) * side - 0.5;
    let corner = floor(texel);
    let part = texel - corner;
    let low = (corner - 0.5 + 1.0 / (2.0 - part)) / side;
    let high = (corner + 1.5 + part / (1.0 + part)) / side;
    let depth = min(at.z - scene.shadow_bias, 1.0);
    let share = (1.0 + part) / 3.0;
    let top = mix(compared(low, depth), compared(vec2(high.x, low.y), depth), share.x);
    let bottom = mix(compared(vec2(low.x, high.y), depth), compared(high, depth), share.x);
    let beyond = max(f32(max(abs(at.x), abs(at.y)) > 1.0), smoothstep(0.85, 1.0, depth_of(position) / scene.shadow_distance));
    return mix(mix(top, bottom, share.y), 1.0, beyond);
}

fn compared(at: vec2f, depth: f32) -> f32 {
    return textureSampleCompareLevel(shadow_map, shadow_sampler, at, depth);
}

fn lamplight(position: vec3f, normal: vec3f) -> vec3f {
    var sum = vec3(0.0);
    for (var i = 0u; i < scene.lamp_count; i++) {
        let to_lamp = scene.lamps[i].place.xyz - position;
        let squared = max(dot(to_lamp, to_lamp), 1e-12);
        let falloff = saturate(1.0 - squared * scene.lamps[i].place.w);
        sum += scene.lamps[i].color.rgb * falloff * falloff * saturate(dot(normal, to_lamp) * inverseSqrt(squared));
    }
    return sum;
}

// The normal of the side that is seen.
fn seen_normal(s: Surface, front: bool) -> vec3f {
    let normal = s.normal.xyz * inverseSqrt(max(dot(s.normal.xyz, s.normal.xyz), 1e-12));
    if BOTH_SIDES && front == ((s.info.x & MIRRORED) != 0u) {
        if (s.info.x & TWO_SIDED) == 0u {
            discard;
        }
        return -normal;
    }
    return normal;
}

fn shade(s: Surface, base: vec4f, normal: vec3f) -> vec4f {
    var sun = saturate(dot(normal, scene.to_sun));
    if SUN_SHADOWS && sun > 0.0 {
        sun *= sunlight(s.position.xyz, normal);
    }
    var light = scene.ambient + scene.sun * sun;
    if LAMPS {
        light += lamplight(s.position.xyz, normal);
    }
    let reflected = base.rgb * select(light, vec3(1.0), (s.info.x & UNLIT) != 0u);
    var lit = saturate(reflected + s.emitted.rgb);
    if LINEAR && any(s.emitted.rgb > vec3(0.0)) {
        lit = saturate(to_srgb(to_linear(reflected) + s.emitted.rgb));
    }
    let alpha = select(1.0, base.a, BLENDED);
    let fog = select(0.0, fog_at(depth_of(s.position.xyz)), (s.info.x & FOGGED) != 0u);
    return vec4(mix(lit, scene.fog, fog) * alpha, alpha);
}

@fragment
fn color(s: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return shade(s, base_color(s), seen_normal(s, front));
}

struct ColorAndGround {
    @location(0) color: vec4f,
    // What `contact.wgsl` needs: the depth, then the body's number above how nearly the surface faces up.
    @location(1) ground: vec2u,
}

@fragment
fn color_and_ground(s: Surface, @builtin(front_facing) front: bool) -> ColorAndGround {
    let base = base_color(s);
    let normal = seen_normal(s, front);
    let info = (s.info.y << 8u) | u32(saturate(normal.y) * 255.0 + 0.5);
    return ColorAndGround(shade(s, base, normal), vec2(bitcast<u32>(depth_of(s.position.xyz)), info));
}

// Leaves holes in a shadow in step with the caster's transparency. The pattern repeats every three texels, as the
// filter does, so it reads back as an even shade.
@fragment
fn stippled(s: Surface) {
    let at = vec2u(s.clip.xy) % 3u;
    let rank = (at.x + at.y) % 3u * 3u + at.y;
    if base_color(s).a * 9.0 < f32(rank) + 0.5 {
        discard;
    }
}
