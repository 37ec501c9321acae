//! Lua's standard library, made safe and repeatable. Most of that is Lua, in `prelude/`; here is what it needs from Rust.

use std::rc::Rc;

use mlua::{
    FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, LuaString, MultiValue, StdLib, Table, Thread, Value,
};

use super::handles::{Handle, Object};
use super::host::{current_frames, message_of};
use super::stack::PRELUDE;
use super::{Host, modules};

/// Run in this order. Each gets the table of natives, and a table to put what it offers in.
const PRELUDES: [&str; 4] = [
    include_str!("prelude/sort.lua"),
    include_str!("prelude/order.lua"),
    include_str!("prelude/library.lua"),
    include_str!("prelude/callbacks.lua"),
];

pub fn new_lua() -> mlua::Result<Lua> {
    let libraries = StdLib::STRING | StdLib::TABLE | StdLib::MATH | StdLib::UTF8 | StdLib::COROUTINE;
    Lua::new_with(libraries, LuaOptions::new())
}

pub fn install(lua: &Lua, host: &Rc<Host>, seed: u64) -> mlua::Result<Table> {
    let (natives, offered) = (natives(lua, host)?, lua.create_table()?);
    natives.raw_set("seed", seed as i64)?;
    for source in PRELUDES {
        lua.load(source).set_name(format!("={PRELUDE}")).call::<()>((&natives, &offered))?;
    }
    Ok(offered)
}

fn native<A: FromLuaMulti, R: IntoLuaMulti>(
    lua: &Lua,
    host: &Rc<Host>,
    run: fn(&Lua, &Host, A) -> mlua::Result<R>,
) -> mlua::Result<Function>
where
    fn(&Lua, &Host, A) -> mlua::Result<R>: 'static,
{
    let host = Rc::downgrade(host);
    lua.create_function(move |lua, arguments| run(lua, &*Host::upgrade(&host)?, arguments))
}

fn natives(lua: &Lua, host: &Rc<Host>) -> mlua::Result<Table> {
    lua.create_table_from([
        ("write_line", native(lua, host, write_line)?),
        ("watched", native(lua, host, watched)?),
        ("has_overrun", native(lua, host, |_, host, ()| Ok(host.watchdog.has_overrun()))?),
        ("find_module", native(lua, host, find_module)?),
        ("remember_error", native(lua, host, remember_error)?),
        ("message_of", native(lua, host, |_, _, value: Value| Ok(value.as_error().map(message_of)))?),
        ("rank", native(lua, host, |_, _, value: Value| Ok(rank(&value)))?),
    ])
}

fn write_line(_: &Lua, host: &Host, line: LuaString) -> mlua::Result<()> {
    let is_read = host.watchdog.printing(|| host.printer.borrow_mut()(&line.as_bytes()));
    if let (false, Ok(mut world)) = (is_read, host.world.try_borrow_mut()) {
        world.has_quit = true;
    }
    Ok(())
}

/// Calls `coroutine.resume` or `coroutine.close` where the watchdog can see it.
fn watched(
    _: &Lua,
    host: &Host,
    (run, coroutine, mut rest): (Function, Thread, MultiValue),
) -> mlua::Result<MultiValue> {
    rest.push_front(Value::Thread(coroutine.clone()));
    host.watchdog.resuming(&coroutine, || run.call(rest))
}

fn find_module(lua: &Lua, host: &Host, name: LuaString) -> mlua::Result<(String, Function)> {
    modules::find(lua, &host.files, &name.to_string_lossy()).map_err(|faults| host.raise(lua, faults))
}

/// A message handler that notes the calls an error is about to end.
fn remember_error(lua: &Lua, host: &Host, error: Value) -> mlua::Result<String> {
    Ok(message_of(&host.raise(lua, host.explain(&error, &current_frames(lua)))))
}

/// Orders the console's objects as table keys: entities by id, then the rest by age.
fn rank(value: &Value) -> Option<u64> {
    Handle::of(value)
        .map(|handle| handle.entity.id)
        .or_else(|| Object::of(value).map(|object| object.serial + (1 << 60)))
}
