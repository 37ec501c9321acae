//! Short cuts for what carts do to every entity on every tick, written against Lua's C API because a
//! general call costs several times as much. Each handles only the case in which all is well, and
//! hands anything else to the general binding, which is the one that defines behaviour and errors.

use std::cell::Ref;
use std::ffi::c_int;
use std::rc::Rc;

use glam::DVec3;
use mlua::{Function, LightUserData, Lua, Table, Value, ffi};

use super::Host;
use super::handles::Handle;
use crate::assets::color::Color;
use crate::source::angles_of_quat;
use crate::world::{EntityRef, World};

const HOST: c_int = ffi::lua_upvalueindex(1);
const GENERAL: c_int = ffi::lua_upvalueindex(2);
/// Maps a key to its method, or to its number in `FIELDS`.
const MEMBERS: c_int = ffi::lua_upvalueindex(3);
const STATES: c_int = ffi::lua_upvalueindex(4);

const FIELDS: [&str; 11] = ["x", "y", "z", "state", "anim", "anim_state", "alive", "opacity", "glow", "color", "flash"];
const STATE: i64 = 3;
const ANIM: i64 = 4;
const ANIM_STATE: i64 = 5;
const ALIVE: i64 = 6;
const OPACITY: i64 = 7;
const GLOW: i64 = 8;
const COLOR: i64 = 9;
const FLASH: i64 = 10;

/// Puts the quick methods into `methods`, and returns the quick `__index` and `__newindex`.
pub fn entity_accessors(
    lua: &Lua,
    host: &Rc<Host>,
    methods: &Table,
    index: Function,
    new_index: Function,
) -> mlua::Result<(Function, Function)> {
    let members = lua.create_table_from(FIELDS.into_iter().zip(0..))?;
    let closure = |quick: ffi::lua_CFunction, general: Function| -> mlua::Result<Function> {
        let upvalues = (LightUserData(Rc::as_ptr(host) as *mut _), general, &members, &host.handles.states);
        // SAFETY: the four upvalues are on the stack, and `Script` keeps the host for longer than Lua.
        unsafe { lua.exec_raw(upvalues, |state| ffi::lua_pushcclosure(state, quick, 4)) }
    };
    let quick_methods: [(&str, ffi::lua_CFunction); 6] = [
        ("position", position),
        ("set_position", set_position),
        ("move", move_by),
        ("set_rotation", set_rotation),
        ("set_scale", set_scale),
        ("set", set_parameter),
    ];
    for (name, quick) in quick_methods {
        methods.raw_set(name, closure(quick, methods.raw_get(name)?)?)?;
    }
    methods.for_each(|key: Value, method: Value| members.raw_set(key, method))?;
    Ok((closure(read_field, index)?, closure(write_field, new_index)?))
}

/// A copy of a name that needs no dropping, since a Lua error would skip that.
struct ShortText {
    bytes: [u8; 64],
    length: usize,
}

impl ShortText {
    fn of(text: &str) -> Option<Self> {
        let mut bytes = [0; 64];
        bytes.get_mut(..text.len())?.copy_from_slice(text.as_bytes());
        Some(Self { bytes, length: text.len() })
    }
}

/// The stack of a running closure that [`entity_accessors`] made. Only `general` and `give_text` can raise a Lua error.
#[derive(Clone, Copy)]
struct Stack(*mut ffi::lua_State);

// SAFETY, for every block below: the state is the running one, a C function has 20 free slots,
// missing arguments read as "none", and the upvalues are as `entity_accessors` set them.
impl Stack {
    /// The host, and the entity of the first argument, living or not.
    #[inline]
    fn host_and_entity(&self) -> (&Host, Option<EntityRef>) {
        unsafe {
            (&*ffi::lua_touserdata(self.0, HOST).cast::<Host>(), Handle::entity_at(ffi::lua_touserdata(self.0, 1)))
        }
    }

    /// Runs `work` if the first argument is a living entity.
    #[inline]
    fn with_entity<T>(self, work: impl FnOnce(&mut World, EntityRef) -> Option<T>) -> Option<T> {
        let (host, entity) = self.host_and_entity();
        let (entity, mut world) = (entity?, host.world.try_borrow_mut().ok()?);
        world.entities.get(entity)?;
        work(&mut world, entity)
    }

