// Copies records that have changed to their places in the table, each as a strip of texels.

@group(0) @binding(0) var changed: texture_2d<u32>;

const TABLE_WIDTH = 2048u;
const RECORD = 16u;

struct Strip {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat, either) source: u32,
}

// `record` holds where it goes, where it is among the changed, and the table's height.
@vertex
fn place(@builtin(vertex_index) corner: u32, @location(0) record: vec3u) -> Strip {
    let first = record.x * RECORD;
    let texel = vec2(first % TABLE_WIDTH + RECORD * (corner & 1u), first / TABLE_WIDTH + (corner >> 1u));
    let part = vec2f(texel) / vec2f(vec2(TABLE_WIDTH, record.z));
    return Strip(vec4(part * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0), record.y * RECORD);
}

@fragment
fn fill(s: Strip) -> @location(0) vec4u {
    let index = s.source + u32(s.pixel.x) % RECORD;
    return textureLoad(changed, vec2(index % TABLE_WIDTH, index / TABLE_WIDTH), 0);
}
