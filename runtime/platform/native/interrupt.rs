//! Ctrl-C and requests to terminate, as a flag that a loop can finish its work on.

use std::sync::atomic::{AtomicBool, Ordering};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// What shells report for a command that Ctrl-C ended.
pub const INTERRUPTED_STATUS: u8 = 130;

/// From now on, the first Ctrl-C only sets the flag. A second ends the process at once.
pub fn catch_interrupts() {
    // Where no handler can be set, Ctrl-C ends the process as it would have anyway.
    let _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED_STATUS.into());
        }
    });
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}
