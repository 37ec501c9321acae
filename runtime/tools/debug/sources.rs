//! A cart's scripts as the client names them, and the breakpoints in them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::script::debug::lines_of_code;
use crate::source::Files;
use crate::source::disk::real;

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

/// The file that a source is, and each breakpoint moved down to the next line with code, or why it has none.
pub fn place<'a>(
    source: &Source,
    breakpoints: &[Breakpoint],
    files: &'a Files,
) -> Vec<Result<(&'a str, Breakpoint), String>> {
    let lines: Vec<_> = breakpoints.iter().map(|breakpoint| breakpoint.line).collect();
    let file = source.file_in(files).ok_or_else(|| format!("this file is not in the cart {:?}", files.name()));
    let found = file.and_then(|file| Ok((file, lines_of_code(files, file, &lines)?)));
    let placed = |(index, breakpoint): (usize, &Breakpoint)| {
        let (file, lines) = found.as_ref()?;
        let line = lines[index].ok_or("there is no code at or after this line")?;
        Ok((*file, Breakpoint { line, ..breakpoint.clone() }))
    };
    breakpoints.iter().enumerate().map(placed).collect()
}
