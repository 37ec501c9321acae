//! What every entity has: a name, a place, tags, a parent and a box.

use glam::DVec3;
use mlua::Value;

use super::looks::triple;
use super::solids::overlaps;
use super::{Call, Item, Outcome, done};
use crate::assets::scene::read_box;
use crate::assets::spelling::Category;
use crate::script::kinds;
use crate::source::Faults;
use crate::world::{Entity, Transform, Transforms};

const XYZ_IN: &str = "(x: number, y: number, z: number)";
const XYZ_OUT: &str = "(): number, number, number";

pub const ITEMS: &[Item] = &[
    Item::read_only("Entity.id", "integer", "Counts up as entities are made, and is never used again.", |call| {
        let id = call.handle(|handle| handle.entity.id)?;
        call.reply(id)
    }),
    Item::read_only("Entity.name", "string?", "The name that it was made with.", |call| {
        let name = call.handle(|handle| handle.name.map(String::from))?;
        call.reply(name)
    }),
    Item::read_only("Entity.kind", "string", "Its entry in `kinds`.", |call| {
        let kind = body(call)?.kind().to_owned();
        call.reply(kind)
    }),
    Item::read_only(
        "Entity.alive",
        "boolean",
        "False once despawned; then only `id`, `name` and `state` work.",
        |call| {
            let entity = call.handle(|handle| handle.entity)?;
            call.reply(call.world.entities.is_alive(entity))
        },
    ),
    Item::field("Entity.state", "table", "The cart's own values for this entity.", state, set_state),
    Item::field("Entity.x", "number", "Position along X, relative to the parent.", axis::<0>, set_axis::<0>),
    Item::field("Entity.y", "number", "Position along Y, which is up.", axis::<1>, set_axis::<1>),
    Item::field("Entity.z", "number", "Position along Z, which an unturned character faces.", axis::<2>, set_axis::<2>),
    Item::field("Entity.visible", "boolean", "Whether it is drawn.", visible, set_visible),
    Item::field(
        "Entity.parent",
        "Entity?",
        "What it moves with. A change keeps the local transform.",
        parent,
        set_parent,
    ),
    Item::field("Entity.bone", "string?", "The bone of its parent that it rides.", bone, set_bone),
    Item::field(
        "Entity.hitbox",
        "number[][]?",
        "`{min, max}` in its own frame, in place of the model's box.",
        hitbox,
        set_hitbox,
    ),
    Item::function("Entity:position", XYZ_OUT, "Its position, relative to the parent.", |call| {
        get(call, |own| own.position)
    }),
    Item::function("Entity:set_position", XYZ_IN, "Sets its position.", |call| place(call, |_| DVec3::ZERO)),
    Item::function("Entity:move", XYZ_IN, "Adds to its position.", |call| place(call, |own| own.position)),
    Item::function("Entity:world_position", XYZ_OUT, "Its position in the world, right after any change.", |call| {
        let entity = call.entity()?;
        let position = call.world.world_position(entity);
        call.reply_vec3(position)
    }),
    Item::function("Entity:rotation", XYZ_OUT, "Its angles in degrees, as set.", |call| {
        get(call, |own| own.rotation_deg)
    }),
    Item::function(
        "Entity:set_rotation",
        XYZ_IN,
        "Sets its angles, or takes a `quat`. Z turns first, then X, then Y.",
        |call| set(call, |call| call.rotation(), |own, angles| own.rotation_deg = angles),
    ),
    Item::function("Entity:scale", XYZ_OUT, "Its scale.", |call| get(call, |own| own.scale)),
    Item::function(
        "Entity:set_scale",
        "(x: number, y?: number, z?: number)",
        "Sets its scale. One number alone stands for all three.",
        |call| set(call, |call| call.scale(), |own, scale| own.scale = scale),
    ),
    Item::function("Entity:has_tag", "(tag: string): boolean", "Whether it has the tag.", |call| {
        let (entity, tag) = (call.entity()?, call.text()?);
        let has_it = call.world.entities[entity].has_tag(&tag);
        if !has_it {
            call.check_spelling(Category::Tag, &tag);
        }
        call.reply(has_it)
    }),
    Item::function("Entity:add_tag", "(tag: string)", "Adds a tag, unless it has it.", |call| {
        let (entity, tag) = (call.entity()?, call.text()?);
        call.world.add_tag(entity, &tag);
        done()
    }),
    Item::function("Entity:remove_tag", "(tag: string)", "Removes a tag, if it has it.", |call| {
        let (entity, tag) = (call.entity()?, call.text()?);
        call.check_spelling(Category::Tag, &tag);
        call.world.remove_tag(entity, &tag);
        done()
    }),
    Item::function("Entity:tags", "(): string[]", "Its tags, in the order in which they were added.", |call| {
        let tags: Vec<String> = body(call)?.tags().iter().map(|tag| tag.to_string()).collect();
        call.reply(tags)
    }),
    Item::function("Entity:children", "(): Entity[]", "The entities whose parent it is, in id order.", |call| {
        let entity = call.entity()?;
        call.reply_entities(call.world.entities.children(entity))
    }),
    Item::function("Entity:despawn", "()", "Ends it at once. Its children go after the kinds update.", despawn),
    Item::function(
        "Entity:bounds",
        "(): number, number, number, number, number, number",
        "The least and greatest corner of the world box around its `hitbox`, else around its model at rest.",
        bounds,
    ),
    Item::function(
        "Entity:overlapping",
        "(options?: QueryOptions|string): Entity[]",
        "The others whose `bounds` overlap its own.",
        |call| {
            let entity = call.entity()?;
            overlaps(call, |world, tag| world.overlapping(entity, tag))
        },
    ),
];

