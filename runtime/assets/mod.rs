//! Each file format, checked and compiled.

pub mod catalog;
pub mod color;
pub mod effects;
pub mod font;
pub mod material;
pub mod texture;
pub mod view;
pub mod rig;
