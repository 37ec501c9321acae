//! The platform on Linux, Windows and macOS.

pub mod alert;
mod connection;
pub mod interrupt;
mod keyboard;
pub mod saves;
mod speakers;
pub mod storage;
pub mod terminal;
mod window;

use std::path::PathBuf;

pub use connection::Connection;
pub use speakers::Speakers;
pub use window::SystemWindow;

/// A PNG of 256 pixels a side.
pub const ICON: &[u8] = include_bytes!("icon.png");
/// Whether there is a disk to write to, and threads to do it on.
pub const HAS_FILES: bool = true;
/// Whether a game goes on while nobody can see it.
pub const PLAYS_WHILE_HIDDEN: bool = true;

/// Short enough to type after `--seed`.
pub fn random_seed() -> u64 {
    fastrand::u64(1..1_000_000_000)
}

/// Has `handler` called if the process is ended through `exit`.
pub fn at_exit(handler: extern "C" fn()) {
    unsafe extern "C" {
        safe fn atexit(handler: extern "C" fn()) -> i32;
    }
    atexit(handler);
}

fn folders() -> Option<directories::ProjectDirs> {
    directories::ProjectDirs::from("", "", "marrow")
}

/// Where saves and the like are kept.
pub fn data_folder() -> Option<PathBuf> {
    Some(folders()?.data_dir().into())
}
