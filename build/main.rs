//! The build script: lists the built-in files, compiles Lua and ufbx, gathers the licence notices and adds the icon.

mod built_in;
mod crates;
mod licences;
mod lua;
mod lua_edits;
mod ufbx;
mod windows;

use std::error::Error;
use std::path::PathBuf;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let out = PathBuf::from(std::env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    built_in::list(&out)?;
    let crates = crates::metadata()?;
    lua::compile(&out, &crates)?;
    ufbx::compile(&out, &crates)?;
    licences::gather(&out, &crates)?;
    windows::add_resources(&out)
}
