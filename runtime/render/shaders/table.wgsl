// The frame's records, materials and other numbers. A texture, because WebGL has no storage buffers.

@group(0) @binding(1) var table: texture_2d<u32>;

const TABLE_WIDTH = 2048u;
// As in `frame/record.rs`: the texels of a record, and where its parts start.
const RECORD = 16u;
const PAINT = 8u;
const POSE = 10u;

fn texel_at(index: u32) -> vec2u {
    return vec2(index % TABLE_WIDTH, index / TABLE_WIDTH);
}

fn entry(index: u32) -> vec4u {
    return textureLoad(table, texel_at(index), 0);
}

fn numbers(index: u32) -> vec4f {
    return bitcast<vec4f>(entry(index));
}

// The table read as a list of words.
fn word(index: u32) -> u32 {
    let four = entry(index / 4u);
    let two = select(four.xy, four.zw, (index & 2u) != 0u);
    return select(two.x, two.y, (index & 1u) != 0u);
}
