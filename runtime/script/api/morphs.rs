//! The weights of an entity's morphs.

use super::{Call, Item, Outcome, done};
use crate::source::{as_written, limits};

pub const ITEMS: &[Item] = &[
    Item::function(
        "Entity:morph",
        "(name: string, weight?: number)",
        "Holds a morph at a weight, whatever the clips say. With no weight, gives it back to them.",
        hold,
    ),
    Item::function("Entity:morph_weight", "(name: string): number", "The weight at which a morph shows.", |call| {
        let (entity, name) = (call.entity()?, call.text()?);
        call.reply(as_written(call.world.morph_weight(entity, &name)?))
    }),
];

fn hold(call: &mut Call) -> Outcome {
    let (entity, name, weight) = (call.entity()?, call.text()?, call.optional(Call::number)?);
    if let Some(weight) = weight.filter(|weight| weight.abs() > limits::NUMBER) {
        return Err(call.about_argument(format!("expected a weight from -1e9 to 1e9, found {weight:e}").into()));
    }
    call.world.hold_morph(entity, &name, weight)?;
    done()
}
