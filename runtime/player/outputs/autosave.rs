//! Keeps the file of `--record` up to date from a thread of its own, so that the disk never holds up a frame, and a
//! process that ends without warning still leaves its recording.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};
use std::time::Duration;

use parking_lot::Mutex;

use crate::platform;
use crate::recording::Recorder;

/// A process that is killed loses about this much.
const EVERY: Duration = Duration::from_secs(1);
/// Each write is of the whole file, so a very long one is written less often, to spare the disk.
const MOST_BYTES_A_SECOND: f64 = 8e6;

pub type Shared = Arc<Mutex<Recorder>>;

struct Autosave {
    file: PathBuf,
    recorder: Shared,
    /// The ticks that the file has.
    ticks: Option<u64>,
}

/// Locked while the file is written, so that an older copy never lands on a newer one.
static AUTOSAVE: Mutex<Option<Autosave>> = Mutex::new(None);

/// Writes the file now, to find out whether it can be, and again and again until [`stop`].
pub fn start(file: &Path, recorder: &Shared) -> Result<(), String> {
    static STARTED: Once = Once::new();
    // A pipe or a device gets the recording just once, at the end.
    if file.exists() && !file.is_file() && !file.is_dir() {
        return Ok(());
    }
    *AUTOSAVE.lock() = Some(Autosave { file: file.into(), recorder: Arc::clone(recorder), ticks: None });
    write().inspect_err(|_| stop())?;
    STARTED.call_once(|| {
        platform::at_exit(write_at_exit);
        _ = std::thread::Builder::new().name("recording".into()).spawn(|| {
            loop {
                // A failure leaves the last copy as it was, and is reported if the final one fails too.
                _ = write();
                // The pause depends on the size alone: one slow write says nothing about the next.
                let bytes = AUTOSAVE.lock().as_ref().map_or(0, |autosave| autosave.recorder.lock().text_bytes());
                std::thread::sleep(EVERY.max(Duration::from_secs_f64(bytes as f64 / MOST_BYTES_A_SECOND)));
            }
        });
    });
    Ok(())
}

pub fn stop() {
    *AUTOSAVE.lock() = None;
}

/// Brings the file up to its last tick, and stops.
pub fn finish() -> Result<(), String> {
    write().inspect(|()| stop())
}

fn write() -> Result<(), String> {
    if let Some(autosave) = &mut *AUTOSAVE.lock()
        && let Some(copy) =
            Some(autosave.recorder.lock()).filter(|it| Some(it.ticks()) != autosave.ticks).map(|it| it.clone())
    {
        copy.save(&autosave.file)?;
        autosave.ticks = Some(copy.ticks());
    }
    Ok(())
}

/// Xlib calls `exit` when its server goes, and so does a second Ctrl-C.
extern "C" fn write_at_exit() {
    // The thread that exits has lost its thread-local values already.
    _ = std::thread::Builder::new().spawn(write).map(std::thread::JoinHandle::join);
}
