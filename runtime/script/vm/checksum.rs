//! Walks Lua's objects for `checksum.c`.

use std::ffi::c_void;

use mlua::ffi::lua_State;
use mlua::{Lua, Table};
use rustc_hash::FxHashSet;

#[derive(Default)]
struct Reached {
    seen: FxHashSet<*const c_void>,
    pending: Vec<*const c_void>,
}

#[repr(C)]
struct Walk {
    reach: unsafe extern "C" fn(*mut Reached, *const c_void),
    data: *mut Reached,
}

unsafe extern "C" {
    fn marrow_hash_object(state: *mut lua_State, object: *const c_void, walk: &Walk) -> u64;
    fn marrow_reach_states(handles: *const c_void, states: *const c_void, walk: &Walk);
}

unsafe extern "C" fn reach(reached: *mut Reached, object: *const c_void) {
    // SAFETY: it is the one of `checksum`, which holds no reference to it meanwhile.
    let reached = unsafe { &mut *reached };
    if reached.seen.insert(object) {
        reached.pending.push(object);
    }
}

/// Of the globals and of the `states` of the entities in `handles`. It is the same on every kind of machine.
pub fn checksum(lua: &Lua, handles: &Table, states: &Table) -> u64 {
    let (mut reached, mut sum) = (Reached::default(), 0u64);
    let walk = Walk { reach, data: &raw mut reached };
    // SAFETY: a table's pointer is Lua's own object. Nothing here allocates in Lua, so all that is reached stays.
    unsafe {
        reach(walk.data, lua.globals().to_pointer());
        marrow_reach_states(handles.to_pointer(), states.to_pointer(), &walk);
        while let Some(object) = (*walk.data).pending.pop() {
            sum = sum.wrapping_add(marrow_hash_object(lua.state(), object, &walk));
        }
    }
    sum
}
