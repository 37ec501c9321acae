//! The console's limits. Past one comes a quick error that names it.

const MIB: usize = 1 << 20;

pub const FILE_BYTES: usize = 256 * MIB;
pub const UNPACKED_BYTES: usize = 1024 * MIB;
pub const LUA_BYTES: usize = 512 * MIB;
pub const SAVE_BYTES: usize = 16 * MIB;
/// Keys and values in a JSON file that is read as a tree, as all but data files are. The largest mesh fits.
pub const JSON_VALUES: usize = 25_000_000;
pub const NESTING: usize = 128;
pub const TRIANGLES: usize = 1_000_000;
/// In the parts of a written model, each counted once for each of its morphs.
pub const MORPHED_TRIANGLES: usize = 4_000_000;
pub const BONES: usize = 1024;
pub const ENTITIES: usize = 1_000_000;
/// No distance, angle, scale or time in an asset is larger, so that products of a few still fit an `f32`.
pub const NUMBER: f32 = 1e9;
/// Pixels along one side of a frame or a texture.
pub const IMAGE_SIDE: u32 = 8192;
