//! Stands in for `import` in the small player. `export` gives that only to carts that import nothing.

use symphonia::core::formats::FormatReader;

use super::catalog::Catalog;
use super::model::Model;
use super::texture::Texture;
use crate::source::{Fault, Faults, Files};

const ABSENT: &str = "this player reads only JSON, Lua, PNG and WAV; export the game again, for one that reads this";

pub fn read(path: &str, _: &Files, _: &Catalog<Texture>, faults: &mut Faults) -> Option<Model> {
    faults.keep(Err(Fault::in_file(path, ABSENT)))
}

pub fn open_sound(_: &[u8]) -> Result<Box<dyn FormatReader + '_>, String> {
    Err(ABSENT.into())
}

pub fn linked_files<'a>(_: &'a str, _: &'a Files) -> Vec<&'a str> {
    Vec::new()
}
