//! Each file format, checked and compiled.

pub mod catalog;
pub mod color;
