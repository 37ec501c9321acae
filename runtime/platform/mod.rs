//! The window, input, sound and storage of the system that a game is played on.
//!
//! `native/` and `web/` each offer the same few names, and nothing outside this folder needs to know which it has.

pub mod bindings;
mod controls;
pub mod event;
mod game_settings;
#[cfg(not(target_family = "wasm"))]
pub mod native;
mod pace;
#[cfg(feature = "gamepads")]
mod pads;
pub mod settings;
#[cfg(target_family = "wasm")]
pub mod web;
pub mod window;

pub use controls::Controls;
#[cfg(not(target_family = "wasm"))]
use native as system;
pub use pace::Pace;
pub use settings::Settings;
pub use system::{Connection, HAS_FILES, Speakers, at_exit, interrupt, random_seed, storage, terminal};
#[cfg(target_family = "wasm")]
use web as system;
pub use window::Window;

/// What comes from a [`Connection`].
pub enum Received {
    Opened,
    Message(Vec<u8>),
    /// The server's reason for closing it.
    Refusal(String),
    /// With the cause.
    Closed(String),
}
