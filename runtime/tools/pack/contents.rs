//! Which of a cart's files are shipped: those that the console can read, and their licences and credits.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::io::Cursor;
use std::path::Path;

use clap::ValueEnum;

use crate::assets::{import, library, stamp};
use crate::game::Cart;
use crate::player::outputs::takes;
use crate::saves::format;
use crate::source::{Files, composed, extension, kinds};
use crate::tools::inspect::Sheet;

/// The last word of a file's name that makes it a licence or a credit, with or without a final `s`.
const PAPERS: &str = "licence license unlicense copying copyright notice patent ofl credit attribution author \
    contributor acknowledgement acknowledgment";
/// What may follow that word, as in `LICENSE-CC-BY-4.0` and `credits-music.txt`.
const PAPER_SUBJECTS: &str = "mit apache bsd zlib mpl gpl lgpl lesser cc by sa nc nd clause \
    art asset code font model music sound texture third party";
/// What such a file may end in: a kind of document, or a licence's name.
const PAPER_EXTENSIONS: &str = "txt text md markdown rst adoc htm html pdf rtf apache bsd cc0 gpl lesser lgpl mit";
/// As in `license-key.txt` and `credits-old.md`.
const PRIVATE_WORDS: &str = "key secret serial token bak backup old orig draft todo";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    Unreadable,
    Unnamed,
    UnnamedOutput,
}

impl Omission {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Unreadable => "the console does not read it",
            Self::Unnamed => "nothing names it; if a script puts its name together, add it to \"include\" in cart.json",
            Self::UnnamedOutput => "it is an output of the console, or named like one, and the cart does not use it",
        }
    }
}

/// Each path of the cart, with why it is left out if it is.
pub fn select(cart: &Cart) -> Vec<(&str, Option<Omission>)> {
    let files = &*cart.files;
    let read = files.paths().iter().filter(|path| !cart.library.is_unnamed(path));
    let linked: BTreeSet<&str> = read.flat_map(|path| import::linked_files(path, files)).collect();
    let included: BTreeSet<&str> = cart.manifest.included.iter().map(String::as_str).collect();
    let strings = LazyCell::new(|| Strings::of(files));
    let is_save = |path: &str| files.read(path).is_ok_and(|bytes| format::is_save(&bytes));
    let omission = |path: &str| {
        let (kind, stem) = (extension(path), Path::new(path).file_stem().unwrap_or_default().to_string_lossy());
        let is_untouched = || files.read(path).is_ok_and(|bytes| stamp::is_intact(Cursor::new(bytes)).unwrap_or(false));
        // A site that was exported into the cart's folder has the player's notices, which are not the cart's.
        let is_of_site =
            path.strip_suffix("licences.txt").is_some_and(|site| files.find(&format!("{site}player.bin")).is_some());
        if path == files.main() || linked.contains(path) || included.contains(path) || is_paper(path) && !is_of_site {
            return None;
        } else if !kinds::is_loaded(path) || kinds::LINKED.contains(&kind.as_str()) {
            return Some(Omission::Unreadable);
        } else if cart.library.is_unnamed(path) {
            return Some(Omission::Unnamed);
        }
        let is_wanted = match default_name_parts(&stem).filter(|_| kind == "png") {
            Some((subject, word)) => {
                // Someone's own pictures get the benefit of the doubt when a script has just one word of the name.
                let word = if subject == "frame" { subject } else { word };
                strings.name(&stem) || strings.in_scripts.contains(word) && !is_untouched()
            }
            None if takes::original(Path::new(path)).is_some() && is_untouched() => strings.name(&stem),
            None if kind == "json" && is_save(path) => strings.reads_data && strings.name(&stem),
            None if ["json", "png", "wav"].contains(&kind.as_str()) && is_untouched() => {
                kind != "json" && strings.may_compute(&stem)
            }
            None => true,
        };
        (!is_wanted).then_some(Omission::UnnamedOutput)
    };
    files.paths().iter().map(|path| (path.as_str(), omission(path))).collect()
}

/// The two halves of `frame-5` or `hero-poses`, as `render` and `inspect` name their pictures.
fn default_name_parts(stem: &str) -> Option<(&str, &str)> {
    stem.rsplit_once('-').filter(|&(subject, word)| {
        let is_frame = subject == "frame" && word.parse::<u64>().is_ok_and(|tick| tick.to_string() == word);
        is_frame || Sheet::value_variants().iter().any(|sheet| sheet.name() == word)
    })
}

