//! One Lua, which can be put back to an earlier moment. With `heap.rs`, this is the unsafe part of snapshots.
//!
//! All of Lua is in its heap, coroutines and the collector's progress included, so a copy of the heap is a copy of Lua.
//! The danger is in what `mlua` keeps outside it, and these rules hold that still:
//!
//! - **No Rust value that needs dropping dies in the heap**, where a restore would bring it back to be dropped again.
//!   Handles are plain bytes, [`function`] keeps every closure for good, and a binding's error is a Lua string.
//! - **`mlua`'s references are the same at each snapshot and restore.** It keeps them on the stack of a coroutine of its
//!   own, with a pool of spare errors among them. [`Vm::fix_references`] fills that pool and notes the stack, and
//!   nothing is copied or put back while the stack differs.
//! - **Which of its slots are free does not matter.** The collector looks at that stack only in its last, atomic step.

use std::ffi::{c_int, c_void};
use std::io::Read;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr::{NonNull, null_mut};
use std::rc::Rc;

use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use mlua::ffi::{self, lua_State};
use mlua::{FromLuaMulti, Function, IntoLua, IntoLuaMulti, LightUserData, Lua, Table, Value};

use super::heap::{Heap, Image, reallocate};
use crate::script::host::message_of;

/// The name in Lua's registry of the list of what is never collected.
const KEPT: &str = "marrow.kept";
/// Each level takes two of the 200 C calls that Lua allows.
const DEEPEST_BINDINGS: u32 = 128;
/// More at once would grow the stack of references, and so move the collector's steps in a replay.
const SPARE_REFERENCES: usize = 256;

const UNSAFE_TO_COPY: &str = "Lua ran out of memory inside the console, so this game can no longer be rewound";

unsafe extern "C" {
    fn marrow_find_references(state: *mut lua_State) -> *mut lua_State;
    fn marrow_reference_room(state: *mut lua_State) -> c_int;
    fn marrow_fingerprint(state: *mut lua_State) -> u64;
}

pub struct Vm {
    lua: ManuallyDrop<Lua>,
    main: *mut lua_State,
    /// From a `Box`. Lua has this pointer too, so no reference to it is kept.
    heap: NonNull<Heap>,
    references: *mut lua_State,
    /// What is in each slot of `references` while no Lua runs. Its address also tells this Lua's snapshots from others.
    fixed_references: Rc<Vec<*const c_void>>,
}

pub struct VmSnapshot {
    image: Image,
    owner: Rc<Vec<*const c_void>>,
    is_compressed: bool,
}

impl Deref for Vm {
    type Target = Lua;

    fn deref(&self) -> &Lua {
        &self.lua
    }
}

impl Vm {
    /// With the standard libraries that a cart has.
    pub fn new() -> mlua::Result<Self> {
        let libraries: [(_, ffi::lua_CFunction); 6] = [
            (c"_G", ffi::luaopen_base),
            (c"coroutine", ffi::luaopen_coroutine),
            (c"table", ffi::luaopen_table),
            (c"string", ffi::luaopen_string),
            (c"utf8", ffi::luaopen_utf8),
            (c"math", ffi::luaopen_math),
        ];
        let heap = NonNull::from(Box::leak(Box::new(Heap::new())));
        // SAFETY: the heap stays until `drop` has closed Lua, and the clone of `Lua` is dropped before that.
        unsafe {
            let main = ffi::lua_newstate(reallocate, heap.as_ptr().cast());
            if main.is_null() {
                drop(Box::from_raw(heap.as_ptr()));
                return Err(mlua::Error::runtime("there is no memory for Lua"));
            }
            let lua = ManuallyDrop::new(Lua::get_or_init_from_ptr(main).clone());
            let vm =
                Self { lua, main, heap, references: marrow_find_references(main), fixed_references: Rc::default() };
            vm.exec_raw::<()>((), |state| {
                for (name, open) in libraries {
                    ffi::luaL_requiref(state, name.as_ptr(), open, 1);
                    ffi::lua_pop(state, 1);
                }
            })?;
            vm.set_named_registry_value(KEPT, vm.create_table()?)?;
            Ok(vm)
        }
    }

    pub fn set_memory_limit(&self, bytes: usize) {
        // SAFETY: Lua is not allocating while its caller runs.
        unsafe { (*self.heap.as_ptr()).limit = bytes }
    }

    /// Call it once Rust holds all the Lua values that it will keep, and no others.
    pub fn fix_references(&mut self) -> mlua::Result<()> {
        let nest = function(self, |_, (nest, depth): (Function, u32)| match depth {
            0 => Ok(()),
            _ => nest.call((&nest, depth - 1)),
        })?;
        nest.call::<()>((&nest, DEEPEST_BINDINGS))?;
        drop((nest, [(); SPARE_REFERENCES].map(|()| self.globals())));
        self.fixed_references = Rc::new(self.references().collect());
        Ok(())
    }

