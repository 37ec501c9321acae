//! The one list of the Lua API: a thin file of bindings for each subject.

mod aims;
mod bodies;
mod camera;
mod cart;
pub(super) mod character;
pub(super) mod engine;
mod entity;
mod gizmo;
mod hud;
mod input;
mod layers;
mod light;
mod looks;
mod mesh;
mod morphs;
mod motion;
mod playback;
mod ragdolls;
mod routes;
mod save;
mod scene;
mod skins;
mod solids;
mod sound;
mod spawn;

pub use cart::BUILT_IN_INVARIANTS;

use super::{Call, Item, Outcome, done};

/// Each subject's heading in the reference, and its items.
pub const SUBJECTS: &[(&str, &[Item])] = &[
    ("The cart", cart::ITEMS),
    ("Time", engine::ITEMS),
    ("Scenes", scene::ITEMS),
    ("Entities", entity::ITEMS),
    ("Looks and particles", looks::ITEMS),
    ("The picture, light, fog and trails", light::ITEMS),
    ("The camera", camera::ITEMS),
    ("The HUD", hud::ITEMS),
    ("Gizmos", gizmo::ITEMS),
    ("Animation", playback::ITEMS),
    ("Motion", motion::ITEMS),
    ("Layers", layers::ITEMS),
    ("Looking and reaching", aims::ITEMS),
    ("Models and skins", skins::ITEMS),
    ("Morphs", morphs::ITEMS),
    ("Generated models", mesh::ITEMS),
    ("Input", input::ITEMS),
    ("Solids and paths", solids::ITEMS),
    ("Routes", routes::ITEMS),
    ("Rigid bodies", bodies::ITEMS),
    ("Ragdolls", ragdolls::ITEMS),
    ("Sound", sound::ITEMS),
    ("Saves", save::ITEMS),
];

pub fn items() -> impl Iterator<Item = &'static Item> {
    SUBJECTS.iter().flat_map(|(_, items)| items.iter())
}
