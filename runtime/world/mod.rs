//! The state of a running game, and what a frame of it shows.

pub mod hud;
pub mod input;
pub mod saves;
pub mod sound;