fn body<'a>(call: &'a mut Call) -> Result<&'a Entity, Faults> {
    let entity = call.entity()?;
    Ok(&call.world.entities[entity])
}

fn get(call: &mut Call, pick: fn(&Transform) -> DVec3) -> Outcome {
    let vector = pick(body(call)?.transform());
    call.reply_vec3(vector)
}

fn set(call: &mut Call, take: fn(&mut Call) -> Result<DVec3, Faults>, change: fn(&mut Transform, DVec3)) -> Outcome {
    let (entity, vector) = (call.entity()?, take(call)?);
    call.world.change_transform(entity, |own| change(own, vector));
    done()
}

fn place(call: &mut Call, origin: fn(&Transform) -> DVec3) -> Outcome {
    let (entity, offset) = (call.entity()?, call.dvec3()?);
    call.world.place(entity, origin(call.world.entities[entity].transform()) + offset)?;
    done()
}

fn axis<const AXIS: usize>(call: &mut Call) -> Outcome {
    let coordinate = body(call)?.transform().position[AXIS];
    call.reply(coordinate)
}

fn set_axis<const AXIS: usize>(call: &mut Call) -> Outcome {
    let (entity, coordinate) = (call.entity()?, call.double()?);
    call.world.change_transform(entity, |own| own.position[AXIS] = coordinate);
    done()
}

fn state(call: &mut Call) -> Outcome {
    let (owner, states) = (call.value(), &call.host.handles.states);
    if !states.contains_key(&owner)? {
        states.raw_set(&owner, call.lua.create_table()?)?;
    }
    call.reply(states.raw_get::<Value>(owner)?)
}

fn set_state(call: &mut Call) -> Outcome {
    let owner = call.value();
    if !call.peek().is_table() {
        return call.expected("a table");
    }
    call.host.handles.states.raw_set(owner, call.value())?;
    done()
}

fn visible(call: &mut Call) -> Outcome {
    let visible = body(call)?.visible;
    call.reply(visible)
}

fn set_visible(call: &mut Call) -> Outcome {
    let (entity, visible) = (call.entity()?, call.boolean()?);
    call.world.entities[entity].visible = visible;
    done()
}

fn parent(call: &mut Call) -> Outcome {
    let parent = body(call)?.parent();
    call.reply_entity(parent)
}

fn set_parent(call: &mut Call) -> Outcome {
    let entity = call.entity()?;
    let parent = call.optional(|call| match call.peek().is_string() {
        true => call.text().and_then(|name| Ok(call.world.entity_named(&name)?)),
        false => call.entity(),
    })?;
    call.world.set_parent(entity, parent)?;
    done()
}

fn bone(call: &mut Call) -> Outcome {
    let bone = body(call)?.bone().map(str::to_owned);
    call.reply(bone)
}

fn set_bone(call: &mut Call) -> Outcome {
    let (entity, bone) = (call.entity()?, call.optional(Call::text)?);
    call.world.set_bone(entity, bone.as_deref())?;
    done()
}

fn hitbox(call: &mut Call) -> Outcome {
    let corners = body(call)?.hitbox().map(|hitbox| [hitbox.min, hitbox.max].map(triple));
    call.reply(corners)
}

fn set_hitbox(call: &mut Call) -> Outcome {
    let (entity, hitbox) = (call.entity()?, call.optional(|call| call.read(read_box))?);
    call.world.set_hitbox(entity, hitbox);
    done()
}

fn despawn(call: &mut Call) -> Outcome {
    let (value, entity) = (call.peek().clone(), call.entity()?);
    call.world.despawn(entity);
    kinds::dismiss(call.host, &value)?;
    done()
}

fn bounds(call: &mut Call) -> Outcome {
    let entity = call.entity()?;
    let bounds = call.world.bounds(entity);
    call.reply((bounds.min.x, bounds.min.y, bounds.min.z, bounds.max.x, bounds.max.y, bounds.max.z))
}
