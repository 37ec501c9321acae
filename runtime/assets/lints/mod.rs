//! Things in a model that are allowed but probably wrong. Each lint says where, and what would mend it.
//!
//! A lint is a function from a [`Subject`] to its faults, listed in [`LINTS`].

mod backwards;
mod bones;
mod clips;
mod feet;
mod machine;
mod mentions;
mod morphs;
mod root_motion;
mod surfaces;
mod written;

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::sync::Arc;

pub use backwards::done_at_once;
pub use mentions::Mentions;
use rustc_hash::{FxHashMap, FxHashSet};
use written::Written;

use super::Figure;
use super::figure::{Figures, Worn};
use super::library::Library;
use super::library::variants::Variants;
use super::model::Model;
use crate::anim::Clip;
use crate::source::{Fault, Faults};

/// One lint reports no more than this on one model: they are usually the same slip.
const MOST_ALIKE: usize = 25;

type Lint = (&'static str, fn(&Subject) -> Vec<Fault>);

const LINTS: &[Lint] = &[
    ("MESH_INSIDE_OUT", surfaces::inside_out),
    ("MESH_ASYMMETRIC", surfaces::asymmetric),
    ("MESH_TRIANGLE_BUDGET", surfaces::over_budget),
    ("BONE_UNUSED", bones::unused),
    ("JOINT_OUTSIDE_PART", bones::outside_parts),
    ("ANIM_LOOP_POP", clips::loop_pops),
    ("ANIM_LOOP_POP", morphs::loop_pops),
    ("ANIM_NEXT_POP", clips::next_pops),
    ("ANIM_ROOT_RETURNS", root_motion::returns),
    ("ANIM_SWAP_UNKNOWN", clips::unknown_swaps),
    ("ANIM_MORPH_UNKNOWN", morphs::unknown),
    ("ANIM_FOOT_SLIDE", feet::slides),
    ("ANIM_BELOW_FLOOR", feet::below_floor),
    ("MACHINE_UNREACHABLE", machine::unreachable),
    ("MACHINE_DEAD_END", machine::dead_ends),
    ("MACHINE_EVENT_UNKNOWN", machine::unknown_events),
    ("MACHINE_TRIGGER_IS_EVENT", machine::triggers_that_are_events),
];

struct Subject<'a> {
    figure: &'a Figure,
    model: &'a Model,
    library: &'a Library,
    /// The library's, which are found once for all its models.
    variants: &'a dyn Fn() -> &'a Variants<'a>,
    mentions: &'a Mentions<'a>,
    /// Where each clip is written, by name.
    written_clips: FxHashMap<&'a str, Written<'a>>,
}

impl Subject<'_> {
    fn written(&self) -> Written<'_> {
        Written::root(&self.model.origin)
    }

    /// Where a clip is written, unless it is borrowed or imported.
    fn written_clip(&self, clip: &Clip) -> Option<Written<'_>> {
        self.written_clips.get(&*clip.name).copied()
    }

    /// The longest side of the model, by which distances are judged.
    fn size(&self) -> f32 {
        self.model.bounds.size().max_element()
    }
}

/// A skin's clip replaces one that a script added, which replaces the model's own.
fn written_clips(figure: &Figure) -> FxHashMap<&str, Written<'_>> {
    let within = |origin| Written::root(origin).field("animations").into_iter().flat_map(Written::entries);
    let added = figure.model.added_clips.iter().map(|(name, origin)| (name.as_str(), Written::root(origin)));
    let in_skins = figure.skins.iter().flat_map(|worn| within(&worn.skin.origin));
    within(&figure.model.origin).chain(added).chain(in_skins).collect()
}

/// The lints of a model as it is dressed, without the warnings that came up while it was read.
pub fn of_figure(figure: &Figure, library: &Library, mentions: &Mentions) -> Faults {
    run_all(figure, library, &OnceCell::new(), mentions)
}

fn run_all<'a>(
    figure: &Figure,
    library: &'a Library,
    variants: &OnceCell<Variants<'a>>,
    mentions: &Mentions,
) -> Faults {
    let variants = &|| variants.get_or_init(|| library.variants());
    let subject =
        Subject { figure, model: &figure.model, library, variants, mentions, written_clips: written_clips(figure) };
    let run = |&(code, lint): &Lint| lint(&subject).into_iter().take(MOST_ALIKE).map(move |fault| fault.lint(code));
    Faults(LINTS.iter().flat_map(run).collect())
}

