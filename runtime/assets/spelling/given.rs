//! Names that are misspelt where they are given, not where they are looked up.

use std::collections::BTreeSet;

use super::{CONSOLE_TAGS, Category, lookalike};
use crate::assets::Library;
use crate::assets::model::Model;
use crate::source::{Fault, Files};

fn stray(tag: &str, meant: &str) -> String {
    format!("nothing looks for the tag {tag:?}; did you mean {meant:?}?")
}

/// The message for a tag that is `wanted` and never given, beside one like it that is `given`. Either may be the typo.
pub(super) fn mismatched_tags(library: &Library, wanted: &str, given: &str) -> Option<String> {
    let (scripts, message) = (&library.scripts, Category::Tag.misspelt(wanted, given));
    if CONSOLE_TAGS.contains(&given) || scripts.site_of(given).is_some() {
        // The default of `nav.path` is nobody's typing error.
        (!CONSOLE_TAGS.contains(&wanted) || scripts.site_of(wanted).is_some()).then_some(message)
    } else if CONSOLE_TAGS.contains(&wanted) {
        Some(stray(given, wanted))
    } else if let Some((_, site)) = scripts.tags.iter().find(|(tag, _)| tag == given) {
        Some(format!("{message} Or the typo is in {}:{}, which gives that", site.file, site.line))
    } else {
        Some(message)
    }
}

/// Tags that nothing looks up. A cart may well have both `wall` and `ball`, so only case and swapped letters count.
pub(super) fn stray_tags(library: &Library, files: &Files) -> Vec<Fault> {
    let scripts = &library.scripts;
    let avoids_solids = scripts.readers("path").any(|owner| owner == "nav") && !scripts.spells("avoid");
    let mut wanted: BTreeSet<&str> = scripts.looked_up(Category::Tag).chain(avoids_solids.then_some("solid")).collect();
    let has_characters = scripts.spells("character") && scripts.readers("new").next().is_some();
    wanted.extend((has_characters && !scripts.spells("against")).then_some("solid"));
    let bodies = library.scenes.all().flat_map(|scene| &scene.entities).filter_map(|spec| spec.body.as_ref());
    wanted.extend(bodies.map(|(body, _)| body.against.as_str()));
    let sorted_letters = |name: &str| {
        let mut letters: Vec<char> = name.to_lowercase().chars().collect();
        letters.sort_unstable();
        letters
    };
    let message = |tag: &str| {
        let is_wanted =
            wanted.contains(tag) || scripts.words.get(tag).is_some_and(|word| word.site.is_some() || word.is_free_text);
        let meant = if is_wanted || CONSOLE_TAGS.contains(&tag) { None } else { lookalike(tag, &wanted) }?;
        let is_slip = if library.may_define(Category::Tag, meant) || library.may_build(Category::Tag, meant) {
            sorted_letters(tag) == sorted_letters(meant)
        } else {
            // With no such tag at all, it is the lookup that gets the warning, unless that is known to be right.
            CONSOLE_TAGS.contains(meant)
        };
        (is_slip && !scripts.can_join(tag) && !library.can_build(tag)).then(|| stray(tag, meant))
    };
    let mut judged = BTreeSet::new();
    let mut faults = Vec::new();
    for scene in library.scenes.all() {
        let entities = scene.document.root.get("entities").into_iter().flat_map(|list| list.items());
        for tag in entities.filter_map(|entity| entity.get("tags")).flat_map(|list| list.items()) {
            let found = tag.text().filter(|tag| judged.insert(*tag)).and_then(message);
            faults.extend(found.map(|message| scene.document.fault(tag.spot, message)));
        }
        for (body, spot) in scene.entities.iter().filter_map(|spec| spec.body.as_ref()) {
            if judged.insert(&body.against) && !library.may_define(Category::Tag, &body.against) {
                let found = library.misspelt(Category::Tag, &body.against, std::iter::empty());
                faults.extend(found.map(|fault| scene.document.fault(*spot, fault.message)));
            }
        }
    }
    let in_scripts = scripts.tags.iter().filter_map(|(tag, site)| Some(site.fault(files, message(tag)?)));
    faults.into_iter().chain(in_scripts).collect()
}

/// A foot's `curve` that no clip keys, so that the foot is never planted.
pub(super) fn foot_curves(library: &Library) -> Vec<Fault> {
    let of_model = |model: &Model| {
        let named: Vec<Option<&str>> = model.rig.feet.iter().map(|foot| foot.curve.as_deref()).collect();
        let curves = || model.rig.clips().iter().flat_map(|clip| &clip.curves).map(|curve| &*curve.name);
        let judge = |(foot, name): (usize, &Option<&str>)| {
            let name = name.filter(|&name| !curves().any(|own| own == name) && !library.scripts.can_compute(name))?;
            let meant = lookalike(name, curves().filter(|curve| !named.contains(&Some(curve))))?;
            let written = model.origin.document.as_ref()?.root.get("feet")?.items().get(foot)?.get("curve")?;
            Some(model.origin.fault(written.spot, format!("no clip has a curve {name:?}; did you mean {meant:?}?")))
        };
        named.iter().enumerate().filter_map(judge).collect::<Vec<_>>()
    };
    library.models.all().flat_map(|model| of_model(model)).collect()
}
