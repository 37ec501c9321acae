//! The callbacks that a cart defines, its data files, and what it offers to scenarios.

use super::{Call, Item, Outcome, done};
use crate::assets::Library;
use crate::script::tables;

/// Those that scenarios check by themselves, with what follows a colon as an example.
pub const BUILT_IN_INVARIANTS: [&str; 4] =
    ["finite_positions", "within_bounds", "entity_count_max:N", "no_overlap:tagA,tagB"];

pub const ITEMS: &[Item] = &[
    Item::described("game.init", "fun()", "Runs once, after `main.lua` and the first scene's kinds."),
    Item::described("game.update", "fun()", "Runs on every tick, before the kinds."),
    Item::described("game.late_update", "fun()", "Runs after skeletons are posed: the place for a following camera."),
    Item::described("game.draw", "fun()", "Records the HUD. Runs on every tick, with or without a window."),
    Item::described("game.scene_loaded", "fun(name: string)", "Runs after `scene.load` has taken effect."),
    Item::described(
        "game.view",
        "fun(player: integer)",
        "Sets the camera and adds to the HUD for one player's machine. Nothing that it changes survives the picture.",
    ),
    Item::described("game.player_left", "fun(player: integer)", "Runs before `update` once an online player has left."),
    Item::described("kinds", "table<string, Kind>", "The behaviour of entities, by their `kind`."),
    Item::alias(
        "Kind",
        "{init?: fun(e: Entity), update?: fun(e: Entity), [string]: any}",
        "`init` runs when an entity is made, and `update` on each later tick.",
    ),
    Item::function("cart.data", "(name: string): any", "A fresh copy of a JSON file that is not an asset.", data),
    Item::function(
        "cart.has",
        r#"(kind: "texture"|"sound"|"font"|"model"|"skin"|"material"|"particles"|"scene"|"data", name: string): boolean, string?"#,
        "Whether the cart has an asset of that name; if not, also the error that using it would give.",
        has,
    ),
    Item::function("trace", "(name: string, fields?: table)", "Records an event that scenarios can count.", trace),
    Item::function(
        "invariant",
        "(name: string, predicate: fun(): boolean?)",
        "Names a condition that scenarios and `console fuzz` can check after every tick.",
        invariant,
    ),
];

fn data(call: &mut Call) -> Outcome {
    let name = call.text()?;
    call.reply(tables::from_data(call.lua, call.world.library.data.get(&name)?)?)
}

/// Gives what is wrong with an asset's name, if anything.
type Lookup = fn(&Library, &str) -> Option<String>;

const ASSET_KINDS: &[(&str, Lookup)] = &[
    ("texture", |library, name| library.textures.get(name).err()),
    ("sound", |library, name| library.sounds.get(name).err()),
    ("font", |library, name| library.fonts.get(name).err()),
    ("model", |library, name| library.models.get(name).err()),
    ("skin", |library, name| library.skins.get(name).err()),
    ("material", |library, name| library.materials.get(name).err()),
    ("particles", |library, name| library.particles.get(name).err()),
    ("scene", |library, name| library.scenes.get(name).err()),
    ("data", |library, name| library.data.get(name).err()),
];

fn has(call: &mut Call) -> Outcome {
    let (look_up, name) = (call.read(|node| node.choice(ASSET_KINDS))?, call.text()?);
    match look_up(&call.world.library, &name) {
        None => call.reply(true),
        Some(why) => call.reply((false, why)),
    }
}

fn trace(call: &mut Call) -> Outcome {
    let name = call.text()?;
    let fields = call.optional(|call| match call.peek().is_table() {
        true => call.read(|node| node.is_finite_throughout().then(|| node.value.to_json())),
        false => call.expected("a table"),
    })?;
    call.world.trace_with(&name, fields);
    done()
}

fn invariant(call: &mut Call) -> Outcome {
    let (name, predicate) = (call.text()?, call.function()?);
    let is_it =
        |known: &str| known.split_once(':').map_or(known == name, |(stem, _)| name.split(':').next() == Some(stem));
    if BUILT_IN_INVARIANTS.into_iter().any(is_it) {
        return Err(format!(
            "{name:?} is a built-in invariant, which a scenario would check in its place; rename this"
        )
        .into());
    }
    call.host.invariants.raw_set(name.as_str(), predicate)?;
    let mut names = call.host.invariant_names.borrow_mut();
    names.retain(|known| *known != name);
    names.push(name);
    done()
}
