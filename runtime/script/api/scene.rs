//! `scene`: finding and making entities, and changing scenes.

use super::spawn::spawn;
use super::{Call, Item, Outcome, done};
use crate::assets::spelling::Category;

pub const ITEMS: &[Item] = &[
    Item::function("scene.find", "(name: string): Entity?", "The oldest entity of that name, or nil.", |call| {
        let name = call.text()?;
        let found = call.world.entities.find(&name);
        if found.is_none() {
            call.check_spelling(Category::Entity, &name);
        }
        call.reply_entity(found)
    }),
    Item::function("scene.tagged", "(tag: string): Entity[]", "The entities with that tag, in id order.", |call| {
        let tag = call.text()?;
        call.check_spelling(Category::Tag, &tag);
        call.reply_entities(call.world.entities.tagged(&tag))
    }),
    Item::function("scene.entities", "(): Entity[]", "Every entity, in id order.", |call| {
        call.reply_entities(call.world.entities.refs())
    }),
    Item::function("scene.name", "(): string?", "The current scene's name; nil in a cart that has none.", |call| {
        call.reply(call.world.scene.name.as_deref())
    }),
    Item::function(
        "scene.load",
        "(name: string)",
        "Replaces every entity with a scene's, after the kinds update.",
        load,
    ),
    Item::function(
        "scene.spawn",
        "(fields?: EntityFields): Entity",
        "Makes an entity, and runs its kind's `init` at once. `state` is kept as it is, not copied.",
        spawn,
    ),
    Item::alias(
        "EntityFields",
        "{name?: string, kind?: string, position?: number[], rotation?: number[], \
         scale?: number|number[], parent?: Entity|string, bone?: string, tags?: string[], state?: table, \
         hitbox?: number[][], collider?: Collider, model?: string, skins?: string[], anim?: string, \
         anim_fade?: number, anim_state?: string, anim_time?: number, anim_speed?: number, \
         anim_blend?: number|number[], x?: number, y?: number, z?: number, grounded?: boolean, ground?: string, \
         foot_lock?: boolean, carried?: boolean, collides?: string, visible?: boolean, material?: string|integer, color?: Color, opacity?: number, \
         glow?: number, frame?: integer, layer?: integer, flash?: Color, outline?: Color|OutlineFields, \
         shadow?: number, light?: PointLightFields, body?: BodyFields, \
         particles?: string|ParticleFields, particle_rate?: number, trail?: TrailFields}",
        "An entity's fields in a scene, and every other that can be set on one.",
    ),
];

fn load(call: &mut Call) -> Outcome {
    let name = call.text()?;
    call.world.library.scenes.get(&name)?;
    call.world.scene.next = Some(name);
    done()
}
