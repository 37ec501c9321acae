//! What the commands do, as functions that return data.

pub mod pictures;

pub mod play;
pub mod render;
