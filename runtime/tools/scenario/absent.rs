//! Checks that a name is absent, such as `alive` is false. A misspelt name would meet them for ever.

use std::collections::BTreeMap;

use crate::assets::Library;
use crate::assets::spelling::{Category, lookalike};
use crate::source::Spot;
use crate::world::World;

use super::expectation::Expectation;

/// The traces of a clip's events start with this.
const CLIP_EVENT: &str = "anim:";

/// A name that is expected to be absent, and that nothing in the cart's files gives.
struct UnknownName {
    /// Of the first expectation that has it.
    tick: u64,
    spot: Spot,
    message: Option<String>,
}

/// A name leaves the list if the game turns out to have it after all.
pub(super) struct UnknownNames<'a>(BTreeMap<(Category, &'a str), UnknownName>);

impl<'a> UnknownNames<'a> {
    pub fn new(expectations: &'a [Expectation], library: &Library) -> Self {
        let mut unknown = BTreeMap::new();
        for Expectation { span, spot, check } in expectations {
            for key in check.absent_names() {
                unknown.entry(key).or_insert(UnknownName { tick: span.first, spot: *spot, message: None });
            }
        }
        unknown.retain(|&(category, name), _| !may_use(library, category, name));
        for (&(category, name), entry) in &mut unknown {
            entry.message = misspelt(library, category, name, std::iter::empty());
        }
        Self(unknown)
    }

    /// Call it after every tick. Looking for a name that is like one in doubt is slow, and is done ever more rarely.
    pub fn observe(&mut self, world: &World, is_last: bool) {
        let tick = world.clock.tick;
        self.0.retain(|&(category, name), entry| {
            if tick == 0 || tick.is_power_of_two() || tick == entry.tick || is_last {
                let live = world.live_names(category);
                entry.message = entry.message.take().or_else(|| misspelt(&world.library, category, name, live));
                if may_use(&world.library, category, name) {
                    return false;
                }
            }
            let may_come = is_last && entry.message.is_some() && {
                let (category, name) = as_given(category, name);
                world.library.may_build(category, name)
            };
            !may_come && !world.has_given(category, name)
        });
    }

    /// Leaves out the names that only playing can judge.
    pub fn without_playing(mut self, library: &Library) -> Self {
        self.0.retain(|&(category, name), _| !library.builds_names(as_given(category, name).0));
        self
    }

    /// The tick, place and message of each check whose name is very like one that the cart has.
    pub fn into_failures(self) -> impl Iterator<Item = (u64, Spot, String)> {
        let failure =
            |UnknownName { tick, spot, message }| Some((tick, spot, format!("this cannot fail: {}", message?)));
        self.0.into_values().filter_map(failure)
    }
}

/// The trace of a clip's event is given as that event.
fn as_given(category: Category, name: &str) -> (Category, &str) {
    let event = name.strip_prefix(CLIP_EVENT).filter(|_| category == Category::Trace);
    event.map_or((category, name), |event| (Category::Event, event))
}

fn may_use(library: &Library, category: Category, name: &str) -> bool {
    match name.strip_prefix(CLIP_EVENT).filter(|_| category == Category::Trace) {
        Some(event) => library.may_define(Category::Event, event) || library.may_define(category, name),
        // A state can hold a string that a script compares, and never spells otherwise.
        None => library.may_define(category, name) || category == Category::Text && library.scripts.spells(name),
    }
}

fn misspelt<'a>(
    library: &'a Library,
    category: Category,
    name: &str,
    live: impl Iterator<Item = &'a str>,
) -> Option<String> {
    let also = if category == Category::Text { Some(Category::Clip) } else { None };
    let known = library.names(category).chain(also.into_iter().flat_map(|other| library.names(other))).chain(live);
    if category != Category::Trace {
        return lookalike(name, known).map(|meant| category.misspelt(name, meant));
    }
    // Compared with their prefix, short events would all be alike.
    let event = name.strip_prefix(CLIP_EVENT);
    let own = lookalike(name, known.filter(|known| event.is_none() || !known.starts_with(CLIP_EVENT)));
    let of_clip = match event {
        Some(event) => lookalike(event, library.names(Category::Event)),
        None => library.names(Category::Event).find(|event| *event == name),
    };
    let meant = own.map(String::from).or(of_clip.map(|event| format!("{CLIP_EVENT}{event}")))?;
    Some(category.misspelt(name, &meant))
}
