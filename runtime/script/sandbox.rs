//! Lua's standard library as a cart has it. `vm/` and `prelude/` make it safe and repeatable, with these from Rust.

use std::rc::Rc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaString, Table, Value};

use super::handles::Handle;
use super::host::{current_frames, message_of};
use super::stack::{self, PRELUDE};
use super::vm::Vm;
use super::{Host, api, bind, modules, vm};

/// Run in this order. Each gets the table of natives, and a table to put what it offers in.
const PRELUDES: [&str; 2] = [include_str!("prelude/library.lua"), include_str!("prelude/callbacks.lua")];

pub fn new_lua() -> mlua::Result<Vm> {
    let lua = Vm::new()?;
    let to_text = vm::function(&lua, |_, error: Value| Ok(error.as_error().map(message_of)))?;
    lua.set_named_registry_value(vm::ERROR_TO_TEXT, to_text)?;
    Ok(lua)
}

pub fn install(lua: &Lua, host: &Rc<Host>, seed: u64) -> mlua::Result<Table> {
    let (natives, offered) = (natives(lua, host)?, lua.create_table()?);
    natives.raw_set("seed", seed as i64)?;
    natives.raw_set("character", bind::private_module(lua, host, api::character::NATIVES)?)?;
    for source in PRELUDES {
        lua.load(source).set_name(format!("={PRELUDE}")).call::<()>((&natives, &offered))?;
    }
    let host = Rc::downgrade(host);
    lua.set_warning_function(move |lua, piece, continues| {
        let host = Host::upgrade(&host)?;
        // SAFETY: the coroutine waits for us.
        let frames = || unsafe { stack::frames(vm::warner(lua)) };
        host.lua_warnings.borrow_mut().receive(piece, continues, frames, &host.files);
        Ok(())
    });
    vm::keep(lua, &offered)?;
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
    vm::function(lua, move |lua, arguments| run(lua, &*Host::upgrade(&host)?, arguments))
}

fn natives(lua: &Lua, host: &Rc<Host>) -> mlua::Result<Table> {
    lua.create_table_from([
        ("print", vm::print_function(lua, native(lua, host, write_line)?)?),
        ("find_module", native(lua, host, find_module)?),
        ("remember_error", native(lua, host, remember_error)?),
        ("id_of", native(lua, host, |_, _, value: Value| Ok(Handle::of(&value).map(|handle| handle.entity.id)))?),
    ])
}

fn write_line(_: &Lua, host: &Host, line: LuaString) -> mlua::Result<()> {
    let line = line.as_bytes();
    match &mut *host.held_lines.borrow_mut() {
        Some(held) => held.add(&line),
        None => host.print(&line),
    }
    Ok(())
}

/// Gives nothing for the name of a standard library, unless the cart has a module of that name.
fn find_module(
    lua: &Lua,
    host: &Host,
    (name, is_library): (LuaString, bool),
) -> mlua::Result<(Option<String>, Option<Function>)> {
    let name = name.to_string_lossy();
    let found = match modules::find(lua, &host.files, &name) {
        Ok(None) if !is_library => Err(modules::not_found(&host.files, &name)),
        found => found,
    };
    found.map(Option::unzip).map_err(|faults| host.raise(lua, faults))
}

/// A message handler that notes the calls an error is about to end.
fn remember_error(lua: &Lua, host: &Host, error: Value) -> mlua::Result<String> {
    Ok(message_of(&host.raise(lua, host.explain(&error, &current_frames(lua)))))
}
