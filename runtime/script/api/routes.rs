//! Routes over the ground, and characters that follow them.

use glam::DVec2;

use super::character::living;
use super::solids::tag;
use super::{Call, Item, Outcome};
use crate::source::{Faults, Object};
use crate::world::nav::{Arrival, Walker};
use crate::world::solids::WalkLimits;

pub const ITEMS: &[Item] = &[
    Item::function(
        "nav.route",
        "(x0: number, y0: number, z0: number, x1: number, y1: number, z1: number, options?: RouteOptions): number[][], boolean",
        "The way over stairs, ramps and terrain as `{x, y, z}` points, and whether it reaches the goal or only the nearest place.",
        route,
    ),
    Item::alias(
        "RouteOptions",
        "{radius?: number, height?: number, step?: number, max_slope?: number, tag?: string}",
        "A walker of `radius` (0.3) and `height` (1.8) climbs `step` (0.3) and `max_slope` (50) among the solids with the `tag` (`solid`).",
    ),
];

fn route(call: &mut Call) -> Outcome {
    let (start, goal) = (call.dvec3()?, call.dvec3()?);
    let walker = walker(call)?;
    let route = call.world.route(start, goal, &walker)?;
    call.reply((route.points.iter().map(|point| point.to_array()).collect::<Vec<_>>(), route.reaches_goal))
}

/// Says whether the character has a goal, whether it has arrived, and whether it is stranded.
pub(super) fn go(call: &mut Call) -> Outcome {
    let (entity, goal) = (living(call)?, call.optional(Call::dvec3)?);
    let arrival = entity.map(|entity| call.world.send_to(entity, goal)).transpose()?.flatten();
    call.reply((arrival.is_some(), arrival == Some(Arrival::Arrived), arrival == Some(Arrival::Stranded)))
}

/// Gives the character's direction, whether it has arrived, and whether it is stranded.
pub(super) fn steer(call: &mut Call) -> Outcome {
    let steered = living(call)?.map(|entity| call.world.steer(entity)).transpose()?.flatten();
    let (direction, arrival) = steered.unwrap_or((DVec2::ZERO, Arrival::Going));
    call.reply((direction.x, direction.y, arrival == Arrival::Arrived, arrival == Arrival::Stranded))
}

fn walker(call: &mut Call) -> Result<Walker, Faults> {
    let (radius, height) = (0.3, 1.8);
    let WalkLimits { step, max_slope } = WalkLimits::default();
    let usual = Walker { radius, height, step, max_slope, tag: "solid".into() };
    let read = |fields: Object| {
        let number = |key, least, most| fields.optional(key, |node| node.double_within(least..=most));
        Walker {
            radius: number("radius", 0.0, Walker::LARGEST).unwrap_or(radius),
            height: number("height", Walker::LEAST_HEIGHT, Walker::LARGEST).unwrap_or(height),
            step: number("step", 0.0, Walker::LARGEST).unwrap_or(step),
            max_slope: number("max_slope", 0.0, 90.0).unwrap_or(max_slope),
            tag: tag(fields).map_or_else(|| usual.tag.clone(), Into::into),
        }
    };
    let known = ["radius", "height", "step", "max_slope", "tag", "avoid"];
    let walker = call.optional(|call| call.read(|node| node.object(&known).map(read)))?.unwrap_or(usual);
    call.check_tag(Some(&walker.tag));
    Ok(walker)
}