/// The lints of every model, and of every skin on the first model that it fits.
pub fn of_library(library: &Library, mentions: &Mentions) -> Faults {
    of_assets(library.models.all(), Worn::all(&library.skins), library, mentions)
}

/// Likewise of those that a script has made or added to since the library was `before`.
pub fn of_generated(library: &Library, before: &Library, mentions: &Mentions) -> Faults {
    let old_models: FxHashSet<_> = before.models.all().map(Arc::as_ptr).collect();
    let old_skins: FxHashSet<_> = before.skins.all().map(Arc::as_ptr).collect();
    let models = library.models.all().filter(|model| !old_models.contains(&Arc::as_ptr(model)));
    let skins = Worn::all(&library.skins).filter(|worn| !old_skins.contains(&Arc::as_ptr(&worn.skin)));
    of_assets(models, skins, library, mentions)
}

fn of_assets<'a>(
    models: impl Iterator<Item = &'a Arc<Model>>,
    skins: impl Iterator<Item = Worn>,
    library: &Library,
    mentions: &Mentions,
) -> Faults {
    let (mut figures, mut faults) = (Figures::default(), Faults::default());
    let variants = OnceCell::new();
    for figure in models.filter_map(|model| figures.get(model, &[], &library.models).ok()) {
        faults.add(run_all(&figure, library, &variants, mentions));
    }
    for worn in skins {
        let written = Written::root(&worn.skin.origin);
        let inverted = surfaces::inside_out_parts(&worn.skin.geometry, written);
        faults.add(Faults(inverted.into_iter().map(|fault| fault.lint("MESH_INSIDE_OUT")).collect()));
        match first_wearer(&worn, library, &mut figures) {
            Ok(figure) if !worn.skin.rig.is_empty() => {
                let own = written.fault("").place.map(|place| place.file);
                let mut found = run_all(&figure, library, &variants, mentions);
                found.0.retain(|fault| fault.place.as_ref().map(|place| &place.file) == own.as_ref());
                found.0.retain(|fault| !faults.0.contains(fault));
                faults.add(found);
            }
            Err(misfits) if !mentions.generates_rigs() => {
                for misfit in misfits.0.into_iter().take(MOST_ALIKE) {
                    let message = format!("no model in the cart can wear it; on the likeliest, {}", misfit.message);
                    faults.add(Fault { message, ..misfit }.lint("SKIN_UNFIT"));
                }
            }
            _ => {}
        }
    }
    faults
}

/// A model in this skin, if need be over others that bring bones. Else what is wrong on the one that comes closest.
fn first_wearer(worn: &Worn, library: &Library, figures: &mut Figures) -> Result<Arc<Figure>, Faults> {
    let mut wear = |model: &Arc<Model>, stack: &[Worn]| figures.get(model, stack, &library.models);
    let mut misfits = Vec::new();
    for model in library.models.all() {
        match wear(model, std::slice::from_ref(worn)) {
            Ok(figure) => return Ok(figure),
            Err(faults) => misfits.push((faults.0.len(), Reverse(model.rig.skeleton.len()), faults)),
        }
    }
    let rigged: Vec<Worn> = Worn::all(&library.skins)
        .filter(|other| other.name != worn.name && Written::root(&other.skin.origin).field("bones").is_some())
        .collect();
    for model in library.models.all().filter(|model| !model.rig.skeleton.is_empty()) {
        let mut below: Vec<Worn> = Vec::new();
        // Each is tried alone, and on the others that fit, for a gem on a staff on a belt.
        for other in rigged.iter().chain(&rigged) {
            let piled = [below.clone(), vec![other.clone()]].concat();
            if below.iter().all(|under| under.name != other.name) && wear(model, &piled).is_ok() {
                below = piled;
            }
            for stack in [vec![other.clone(), worn.clone()], [below.clone(), vec![worn.clone()]].concat()] {
                if let Ok(figure) = wear(model, &stack) {
                    return Ok(figure);
                }
            }
        }
    }
    let closest = misfits.into_iter().min_by_key(|(count, bones, _)| (*count, *bones));
    Err(closest.map(|(_, _, faults)| faults).unwrap_or_default())
}
