//! Loads a cart's models, imported files first, and each model after those whose clips it borrows.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::adapt::source_path;
use super::{Model, read};
use crate::assets::catalog::{Catalog, Reader};
use crate::assets::library::Sources;
use crate::assets::texture::Texture;
use crate::assets::{Library, import};
use crate::source::kinds::MODELS;
use crate::source::{Document, Faults, Spot, Value};

/// Needs the materials. Imported files share the pictures that are among `textures`.
pub fn load(sources: &Sources, textures: Catalog<Texture>, library: &mut Library, faults: &mut Faults) {
    let written: Vec<_> = sources.of_format("model/1").collect();
    written.iter().for_each(|(path, _)| library.models.add_file(path, None));
    let files = sources.files.clone();
    let import: Reader<Model> =
        Arc::new(move |path: &str, faults: &mut Faults| import::read(path, &files, &textures, faults).map(Arc::new));
    sources.with_extension(MODELS.always).for_each(|path| library.models.add_file(path, import(path, faults)));
    library.models.defer(sources.with_extension(MODELS.if_named), &import);
    for (path, document) in &written {
        if let Some(name) = document.root.get("source").and_then(Value::text)
            && let Ok(source) = source_path(name, Some(path), &library.models).map(str::to_owned)
        {
            library.models.hand_over_names(&source, path);
        }
    }
    for (path, document) in in_order(&written, &library.models, faults) {
        let model = read(document, library, faults);
        library.models.add_file(path, model.map(Arc::new));
    }
    library.models.files().for_each(|(_, model)| faults.add(model.check_lod_models(&library.models)));
}

type Written<'a> = (&'a str, &'a Arc<Document>);

/// The names in `animations_from`. Whatever is wrong with them is found when the model is read.
fn clip_sources(document: &Document) -> Vec<(&str, Spot)> {
    let items = document.root.get("animations_from").into_iter().flat_map(Value::items);
    items.map(|item| item.get("model").unwrap_or(item)).filter_map(|name| Some((name.text()?, name.spot))).collect()
}

/// Each after those that it borrows clips from. Models that borrow in a circle are left out, with one fault for the circle.
fn in_order<'a>(written: &[Written<'a>], models: &Catalog<Model>, faults: &mut Faults) -> Vec<Written<'a>> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        New,
        Open,
        Done,
    }
    let numbers: FxHashMap<&str, usize> = written.iter().enumerate().map(|(index, (path, _))| (*path, index)).collect();
    let number = |(name, spot): (&str, Spot)| Some((*numbers.get(models.path(name).ok()?)?, spot));
    let mut waits: Vec<Vec<_>> =
        written.iter().map(|(_, document)| clip_sources(document).into_iter().filter_map(number).collect()).collect();
    let (mut states, mut order) = (vec![State::New; written.len()], Vec::new());
    for first in 0..written.len() {
        let mut stack = Vec::from_iter((states[first] == State::New).then_some(first));
        while let Some(&model) = stack.last() {
            states[model] = State::Open;
            match waits[model].pop() {
                None => {
                    states[model] = State::Done;
                    order.extend(stack.pop().map(|model| written[model]));
                }
                Some((source, _)) if states[source] == State::New => stack.push(source),
                Some((source, spot)) if states[source] == State::Open => {
                    let circle = stack.split_off(stack.iter().rposition(|&open| open == source).unwrap_or(0));
                    circle.iter().for_each(|&member| states[member] = State::Done);
                    let names: Vec<_> =
                        [model].iter().chain(&circle).map(|&at| models.name_of(written[at].0)).collect();
                    let cycle = format!("\"animations_from\" goes round in a cycle: {}", names.join(" → "));
                    faults.add(
                        written[model]
                            .1
                            .fault(spot, format!("{cycle}; keep shared clips in a model that borrows none back")),
                    );
                }
                Some(_) => {}
            }
        }
    }
    order
}
