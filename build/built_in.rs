//! Lists the files of `carts/` and `lua/` so that they are built into the binary.

use std::fmt::Write;
use std::path::Path;
use std::{fs, io};

pub fn list(out: &Path) -> io::Result<()> {
    let mut files = Vec::new();
    // A player has its own cart, and needs no other and no definitions for editors.
    let has_tools = std::env::var_os("CARGO_FEATURE_TOOLS").is_some();
    for folder in has_tools.then_some("carts").into_iter().chain(["lua"]) {
        println!("cargo::rerun-if-changed={folder}");
        collect(Path::new(folder), &mut files)?;
    }
    files.retain(|file| has_tools || !file.starts_with("lua/types/"));
    files.sort();
    let mut list = String::from("&[\n");
    for file in files {
        let rooted = format!("/{file}");
        let _ = writeln!(list, "({file:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {rooted:?}))),");
    }
    list.push(']');
    fs::write(out.join("built_in.rs"), list)
}

fn collect(folder: &Path, files: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // Running a cart in its own folder leaves pictures and recordings in `out`.
        if name.starts_with('.') || name == "out" {
            continue;
        }
        if path.is_dir() {
            collect(&path, files)?;
        } else {
            files.push(path.to_string_lossy().replace('\\', "/"));
        }
    }
    Ok(())
}
