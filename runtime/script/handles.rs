//! The Lua values that stand for entities and the console's other objects.
//!
//! Each is a userdata of plain bytes, which a snapshot can copy, and which needs no finalizer.

use std::cell::Cell;
use std::ffi::c_void;

use mlua::{Lua, Table, Value, ffi};

use super::vm;
use crate::world::{EntityRef, World};

/// The first word of each kind of userdata. The only other kind that can reach a cart is a panic that `mlua` caught.
const ENTITY_MARK: u64 = u64::from_be_bytes(*b"mrw.enti");
const OBJECT_MARK: u64 = u64::from_be_bytes(*b"mrw.obje");

/// An entity in Lua. It outlives the entity, and keeps what a despawned one still shows.
#[derive(Clone, Copy)]
pub struct Handle<'a> {
    pub entity: EntityRef,
    pub name: Option<&'a str>,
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

#[derive(Clone, Copy)]
#[repr(C)]
struct Marked<T> {
    mark: u64,
    content: T,
}

/// The name's bytes follow it.
#[derive(Clone, Copy)]
struct StoredHandle {
    entity: EntityRef,
    name_length: Option<u32>,
}

/// # Safety
/// `userdata` is null or a live userdata's memory, and one with this mark holds a `T`.
#[inline]
unsafe fn content<T: Copy>(userdata: *const c_void, mark: u64) -> Option<T> {
    // SAFETY: every userdata is at least a word long, and Lua aligns it for any number.
    unsafe { (*userdata.cast::<u64>().as_ref()? == mark).then(|| (*userdata.cast::<Marked<T>>()).content) }
}

impl<'a> Handle<'a> {
    pub fn of(value: &'a Value) -> Option<Self> {
        let userdata = value.as_userdata()?.to_pointer();
        // SAFETY: the value keeps its userdata alive, and `Handles::value` wrote a name of this length after the handle.
        unsafe {
            let StoredHandle { entity, name_length } = content(userdata, ENTITY_MARK)?;
            let name = userdata.cast::<Marked<StoredHandle>>().add(1).cast::<u8>();
            let name = name_length.map(|length| std::slice::from_raw_parts(name, length as usize));
            Some(Self { entity, name: name.map(|name| str::from_utf8_unchecked(name)) })
        }
    }

    /// For the quick paths.
    ///
    /// # Safety
    /// `userdata` is null or a live userdata's memory.
    #[inline]
    pub unsafe fn entity_at(userdata: *const c_void) -> Option<EntityRef> {
        // SAFETY: the mark is that of a handle.
        unsafe { content::<StoredHandle>(userdata, ENTITY_MARK) }.map(|handle| handle.entity)
    }
}

impl Object {
    pub fn of(value: &Value) -> Option<Self> {
        // SAFETY: the value keeps its userdata alive, and the mark is that of an object.
        unsafe { content(value.as_userdata()?.to_pointer(), OBJECT_MARK) }
    }
}

pub struct Handles {
    /// By slot, from 1. A Lua table, because Rust can hold fewer references than there may be entities.
    pub values: Table,
    /// Each entity's `state`, weakly keyed by its handle.
    pub states: Table,
    pub entity_metatable: Table,
    pub object_metatable: Table,
    pub objects_made: Cell<u64>,
}

impl Handles {
    pub fn new(lua: &Lua) -> mlua::Result<Self> {
        let (values, states) = (lua.create_table()?, lua.create_table()?);
        states.set_metatable(Some(lua.create_table_from([("__mode", "k")])?))?;
        vm::keep(lua, &values)?;
        vm::keep(lua, &states)?;
        let metatable = |name: &str| {
            let table = lua.create_table_from([("__name", name)])?;
            table.raw_set("__metatable", false).map(|()| table)
        };
        let (entity_metatable, object_metatable) = (metatable("Entity")?, metatable("Object")?);
        Ok(Self { values, states, entity_metatable, object_metatable, objects_made: Cell::new(0) })
    }

    /// Made on first use, so that scenery which Lua never touches costs it nothing.
    pub fn value(&self, lua: &Lua, world: &World, entity: EntityRef) -> mlua::Result<Value> {
        let known: Value = self.values.raw_get(entity.slot + 1)?;
        if !known.is_nil() {
            return Ok(known);
        }
        let name = world.entities[entity].name();
        let content = StoredHandle { entity, name_length: name.map(|name| name.len() as u32) };
        let name = name.map_or(&[][..], |name| name.as_bytes());
        let value = userdata(lua, &self.entity_metatable, Marked { mark: ENTITY_MARK, content }, name)?;
        // SAFETY: it has only just been made.
        unsafe { vm::set_entity_id(&value, entity.id) };
        self.values.raw_set(entity.slot + 1, &value)?;
        Ok(value)
    }

    /// Lets go of a departed entity's value, and returns it. Must come before the slot is used again.
    pub fn release(&self, entity: EntityRef) -> mlua::Result<Value> {
        let value: Value = self.values.raw_get(entity.slot + 1)?;
        if !value.is_nil() {
            self.values.raw_set(entity.slot + 1, Value::Nil)?;
        }
        Ok(value)
    }

    pub fn object(&self, lua: &Lua, class: &'static str, entity: Option<EntityRef>, key: u64) -> mlua::Result<Value> {
        let serial = self.objects_made.replace(self.objects_made.get() + 1) + 1;
        let content = Object { class, entity, key, serial };
        userdata(lua, &self.object_metatable, Marked { mark: OBJECT_MARK, content }, &[])
    }
}

fn userdata<T: Copy>(lua: &Lua, metatable: &Table, head: Marked<T>, tail: &[u8]) -> mlua::Result<Value> {
    // SAFETY: the new userdata has room for both, and the metatable is the one argument on the stack.
    unsafe {
        lua.exec_raw(metatable, |state| {
            let memory = ffi::lua_newuserdatauv(state, size_of_val(&head) + tail.len(), 0).cast::<Marked<T>>();
            memory.write(head);
            memory.add(1).cast::<u8>().copy_from_nonoverlapping(tail.as_ptr(), tail.len());
            ffi::lua_insert(state, -2);
            ffi::lua_setmetatable(state, -2);
        })
    }
}
