//! Each file format, checked and compiled.

pub mod buttons;
pub mod catalog;
pub mod color;
pub mod effects;
pub mod figure;
pub mod font;
pub mod humanoid;
#[cfg(feature = "importers")]
pub mod import;
#[cfg(not(feature = "importers"))]
#[path = "import/absent.rs"]
pub mod import;
pub mod library;
pub mod lints;
pub mod manifest;
pub mod material;
pub mod model;
pub mod ragdoll;
pub mod report;
pub mod retarget;
pub mod rig;
pub mod scene;
pub mod skin;
pub mod sound;
pub mod spelling;
pub mod stamp;
pub mod texture;
pub mod typeface;

use std::sync::atomic::{AtomicU64, Ordering};

pub use figure::Figure;
pub use library::Library;

/// A number that nothing else in this process has had.
pub fn fresh_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