    #[inline]
    fn number(self, index: c_int) -> Option<f64> {
        let number =
            unsafe { (ffi::lua_type(self.0, index) == ffi::LUA_TNUMBER).then(|| ffi::lua_tonumber(self.0, index)) };
        number.filter(|&number| (number as f32).is_finite())
    }

    /// False is 0, and true is 1.
    #[inline]
    fn number_or_flag(self, index: c_int) -> Option<f64> {
        let flag =
            unsafe { (ffi::lua_type(self.0, index) == ffi::LUA_TBOOLEAN).then(|| ffi::lua_toboolean(self.0, index)) };
        flag.map(f64::from).or_else(|| self.number(index))
    }

    /// The arguments after the entity: three numbers, or a list of them.
    #[inline]
    fn vector(self) -> Option<DVec3> {
        if let Some(x) = self.number(2) {
            return Some(DVec3::new(x, self.number(3)?, self.number(4)?));
        }
        self.list().map(DVec3::from)
    }

    /// The argument after the entity, if it is a list of `N` numbers.
    #[inline]
    fn list<const N: usize>(self) -> Option<[f64; N]> {
        if unsafe { ffi::lua_type(self.0, 2) != ffi::LUA_TTABLE || ffi::lua_rawlen(self.0, 2) != N } {
            return None;
        }
        let mut numbers = [0.0; N];
        for (number, index) in numbers.iter_mut().zip(1..) {
            unsafe { ffi::lua_rawgeti(self.0, 2, index) };
            let item = self.number(-1);
            unsafe { ffi::lua_pop(self.0, 1) };
            *number = item?;
        }
        Some(numbers)
    }

    #[inline]
    fn color(self, index: c_int) -> Option<Color> {
        match self.number(index) {
            Some(number) => (f64::from(number as u32 & 0xff_ffff) == number).then(|| Color::rgb(number as u32)),
            None => Color::parse(str::from_utf8(self.text(index)?).ok()?),
        }
    }

    #[inline]
    fn text(&self, index: c_int) -> Option<&[u8]> {
        let mut length = 0;
        unsafe {
            (ffi::lua_type(self.0, index) == ffi::LUA_TSTRING).then(|| {
                let start = ffi::lua_tolstring(self.0, index, &mut length);
                std::slice::from_raw_parts(start.cast::<u8>(), length)
            })
        }
    }

    #[inline]
    fn give_text(self, text: &ShortText) -> c_int {
        unsafe { ffi::lua_pushlstring(self.0, text.bytes.as_ptr().cast(), text.length) };
        1
    }

    #[inline]
    fn give(self, numbers: &[f64]) -> c_int {
        numbers.iter().for_each(|&number| unsafe { ffi::lua_pushnumber(self.0, number) });
        numbers.len() as c_int
    }

    #[inline]
    fn give_flag(self, flag: bool) -> c_int {
        unsafe { ffi::lua_pushboolean(self.0, flag.into()) };
        1
    }

    /// Pushes `table[argument]`, and returns its type.
    #[inline]
    fn look_up(self, table: c_int, argument: c_int) -> c_int {
        unsafe {
            ffi::lua_pushvalue(self.0, argument);
            ffi::lua_rawget(self.0, table)
        }
    }

    #[inline]
    fn top_integer(self) -> i64 {
        unsafe { ffi::lua_tointeger(self.0, -1) }
    }

    /// Passes the first `count` arguments to the general binding. No caller has anything to drop.
    fn general(self, count: c_int) -> c_int {
        unsafe {
            ffi::lua_settop(self.0, count);
            ffi::lua_pushvalue(self.0, GENERAL);
            ffi::lua_insert(self.0, 1);
            ffi::lua_call(self.0, count, ffi::LUA_MULTRET);
            ffi::lua_gettop(self.0)
        }
    }

    #[inline]
    fn change(self, change: impl FnOnce(&mut World, EntityRef, DVec3) -> Option<()>) -> c_int {
        self.with_entity(|world, entity| change(world, entity, self.vector()?)).map_or_else(|| self.general(4), |()| 0)
    }
}

