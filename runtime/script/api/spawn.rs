//! `scene.spawn`, which takes a scene's fields for an entity and every other field that can be set on one.

use std::sync::LazyLock;

use mlua::{MultiValue, Value};

use super::{Call, Item, Outcome};
use crate::assets::scene::{ENTITY, EntitySpec};
use crate::script::handles::Object;
use crate::script::{Role, kinds, tables};
use crate::source::{Faults, Table};

/// In the order in which they are set. A state starts its clip, so it comes before that clip's time and speed.
static SETTABLE: LazyLock<Vec<&Item>> = LazyLock::new(|| {
    let is_settable = |item: &&Item| item.owner() == "Entity" && matches!(item.role, Role::Field { set: Some(_), .. });
    let mut items: Vec<_> = super::items().filter(is_settable).collect();
    items.sort_by_key(|item| item.key() != "anim_state");
    items
});

/// The keys of those that a scene's entity lacks.
static BEYOND_SCENES: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let keys = SETTABLE.iter().map(|item| item.key());
    keys.filter(|key| !ENTITY.iter().any(|table| table.names.contains(key))).collect()
});

pub fn spawn(call: &mut Call) -> Outcome {
    let fields = match call.peek() {
        Value::Nil => call.lua.create_table()?,
        Value::Table(fields) => fields.clone(),
        _ => return call.expected("a table of entity fields"),
    };
    // What a file could not hold is assigned once the entity is made: `state` itself, or another's `light`.
    let mut assigned = Vec::new();
    fields.for_each(|key: Value, value: Value| {
        let Some(key) = key.as_string().map(|key| key.as_bytes()) else { return Ok(()) };
        let is_beyond = BEYOND_SCENES.iter().any(|own| *key == *own.as_bytes());
        if is_beyond || Object::of(&value).is_some() || *key == *b"state" && value.is_table() {
            assigned.extend(SETTABLE.iter().position(|item| *key == *item.key().as_bytes()).map(|at| (at, value)));
        }
        Ok(())
    })?;
    assigned.sort_by_key(|&(at, _)| at);
    let keys: Vec<&str> = assigned.iter().map(|&(at, _)| SETTABLE[at].key()).collect();

    let document = tables::to_document(&Value::Table(fields), &keys)?;
    let beyond = Table { format: None, names: BEYOND_SCENES.as_slice(), entries: Vec::new };
    let spec = call.check(&document, |node, library| EntitySpec::read(node, library, &[beyond]))?;
    call.check_tag(spec.body.as_ref().map(|(body, _)| body.against.as_str()));
    let kind = spec.kind_name();
    let has_behaviour = kinds::is_defined(call.lua, kind)?;
    let entity = call.world.spawn(&spec, &document)?;
    let value = call.entity_value(entity)?;
    let outcome = assigned.into_iter().try_for_each(|(at, given)| assign(call, SETTABLE[at], &value, given));
    outcome.inspect_err(|_| call.world.despawn(entity))?;
    if has_behaviour {
        kinds::enlist(call.host, &value, kind)?;
        call.afterwards = Some((call.host.prelude("init")?, MultiValue::from_vec(vec![value.clone()])));
    }
    call.reply(value)
}

fn assign(call: &mut Call, item: &'static Item, entity: &Value, given: Value) -> Result<(), Faults> {
    let Role::Field { set: Some(set), .. } = item.role else { return Ok(()) };
    let arguments = MultiValue::from_vec(vec![entity.clone(), given]);
    set(&mut Call::new(call.lua, call.world, call.host, item, arguments)).map(drop).map_err(|mut faults| {
        for fault in faults.0.iter_mut().filter(|fault| fault.place.is_none()) {
            let joint = if fault.path.is_empty() || fault.path.starts_with('[') { "" } else { "." };
            fault.path = [item.key(), joint, &fault.path].concat();
        }
        faults
    })
}
