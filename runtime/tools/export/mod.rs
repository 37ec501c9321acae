//! `console export`: a player with a packed cart, for a browser or a desktop.

mod bundle;
mod output;
mod players;
mod target;
pub mod web;

use std::path::Path;

use super::pack::Packed;
use crate::assets::manifest::Manifest;
use crate::player::outputs::overwrite::Kind;
use crate::source::disk::real;
use crate::source::executable::{self, Options};
use output::{Entry, Output};
use players::Program;
pub use players::WebPlayer;
use target::Form;
pub use target::{Destination, Target};
use web::Page;

pub struct Export {
    pub output: Output,
    /// For the author.
    pub note: Option<String>,
}

pub fn export(to: &Destination, manifest: &Manifest, packed: &Packed, options: Options) -> Result<Export, String> {
    let cart = &packed.bytes[..];
    if players::console() == Some(real(&to.path)) {
        return Err(format!("{} is the console itself; give --out another name", to.path.display()));
    }
    if to.target == Target::Web {
        let player = WebPlayer::find()?.build(packed.needs_full_player);
        return Ok(Export {
            output: for_web(to.form, &player, Page::new(&manifest.title, cart, options.dev))?,
            note: None,
        });
    }
    let Program { bytes: player, note } = Program::find(to.target, packed.needs_full_player)?;
    let output = match to.form {
        Form::File => Output::File(Kind::Executable, executable::attach(&player, cart, options)),
        Form::Folder => Output::folder(bundle::entries(player, manifest, cart, options)),
        Form::Zip => {
            let name = to.path.file_stem().unwrap_or_default().to_string_lossy();
            let bundle = format!("{}.app/", name.trim_end_matches(".app"));
            Output::zip(&bundle, &bundle::entries(player, manifest, cart, options))?
        }
    };
    Ok(Export { output, note })
}

fn for_web(form: Form, player: &Path, page: Page) -> Result<Output, String> {
    let licences = String::from_utf8_lossy(&players::read(&player.join("licences.txt"))?).into_owned();
    if form == Form::File {
        return Ok(Output::page(web::one_file(player, &Page { licences: &licences, ..page })?));
    }
    let files = web::files(player, &page)?.into_iter().chain([("licences.txt", licences.into())]);
    let entries: Vec<_> = files.map(|(path, bytes)| Entry::new(path, bytes)).collect();
    if form == Form::Zip { Output::zip("", &entries) } else { Ok(Output::folder(entries)) }
}
