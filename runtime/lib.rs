//! Marrow, a fantasy console for animated 3D characters.
//!
//! Carts and the `console` command are the stable interface, so the library offers only its programs' `main`s.
//! `docs/architecture.md` describes the layers inside.

// A player is built from the same layers as the tools, and leaves some of them unused.
#![cfg_attr(not(feature = "tools"), allow(dead_code, unused_imports))]

mod anim;
mod assets;
#[cfg(feature = "tools")]
mod cli;
mod frame;
#[cfg(any(test, fuzzing))]
#[path = "../fuzz/readers.rs"]
pub mod fuzzing;
mod game;
mod mesh;
mod online;
mod platform;
mod player;
mod recording;
mod render;
mod saves;
mod script;
mod source;
#[cfg(feature = "tools")]
mod tools;
mod world;

#[cfg(feature = "tools")]
pub use cli::main;
#[cfg(not(target_family = "wasm"))]
pub use player::desktop::main as player_main;
