//! Rays, blades, walking bodies and paths.

use glam::DVec3;
use mlua::Value;

use super::{Call, Item, Outcome, done};
use crate::assets::scene::Collider;
use crate::source::{Data, Faults, Node, Object};
use crate::world::nav::Walk;
use crate::world::solids::{QueryFilter, Ray, WalkLimits};
use crate::world::{EntityRef, World};

pub const ITEMS: &[Item] = &[
    Item::field(
        "Entity.collider",
        "Collider",
        "What it is solid as: a shape that is fitted to its box or its model, and turns with it.",
        |call| {
            let entity = call.entity()?;
            let collider = call.world.entities[entity].collider();
            call.reply(Collider::NAMES.iter().find(|(_, known)| *known == collider).map(|(name, _)| *name))
        },
        |call| {
            let (entity, collider) =
                (call.entity()?, call.optional(|call| call.read(|node| node.choice(Collider::NAMES)))?);
            call.world.set_collider(entity, collider.unwrap_or(Collider::Box));
            done()
        },
    ),
    Item::alias(
        "Collider",
        r#""box"|"sphere"|"capsule"|"hull"|"mesh""#,
        "Its box, the largest sphere or capsule in that, or the convex hull or the triangles of its model at rest.",
    ),
    Item::function(
        "scene.raycast",
        "(ox: number, oy: number, oz: number, dx: number, dy: number, dz: number, options?: RayOptions): Entity?, number, number, number, number",
        "The nearest solid along a ray, the distance in metres and the normal there; or nil.",
        |call| {
            let (origin, direction) = (call.dvec3()?, call.dvec3()?);
            cast(call, origin, direction, 0.0)
        },
    ),
    Item::function(
        "scene.sweep",
        "(ox: number, oy: number, oz: number, dx: number, dy: number, dz: number, radius: number, options?: RayOptions): Entity?, number, number, number, number",
        "A ray with a thickness: the first solid that a ball meets, how far its centre gets, and the normal; or nil.",
        |call| {
            let (origin, direction, radius) = (call.dvec3()?, call.dvec3()?, call.read(distance)?);
            cast(call, origin, direction, radius)
        },
    ),
    Item::alias(
        "RayOptions",
        "{tag?: string, max?: number, ignore?: Entity|Entity[]}",
        "`max` is in metres. `ignore` leaves out entities with all that they carry.",
    ),
    Item::function(
        "scene.overlap_capsule",
        "(ax: number, ay: number, az: number, bx: number, by: number, bz: number, radius: number, options?: QueryOptions|string): Entity[]",
        "The solids within `radius` of the line between two points, in id order.",
        |call| {
            let (ends, radius) = ([call.dvec3()?, call.dvec3()?], call.read(distance)?);
            overlaps(call, |world, tag| world.overlap_capsule(ends, radius, tag))
        },
    ),
    Item::alias(
        "QueryOptions",
        "{tag?: string, ignore?: Entity|Entity[]}",
        "`ignore` leaves out entities with all that they carry. A string in place of the table is its `tag`.",
    ),
    Item::function(
        "Entity:slide",
        "(dx: number, dy: number, dz: number, options?: SlideOptions|string): boolean, boolean, boolean",
        "Moves it as an upright capsule among the solids with the `tag`. Says whether x, y and z were blocked.",
        slide,
    ),
    Item::alias(
        "SlideOptions",
        "{tag?: string, step?: number, max_slope?: number}",
        "The highest step in metres (0.3) and the steepest slope in degrees (50) that it climbs. A string in place of the table is its `tag`.",
    ),
    Item::function(
        "nav.path",
        "(x0: number, z0: number, x1: number, z1: number, options?: PathOptions): number[][]?",
        "The shortest way round solids, as `{x, z}` pairs from start to goal; or nil. A `vec3` can stand for each `x, z`.",
        path,
    ),
    Item::alias(
        "PathOptions",
        "{radius?: number, tag?: string, ignore?: Entity|Entity[], y?: number, height?: number}",
        "A walker of `radius` (0.3) avoids what has the `tag` (`solid`), between `y` (0) and `height` (2) above it.",
    ),
];

fn distance(node: Node) -> Option<f64> {
    node.non_negative().and(node.double())
}

/// `nav` also knows it as `avoid`.
pub(super) fn tag(fields: Object) -> Option<String> {
    fields.either("tag", "avoid").and_then(Node::text).map(Into::into)
}

