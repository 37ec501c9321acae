//! What the commands do, as functions that return data.

pub mod bench;
pub mod check;
pub mod edit;
mod failure;
pub mod files;
pub mod fuzz;
pub mod gif;
pub mod inspect;
pub mod mcp;
pub mod new;
pub mod pack;
mod parallel;
pub mod pictures;
pub mod play;
pub mod render;
pub mod scenario;
mod schemas;
pub mod setup;
mod takes;

pub use failure::Failure;
