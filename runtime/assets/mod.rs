//! Each file format, checked and compiled.

pub mod catalog;
pub mod color;
pub mod effects;
pub mod figure;
pub mod font;
pub mod frames;
pub mod import;
pub mod library;
pub mod lints;
pub mod manifest;
pub mod material;
pub mod model;
pub mod report;
pub mod retarget;
pub mod rig;
pub mod scene;
pub mod skin;
pub mod texture;
pub mod view;

pub use figure::Figure;
pub mod sound;
pub use library::Library;