/// The ids in `ignore`, which is one entity or a list.
fn ignored_ids(fields: Object) -> Vec<u64> {
    let id = |node: Node| if let Data::Entity(id) = node.data() { Some(*id) } else { node.expected("an entity") };
    let ids = fields.optional("ignore", |node| match node.data() {
        Data::List(_) => node.list(id),
        _ => id(node).map(|id| vec![id]),
    });
    ids.unwrap_or_default()
}

/// The despawned are out of the way already.
fn living(call: &Call, ids: Vec<u64>) -> Vec<EntityRef> {
    ids.into_iter().filter_map(|id| call.world.entities.with_id(id)).collect()
}

/// Reads a table of options; a missing one has no fields.
fn options<T: Default>(call: &mut Call, known: &[&str], read: fn(Object) -> T) -> Result<T, Faults> {
    Ok(call.optional(|call| call.read(|node| node.object(known).map(read)))?.unwrap_or_default())
}

fn cast(call: &mut Call, origin: DVec3, direction: DVec3, radius: f64) -> Outcome {
    let (tag, max, ids) = options(call, &["tag", "max", "ignore"], |fields| {
        (tag(fields), fields.optional("max", distance), ignored_ids(fields))
    })?;
    call.check_tag(tag.as_deref());
    // A ray toward where it starts, as from a chaser that has caught up, meets nothing.
    let Some(direction) = direction.try_normalize() else { return call.reply(Value::Nil) };
    let among = QueryFilter { tag: tag.as_deref(), ignore: &living(call, ids) };
    match call.world.sweep(&Ray { origin, direction }, radius, max.unwrap_or(f64::MAX), among) {
        Some((entity, hit)) => {
            call.reply((call.entity_value(entity)?, hit.distance, hit.normal.x, hit.normal.y, hit.normal.z))
        }
        None => call.reply(Value::Nil),
    }
}

/// A tag that is given in place of the options, or before them.
fn bare_tag(call: &mut Call) -> Result<Option<String>, Faults> {
    if call.peek().is_string() || call.peek().is_nil() { call.optional(Call::text) } else { Ok(None) }
}

/// Reads a `QueryOptions`, and replies with those that `find` gives for its tag.
pub(super) fn overlaps(call: &mut Call, find: impl FnOnce(&mut World, Option<&str>) -> Vec<EntityRef>) -> Outcome {
    let (tag, ids) = match call.peek().is_string() {
        true => (Some(call.text()?), Vec::new()),
        false => options(call, &["tag", "ignore"], |fields| (tag(fields), ignored_ids(fields)))?,
    };
    call.check_tag(tag.as_deref());
    let (mut found, ignored) = (find(call.world, tag.as_deref()), living(call, ids));
    found.retain(|&entity| !ignored.iter().any(|&top| call.world.is_at_or_below(entity, top)));
    call.reply_entities(found)
}

fn slide(call: &mut Call) -> Outcome {
    let (entity, by, bare) = (call.entity()?, call.dvec3()?, bare_tag(call)?);
    let (tag, limits) = options(call, &["tag", "step", "max_slope"], |fields| {
        let slope = fields.optional("max_slope", |node| node.within(0.0..=90.0));
        let usual = WalkLimits::default();
        let step = fields.optional("step", distance).unwrap_or(usual.step);
        (tag(fields), WalkLimits { step, max_slope: slope.map_or(usual.max_slope, f64::from) })
    })?;
    let tag = tag.or(bare);
    call.check_tag(tag.as_deref());
    let blocked = call.world.slide(entity, by, tag.as_deref(), limits)?;
    call.reply((blocked.x, blocked.y, blocked.z))
}

fn path(call: &mut Call) -> Outcome {
    let (start, goal) = (call.ground_point()?, call.ground_point()?);
    let (avoid, ids, [radius, height], y) =
        options(call, &["radius", "tag", "avoid", "ignore", "y", "height"], |fields| {
            let sizes = ["radius", "height"].map(|key| fields.optional(key, distance));
            (tag(fields), ignored_ids(fields), sizes, fields.optional("y", Node::number))
        })?;
    let avoid = Some(avoid.as_deref().unwrap_or("solid"));
    call.check_tag(avoid);
    let walk = Walk {
        radius: radius.unwrap_or(0.3),
        among: QueryFilter { tag: avoid, ignore: &living(call, ids) },
        y: y.map_or(0.0, f64::from),
        height: height.unwrap_or(2.0),
    };
    let path = call.world.path(start, goal, &walk)?;
    call.reply(path.map(|points| points.into_iter().map(|point| point.to_array()).collect::<Vec<_>>()))
}
