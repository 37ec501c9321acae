//! Marrow, a fantasy console for animated 3D characters.
//!
//! Carts and the `console` command are the stable interface, so the library offers only [`main`].
//! `docs/architecture.md` describes the layers inside.

mod anim;
mod assets;
mod cli;
#[cfg(any(test, fuzzing))]
#[path = "../fuzz/readers.rs"]
pub mod fuzzing;
mod game;
mod mesh;
mod platform;
mod render;
mod script;
mod source;
mod tools;
mod world;

pub use cli::main;
