//! Keeps drivers' chatter off standard error. Mesa complains of a missing display or runtime folder while it is
//! merely being probed, and no setting silences all of it.

/// Runs `work` with standard error shut. `MARROW_DRIVER_LOG=1` leaves it open.
#[cfg(unix)]
pub fn quietly<T>(work: impl FnOnce() -> T) -> T {
    use std::os::fd::{AsFd, AsRawFd, OwnedFd};

    unsafe extern "C" {
        fn dup2(from: i32, to: i32) -> i32;
    }

    fn point_stderr_at(file: &impl AsRawFd) {
        // SAFETY: both descriptors are open, and descriptor 2 stays open through the swap.
        unsafe { dup2(file.as_raw_fd(), 2) };
    }

    struct Restore(OwnedFd);

    impl Drop for Restore {
        fn drop(&mut self) {
            point_stderr_at(&self.0);
        }
    }

    // Holding the lock makes other threads' messages wait, so that none is lost.
    let stderr = std::io::stderr().lock();
    let sink = std::fs::File::options().write(true).open("/dev/null");
    let _restore = match (stderr.as_fd().try_clone_to_owned(), sink) {
        (Ok(original), Ok(sink)) if std::env::var_os("MARROW_DRIVER_LOG").is_none() => {
            point_stderr_at(&sink);
            Some(Restore(original))
        }
        _ => None,
    };
    work()
}

#[cfg(not(unix))]
pub fn quietly<T>(work: impl FnOnce() -> T) -> T {
    work()
}
