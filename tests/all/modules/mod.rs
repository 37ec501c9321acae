//! The built-in Lua modules. `character/` and `locomotion/` test the two largest.

mod dialogue;
mod tasks;
mod tweens;
mod ui;
mod vectors;
