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

/// Of `function name(` or `name = function(`, where that word starts `at` bytes into the line.
fn defined_name(line: &str, at: usize) -> Option<&str> {
    let ends_name = |letter: char| !letter.is_alphanumeric() && !"_.:".contains(letter);
    let declared = line[at + "function".len()..].trim_start().split(ends_name).next().filter(|name| !name.is_empty());
    let assigned = || line[..at].trim_end().strip_suffix('=')?.trim_end().rsplit(ends_name).next();
    declared.or_else(assigned).filter(|name| !name.is_empty())
}

impl CallFrame<'_> {
    /// The name in the line that defines it, such as `game.update`, for which its caller has none.
    pub fn title(&self) -> String {
        if self.first_line == 0 && !self.source.is_empty() {
            return "(the file)".into();
        }
        let text =
            self.is_in_cart.then(|| self.paused.host.files.read_text(&self.source).ok()).flatten().unwrap_or_default();
        let line = text.lines().nth(self.first_line.saturating_sub(1)).unwrap_or_default();
        let defined: Vec<_> = line.match_indices("function").map(|(at, _)| defined_name(line, at)).collect();
        let name = match (&defined[..], &self.name) {
            ([Some(only)], _) => Some(*only),
            (_, Some(called)) => Some(called.as_str()),
            (several, None) => several.last().copied().flatten(),
        };
        name.unwrap_or("(anonymous)").into()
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
