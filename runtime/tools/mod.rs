//! What the commands do, as functions that return data.

pub mod bench;
pub mod check;
pub mod edit;
pub mod files;
pub mod fuzz;
pub mod inspect;
pub mod mcp;
mod parallel;
pub mod new;
pub mod pack;
pub mod pictures;
pub mod play;
pub mod render;
pub mod scenario;
mod schemas;
pub mod setup;
