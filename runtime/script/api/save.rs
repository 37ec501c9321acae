//! `save`: tables that outlast a run.

use mlua::Value;

use super::{Call, Item, Outcome};
use crate::saves::{SaveError, check_slot};
use crate::script::saved;
use crate::source::{Fault, Faults};

pub const ITEMS: &[Item] = &[
    Item::function(
        "save.write",
        "(slot: string, data: table): true?, string?",
        "Replaces a save whole, and gives true; or leaves it as it was, and gives nil and the reason.",
        write,
    ),
    Item::function(
        "save.read",
        "(slot: string): table?, string?",
        "A copy of what was saved, or nil. One that can't be read gives nil and the reason.",
        read,
    ),
    Item::function(
        "save.delete",
        "(slot: string): true?, string?",
        "Removes a save if there is one, and gives true, or nil and the reason.",
        |call| {
            let slot = slot(call)?;
            let outcome = call.host.saves.borrow_mut().delete(&slot);
            answer(call, outcome.map(|()| Value::Boolean(true)))
        },
    ),
];

fn slot(call: &mut Call) -> Result<String, Faults> {
    let slot = call.text()?;
    check_slot(&slot)?;
    Ok(slot)
}

fn write(call: &mut Call) -> Outcome {
    let slot = slot(call)?;
    let Some(table) = call.peek().as_table() else { return call.expected("a table") };
    let json = saved::to_json(table)?;
    let outcome = call.host.saves.borrow_mut().write(&slot, &json);
    answer(call, outcome.map(|()| Value::Boolean(true)))
}

fn read(call: &mut Call) -> Outcome {
    let slot = slot(call)?;
    let stored = call.host.saves.borrow_mut().read(&slot);
    let outcome = match stored {
        Ok(data) => Ok(saved::read(call.lua, &data.unwrap_or_default())?),
        Err(error) => Err(error),
    };
    answer(call, outcome)
}

fn answer(call: &mut Call, outcome: Result<Value, SaveError>) -> Outcome {
    for warning in call.host.saves.borrow_mut().take_warnings() {
        call.world.warnings.add(Fault::new(warning));
    }
    match outcome {
        Ok(value) => call.reply(value),
        Err(SaveError::Failed(reason)) => call.reply((Value::Nil, reason)),
        Err(SaveError::Refused(message)) => Err(message.into()),
    }
}
