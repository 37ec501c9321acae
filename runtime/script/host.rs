//! What the bindings share: the world, the cart's files, and the way errors travel.

use std::cell::{OnceCell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use mlua::{Function, IntoLuaMulti, Lua, Table, Value};

use super::handles::Handles;
use super::lua_warnings::LuaWarnings;
use super::snapshot::Lines;
use super::stack::{self, Frame};
use super::watchdog::Watchdog;
use crate::saves::Saves;
use crate::source::{Fault, Faults, Files, limits};
use crate::world::World;

/// Takes each line that the cart prints, without its line end. Returns false if nobody is reading any more.
pub type Printer = Box<dyn FnMut(&[u8]) -> bool>;

pub struct Host {
    pub world: RefCell<World>,
    pub files: Arc<Files>,
    pub saves: RefCell<Saves>,
    pub handles: Handles,
    pub watchdog: Watchdog,
    pub printer: RefCell<Printer>,
    /// What has been printed, while outputs are held back.
    pub held_lines: RefCell<Option<Lines>>,
    pub lua_warnings: RefCell<LuaWarnings>,
    /// The functions that the prelude's Lua offers to Rust.
    pub prelude: OnceCell<Table>,
    /// In the order of registering. `invariants` has the function of each name.
    pub invariant_names: RefCell<Vec<String>>,
    pub invariants: Table,
    /// Lua sees an error as a string. If that string comes back uncaught, these are the faults behind it.
    pub last_raised: RefCell<Option<(String, Faults)>>,
}

impl Host {
    /// Bindings hold the host weakly, or it and Lua would keep each other alive.
    pub fn upgrade(host: &Weak<Self>) -> mlua::Result<Rc<Self>> {
        host.upgrade().ok_or_else(|| mlua::Error::runtime("the game has ended"))
    }

    pub fn prelude<T: mlua::FromLua>(&self, name: &str) -> mlua::Result<T> {
        self.prelude.get().ok_or_else(|| mlua::Error::runtime("the console is still starting"))?.raw_get(name)
    }

    /// The game ends once nobody reads what it prints.
    pub fn print(&self, line: &[u8]) {
        let is_read = self.watchdog.printing(|| self.printer.borrow_mut()(line));
        if let (false, Ok(mut world)) = (is_read, self.world.try_borrow_mut()) {
            world.has_quit = true;
        }
    }

    /// The Lua error for a binding's faults, placed at the cart's line that is running.
    pub fn raise(&self, lua: &Lua, faults: Faults) -> mlua::Error {
        let faults = stack::locate(faults, &current_frames(lua), &self.files);
        let message = faults.to_string();
        self.last_raised.replace(Some((message.clone(), faults)));
        mlua::Error::runtime(message)
    }

    /// The faults behind an error that nothing caught. `frames` are the calls that it ended.
    pub fn explain(&self, error: &Value, frames: &[Frame]) -> Faults {
        let message = match error {
            Value::Error(error) => message_of(error),
            Value::String(text) => text.to_string_lossy(),
            other => {
                let text = self.prelude::<Function>("describe_error").and_then(|describe| describe.call(other));
                text.unwrap_or_else(|error| message_of(&error))
            }
        };
        let message = stack::from_last_position(&message, &self.files);
        let faults = match &*self.last_raised.borrow() {
            Some((raised, faults)) if stack::from_last_position(raised, &self.files) == message => faults.clone(),
            _ if message == "not enough memory" => out_of_memory().into(),
            _ => stack::parse_message(message, &self.files).into(),
        };
        stack::locate(faults, frames, &self.files)
    }

    /// Calls the cart from inside a binding, and passes an error on with the calls that it ended.
    pub fn call_nested(&self, lua: &Lua, function: &Function, arguments: impl IntoLuaMulti) -> mlua::Result<()> {
        let mut arguments = arguments.into_lua_multi(lua)?;
        arguments.push_front(Value::Function(function.clone()));
        match self.prelude::<Function>("call_keeping_trace")?.call::<(bool, Value)>(arguments)? {
            (true, _) => Ok(()),
            (false, error) => Err(self.raise(lua, self.explain(&error, &[]))),
        }
    }
}

pub fn current_frames(lua: &Lua) -> Vec<Frame> {
    // SAFETY: this is the running coroutine, which waits for us.
    unsafe { stack::frames(lua.state()) }
}

fn out_of_memory() -> String {
    format!("Lua's memory passed the limit of {} MiB; is something growing without end?", limits::LUA_BYTES >> 20)
}

/// An error's own words, without what mlua wraps around them.
pub fn message_of(error: &mlua::Error) -> String {
    match error {
        mlua::Error::CallbackError { cause, .. } => message_of(cause),
        mlua::Error::MemoryError(_) => out_of_memory(),
        mlua::Error::RuntimeError(message) | mlua::Error::SyntaxError { message, .. } => {
            message.split("\nstack traceback:").next().unwrap_or(message).into()
        }
        other => other.to_string(),
    }
}

impl From<mlua::Error> for Faults {
    fn from(error: mlua::Error) -> Self {
        Fault::new(message_of(&error)).into()
    }
}
