//! The window, keyboard, gamepads, speakers and file watching.

pub mod bindings;
mod controls;
pub mod event;
pub mod interrupt;
pub mod names;
mod pace;
#[cfg(feature = "gamepads")]
mod pads;
pub mod settings;
mod speakers;
mod watch;
pub mod window;

pub use controls::Controls;
pub use pace::Pace;
pub use settings::Settings;
pub use speakers::Speakers;
pub use watch::Watcher;
pub use window::Window;
