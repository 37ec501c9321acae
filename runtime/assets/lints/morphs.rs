//! Lints on the morphs that written clips key.

use std::collections::BTreeSet;

use super::clips::own_clips;
use super::{Subject, Written};
use crate::anim::Clip;
use crate::assets::spelling::Category;
use crate::source::{Fault, composed, short, suggest};

/// How far a weight may be at the end of a loop from where it starts.
const LOOP_SLACK: f32 = 0.01;

/// Each list of keys that is written in a clip's `morphs`, with its name.
fn keyed<'a>(subject: &'a Subject) -> impl Iterator<Item = (&'a Clip, &'a str, Written<'a>)> {
    own_clips(subject).flat_map(|(clip, written)| {
        written.field("morphs").into_iter().flat_map(Written::entries).map(move |(name, keys)| (clip, name, keys))
    })
}

/// Keys may be meant for a skin, or for a model that borrows the clip, so any morph in the cart will do.
pub fn unknown(subject: &Subject) -> Vec<Fault> {
    let mut strays = keyed(subject).filter(|(_, name, _)| subject.figure.morph(&composed(name)).is_none()).peekable();
    if strays.peek().is_none() {
        return Vec::new();
    }
    let known: BTreeSet<&str> = subject.library.names(Category::Morph).collect();
    // A file's keys may also be for a morph that a script will make. A script's own keys would vouch for themselves.
    let may_come = |name: &str, keys: Written| keys.is_in_file() && subject.library.may_define(Category::Morph, name);
    let is_unknown = |&(_, name, keys): &(_, &str, Written)| !known.contains(&*composed(name)) && !may_come(name, keys);
    let unknown = strays.filter(is_unknown).take(super::MOST_ALIKE);
    let fault = |(_, name, keys): (_, &str, Written)| {
        keys.fault(format!("no model or skin has a morph {name:?}{}", suggest(name, &known)))
    };
    unknown.map(fault).collect()
}

pub fn loop_pops(subject: &Subject) -> Vec<Fault> {
    let check = |(clip, name, keys): (&Clip, &str, Written)| {
        let (start, end) = (clip.morph(&composed(name), 0.0)?, clip.morph(&composed(name), clip.length)?);
        ((end - start).abs() > LOOP_SLACK).then(|| {
            let (start, end) = (short(start), short(end));
            let mend = format!("end on {start}, or make \"length\" longer than the last key, to move back in time");
            let message =
                format!("{:?} pops as it loops: {name:?} goes from {end} to {start} at once; {mend}", clip.name);
            keys.items().next_back().unwrap_or(keys).fault(message)
        })
    };
    keyed(subject).filter(|(clip, ..)| clip.loops()).filter_map(check).take(super::MOST_ALIKE).collect()
}
