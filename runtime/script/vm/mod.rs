//! Lua 5.4, changed so that a run repeats on any machine and can be stopped and rewound. The C files here are compiled
//! into it, `build/lua_edits.rs` lists each change to its source, and this is the Rust side of them.

mod checksum;
mod heap;
mod maths;
mod state;

use std::ffi::{c_int, c_void};

pub use checksum::checksum;
use mlua::ffi::{self, lua_State};
use mlua::{Function, Lua, Value};
pub use state::{Vm, VmSnapshot, function, keep};

/// The name in Lua's registry of the function that turns an error of mlua's into its message.
pub const ERROR_TO_TEXT: &str = "marrow.error_to_text";

pub type WatchdogCallback = unsafe extern "C" fn(data: *const c_void, running: *mut lua_State) -> c_int;

unsafe extern "C-unwind" {
    fn marrow_print(state: *mut lua_State) -> c_int;
    fn marrow_run(state: *mut lua_State) -> c_int;
    fn marrow_runner(state: *mut lua_State) -> *mut lua_State;
    fn marrow_warner(state: *mut lua_State) -> *mut lua_State;
    fn marrow_set_entity_id(userdata: *const c_void, id: u64);
    fn marrow_set_watchdog(state: *mut lua_State, callback: WatchdogCallback, data: *const c_void);
}

/// A `print` that hands each line to `write_line`.
pub fn print_function(lua: &Lua, write_line: Function) -> mlua::Result<Function> {
    // SAFETY: the one upvalue is on the stack.
    unsafe { lua.exec_raw(write_line, |state| ffi::lua_pushcclosure(state, marrow_print, 1)) }
}

/// `run(job, ...)`, which gives true and the job's result, or false and its error.
pub fn run_function(lua: &Lua) -> mlua::Result<Function> {
    // SAFETY: it keeps to the rules of Lua's C API.
    unsafe { lua.create_c_function(marrow_run) }
}

/// The coroutine in which [`run_function`] runs jobs, once it has run one.
pub fn runner(lua: &Lua) -> *mut lua_State {
    // SAFETY: this reads a field of a live state.
    unsafe { marrow_runner(lua.state()) }
}

/// In Lua's warning function, the coroutine that called it.
pub fn warner(lua: &Lua) -> *mut lua_State {
    // SAFETY: this reads a field of a live state.
    unsafe { marrow_warner(lua.state()) }
}

/// Has a handle go by its entity's id among a table's keys.
///
/// # Safety
/// `handle` is a userdata with no user values. It is not yet the key of any table, whose hash of it would go stale.
pub unsafe fn set_entity_id(handle: &Value, id: u64) {
    // SAFETY: the value keeps the userdata alive.
    unsafe { marrow_set_entity_id(handle.to_pointer(), id) }
}

/// # Safety
/// `callback` may be given `data` for as long as Lua lives, and does not change Lua's state.
pub unsafe fn set_watchdog(lua: &Lua, callback: WatchdogCallback, data: *const c_void) {
    // SAFETY: this writes two fields of a live state.
    unsafe { marrow_set_watchdog(lua.state(), callback, data) }
}
