//! A cart's `files/`, the tree of values that JSON and Lua tables both become (`document/`), the `reader/` that checks
//! it, and located faults.

mod document;
mod fault;
mod files;
pub mod limits;
mod numerals;
mod reader;
mod suggest;
mod text;

pub use document::{Data, DataFile, Document, Event, Events, JsonFile, Member, Spot, Value};
pub use fault::{Fault, Faults, Place};
pub use files::{
    Files, OpenError, archive, built_in, disk, executable, extension, has_main, is_skipped, kinds, resolve,
};
pub use numerals::{as_written, counted, short, short_vector};
pub(crate) use reader::table::fields;
pub use reader::table::{Entry, Fields, Table};
pub use reader::{Named, Node, Object, angles_of_quat, nearest_angles, rotation, schema, table, types};
pub use suggest::{nearest, suggest};
pub use text::{composed, decode_lossy, decode_text, is_same_name, stray_character, with_line_feeds, without_mark};

#[cfg(test)]
mod tests;
