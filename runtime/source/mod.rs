//! A cart's files, the tree of values that JSON and Lua tables both become, and located faults.

pub mod archive;
pub mod built_in;
mod data;
pub mod disk;
mod events;
pub mod executable;
mod fault;
mod files;
mod folder;
mod json;
pub mod kinds;
pub mod limits;
mod node;
mod numerals;
mod reader;
mod rotation;
pub mod schema;
mod suggest;
pub mod table;
mod text;
pub mod types;
mod value;

pub use data::{DataFile, JsonFile};
pub use events::{Event, Events};
pub use fault::{Fault, Faults, Place};
pub use files::{Files, OpenError, extension, is_skipped, resolve};
pub use folder::has_main;
pub use node::{Named, Node, Object};
pub use numerals::{as_written, counted, short, short_vector};
pub use rotation::{angles_of_quat, nearest_angles, rotation};
pub use suggest::{nearest, suggest};
pub(crate) use table::fields;
pub use table::{Entry, Fields, Table};
pub use text::{composed, decode_text, is_same_name, without_mark};
pub use value::{Data, Document, Member, Spot, Value};

#[cfg(test)]
mod tests;
