//! The Lua sandbox and its bindings. `api/` lists all that a cart can call.

pub mod api;
mod bind;
mod call;
pub mod debug;
mod handles;
mod hints;
mod host;
mod item;
mod kinds;
mod lua_warnings;
mod modules;
mod quick;
pub mod reference;
mod runner;
mod sandbox;
mod saved;
mod snapshot;
mod stack;
mod tables;
mod typos;
mod vectors;
mod vm;
mod watchdog;

use call::{Call, Outcome, done};
use host::Host;
pub use host::Printer;
pub use item::{Item, Role};
pub use kinds::PLAIN_KINDS;
pub use modules::check_syntax;
pub use runner::Script;
pub use snapshot::{Outputs, Probe, Snapshot};