    fn references(&self) -> impl Iterator<Item = *const c_void> {
        // SAFETY: these only read the stack of a live coroutine.
        unsafe { (1..=ffi::lua_gettop(self.references)).map(|slot| ffi::lua_topointer(self.references, slot)) }
    }

    fn check_at_rest(&self) -> Result<(), String> {
        let fixed = self.fixed_references.iter().copied().chain(std::iter::repeat(std::ptr::null()));
        // SAFETY: the record is plain data, and this only reads Lua's state.
        let is_running = unsafe { ffi::lua_getstack(self.main, 0, &mut std::mem::zeroed()) != 0 };
        if is_running {
            return Err("a game can be saved or restored only between its ticks".into());
        }
        self.references().zip(fixed).all(|(now, fixed)| now == fixed).then_some(()).ok_or(UNSAFE_TO_COPY.into())
    }

    pub fn snapshot(&self) -> Result<VmSnapshot, String> {
        self.check_at_rest()?;
        // SAFETY: Lua is not running.
        let image = unsafe { self.heap.as_ref() }.image();
        Ok(VmSnapshot { image, owner: self.fixed_references.clone(), is_compressed: false })
    }

    pub fn restore(&self, snapshot: &VmSnapshot) -> Result<(), String> {
        self.check_at_rest()?;
        if !Rc::ptr_eq(&snapshot.owner, &self.fixed_references) {
            return Err("this snapshot is of another game".into());
        }
        let expanded = snapshot.is_compressed.then(|| snapshot.expanded()).transpose()?;
        // SAFETY: the image is of this heap, Lua is not running, and Rust refers only to what was there at both times.
        unsafe {
            let (top, room) = (ffi::lua_gettop(self.references), marrow_reference_room(self.main));
            (*self.heap.as_ptr()).restore(&snapshot.image, expanded.as_ref().unwrap_or(&snapshot.image.bytes));
            // `mlua` counts on the slots that it has had since, which are all empty.
            let limit = std::mem::replace(&mut (*self.heap.as_ptr()).limit, usize::MAX);
            let has_room = ffi::lua_checkstack(self.references, room - ffi::lua_gettop(self.references)) != 0;
            assert!(has_room, "the system has no memory for Lua's references");
            ffi::lua_settop(self.references, top);
            self.set_memory_limit(limit);
        }
        Ok(())
    }

    /// A hash of every table, upvalue and stack. It is the same for the same run on the same kind of machine.
    pub fn fingerprint(&self) -> u64 {
        // SAFETY: this only reads Lua's objects.
        unsafe { marrow_fingerprint(self.main) }
    }
}

impl Drop for Vm {
    fn drop(&mut self) {
        self.set_memory_limit(usize::MAX);
        // SAFETY: nothing uses either again. References that outlive Lua hold it weakly, and then do nothing.
        unsafe {
            ManuallyDrop::drop(&mut self.lua);
            ffi::lua_close(self.main);
            drop(Box::from_raw(self.heap.as_ptr()));
        }
    }
}

impl VmSnapshot {
    pub fn size(&self) -> usize {
        self.image.bytes.len()
    }

    /// Makes it several times smaller, and slower to restore.
    pub fn compress(&mut self) {
        let mut compressed = Vec::new();
        if !self.is_compressed
            && DeflateEncoder::new(&self.image.bytes[..], Compression::fast()).read_to_end(&mut compressed).is_ok()
        {
            compressed.shrink_to_fit();
            (self.image.bytes, self.is_compressed) = (compressed, true);
        }
    }

    fn expanded(&self) -> Result<Vec<u8>, String> {
        let mut bytes = vec![0; self.image.length()];
        DeflateDecoder::new(&self.image.bytes[..]).read_exact(&mut bytes).map_err(|cause| cause.to_string())?;
        Ok(bytes)
    }
}

/// Keeps a value from the collector for good, and lets that mark it a little at a time.
pub fn keep(lua: &Lua, value: impl IntoLua) -> mlua::Result<()> {
    lua.named_registry_value::<Table>(KEPT)?.raw_push(value)
}

/// In place of `Lua::create_function`. Lua raises the error when it sees the mark that is returned before it.
pub fn function<A: FromLuaMulti, R: IntoLuaMulti>(
    lua: &Lua,
    run: impl Fn(&Lua, A) -> mlua::Result<R> + 'static,
) -> mlua::Result<Function> {
    let function = lua.create_function(move |lua, arguments| {
        run(lua, arguments)
            .and_then(|results| results.into_lua_multi(lua))
            .or_else(|error| (Value::LightUserData(LightUserData(null_mut())), message_of(&error)).into_lua_multi(lua))
    })?;
    keep(lua, &function)?;
    Ok(function)
}
