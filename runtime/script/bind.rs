//! Turns the list of the API into Lua's modules and classes.

use std::collections::BTreeMap;
use std::rc::Rc;

use mlua::{Function, Lua, MultiValue, Table, Value};

use super::handles::{Handle, Object};
use super::item::Binding;
use super::{Call, Host, Item, Outcome, Role, api, quick, vm};
use crate::source::{nearest, suggest};
use crate::world;

/// A module or a class.
struct Owner {
    functions: Table,
    fields: BTreeMap<&'static str, (&'static Item, Binding, Option<Binding>)>,
}

type Owners = BTreeMap<&'static str, Owner>;

/// Runs a binding with the world, and then any Lua that it left for afterwards.
pub fn dispatch(
    lua: &Lua,
    host: &Host,
    item: &'static Item,
    run: Binding,
    arguments: MultiValue,
) -> mlua::Result<MultiValue> {
    let outcome = |afterwards: &mut _| -> Outcome {
        let mut world = host.world.try_borrow_mut().map_err(|_| "the console cannot be used from a __gc finalizer")?;
        let mut call = Call::new(lua, &mut world, host, item, arguments);
        let reply = run(&mut call)?;
        if matches!((item.role, reply.front()), (Role::Field { .. }, Some(Value::Table(_)))) {
            call.check_copy();
        }
        *afterwards = call.afterwards;
        Ok(reply)
    };
    let mut afterwards: Option<(Function, MultiValue)> = None;
    let reply = outcome(&mut afterwards).map_err(|mut faults| {
        for fault in faults.0.iter_mut().filter(|fault| fault.place.is_none()) {
            fault.path = [item.name, &fault.path].join(": ").trim_end_matches(": ").into();
        }
        host.raise(lua, faults)
    })?;
    if let Some((function, arguments)) = afterwards {
        host.call_nested(lua, &function, arguments)?;
    }
    Ok(reply)
}

pub fn install(lua: &Lua, host: &Rc<Host>) -> mlua::Result<()> {
    let owners = Rc::new(owners(lua, host)?);
    for (&name, owner) in owners.iter().filter(|(name, _)| name.starts_with(char::is_lowercase)) {
        if !owner.fields.is_empty() {
            let (index, new_index) = accessors(lua, host, &owners, Some(name))?;
            owner
                .functions
                .set_metatable(Some(lua.create_table_from([("__index", index), ("__newindex", new_index)])?))?;
        }
        lua.globals().raw_set(name, &owner.functions)?;
    }
    let (index, new_index) = accessors(lua, host, &owners, None)?;
    let name = vm::function(lua, |_, value: Value| Ok(describe(&value)))?;

    let (objects, entities) = (&host.handles.object_metatable, &host.handles.entity_metatable);
    objects.set("__index", &index)?;
    objects.set("__newindex", &new_index)?;
    objects.set("__tostring", &name)?;
    let (index, new_index) = quick::entity_accessors(lua, host, &owners["Entity"].functions, index, new_index)?;
    entities.set("__index", index)?;
    entities.set("__newindex", new_index)?;
    entities.set("__tostring", name)
}

fn describe(value: &Value) -> Option<String> {
    let entity = Handle::of(value).map(|handle| world::label(handle.name, handle.entity.id));
    entity.or_else(|| Object::of(value).map(|object| format!("{} {}", object.class, object.serial)))
}

fn owners(lua: &Lua, host: &Rc<Host>) -> mlua::Result<Owners> {
    let mut owners = Owners::new();
    for item in api::items() {
        if !owners.contains_key(item.owner()) {
            let functions = if item.owner().is_empty() { lua.globals() } else { lua.create_table()? };
            owners.insert(item.owner(), Owner { functions, fields: BTreeMap::new() });
        }
        let Some(owner) = owners.get_mut(item.owner()) else { continue };
        match item.role {
            Role::Function(run) => owner.functions.raw_set(item.key(), function(lua, host, item, run)?)?,
            Role::Field { get, set } => drop(owner.fields.insert(item.key(), (item, get, set))),
            Role::Alias | Role::Described => {}
        }
    }
    Ok(owners)
}

fn function(lua: &Lua, host: &Rc<Host>, item: &'static Item, run: Binding) -> mlua::Result<Function> {
    let host = Rc::downgrade(host);
    vm::function(lua, move |lua, arguments| dispatch(lua, &*Host::upgrade(&host)?, item, run, arguments))
}

/// A table of functions for a built-in module's own use.
pub fn private_module(lua: &Lua, host: &Rc<Host>, items: &'static [Item]) -> mlua::Result<Table> {
    let module = lua.create_table()?;
    for item in items {
        if let Role::Function(run) = item.role {
            module.raw_set(item.key(), function(lua, host, item, run)?)?;
        }
    }
    Ok(module)
}

/// `__index` and `__newindex` for one module, or for all objects.
fn accessors(
    lua: &Lua,
    host: &Rc<Host>,
    owners: &Rc<Owners>,
    module: Option<&'static str>,
) -> mlua::Result<(Function, Function)> {
    let accessor = |is_write: bool| {
        let (host, owners) = (Rc::downgrade(host), owners.clone());
        vm::function(lua, move |lua, (target, key, value): (Value, Value, Value)| {
            let host = Host::upgrade(&host)?;
            let name = module.or_else(|| Object::of(&target).map(|object| object.class)).unwrap_or("Entity");
            let owner = &owners[name];
            let word = key.as_string().and_then(|key| key.to_str().ok());
            let arguments = module.is_none().then_some(target).into_iter().chain(is_write.then_some(value)).collect();
            match (owner.fields.get(word.as_deref().unwrap_or("")), is_write) {
                (Some(&(item, get, _)), false) => dispatch(lua, &host, item, get, arguments),
                (Some(&(item, _, Some(set))), true) => dispatch(lua, &host, item, set, arguments),
                (Some((item, ..)), true) => Err(host.raise(lua, format!("{} is read only", item.name).into())),
                (None, _) => match owner.functions.raw_get(&key)? {
                    Value::Nil => Err(host.raise(lua, no_such_field(name, &key.to_string()?).into())),
                    _ if is_write => Err(host.raise(lua, not_a_field(owner, &key.to_string()?).into())),
                    method => Ok(MultiValue::from_vec(vec![method])),
                },
            }
        })
    };
    Ok((accessor(false)?, accessor(true)?))
}

fn not_a_field(owner: &Owner, method: &str) -> String {
    match owner.functions.raw_get(format!("set_{method}")) {
        Ok(Value::Function(_)) => format!("{method} is a method; to change it, call e:set_{method}(x, y, z)"),
        _ => format!("{method} is a method; call it"),
    }
}

fn no_such_field(owner: &str, key: &str) -> String {
    let keys: Vec<&str> = api::items().filter(|item| item.owner() == owner).map(Item::key).collect();
    match (owner, nearest(key, &keys)) {
        ("Entity", Some(near)) => {
            format!("an entity has no field {key:?}; did you mean {near:?}? Your own go in `state`")
        }
        ("Entity", None) => {
            format!("an entity has no field {key:?}; keep your own values in its `state`: e.state.{key}")
        }
        _ => format!("{owner} has no field {key:?}{}", suggest(key, keys)),
    }
}
