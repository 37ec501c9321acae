//! The one list of the Lua API: a thin file of bindings for each subject.

mod cart;
pub(super) mod engine;
mod entity;
mod input;
mod scene;

use super::{Call, Item, Outcome, done};

/// Each subject's heading in the reference, and its items.
pub const SUBJECTS: &[(&str, &[Item])] = &[
    ("The cart", cart::ITEMS),
    ("Time", engine::ITEMS),
    ("Scenes", scene::ITEMS),
    ("Entities", entity::ITEMS),
    ("Input", input::ITEMS),
];

pub fn items() -> impl Iterator<Item = &'static Item> {
    SUBJECTS.iter().flat_map(|(_, items)| items.iter())
}
