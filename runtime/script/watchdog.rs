//! Stops a callback that does not return. Lua asks it for more fuel as it runs (see `vm/watchdog.c`).

use std::cell::{Cell, Ref, RefCell};
use std::ffi::{c_int, c_void};
use std::time::Duration;

use mlua::{Lua, ffi};
use web_time::Instant;

use super::stack::{self, Frame};
use super::vm;

const LIMIT: Duration = Duration::from_secs(8);
/// Turns of a loop between two looks at the clock, at most.
const MOST_FUEL: c_int = 2048;
/// Fuel that lasts this long goes on slow work, so less is given. A `print` that takes this long is waiting.
const SLOW: Duration = Duration::from_millis(50);
/// More than this between two looks means that the whole process was suspended.
const LONGEST_GAP: Duration = Duration::from_secs(2);

pub const MESSAGE: &str =
    "one callback ran past its time limit of 8 seconds and was stopped; is there a loop that never ends?";

pub struct Watchdog {
    spent: Cell<Duration>,
    last_look: Cell<Instant>,
    fuel: Cell<c_int>,
    stopped_at: RefCell<Option<Vec<Frame>>>,
}

impl Default for Watchdog {
    fn default() -> Self {
        Self {
            spent: Cell::default(),
            last_look: Cell::new(Instant::now()),
            fuel: Cell::new(MOST_FUEL),
            stopped_at: RefCell::default(),
        }
    }
}

impl Watchdog {
    /// # Safety
    /// The watchdog stays where it is for as long as Lua lives.
    pub unsafe fn watch(&self, lua: &Lua) {
        unsafe extern "C" fn refuel(watchdog: *const c_void, running: *mut ffi::lua_State) -> c_int {
            // SAFETY: Lua hands back the pointer given below, and the running coroutine, which waits for us.
            unsafe { (*watchdog.cast::<Watchdog>()).refuel(|| stack::frames(running)) }
        }
        // SAFETY: the caller keeps the pointer good, and `refuel` only reads Lua's stack.
        unsafe { vm::set_watchdog(lua, refuel, std::ptr::from_ref(self).cast()) }
    }

    pub fn begin_callback(&self) {
        self.spent.set(Duration::ZERO);
        self.last_look.set(Instant::now());
    }

    /// The calls that were running when the time ran out. After that, no more of the cart's code runs.
    pub fn stopped_at(&self) -> Ref<'_, Option<Vec<Frame>>> {
        self.stopped_at.borrow()
    }

    /// For a game that has gone back to before it was stopped.
    pub fn reset(&self) {
        self.stopped_at.take();
    }

    /// Waiting for whoever reads the output is not the cart's time.
    pub fn printing<T>(&self, print: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = print();
        let waited = start.elapsed();
        if waited > SLOW {
            self.last_look.set(self.last_look.get() + waited);
        }
        result
    }

    fn refuel(&self, frames: impl FnOnce() -> Vec<Frame>) -> c_int {
        let now = Instant::now();
        let gap = now - self.last_look.replace(now);
        self.spent.set(self.spent.get() + gap.min(LONGEST_GAP));
        if self.spent.get() >= LIMIT {
            self.stopped_at.borrow_mut().get_or_insert_with(frames);
        }
        self.fuel.set(if gap > SLOW { 1 } else { MOST_FUEL.min(2 * self.fuel.get()) });
        if self.stopped_at().is_some() { -1 } else { self.fuel.get() }
    }
}
