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
pub mod profile;
pub mod query;
pub mod render;
pub mod rewind_cost;
pub mod scenario;
mod schemas;
pub mod serve;
pub mod setup;
mod watch;
