//! One call from Lua: its arguments, taken in order and checked, and its reply.

use std::ops::RangeInclusive;

use glam::DVec3;
use mlua::{Function, IntoLuaMulti, Lua, MultiValue, Value};

use super::handles::{Handle, Object};
use super::host::current_frames;
use super::{Host, Item, Role, stack, tables};
use crate::assets::Library;
use crate::assets::color::Color;
use crate::source::{Document, Fault, Faults, Node, Place};
use crate::world::{self, EntityRef, World};

/// What a binding gives back. An error can be a `String`, and gets the function's name and the cart's line.
pub type Outcome = Result<MultiValue, Faults>;

/// The outcome of a binding that returns nothing.
pub fn done() -> Outcome {
    Ok(MultiValue::new())
}

pub struct Call<'a> {
    pub lua: &'a Lua,
    pub world: &'a mut World,
    pub(super) host: &'a Host,
    pub(super) item: &'static Item,
    pub(super) arguments: MultiValue,
    /// How many parameters have had their value, and how many of those had no argument of their own, but a vector's.
    pub(super) taken: usize,
    pub(super) unpacked: usize,
    /// Lua to run once the world is free again.
    pub(super) afterwards: Option<(Function, MultiValue)>,
}

impl<'a> Call<'a> {
    pub(super) fn new(
        lua: &'a Lua,
        world: &'a mut World,
        host: &'a Host,
        item: &'static Item,
        arguments: MultiValue,
    ) -> Self {
        Self { lua, world, host, item, arguments, taken: 0, unpacked: 0, afterwards: None }
    }

    /// The next argument, left in place. A missing one is nil.
    pub fn peek(&self) -> &Value {
        self.arguments.front().unwrap_or(&Value::Nil)
    }

    pub fn value(&mut self) -> Value {
        self.taken += 1;
        self.arguments.pop_front().unwrap_or(Value::Nil)
    }

    /// `None` for nil: `call.optional(Call::number)?`.
    pub fn optional<T>(&mut self, take: impl FnOnce(&mut Self) -> Result<T, Faults>) -> Result<Option<T>, Faults> {
        if self.peek().is_nil() {
            self.value();
            return Ok(None);
        }
        take(self).map(Some)
    }

    /// Reads the next argument, table or not, with the checker that files use: `call.read(|node| node.positive())?`.
    pub fn read<T>(&mut self, read: impl FnOnce(Node) -> Option<T>) -> Result<T, Faults> {
        self.document()?.read(read).map_err(|faults| self.about_argument(faults))
    }

    /// The next argument as a tree, for a reader that keeps it or wants its warnings.
    pub fn document(&mut self) -> Result<Document, Faults> {
        let value = self.value();
        tables::to_document(&value, &[]).map_err(|faults| self.about_argument(faults))
    }

    /// Reads a document that may name assets, and keeps its warnings for the player to see.
    pub fn check<T>(
        &mut self,
        document: &Document,
        read: impl FnOnce(Node, &Library) -> Option<T>,
    ) -> Result<T, Faults> {
        let mut faults = Faults::default();
        let read = document.check(&mut faults, |node| read(node, &self.world.library));
        self.accept(read, faults)
    }

    /// Shows a reader's warnings, and fails with its errors.
    pub fn accept<T>(&mut self, read: Option<T>, faults: Faults) -> Result<T, Faults> {
        let (errors, warnings) = faults.split();
        self.warn(warnings);
        read.filter(|_| !errors.has_errors()).ok_or(errors)
    }

    /// Shows warnings once each, at the cart's line.
    pub fn warn(&mut self, warnings: Faults) {
        for warning in warnings.0 {
            if self.world.warnings.is_new(&warning) {
                let placed = stack::locate(warning.into(), &current_frames(self.lua), &self.host.files);
                placed
                    .0
                    .into_iter()
                    .for_each(|warning| self.world.warnings.add(Fault { traceback: Vec::new(), ..warning }));
            }
        }
    }

    /// The cart's line that is running.
    pub fn place(&self) -> Option<Place> {
        // Not from the frames, whose functions' names Lua finds by reading all the code before the call.
        let in_cart = |call: &mlua::debug::Debug| {
            let source = call.source().source?;
            Some(self.host.files.place(source.strip_prefix('@')?, call.current_line()?))
        };
        (0..).map_while(|level| self.lua.inspect_stack(level, in_cart)).flatten().next()
    }

    /// Names the argument just taken in faults that don't say where in it they are.
    pub fn about_argument(&self, mut faults: Faults) -> Faults {
        if let Role::Function(_) = self.item.role {
            let position = self.taken.saturating_sub(usize::from(self.item.is_on_class()));
            let parameters = self.item.parameters_and_results().0;
            let name = parameters.get(position.wrapping_sub(1)).and_then(|text| text.split(['?', ':']).next());
            let position = position.saturating_sub(self.unpacked);
            for fault in faults.0.iter_mut().filter(|fault| fault.path.is_empty() && fault.place.is_none()) {
                fault.path =
                    format!("argument {position}{}", name.map(|name| format!(" ({name})")).unwrap_or_default());
            }
        }
        faults
    }

