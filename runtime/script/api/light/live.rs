//! The bindings that every [`Setting`] shares. A field is set by writing all of them out, changing that one and reading
//! them back, so the reader of scenes checks it.

use mlua::Value;
use serde_json::Value as Json;

use crate::script::handles::Object;
use crate::script::{Call, Item, Outcome, done, tables};
use crate::source::{Faults, Node};
use crate::world::{EntityRef, World};

/// The entity that has it, or `None` for the scene.
pub(super) type Owner = Option<EntityRef>;

pub(super) trait Setting: Sized {
    const CLASS: &str;
    fn of(world: &World, owner: Owner) -> Option<Self>;
    fn store(world: &mut World, owner: Owner, value: Option<Self>);
    fn read(node: Node) -> Option<Self>;
    /// What `read` would take.
    fn fields(&self) -> Json;
}

pub(super) const fn whole<T: Setting>(name: &'static str, signature: &'static str, doc: &'static str) -> Item {
    Item::field(name, signature, doc, get_whole::<T>, set_whole::<T>)
}

pub(super) const fn field<T: Setting>(name: &'static str, signature: &'static str, doc: &'static str) -> Item {
    Item::field(name, signature, doc, get_field::<T>, set_field::<T>)
}

fn owner(call: &mut Call) -> Result<Owner, Faults> {
    call.item.is_on_class().then(|| call.entity()).transpose()
}

/// What the object that comes next stands for.
fn live<T: Setting>(call: &mut Call) -> Result<(Owner, T), Faults> {
    let owner = call.object(T::CLASS)?.entity;
    let value = T::of(call.world, owner).ok_or_else(|| format!("this {} has been removed", T::CLASS))?;
    Ok((owner, value))
}

fn get_whole<T: Setting>(call: &mut Call) -> Outcome {
    let owner = owner(call)?;
    if T::of(call.world, owner).is_some() { call.reply_object(T::CLASS, owner, 0) } else { call.reply(Value::Nil) }
}

fn set_whole<T: Setting>(call: &mut Call) -> Outcome {
    let owner = owner(call)?;
    let value = call.optional(|call| match Object::of(call.peek()) {
        Some(object) if object.class == T::CLASS => Ok(live(call)?.1),
        _ => call.read(T::read),
    })?;
    T::store(call.world, owner, value);
    done()
}

pub(super) fn get_field<T: Setting>(call: &mut Call) -> Outcome {
    let fields = live::<T>(call)?.1.fields();
    call.reply_json(&fields[call.item.key()])
}

pub(super) fn set_field<T: Setting>(call: &mut Call) -> Outcome {
    let (owner, value) = live::<T>(call)?;
    let fields = tables::from_json(call.lua, &value.fields())?;
    if let Value::Table(fields) = &fields {
        fields.raw_set(call.item.key(), call.value())?;
    }
    T::store(call.world, owner, Some(tables::to_document(&fields, &[])?.read(T::read)?));
    done()
}
