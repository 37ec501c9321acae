//! The example carts and Lua modules that are part of the binary.

static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/built_in.rs"));

/// The files below a folder such as `carts/hero`, by their paths inside it.
pub fn folder(folder: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    FILES.iter().filter_map(move |(path, bytes)| Some((path.strip_prefix(folder)?.strip_prefix('/')?, *bytes)))
}

/// A file such as `lua/dialogue.lua`.
pub fn file(path: &str) -> Option<&'static [u8]> {
    FILES.iter().find(|(name, _)| *name == path).map(|(_, bytes)| *bytes)
}

pub fn carts() -> impl Iterator<Item = &'static str> {
    folder("carts").filter_map(|(path, _)| path.strip_suffix("/main.lua")).filter(|name| !name.contains('/'))
}
