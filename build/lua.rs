//! Compiles Lua from the `lua-src` crate's source, with our edits and the C files of `runtime/script/vm/`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;

use crate::lua_edits::{Change, EDITS};
use crate::{Outcome, crates};

const RELEASE: &str = "lua-5.4.9";
const OURS: &str = "runtime/script/vm";

/// The libraries that reach outside a cart.
const LEFT_OUT: [&str; 5] = ["ldblib.c", "linit.c", "liolib.c", "loadlib.c", "loslib.c"];

pub fn compile(out: &Path, metadata: &Value) -> Outcome<()> {
    let edited = out.join("lua");
    copy_with_edits(&crates::folder(metadata, "lua-src", RELEASE)?, &edited)?;

    let mut build = cc::Build::new();
    for file in files_in(&edited)?.into_iter().chain(files_in(Path::new(OURS))?) {
        let extension = file.extension().unwrap_or_default();
        if file.starts_with(OURS) && extension != "rs" {
            println!("cargo::rerun-if-changed={}", file.display());
        }
        if extension == "c" && !LEFT_OUT.iter().any(|name| file.ends_with(name)) {
            build.file(file);
        }
    }
    build.include(&edited).include(OURS).opt_level(2).warnings(false).define("LUA_COMPAT_5_3", None);
    if env::var_os("CARGO_CFG_UNIX").is_some() {
        build.define("LUA_USE_POSIX", None);
    }
    if env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        add_web_support(&mut build)?;
    }
    if env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_some() {
        build.define("LUA_USE_APICHECK", None);
    }
    // A fused multiply-add rounds differently, and the oldest C library of Windows prints numbers differently.
    build.flag_if_supported("-ffp-contract=off").define("__USE_MINGW_ANSI_STDIO", "1");
    // mlua comes after us on the linker's command line, and needs functions that we don't.
    Ok(build.link_lib_modifier("+whole-archive").try_compile("lua")?)
}

/// A browser has no C library. wasi-libc's serves, as long as nothing calls the parts that need WASI.
/// Gives the folder that it is linked from.
pub fn use_wasi_libc(build: &mut cc::Build) -> Outcome<PathBuf> {
    println!("cargo::rerun-if-env-changed=WASI_SYSROOT");
    let sysroot = PathBuf::from(env::var_os("WASI_SYSROOT").ok_or("WASI_SYSROOT is not set; use ./dev players web")?);
    let target = ["wasm32-wasip1", "wasm32-wasi"].into_iter().find(|name| sysroot.join("lib").join(name).is_dir());
    let target = target.ok_or("WASI_SYSROOT is not where wasi-libc is")?;
    build.include(sysroot.join("include").join(target)).flag(format!("--target={target}"));
    Ok(sysroot.join("lib").join(target))
}

fn add_web_support(build: &mut cc::Build) -> Outcome<()> {
    let web = Path::new(OURS).join("web");
    println!("cargo::rerun-if-changed={}", web.display());
    build.files([web.join("setjmp.c"), web.join("wasi.c")]).include(web);
    println!("cargo::rustc-link-search=native={}", use_wasi_libc(build)?.display());
    println!("cargo::rustc-link-lib=static:-bundle=c");
    // Unless something else starts the C library, the linker starts and ends it round each call into the module.
    println!("cargo::rustc-link-arg=--export=__wasm_call_ctors");
    build.flags(["-mexception-handling", "-mllvm", "-wasm-enable-sjlj"]);
    // Lua wants one type from `signal.h`.
    build.define("_WASI_EMULATED_SIGNAL", None);
    Ok(())
}

fn copy_with_edits(from: &Path, to: &Path) -> Outcome<()> {
    fs::create_dir_all(to)?;
    for file in files_in(from)? {
        fs::write(to.join(file.strip_prefix(from)?), fs::read(&file)?)?;
    }
    for &(file, places, anchor, change) in EDITS {
        let text = fs::read_to_string(to.join(file))?;
        let found = text.matches(anchor).count();
        if found != places {
            return Err(format!("{file} has {anchor:?} {found} times, and its edit expects {places}").into());
        }
        let replacement = match change {
            Change::Before(added) => format!("{added} {anchor}"),
            Change::After(added) => format!("{anchor} {added}"),
            Change::To(other) => other.into(),
        };
        fs::write(to.join(file), text.replace(anchor, &replacement))?;
    }
    Ok(())
}

fn files_in(folder: &Path) -> Outcome<Vec<PathBuf>> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Outcome<Vec<_>>>()?;
    files.sort();
    Ok(files)
}
