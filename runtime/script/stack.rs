//! Where Lua is: its calls, and the cart's line that an error belongs to.

use std::ffi::CStr;

use mlua::ffi;

use super::hints::with_hint;
use crate::source::{Fault, Faults, Files, Place};

/// The chunk name of the console's own Lua, which users' errors never point into. `vm/marrow.h` has it too.
pub const PRELUDE: &str = "marrow";
const DEEPEST_SHOWN: i32 = 24;

/// A call in progress in Lua code.
pub struct Frame {
    /// A cart's file, or the name of a built-in module or a loaded string.
    pub source: String,
    pub in_cart: bool,
    pub line: usize,
    pub function: Option<String>,
}

/// The innermost calls of a coroutine, innermost first. One that died of an error still has them.
///
/// # Safety
/// `state` is a live coroutine whose stack does not change meanwhile.
pub unsafe fn frames(state: *mut ffi::lua_State) -> Vec<Frame> {
    let (mut frames, mut was_listed) = (Vec::<Frame>::new(), false);
    for level in 0..DEEPEST_SHOWN {
        // SAFETY: the record is plain data; these options push nothing, allocate nothing, and give C strings.
        unsafe {
            let mut record: ffi::lua_Debug = std::mem::zeroed();
            if ffi::lua_getstack(state, level, &mut record) == 0 {
                break;
            }
            ffi::lua_getinfo(state, c"Sln".as_ptr(), &mut record);
            let text = |pointer| CStr::from_ptr(pointer).to_string_lossy().into_owned();
            let file = text(record.source).strip_prefix('@').map(str::to_owned);
            let (in_cart, source) = (file.is_some(), file.unwrap_or_else(|| text(record.short_src.as_ptr())));
            if source == PRELUDE {
                // A function goes by its caller's name for it, and ours mean nothing to the cart's author.
                frames.last_mut().filter(|_| was_listed).into_iter().for_each(|called| called.function = None);
            }
            was_listed = record.currentline > 0 && source != PRELUDE;
            if was_listed {
                let function = (!record.name.is_null()).then(|| text(record.name));
                frames.push(Frame { source, in_cart, line: record.currentline as usize, function });
            }
        }
    }
    frames
}

pub fn innermost_place(frames: &[Frame], files: &Files) -> Option<Place> {
    frames.iter().find(|frame| frame.in_cart).map(|frame| files.place(&frame.source, frame.line))
}

/// Puts the faults that have no place at the innermost line of the cart, and the traceback on the last.
pub fn locate(mut faults: Faults, frames: &[Frame], files: &Files) -> Faults {
    let innermost = innermost_place(frames, files);
    faults.0.iter_mut().filter(|fault| fault.place.is_none()).for_each(|fault| fault.place.clone_from(&innermost));
    if let Some(last) = faults.0.last_mut().filter(|last| last.traceback.is_empty()) {
        let describe = |Frame { source, line, function, .. }: &Frame| match function {
            Some(name) => format!("{source}:{line}: in {name}"),
            None => format!("{source}:{line}"),
        };
        last.traceback = frames.iter().map(describe).collect();
        last.traceback.dedup();
    }
    faults
}

/// The cart's file, the line and the rest, if the message starts with the `file:line:` that Lua puts there.
fn split_position<'a>(message: &'a str, files: &'a Files) -> Option<(&'a str, usize, &'a str)> {
    let (source, line, rest) = message.match_indices(':').find_map(|(colon, _)| {
        let (line, rest) = message[colon + 1..].split_once(": ")?;
        Some((&message[..colon], line.parse::<usize>().ok()?, rest))
    })?;
    // Lua shortens a long path to its end.
    let is_meant =
        |path: &&String| *path == source || source.strip_prefix("...").is_some_and(|end| path.ends_with(end));
    Some((files.paths().iter().find(is_meant)?, line, rest))
}

/// Leaves out the positions that `coroutine.wrap` or a second `error` put before the one where it went wrong.
pub fn from_last_position<'a>(mut message: &'a str, files: &'a Files) -> &'a str {
    while let Some((.., rest)) =
        split_position(message, files).filter(|(.., rest)| split_position(rest, files).is_some())
    {
        message = rest;
    }
    message
}

pub fn parse_message(message: &str, files: &Files) -> Fault {
    match split_position(message, files) {
        Some((file, line, rest)) => with_hint(Fault::new(rest).at(files.place(file, line))),
        None => Fault::new(message),
    }
}
