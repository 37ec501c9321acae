//! What the commands do, as functions that return data.

pub mod bench;
pub mod files;
pub mod fuzz;
mod parallel;
pub mod inspect;
pub mod pictures;

pub mod play;
pub mod render;
pub mod scenario;
