// Morphs and skins a model's vertices, and hands on what shading needs.
//
// A software rasteriser pays for each input and output at every vertex, used or not. So they are packed tight, and a
// pipeline declares only those that it needs. A LEAN one draws plain colours on bodies that change none.

@group(0) @binding(2) var<uniform> clip_from_world: mat4x4f;
@group(0) @binding(3) var joints_x: texture_2d<u32>;
@group(0) @binding(4) var joints_y: texture_2d<u32>;
@group(0) @binding(5) var joints_z: texture_2d<u32>;
#if MORPHED
// Two texels for each: the position's with its morph's number, and the normal's.
@group(2) @binding(0) var deltas: texture_2d<u32>;
#endif

// A material's flags.
const UNLIT = 1u;
const TWO_SIDED = 2u;
const OPAQUE = 4u;
const FOGGED = 8u;
const MIRRORED = 16u;

struct Vertex {
    // The position, and the heaviest joint.
    @location(0) place: vec4u,
    // Where the instance's joints, materials and morph weights start, and its record's number.
    @location(1) instance: vec4u,
#if !DEPTH
    // The normal in two words, the colour, and the section.
    @location(2) surface: vec4u,
#endif
#if TEXTURED
    @location(3) uv: vec2f,
#endif
#if WEIGHTED
    @location(4) joints: vec4u,
    @location(5) weights: vec4f,
#endif
#if MORPHED
    // Its range of the deltas.
    @location(6) deltas: vec2u,
#endif
}

struct Surface {
    @builtin(position) @invariant clip: vec4f,
#if !DEPTH
    // The fourth numbers of the normal and the position are the texture's u and v.
    @location(0) normal: vec4f,
    @location(1) color: vec4f,
#endif
#if PLACED
    @location(2) position: vec4f,
#endif
#if !DEPTH && !LEAN
    // The emitted light, and the opacity. For SURFACES, the outline's width comes first.
    @location(3) @interpolate(flat, either) emitted: vec4f,
    // Flags with the cutoff above them; the flash, or for SURFACES the record's number; the frame's column and row
    // in the texture's grid; and the grid's columns and rows.
    @location(4) @interpolate(flat, either) info: vec4u,
#endif
#if PHYSICAL || MAPPED
    // Roughness, how metallic it is, and the normal map's scale.
    @location(5) @interpolate(flat, either) finish: vec3f,
#endif
}

fn joint(index: u32) -> mat3x4f {
    let at = texel_at(index);
    return mat3x4f(
        bitcast<vec4f>(textureLoad(joints_x, at, 0)),
        bitcast<vec4f>(textureLoad(joints_y, at, 0)),
        bitcast<vec4f>(textureLoad(joints_z, at, 0)),
    );
}

// The rows of the vertex's world matrix.
fn skin(v: Vertex) -> mat3x4f {
    let first = v.instance.x;
#if WEIGHTED
    return joint(first + v.joints.x) * v.weights.x + joint(first + v.joints.y) * v.weights.y
        + joint(first + v.joints.z) * v.weights.z + joint(first + v.joints.w) * v.weights.w;
#else
    return joint(first + v.place.w);
#endif
}

fn unit(v: vec3f) -> vec3f {
    let scaled = v * (1.0 / max(largest(abs(v)), 1e-30));
    return scaled * inverseSqrt(max(dot(scaled, scaled), 1e-12));
}

@vertex
fn place(v: Vertex) -> Surface {
    var position = bitcast<vec3f>(v.place.xyz);
    var normal = vec3(0.0);
#if !DEPTH
    normal = vec3(unpack2x16snorm(v.surface.x), unpack2x16snorm(v.surface.y).x);
#endif
#if MORPHED
    for (var index = v.deltas.x; index < v.deltas.y && v.instance.z != 0u; index++) {
        let delta = textureLoad(deltas, texel_at(2u * index), 0);
        let weight = bitcast<f32>(word(v.instance.z + delta.w));
        if weight != 0.0 {
            position += bitcast<vec3f>(delta.xyz) * weight;
            normal += bitcast<vec3f>(textureLoad(deltas, texel_at(2u * index + 1u), 0).xyz) * weight;
        }
    }
#endif
    let rows = skin(v);
    position = vec4(position, 1.0) * rows;
    var out: Surface;
    out.clip = clip_from_world * vec4(position, 1.0);
#if !DEPTH
    var uv = vec2(0.0);
#if TEXTURED
    uv = v.uv;
#endif
#if PLACED
    out.position = vec4(position, uv.y);
#endif
    // Cofactors turn normals as the inverse transpose does, and still work when a scale is zero.
    let cofactors = mat3x3f(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
    let mirrored = dot(rows[0].xyz, cofactors[0]) < 0.0;
    out.normal = vec4(unit(normal * cofactors) * select(1.0, -1.0, mirrored), uv.x);

    // As `pack_material` in `runs.rs` has it.
    let material_at = v.instance.y + 2u * v.surface.w;
    let material = entry(material_at);
    let own_color = unpack4x8unorm(v.surface.z);
    var albedo = unpack4x8unorm(material.x);
#if !LEAN
    let paint = entry(v.instance.w * RECORD + PAINT);
    albedo *= unpack4x8unorm(paint.x);
    let hue = unpack4x8unorm(material.y);
    let emissive = hue.rgb * bitcast<f32>(material.z) * bitcast<f32>(paint.z);
    out.emitted = vec4(select(emissive, to_linear(emissive), LINEAR), bitcast<f32>(paint.w));
    out.info = vec4(material.w | select(0u, MIRRORED, mirrored), paint.y, 0u, 0u);
    var normal_scale = 0.0;
#if TEXTURED
    let more = entry(material_at + 1u);
    // Frames count along rows, and wrap both ways.
    let signed = bitcast<i32>(entry(v.instance.w * RECORD + PAINT + 1u).x);
    let count = more.x * more.y;
    let frame = select(u32(signed) % count, count - 1u - u32(~signed) % count, signed < 0);
    out.info.z = ((frame / more.x) << 16u) | (frame % more.x);
    out.info.w = (more.y << 16u) | more.x;
    normal_scale = bitcast<f32>(more.z);
#endif
#if SURFACES
    out.emitted.x = numbers(v.instance.w * RECORD + PAINT + 1u).z;
    out.info.y = v.instance.w;
#endif
#if PHYSICAL || MAPPED
    out.finish = vec3(hue.a, unpack4x8unorm(material.w).y, normal_scale);
#endif
#endif
    out.color = albedo * own_color;
#if LINEAR
    out.color = vec4(to_linear(albedo.rgb) * to_linear(own_color.rgb), out.color.a);
#endif
#endif
    return out;
}
