//! Gathers into `licences.txt` the notices that a copy of this build owes, from the files of what is linked into it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;

use crate::Outcome;

const INTRODUCTION: &str = "This program is made with Marrow, and contains the software below.\n\
    These notices do not cover the game itself. Each library's source is published as a Rust crate of the same name.\n";
const RUST: &str = "Copyright (c) The Rust Project Contributors. Used under the MIT licence, whose terms are Marrow's.";
const FONTS: &str = "The X.Org project's misc-fixed fonts are in the public domain.";
const WASI_LIBC: &str = "Copyright (c) the wasi-libc contributors, and Rich Felker and the other authors of musl.\n\
    Used under the MIT licence, whose terms are Marrow's.";
const MINGW: &str = "Copyright (c) the mingw-w64 project. Used under the Zope Public License 2.1.";

/// Needs Lua's source in `out`.
pub fn gather(out: &Path, metadata: &Value) -> Outcome<()> {
    println!("cargo::rerun-if-changed=Cargo.lock");
    println!("cargo::rerun-if-changed=LICENSE");
    let mut notices = Notices::default();
    notices.add("Marrow", &fs::read_to_string("LICENSE")?);
    notices.add("Lua", &lua_notice(&fs::read_to_string(out.join("lua/lua.h"))?).ok_or("lua.h has no notice")?);
    notices.add("The built-in fonts", FONTS);
    notices.add("Rust's standard library", RUST);
    let target = env::var("TARGET")?;
    if target.starts_with("wasm") {
        notices.add("wasi-libc", &with_system_notice(WASI_LIBC, "wasi-libc"));
    } else if target.ends_with("windows-gnu") {
        notices.add("The MinGW-w64 runtime", &with_system_notice(MINGW, "mingw-w64-common"));
    }
    for package in linked_packages(metadata) {
        for text in crate_notices(package)? {
            notices.add(text_of(&package["name"]), &text);
        }
    }
    Ok(fs::write(out.join("licences.txt"), notices.text()?)?)
}

/// Each text once, with the names of all that it covers.
#[derive(Default)]
struct Notices(Vec<(BTreeSet<String>, String)>);

impl Notices {
    fn add(&mut self, name: &str, text: &str) {
        match self.0.iter_mut().find(|(_, known)| known.split_whitespace().eq(text.split_whitespace())) {
            Some((names, _)) => drop(names.insert(name.into())),
            None => self.0.push(([name.into()].into(), text.replace('\r', "").trim_matches('\n').into())),
        }
    }

    fn text(self) -> Outcome<String> {
        let mut all = String::from(INTRODUCTION);
        for (names, text) in self.0 {
            writeln!(all, "\n==== {} ====\n\n{}", Vec::from_iter(names).join(", "), text.trim_end())?;
        }
        Ok(all)
    }
}

fn lua_notice(header: &str) -> Option<String> {
    let lines = header[header.find("* Copyright (C)")?..].lines().take_while(|line| !line.starts_with("**"));
    Some(lines.map(|line| line.trim_start_matches(['*', ' '])).collect::<Vec<_>>().join("\n"))
}

/// A C library's package says more, where the system keeps its notices.
fn with_system_notice(summary: &str, package: &str) -> String {
    let mut files = licence_files(&Path::new("/usr/share/doc").join(package));
    files.extend(licence_files(&Path::new("/usr/share/licenses").join(package)));
    let texts = files.iter().filter_map(|file| fs::read_to_string(file).ok());
    texts.fold(summary.into(), |all, text| format!("{all}\n\n{text}"))
}

/// The crates of others, without those that only run during the build.
fn linked_packages(metadata: &Value) -> Vec<&Value> {
    let (packages, nodes) = (by_id(&metadata["packages"]), by_id(&metadata["resolve"]["nodes"]));
    let is_macro = |id: &str| items(&packages[id]["targets"]).any(|target| target["kind"][0] == "proc-macro");
    let (mut linked, mut pending) = (BTreeSet::new(), vec![text_of(&metadata["resolve"]["root"])]);
    while let Some(id) = pending.pop() {
        if !is_macro(id) && linked.insert(id) {
            let is_linked = |dependency: &&Value| items(&dependency["dep_kinds"]).any(|kind| kind["kind"].is_null());
            pending.extend(items(&nodes[id]["deps"]).filter(is_linked).map(|dependency| text_of(&dependency["pkg"])));
        }
    }
    linked.into_iter().map(|id| packages[id]).filter(|package| !package["source"].is_null()).collect()
}

fn crate_notices(package: &Value) -> Outcome<Vec<String>> {
    let folder = Path::new(text_of(&package["manifest_path"])).with_file_name("");
    let mut files = licence_files(&folder);
    files.extend(package["license_file"].as_str().map(|file| folder.join(file)).filter(|file| file.is_file()));
    // Where there is a choice, the short MIT licence will do.
    let licence = text_of(&package["license"]);
    if !licence.contains(" AND ") && files.iter().any(|file| name_of(file).contains("MIT")) {
        files.retain(|file| !name_of(file).contains("APACHE"));
    }
    if files.is_empty() {
        let authors: Vec<_> = items(&package["authors"]).map(text_of).collect();
        let authors = if authors.is_empty() { "its authors".into() } else { authors.join(", ") };
        let home = text_of(&package["repository"]);
        return Ok(vec![format!("Copyright (c) {authors}. Used under the standard terms of {licence}.\n{home}")]);
    }
    files.iter().map(|file| Ok(String::from_utf8_lossy(&fs::read(file)?).into())).collect()
}

fn licence_files(folder: &Path) -> Vec<PathBuf> {
    let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_notice = |path: &PathBuf| ["LICEN", "COPY", "NOTICE"].iter().any(|start| name_of(path).starts_with(start));
    let found = entries(folder).filter(is_notice).flat_map(|path| entries(&path).chain([path]));
    Vec::from_iter(found.filter(|path| path.is_file()).collect::<BTreeSet<_>>())
}

fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().to_uppercase()
}

fn by_id(list: &Value) -> BTreeMap<&str, &Value> {
    items(list).map(|item| (text_of(&item["id"]), item)).collect()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text_of(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
