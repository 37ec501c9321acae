//! The calls in progress, through coroutines, with their locals and upvalues.

use std::ffi::{CStr, c_char, c_int};

use mlua::{Value, ffi};

use super::{Paused, Variable};
use crate::script::stack::PRELUDE;

/// An endless recursion has 200,000.
const MOST_FRAMES: usize = 200;

unsafe extern "C" {
    fn marrow_resumer(state: *mut ffi::lua_State) -> *mut ffi::lua_State;
}

/// It lasts as long as the pause that it was read in.
pub struct CallFrame<'a> {
    /// A cart's file, the name of a built-in module, or nothing for one of the console's own functions.
    pub source: String,
    pub is_in_cart: bool,
    /// The line that is running, and the one at which its function starts: 0 for a whole file.
    pub line: usize,
    pub first_line: usize,
    pub name: Option<String>,
    paused: Paused<'a>,
    thread: *mut ffi::lua_State,
    record: ffi::lua_Debug,
}

/// # Safety
/// `text` is null or a C string.
unsafe fn owned(text: *const c_char) -> Option<String> {
    // SAFETY: as above.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned())
}

impl<'a> Paused<'a> {
    /// Innermost first, and without the console's own Lua.
    pub fn frames(self) -> Vec<CallFrame<'a>> {
        let (mut frames, mut thread) = (Vec::<CallFrame>::new(), self.lua.state());
        let (mut level, mut was_listed) = (0, false);
        while !thread.is_null() && frames.len() < MOST_FRAMES {
            // SAFETY: the coroutine waits for us; these options push nothing, and give C strings.
            unsafe {
                let mut record: ffi::lua_Debug = std::mem::zeroed();
                if ffi::lua_getstack(thread, level, &mut record) == 0 {
                    (thread, level, was_listed) = (marrow_resumer(thread), 0, false);
                    continue;
                }
                level += 1;
                ffi::lua_getinfo(thread, c"Sln".as_ptr(), &mut record);
                let file = owned(record.source).and_then(|source| Some(source.strip_prefix('@')?.to_owned()));
                let (is_in_cart, is_lua) = (file.is_some(), record.currentline > 0);
                let source = file.or_else(|| owned(record.short_src.as_ptr()).filter(|_| is_lua)).unwrap_or_default();
                if source == PRELUDE && was_listed {
                    // A function goes by its caller's name for it, and ours mean nothing to the cart's author.
                    match frames.last_mut() {
                        Some(called) if !called.source.is_empty() => called.name = None,
                        _ => drop(frames.pop()),
                    }
                }
                let name = owned(record.name);
                was_listed = source != PRELUDE && (is_lua || name.is_some());
                if was_listed {
                    let [line, first_line] = [record.currentline, record.linedefined].map(|line| line.max(0) as usize);
                    frames.push(CallFrame { source, is_in_cart, line, first_line, name, paused: self, thread, record });
                }
            }
        }
        frames
    }
}

impl CallFrame<'_> {
    /// For a function that its caller has no name for, such as `game.update`: the name in the line that defines it.
    pub fn title(&self) -> String {
        let defined = || {
            let line = self.paused.host.files.place(&self.source, self.first_line).excerpt;
            let (before, after) = line.split_once("function")?;
            let is_in_name = |letter: char| letter.is_alphanumeric() || "_.:".contains(letter);
            let declared =
                after.trim_start().split(|letter| !is_in_name(letter)).next().filter(|name| !name.is_empty());
            let assigned =
                || before.trim_end().strip_suffix('=')?.trim_end().rsplit(|letter| !is_in_name(letter)).next();
            declared.or_else(assigned).filter(|name| !name.is_empty()).map(String::from)
        };
        match (self.first_line, self.source.is_empty()) {
            (0, false) => "(the file)".into(),
            _ => self.is_in_cart.then(defined).flatten().or_else(|| self.name.clone()).unwrap_or("(anonymous)".into()),
        }
    }

    /// In the order of their declarations.
    pub fn locals(&self) -> Vec<Variable> {
        // SAFETY: the record is of a call in progress in that coroutine.
        self.variables(|index| unsafe { ffi::lua_getlocal(self.thread, &self.record, index) })
    }

    pub fn upvalues(&self) -> Vec<Variable> {
        self.variables(|index| {
            // SAFETY: likewise. The function is pushed, and taken away from under its upvalue.
            unsafe {
                ffi::lua_getinfo(self.thread, c"f".as_ptr(), &mut std::ptr::read(&self.record));
                let name = ffi::lua_getupvalue(self.thread, -1, index);
                ffi::lua_remove(self.thread, if name.is_null() { -1 } else { -2 });
                name
            }
        })
    }

    /// All that its code can name, but for globals. Later ones hide earlier.
    pub fn names(&self) -> Vec<Variable> {
        let mut names = self.upvalues();
        names.extend(self.locals());
        names
    }

    /// `push` puts variable number `index` on the stack of this call's coroutine, and gives its name, or null.
    fn variables(&self, push: impl Fn(c_int) -> *const c_char) -> Vec<Variable> {
        let read = |index| {
            let mut name = None;
            // SAFETY: both coroutines wait for us, there is room on each stack, and the value moves to the running one.
            let value = unsafe {
                self.paused.lua.exec_raw::<Value>((), |running| {
                    if ffi::lua_checkstack(self.thread, 2) != 0 {
                        name = owned(push(index));
                        ffi::lua_xmove(self.thread, running, name.is_some().into());
                    }
                })
            };
            Some(Variable { name: name?, value: value.ok()? })
        };
        // Lua's own are named like "(temporary)", and a C function's have no name.
        let is_named = |it: &Variable| !it.name.is_empty() && !it.name.starts_with('(') && it.name != "_ENV";
        (1..).map_while(read).filter(is_named).collect()
    }
}
