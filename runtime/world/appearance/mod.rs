//! What an entity shows: its model and skins, the variants of its parts, its morphs' weights and its own looks.

mod looks;
mod morphs;
mod outfit;
mod swaps;

pub(super) use looks::LookState;
pub use looks::PartLook;
pub(super) use morphs::HeldWeights;
pub(super) use outfit::Outfit;
