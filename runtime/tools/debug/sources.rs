//! A cart's scripts as the client names them, and the breakpoints in them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::script::debug::lines_of_code;
use crate::source::disk::real;
use crate::source::{Files, extension};

/// A file on the disk, or for a packed or built-in cart, its number among the cart's files from 1.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(default)]
pub struct Source {
    path: Option<PathBuf>,
    #[serde(rename = "sourceReference")]
    reference: usize,
}

impl Source {
    pub fn file_in<'a>(&self, files: &'a Files) -> Option<&'a str> {
        if self.reference > 0 {
            return files.paths().get(self.reference - 1).map(String::as_str);
        }
        let within = real(self.path.as_ref()?).strip_prefix(files.location()?).ok()?.to_owned();
        files.find(&within.to_string_lossy().replace('\\', "/"))
    }

    /// `folder` is the cart's as the client spells it, so that it opens no file twice through a link.
    pub fn describe(file: &str, files: &Files, folder: Option<&Path>) -> Value {
        let name = Path::new(file).file_name().unwrap_or_default().to_string_lossy();
        match folder {
            Some(folder) => {
                json!({ "name": name, "path": file.split('/').fold(folder.to_owned(), |path, step| path.join(step)).to_string_lossy() })
            }
            None => {
                json!({ "name": name, "sourceReference": files.paths().iter().position(|it| it == file).map(|at| at + 1) })
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Breakpoint {
    pub id: u64,
    pub line: usize,
    pub condition: Option<String>,
}

/// As the client set them, which it may do before it has named the cart.
#[derive(Default)]
pub struct Breakpoints {
    pub by_source: BTreeMap<Source, Vec<Breakpoint>>,
    pub last_id: u64,
}

/// A cart's files, and its scripts as they were at the launch. The game runs those, whatever has been saved since.
pub struct Scripts {
    pub files: Arc<Files>,
    launched: BTreeMap<String, Vec<u8>>,
}

impl Scripts {
    pub fn new(files: Arc<Files>) -> Self {
        let scripts = files.paths().iter().filter(|path| extension(path) == "lua");
        let launched = scripts.filter_map(|path| Some((path.clone(), files.read(path).ok()?.into_owned()))).collect();
        Self { files, launched }
    }

    fn file(&self, source: &Source) -> Result<&str, String> {
        let file = source
            .file_in(&self.files)
            .ok_or_else(|| format!("this file is not in the cart {:?}", self.files.name()))?;
        match self.files.read(file).ok().as_deref() == self.launched.get(file).map(Vec::as_slice) {
            true => Ok(file),
            false => Err("this file has changed since the launch; start the debugger again".into()),
        }
    }
}

/// The file that a source is, and each breakpoint moved down to the next line with code, or why it has none.
pub fn place<'a>(
    source: &Source,
    breakpoints: &[Breakpoint],
    scripts: &'a Scripts,
) -> Vec<Result<(&'a str, Breakpoint), String>> {
    let lines: Vec<_> = breakpoints.iter().map(|breakpoint| breakpoint.line).collect();
    let found = scripts.file(source).and_then(|file| Ok((file, lines_of_code(&scripts.files, file, &lines)?)));
    let placed = |(index, breakpoint): (usize, &Breakpoint)| {
        let (file, lines) = found.as_ref()?;
        let line = lines[index].ok_or("there is no code at or after this line")?;
        Ok((*file, Breakpoint { line, ..breakpoint.clone() }))
    };
    breakpoints.iter().enumerate().map(placed).collect()
}
