//! Compiles the `ufbx` crate's C with our settings, which the crate has no features for: it must give the same bits
//! on every target, and need no files in a page. Ours is linked first, so the crate's own copy is never used.

use std::path::Path;
use std::{env, fs};

use serde_json::Value;

use crate::{Outcome, crates, lua};

const OURS: &str = "runtime/assets/import/fbx/library.c";
const LIBRARY: &str = "marrow_ufbx";

pub fn compile(out: &Path, metadata: &Value) -> Outcome<()> {
    if env::var_os("CARGO_FEATURE_IMPORTERS").is_none() {
        return Ok(());
    }
    let source = crates::folder(metadata, "ufbx", "ufbx")?;

    let mut build = cc::Build::new();
    build.file(OURS).include(source).opt_level_str("s").debug(false).warnings(false).cargo_metadata(false);
    // A fused multiply-add rounds differently.
    build.flag_if_supported("-ffp-contract=off");
    if env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        lua::use_wasi_libc(&mut build)?;
    }
    // This script runs again whenever a built-in cart changes, and ufbx takes seconds.
    let compiler = build.try_get_compiler()?;
    let settings = format!("{:?} {:?}\n{}", compiler.path(), compiler.args(), fs::read_to_string(OURS)?);
    let stamp = out.join("ufbx.settings");
    if !fs::read_to_string(&stamp).is_ok_and(|last| last == settings) {
        build.try_compile(LIBRARY)?;
        fs::write(stamp, settings)?;
    }
    println!("cargo::rerun-if-changed={OURS}");
    println!("cargo::rustc-link-search=native={}", out.display());
    println!("cargo::rustc-link-lib=static:+whole-archive={LIBRARY}");
    Ok(())
}