extern "C-unwind" fn read_field(state: *mut ffi::lua_State) -> c_int {
    let stack = Stack(state);
    let given = match stack.look_up(MEMBERS, 2) {
        ffi::LUA_TFUNCTION => Some(1),
        ffi::LUA_TNUMBER => match stack.top_integer() {
            STATE => (stack.look_up(STATES, 1) == ffi::LUA_TTABLE).then_some(1),
            field @ (ANIM | ANIM_STATE) => {
                // Making a string can raise an error or run a finalizer, so the world is let go first.
                let name = stack.with_entity(|world, entity| {
                    ShortText::of(if field == ANIM { world.animator(entity).name() } else { world.anim_state(entity) }?)
                });
                name.map(|name| stack.give_text(&name))
            }
            ALIVE => {
                let (host, entity) = stack.host_and_entity();
                let is_alive = |world: Ref<World>| entity.is_some_and(|entity| world.entities.is_alive(entity));
                host.world.try_borrow().ok().map(is_alive).map(|is_alive| stack.give_flag(is_alive))
            }
            axis @ 0..=2 => stack.with_entity(|world, entity| {
                Some(stack.give(&[world.entities[entity].transform().position[axis as usize]]))
            }),
            _ => None,
        },
        _ => None,
    };
    given.unwrap_or_else(|| stack.general(2))
}

extern "C-unwind" fn write_field(state: *mut ffi::lua_State) -> c_int {
    let stack = Stack(state);
    let field = (stack.look_up(MEMBERS, 2) == ffi::LUA_TNUMBER).then(|| stack.top_integer());
    let written = stack.with_entity(|world, entity| match field? {
        ANIM => match stack.text(3)? {
            name if world.animator(entity).name().is_some_and(|own| own.as_bytes() == name)
                && world.anim_state(entity).is_none() =>
            {
                Some(())
            }
            name => world.set_anim(entity, Some(str::from_utf8(name).ok()?)).ok(),
        },
        OPACITY => stack.number(3).map(|to| world.entities[entity].look.opacity = (to as f32).clamp(0.0, 1.0)),
        GLOW => stack.number(3).map(|to| world.entities[entity].look.glow = (to as f32).max(0.0)),
        COLOR => stack.color(3).map(|to| world.entities[entity].look.color = to),
        FLASH => stack.color(3).map(|to| world.entities[entity].look.flash = Some(to)),
        axis @ 0..=2 => {
            stack.number(3).map(|to| world.change_transform(entity, |own| own.position[axis as usize] = to))
        }
        _ => None,
    });
    written.map_or_else(|| stack.general(3), |()| 0)
}

extern "C-unwind" fn position(state: *mut ffi::lua_State) -> c_int {
    let stack = Stack(state);
    let position = stack.with_entity(|world, entity| Some(world.entities[entity].transform().position));
    position.map_or_else(|| stack.general(1), |position| stack.give(&position.to_array()))
}

extern "C-unwind" fn set_position(state: *mut ffi::lua_State) -> c_int {
    Stack(state).change(|world, entity, to| world.place(entity, to).ok())
}

extern "C-unwind" fn move_by(state: *mut ffi::lua_State) -> c_int {
    Stack(state).change(|world, entity, by| world.place(entity, world.entities[entity].transform().position + by).ok())
}

extern "C-unwind" fn set_rotation(state: *mut ffi::lua_State) -> c_int {
    let stack = Stack(state);
    let set = stack.with_entity(|world, entity| {
        let to = stack.vector().or_else(|| angles_of_quat(stack.list()?))?;
        world.change_transform(entity, |own| own.rotation_deg = to);
        Some(())
    });
    set.map_or_else(|| stack.general(4), |()| 0)
}

extern "C-unwind" fn set_scale(state: *mut ffi::lua_State) -> c_int {
    Stack(state).change(|world, entity, to| {
        world.change_transform(entity, |own| own.scale = to);
        Some(())
    })
}

extern "C-unwind" fn set_parameter(state: *mut ffi::lua_State) -> c_int {
    let stack = Stack(state);
    let set = stack.with_entity(|world, entity| {
        world.set_parameter(entity, str::from_utf8(stack.text(2)?).ok()?, stack.number_or_flag(3)?).ok()
    });
    set.map_or_else(|| stack.general(3), |()| 0)
}
