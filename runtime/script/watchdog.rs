//! Stops a callback that does not return.
//!
//! A standing hook would halve Lua's speed, so a thread watches, and sets the hook only on a callback
//! that has overrun. No hook reaches a runaway string pattern or finalizer: those end the process.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use mlua::ffi;
use parking_lot::Mutex;

use super::stack;
use crate::source::{Faults, Files};

const POLL: Duration = Duration::from_millis(100);
const OVERRUN: Duration = Duration::from_secs(8);
const LAST_RESORT: Duration = Duration::from_millis(9500);

pub const MESSAGE: &str =
    "one callback ran past its time limit of 8 seconds and was stopped; is there a loop that never ends?";

type Farewell = Box<dyn Fn(&Faults) + Send>;
static FAREWELLS: Mutex<Vec<Farewell>> = Mutex::new(Vec::new());

/// Adds something to do, on another thread, before the last resort ends the process with status 1.
pub fn before_last_resort(farewell: impl Fn(&Faults) + Send + 'static) {
    FAREWELLS.lock().push(Box::new(farewell));
}

pub struct Watchdog {
    /// Each of these rises on the way in and on the way out, so it is odd meanwhile.
    callback: AtomicU64,
    printing: AtomicU64,
    overrun: AtomicBool,
    /// The addresses of the coroutines being resumed, outermost first.
    running: Mutex<Vec<usize>>,
    files: Arc<Files>,
}

impl Watchdog {
    pub fn start(files: Arc<Files>) -> std::io::Result<Arc<Self>> {
        let (callback, printing, overrun, running) = Default::default();
        let watchdog = Arc::new(Self { callback, printing, overrun, running, files });
        let watched = Arc::downgrade(&watchdog);
        std::thread::Builder::new().name("watchdog".into()).stack_size(256 << 10).spawn(move || watch(&watched))?;
        Ok(watchdog)
    }

    pub fn has_overrun(&self) -> bool {
        self.overrun.load(Relaxed)
    }

    pub fn callback<T>(&self, run: impl FnOnce() -> T) -> T {
        counted(&self.callback, run)
    }

    /// Waiting for whoever reads the output is not the cart's time.
    pub fn printing<T>(&self, run: impl FnOnce() -> T) -> T {
        counted(&self.printing, run)
    }

    /// Lets the hook reach `coroutine`, since each has its own.
    pub fn resuming<T>(&self, coroutine: &mlua::Thread, run: impl FnOnce() -> T) -> T {
        self.running.lock().push(coroutine.to_pointer() as usize);
        let result = run();
        self.running.lock().pop();
        result
    }

    fn interrupt(&self) {
        self.overrun.store(true, Relaxed);
        for &coroutine in self.running.lock().iter() {
            // SAFETY: a listed coroutine is held by its resumer, and Lua lets `lua_sethook` interrupt running code.
            unsafe { ffi::lua_sethook(coroutine as *mut _, Some(raise), ffi::LUA_MASKCOUNT, 1) };
        }
    }

    fn end_process(&self) -> ! {
        // SAFETY: the coroutine is held by its resumer, and is stuck where no instruction of it runs.
        let frames = self.running.lock().last().map(|&coroutine| unsafe { stack::frames(coroutine as *mut _) });
        let faults = stack::locate(MESSAGE.into(), &frames.unwrap_or_default(), &self.files);
        FAREWELLS.lock().iter().rev().for_each(|farewell| farewell(&faults));
        std::process::exit(1)
    }
}

fn counted<T>(counter: &AtomicU64, run: impl FnOnce() -> T) -> T {
    counter.store(counter.load(Relaxed) + 1, Relaxed);
    let result = run();
    counter.store(counter.load(Relaxed) + 1, Relaxed);
    result
}

fn watch(watched: &Weak<Watchdog>) {
    let (mut seen, mut spent) = ((0, 0), Duration::ZERO);
    loop {
        let asleep = Instant::now();
        std::thread::sleep(POLL);
        let Some(watchdog) = watched.upgrade() else { return };
        let (callback, printing) = (watchdog.callback.load(Relaxed), watchdog.printing.load(Relaxed));
        if callback != seen.0 || callback % 2 == 0 {
            spent = Duration::ZERO;
        } else if printing != seen.1 || printing % 2 == 0 {
            // A long gap means that the whole process was suspended.
            spent += asleep.elapsed().min(5 * POLL);
        }
        seen = (callback, printing);
        if spent >= LAST_RESORT {
            watchdog.end_process();
        } else if spent >= OVERRUN {
            watchdog.interrupt();
        }
    }
}

/// Fires on every instruction, so that the code after a `pcall` fails in turn.
unsafe extern "C-unwind" fn raise(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: a hook has stack room and may raise an error; this frame has nothing to drop.
    unsafe {
        ffi::lua_pushlstring(state, MESSAGE.as_ptr().cast(), MESSAGE.len());
        ffi::lua_error(state)
    }
}
