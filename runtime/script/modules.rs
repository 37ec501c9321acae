//! Finds and compiles the Lua files of a cart, and the built-in modules.

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua};

use super::host::message_of;
use super::{sandbox, stack};
use crate::assets::spelling::first_stray;
use crate::source::{Faults, Files, Place, built_in, decode_lossy, extension, stray_character, suggest, without_mark};

pub fn compile_file(lua: &Lua, files: &Files, path: &str) -> Result<Function, Faults> {
    let bytes = files.read(path)?;
    let source = without_mark(&bytes);
    // A first line such as `#!/usr/bin/env console` is skipped, as Lua itself does.
    let source = if source.starts_with(b"#") { [b"--", &source[..]].concat().into() } else { source };
    lua.load(&source[..]).set_name(format!("@{path}")).set_mode(ChunkMode::Text).into_function().map_err(|error| {
        let mut fault = stack::parse_message(&message_of(&error), files);
        // Lua shows only the first byte of a character that it does not know, as a number.
        if fault.message.contains("near '<\\")
            && let Some(stray) = first_stray(&decode_lossy(&source))
        {
            fault.message = stray_character(stray);
        }
        fault.place.get_or_insert_with(|| Place::file(path));
        fault.into()
    })
}

/// The syntax errors of all the cart's scripts, without running any.
pub fn check_syntax(files: &Files) -> Faults {
    let mut faults = Faults::default();
    let Some(lua) = faults.keep(sandbox::new_lua().map_err(Faults::from)) else { return faults };
    for path in files.paths().iter().filter(|path| extension(path) == "lua") {
        faults.keep(compile_file(&lua, files, path));
    }
    faults
}

fn candidates(name: &str) -> [String; 2] {
    let stem = name.replace(['.', '\\'], "/");
    [format!("{stem}.lua"), format!("{stem}/init.lua")]
}

/// The file that `require(name)` means, and its code.
pub fn find(lua: &Lua, files: &Files, name: &str) -> Result<Option<(String, Function)>, Faults> {
    if name.split(['.', '\\', '/']).any(|step| step.is_empty() || step.ends_with(':')) {
        let how = "write it as \"folder.file\"; a module cannot be outside the cart";
        return Err(format!("require: {name:?} is not a module's name: {how}").into());
    }
    let candidates = candidates(name);
    if let Some(path) = candidates.iter().find_map(|path| files.find(path)) {
        return Ok(Some((path.into(), compile_file(lua, files, path)?)));
    }
    if let Some((path, source)) =
        candidates.iter().find_map(|path| Some((path, built_in::file(&format!("lua/{path}"))?)))
    {
        let code = lua.load(source).set_name(format!("=(built in) {path}")).into_function()?;
        return Ok(Some((format!("/{path}"), code)));
    }
    Ok(None)
}

pub fn not_found(files: &Files, name: &str) -> Faults {
    let built_in = built_in::folder("lua")
        .map(|(path, _)| path)
        .filter(|path| path.matches('/').count() == usize::from(path.ends_with("/init.lua")));
    let paths = files.paths().iter().map(String::as_str).filter(|path| *path != files.main()).chain(built_in);
    let names = paths.filter_map(|path| path.strip_suffix("/init.lua").or(path.strip_suffix(".lua")));
    let hint = suggest(name, names.map(|stem| stem.replace('/', ".")));
    let [file, folder] = candidates(name);
    format!("require: no module {name:?}: the cart has neither {file} nor {folder}{hint}").into()
}
