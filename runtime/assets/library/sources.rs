//! A cart's files, sorted by the kind of asset that each holds.

use std::sync::Arc;

use super::FORMATS;
use crate::assets::catalog::Reader;
use crate::assets::manifest;
use crate::source::{DataFile, Document, Fault, Faults, Files, JsonFile, Node, extension};

/// A cart's files, with the JSON ones parsed.
pub struct Sources<'a> {
    pub files: &'a Arc<Files>,
    documents: Vec<(&'a str, Arc<Document>)>,
    /// The JSON files that are the cart's own data.
    pub(super) data: Vec<(&'a str, Arc<DataFile>)>,
}

impl<'a> Sources<'a> {
    pub(super) fn read(files: &'a Arc<Files>, faults: &mut Faults) -> Self {
        let mut sources = Self { files, documents: Vec::new(), data: Vec::new() };
        for path in sources.with_extension(&["json"]).filter(|path| Some(*path) != files.find(manifest::FILE)) {
            let Some(bytes) = faults.keep(files.read(path)) else { continue };
            match faults.keep(JsonFile::parse(path, &bytes)) {
                Some(JsonFile::Asset(document)) if faults.keep(check_format(&document)).is_some() => {
                    sources.documents.push((path, Arc::new(document)))
                }
                Some(JsonFile::Data(data)) => sources.data.push((path, Arc::new(data))),
                _ => {}
            }
        }
        sources
    }

    pub fn of_format(&self, format: &'static str) -> impl Iterator<Item = (&'a str, &Arc<Document>)> {
        let all = self.documents.iter().map(|(path, document)| (*path, document));
        all.filter(move |(_, document)| document.format() == Some(format))
    }

    /// The reader of a binary asset, whose faults name its file.
    pub(super) fn decoder<T: 'static>(&self, decode: fn(&[u8]) -> Result<T, String>) -> Reader<T> {
        let files = self.files.clone();
        Arc::new(move |path: &str, faults: &mut Faults| {
            let asset =
                files.read_asset(path).and_then(|bytes| decode(&bytes).map_err(|why| Fault::in_file(path, why)));
            faults.keep(asset).map(Arc::new)
        })
    }

    pub fn with_extension(&self, extensions: &'static [&str]) -> impl Iterator<Item = &'a str> + use<'a> {
        self.files.paths().iter().map(String::as_str).filter(|path| extensions.contains(&extension(path).as_str()))
    }
}

fn check_format(document: &Document) -> Result<(), Faults> {
    let is_known = document.format().is_some_and(|format| FORMATS[1..].contains(&format));
    if is_known {
        return Ok(());
    }
    document.read(|root| root.map()?.required("veduta", refuse_format))
}

fn refuse_format(node: Node) -> Option<()> {
    let format = node.text()?;
    let kind = |format: &str| format.split_once('/').map(|(kind, _)| kind.to_owned());
    match FORMATS.iter().find(|known| kind(known) == kind(format)) {
        Some(known) if *known == format => node.fail("this belongs in cart.json, beside main.lua; move it there"),
        Some(known) => {
            node.fail(format!("this console reads {known:?}, not {format:?}; update the console, or write that"))
        }
        None => node.choice(&FORMATS.map(|known| (known, ()))),
    }
}
