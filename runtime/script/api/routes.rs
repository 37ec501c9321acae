//! Routes over the ground.

use super::solids::tag;
use super::{Call, Item, Outcome};
use crate::source::{Faults, Object};
use crate::world::nav::Walker;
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
    let walker = walker(call, [0.3, 1.8])?;
    let route = call.world.route(start, goal, &walker)?;
    call.reply((route.points.iter().map(|point| point.to_array()).collect::<Vec<_>>(), route.reaches_goal))
}

/// Reads a `RouteOptions`, given the usual radius and height.
fn walker(call: &mut Call, [radius, height]: [f64; 2]) -> Result<Walker, Faults> {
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
