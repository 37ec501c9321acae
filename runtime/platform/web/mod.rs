//! The platform in a browser. The page itself is in `page/`.

mod connection;
pub mod page;
pub mod storage;
mod window;

use crate::world::sound::Stereo;
pub use connection::Connection;
pub use window::SystemWindow;

pub const HAS_FILES: bool = false;
pub const PLAYS_WHILE_HIDDEN: bool = false;

pub fn random_seed() -> u64 {
    1 + (page::random() * 999_999_999.0) as u64
}

/// A page has no `exit`.
pub fn at_exit(_: extern "C" fn()) {}

/// A panic would otherwise show as no more than "unreachable".
pub fn log_panics() {
    std::panic::set_hook(Box::new(|panic| page::error(&panic.to_string())));
}

/// A page has no Ctrl-C.
pub mod interrupt {
    pub fn catch_interrupts() {}

    pub fn interrupted() -> bool {
        false
    }
}

/// The browser's console.
pub mod terminal {
    use super::page;
    use crate::source::Faults;

    pub fn print(line: &[u8]) -> bool {
        page::log(&String::from_utf8_lossy(line));
        true
    }

    pub fn note(line: &str) {
        page::info(line);
    }

    pub fn show_faults(faults: &Faults) {
        for fault in faults.iter() {
            (if fault.is_error() { page::error } else { page::warn })(&fault.render(false));
        }
    }
}

/// The page's audio worklet. What is played before the first gesture is dropped.
pub struct Speakers;

impl Speakers {
    pub fn open() -> Self {
        Self
    }

    pub fn play(&self, frames: impl Iterator<Item = Stereo>) {
        page::play_sound(&frames.flatten().collect::<Vec<_>>());
    }

    pub fn take_missing(&mut self) -> bool {
        false
    }
}
