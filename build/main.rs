//! The build script: lists the built-in files, and compiles Lua.

mod built_in;
mod lua;
mod lua_edits;

use std::error::Error;
use std::path::PathBuf;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let out = PathBuf::from(std::env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    built_in::list(&out)?;
    lua::compile(&out)
}
