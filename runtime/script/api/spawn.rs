//! `scene.spawn`, which takes a scene's fields for an entity and every other field that can be set on one.

use std::sync::LazyLock;

use mlua::{MultiValue, Value};

use super::{Call, Item, Outcome};
use crate::assets::scene::{ENTITY, EntitySpec};
use crate::script::{Role, kinds, tables};
use crate::source::{Data, Faults, Member, Table};

/// In the order in which they are set. A state starts its clip, so it comes before that clip's time and speed.
static SETTABLE: LazyLock<Vec<(&str, &Item)>> = LazyLock::new(|| {
    let is_settable = |item: &&Item| item.owner() == "Entity" && matches!(item.role, Role::Field { set: Some(_), .. });
    let mut items: Vec<_> = super::items().filter(is_settable).map(|item| (item.key(), item)).collect();
    items.sort_by_key(|&(key, _)| key != "anim_state");
    items
});

/// The keys of those that a scene's entity lacks.
static BEYOND_SCENES: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let keys = SETTABLE.iter().map(|&(key, _)| key);
    keys.filter(|key| !ENTITY.iter().any(|table| table.names.contains(key))).collect()
});

pub fn spawn(call: &mut Call) -> Outcome {
    let fields = match call.peek() {
        Value::Nil => call.lua.create_table()?,
        Value::Table(fields) => fields.clone(),
        _ => return call.expected("a table of entity fields"),
    };
    let has_state = fields.raw_get::<Value>("state")?.is_table();
    let mut document = tables::to_document(&Value::Table(fields.clone()), if has_state { &["state"] } else { &[] })?;
    // What a file could not hold is assigned once the entity is made: `state` itself, or another's `light`.
    let index_of = |wanted: &str| SETTABLE.iter().position(|&(key, _)| key == wanted);
    let mut assigned: Vec<usize> = index_of("state").filter(|_| has_state).into_iter().collect();
    if let Data::Object(members) = &mut document.root.data {
        let is_assigned = |member: &mut Member| {
            let is_foreign = matches!(member.value.data, Data::Foreign(_)) && index_of(&member.key).is_some();
            is_foreign || BEYOND_SCENES.contains(&member.key.as_str())
        };
        assigned.extend(members.extract_if(.., is_assigned).filter_map(|member| index_of(&member.key)));
    }
    assigned.sort_unstable();

    let beyond = Table { format: None, names: BEYOND_SCENES.as_slice(), entries: Vec::new };
    let spec = call.check(&document, |node, library| EntitySpec::read(node, library, &[beyond]))?;
    call.check_tag(spec.body.as_ref().map(|(body, _)| body.against.as_str()));
    let kind = spec.kind_name();
    let has_behaviour = kinds::is_defined(call.lua, kind)?;
    let entity = call.world.spawn(&spec, &document)?;
    let value = call.entity_value(entity)?;
    let outcome = assigned.into_iter().try_for_each(|at| {
        let (key, item) = SETTABLE[at];
        assign(call, item, &value, fields.raw_get(key)?)
    });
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
