//! An entity's model, skins and part variants.

use mlua::Function;

use super::{Call, Item, Outcome, done};

pub const ITEMS: &[Item] = &[
    Item::field(
        "Entity.model",
        "string?",
        "The name of its model. A change keeps the skins, clip and riders that still apply.",
        model,
        set_model,
    ),
    Item::function("Entity:add_skin", "(name: string)", "Puts a skin on top, in place of any of its slot.", |call| {
        let (entity, name) = (call.entity()?, call.text()?);
        call.world.add_skin(entity, &name)?;
        done()
    }),
    Item::function("Entity:remove_skin", "(name: string)", "Takes a skin off, with any that need its bones.", |call| {
        let (entity, name) = (call.entity()?, call.text()?);
        call.world.remove_skin(entity, &name)?;
        done()
    }),
    Item::function("Entity:skins", "(): string[]", "The skins that it wears, bottom first.", |call| {
        let entity = call.entity()?;
        call.reply(call.world.entities[entity].skins().collect::<Vec<_>>())
    }),
    Item::function("Entity:random_skins", "()", "Puts on one skin that fits from each slot.", random_skins),
    Item::function(
        "Entity:swap",
        "(part: string, variant?: string)",
        "Shows a variant of a part, whatever the clip says. With no variant, gives the part back to the clip.",
        |call| {
            let (entity, part, variant) = (call.entity()?, call.text()?, call.optional(Call::text)?);
            call.world.swap(entity, &part, variant.as_deref())?;
            done()
        },
    ),
    Item::function("Entity:parts", "(): string[]", "The named parts on show, as `face` or `face:smile`.", |call| {
        let entity = call.entity()?;
        call.reply(call.world.parts(entity))
    }),
];

fn model(call: &mut Call) -> Outcome {
    let entity = call.entity()?;
    call.reply(call.world.entities[entity].model())
}

fn set_model(call: &mut Call) -> Outcome {
    let (entity, name) = (call.entity()?, call.optional(Call::text)?);
    call.world.set_model(entity, name.as_deref())?;
    done()
}

/// Draws once from `math.random`'s stream, so `math.randomseed` picks an outfit.
fn random_skins(call: &mut Call) -> Outcome {
    let entity = call.entity()?;
    let seed: i64 = call.host.prelude::<Function>("random")?.call(0)?;
    let mut random = fastrand::Rng::with_seed(seed as u64);
    call.world.random_skins(entity, |count| random.u32(..count as u32) as usize)?;
    done()
}
