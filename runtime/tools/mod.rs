//! What an author runs.

pub mod bench;
pub mod cart_menu;
pub mod check;
pub mod debug;
pub mod edit;
pub mod export;
pub mod fuzz;
pub mod inspect;
pub mod live;
pub mod mcp;
pub mod new;
pub mod pack;
mod parallel;
pub mod pictures;
pub mod query;
pub mod render;
pub mod scenario;
pub mod serve;
pub mod setup;