pub fn is_paper(path: &str) -> bool {
    let path = path.to_lowercase();
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", &path));
    let is_among =
        |word: &str, list: &str| list.split(' ').any(|known| word == known || word.strip_suffix('s') == Some(known));
    let has_word = |list| name.split(|letter: char| !letter.is_alphanumeric()).any(|word| is_among(word, list));
    let is_in_licences = is_among(folder.rsplit('/').next().unwrap_or(""), "licence license credit");
    let mut words = name.rsplit(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
    let last = words.find(|word| !is_among(word, PAPER_EXTENSIONS) && !is_among(word, PAPER_SUBJECTS));
    let ends_as_paper = last.is_some_and(|word| is_among(word, PAPERS));
    let starts_as_licence =
        ["licence-", "license-"].iter().any(|start| name.replace(['_', '.'], "-").starts_with(start));
    // `LICENSE-2.0` and `LICENSE-CC-BY-4.0` have no extension.
    let ending = extension(name);
    let ending = ending.trim_matches(|letter: char| letter.is_ascii_digit());
    let is_document = ending.is_empty() || is_among(&extension(name), PAPER_EXTENSIONS) || is_among(ending, PAPERS);
    (ends_as_paper || starts_as_licence || is_in_licences)
        && is_document
        && !has_word(PRIVATE_WORDS)
        && !name.ends_with(['~', '#'])
}

/// What the cart has in quotes, each without its folders and its extension.
struct Strings {
    in_scripts: BTreeSet<String>,
    in_json: BTreeSet<String>,
    reads_data: bool,
}

impl Strings {
    fn of(files: &Files) -> Self {
        let json = files.paths().iter().filter(|path| extension(path) == "json");
        let scripts = files.scripts().map(|script| script.replace("[[", "\"").replace("]]", "\""));
        Self {
            in_scripts: Self::quoted(scripts),
            in_json: Self::quoted(json.filter_map(|path| files.read_text(path).ok())),
            reads_data: library::reads_data(files),
        }
    }

    /// What lies between two strings is taken too, but never looks like a file's name.
    fn quoted(texts: impl Iterator<Item = String>) -> BTreeSet<String> {
        let mut stems = BTreeSet::new();
        for text in texts {
            for name in text.split(['"', '\'', '/', '\\']).filter(|name| name.len() < 256) {
                let stem = name.rsplit_once('.').filter(|_| kinds::is_loaded(name));
                stems.insert(composed(stem.map_or(name, |(stem, _)| stem)).into_owned());
            }
        }
        stems
    }

    /// Whether a file is named, or a script has either end of its name.
    fn may_compute(&self, stem: &str) -> bool {
        let is_end = |piece: &str| piece.len() > 1 && (stem.starts_with(piece) || stem.ends_with(piece));
        self.name(stem) || self.in_scripts.iter().any(|string| is_end(string.split('%').next().unwrap_or("")))
    }

    /// Whether a file is named outright, or could be by `"frame-" .. i`, `"frame-%d"` or `who .. "-skins"`.
    fn name(&self, stem: &str) -> bool {
        let stem = &*composed(stem);
        let completes = |string: &String| {
            let (start, end) = (string.split('%').next().unwrap_or(""), string.strip_prefix("%s").unwrap_or(string));
            start.ends_with('-') && stem.starts_with(start) || end.starts_with('-') && stem.ends_with(end)
        };
        self.in_json.contains(stem) || self.in_scripts.contains(stem) || self.in_scripts.iter().any(completes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn licences_and_credits_are_told_from_keys_sources_and_backups() {
        let papers = "LICENSE Licence.txt LICENSE-MIT LICENSE.APACHE LICENSE-2.0 COPYING.LESSER UNLICENSE NOTICE.md \
            AUTHORS art/CREDITS.md art/fox_license.txt fox.glb.license fonts/OFL.txt LICENSES/CC0-1.0.txt \
            THIRD-PARTY-NOTICES.html attributions.txt LICENSE-CC-BY-4.0 credits-music.txt LICENSE-fox.txt";
        papers.split(' ').for_each(|path| assert!(is_paper(path), "{path}"));
        let others = "LICENSE~ LICENSE.bak LICENSE.txt.orig #LICENSE# license.key license.pem license.p12 \
            license-key.txt credits.blend credits.psd licenses/steam.pfx notes.txt README.md authorized_keys \
            credit-card.txt credits-todo.txt notice-from-lawyer.pdf author-contract.pdf";
        others.split(' ').for_each(|path| assert!(!is_paper(path), "{path}"));
    }
}
