//! The Lua values that stand for entities and the console's other objects.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use mlua::{Lua, Table, UserData, Value};
use rustc_hash::FxHashMap;

use super::vm;
use crate::world::{EntityRef, World};

/// An entity in Lua. It outlives the entity, and keeps what a despawned one still shows.
#[derive(Clone)]
pub struct Handle {
    pub entity: EntityRef,
    pub name: Option<Arc<str>>,
}

/// A layer, a voice or the like. What `entity` and `key` mean is up to the class.
#[derive(Clone, Copy)]
pub struct Object {
    pub class: &'static str,
    pub entity: Option<EntityRef>,
    pub key: u64,
    /// What `tostring` shows in place of its address.
    pub(super) serial: u64,
}

impl UserData for Handle {}
impl UserData for Object {}

impl Handle {
    pub fn of(value: &Value) -> Option<Self> {
        value.as_userdata()?.borrow_scoped(Self::clone).ok()
    }
}

impl Object {
    pub fn of(value: &Value) -> Option<Self> {
        value.as_userdata()?.borrow_scoped(Self::clone).ok()
    }
}

pub struct Handles {
    /// By slot, from 1. A Lua table, because Rust can hold fewer references than there may be entities.
    values: Table,
    /// The entity behind each address in `values`, for the quick paths.
    by_address: RefCell<FxHashMap<usize, EntityRef>>,
    /// Each entity's `state`, weakly keyed by its handle.
    pub states: Table,
    objects_made: Cell<u64>,
}

impl Handles {
    pub fn new(lua: &Lua) -> mlua::Result<Self> {
        let states = lua.create_table()?;
        states.set_metatable(Some(lua.create_table_from([("__mode", "k")])?))?;
        Ok(Self { values: lua.create_table()?, by_address: RefCell::default(), states, objects_made: Cell::new(0) })
    }

    /// Made on first use, so that scenery which Lua never touches costs it nothing.
    pub fn value(&self, lua: &Lua, world: &World, entity: EntityRef) -> mlua::Result<Value> {
        let known: Value = self.values.raw_get(entity.slot + 1)?;
        if !known.is_nil() {
            return Ok(known);
        }
        let handle = lua.create_userdata(Handle { entity, name: world.entities[entity].name().cloned() })?;
        // SAFETY: it has only just been made.
        unsafe { vm::set_entity_id(&handle, entity.id) };
        let value = Value::UserData(handle);
        self.values.raw_set(entity.slot + 1, &value)?;
        self.by_address.borrow_mut().insert(value.to_pointer() as usize, entity);
        Ok(value)
    }

    #[inline]
    pub fn at_address(&self, address: usize) -> Option<EntityRef> {
        self.by_address.borrow().get(&address).copied()
    }

    /// Lets go of a departed entity's value, and returns it. Must come before the slot is used again.
    pub fn release(&self, entity: EntityRef) -> mlua::Result<Value> {
        let value: Value = self.values.raw_get(entity.slot + 1)?;
        if !value.is_nil() {
            self.by_address.borrow_mut().remove(&(value.to_pointer() as usize));
            self.values.raw_set(entity.slot + 1, Value::Nil)?;
        }
        Ok(value)
    }

    pub fn object(&self, lua: &Lua, class: &'static str, entity: Option<EntityRef>, key: u64) -> mlua::Result<Value> {
        let serial = self.objects_made.replace(self.objects_made.get() + 1) + 1;
        lua.create_userdata(Object { class, entity, key, serial }).map(Value::UserData)
    }
}