    /// Takes the next argument, and refuses it for not being `what`.
    pub fn expected<T>(&mut self, what: &str) -> Result<T, Faults> {
        if self.taken == 0 && self.item.is_on_class() {
            let key = self.item.key();
            return Err(format!("it must be called on {what}, with a colon: thing:{key}(…), not thing.{key}(…)").into());
        }
        self.read(|node| node.expected(what))
    }

    /// A finite number that also fits an `f32`, at full precision.
    pub fn double(&mut self) -> Result<f64, Faults> {
        let number = match *self.peek() {
            Value::Number(number) if (number as f32).is_finite() => number,
            Value::Integer(number) => number as f64,
            _ => return self.read(|node| node.number()).map(f64::from),
        };
        self.value();
        Ok(number)
    }

    pub fn number(&mut self) -> Result<f32, Faults> {
        Ok(self.double()? as f32)
    }

    pub fn integer<T>(&mut self, range: RangeInclusive<T>) -> Result<T, Faults>
    where
        T: TryFrom<i64> + PartialOrd + std::fmt::Display,
    {
        self.read(|node| node.integer(range))
    }

    pub fn boolean(&mut self) -> Result<bool, Faults> {
        self.read(|node| node.boolean())
    }

    /// Bytes that are not UTF-8 become U+FFFD.
    pub fn text(&mut self) -> Result<String, Faults> {
        let Value::String(text) = self.peek() else { return self.expected("a string") };
        let text = text.to_string_lossy();
        self.value();
        Ok(text)
    }

    pub fn color(&mut self) -> Result<Color, Faults> {
        self.read(Color::read)
    }

    pub fn function(&mut self) -> Result<Function, Faults> {
        let Some(function) = self.peek().as_function().cloned() else { return self.expected("a function") };
        self.value();
        Ok(function)
    }

    pub fn is_entity_next(&self) -> bool {
        Handle::of(self.peek()).is_some()
    }

    /// A living entity.
    pub fn entity(&mut self) -> Result<EntityRef, Faults> {
        match Handle::of(self.peek()) {
            Some(Handle { entity, name }) if !self.world.entities.is_alive(entity) => {
                let scene = self.world.scene.name.as_ref().filter(|_| entity.id <= self.world.scene.last_earlier_id);
                let why = scene.map(|scene| {
                    format!(". It was made before the scene {scene:?} was loaded, which replaced every entity")
                });
                let entity = world::label(name, entity.id);
                Err(format!("{entity} has been despawned; check `alive` first{}", why.unwrap_or_default()).into())
            }
            _ => self.handle(|handle| handle.entity),
        }
    }

    /// Reads an entity, living or not.
    pub(super) fn handle<T>(&mut self, read: impl FnOnce(Handle) -> T) -> Result<T, Faults> {
        let Some(read) = Handle::of(self.peek()).map(read) else { return self.expected("an entity") };
        self.value();
        Ok(read)
    }

    /// An object of a class other than `Entity`. The caller checks that what it refers to still exists.
    pub fn object(&mut self, class: &str) -> Result<Object, Faults> {
        let Some(object) = Object::of(self.peek()).filter(|object| object.class == class) else {
            return self.expected(&format!("a {class}"));
        };
        self.value();
        Ok(object)
    }

    /// A value or a tuple of them.
    pub fn reply(&self, values: impl IntoLuaMulti) -> Outcome {
        Ok(values.into_lua_multi(self.lua)?)
    }

    /// Three numbers.
    pub fn reply_vec3(&self, vector: impl Into<DVec3>) -> Outcome {
        self.reply(<(f64, f64, f64)>::from(vector.into()))
    }

    pub fn reply_entity(&self, entity: Option<EntityRef>) -> Outcome {
        self.reply(entity.map(|entity| self.entity_value(entity)).transpose()?)
    }

    pub fn reply_entities(&self, entities: impl IntoIterator<Item = EntityRef>) -> Outcome {
        let list = self.lua.create_table()?;
        for entity in entities {
            list.raw_push(self.entity_value(entity)?)?;
        }
        self.reply(list)
    }

    /// A new object, whose methods and fields are the items of its class.
    pub fn reply_object(&self, class: &'static str, entity: Option<EntityRef>, key: u64) -> Outcome {
        self.reply(self.host.handles.object(self.lua, class, entity, key)?)
    }

    pub fn reply_json(&self, json: &serde_json::Value) -> Outcome {
        self.reply(tables::from_json(self.lua, json)?)
    }

    /// The one Lua value of an entity.
    pub fn entity_value(&self, entity: EntityRef) -> Result<Value, Faults> {
        Ok(self.host.handles.value(self.lua, self.world, entity)?)
    }
}
