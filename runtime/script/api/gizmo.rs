//! `gizmo`: lines, balls and labels in the world, for the author's eyes.

use mlua::Value;

use super::{Call, Item, Outcome, done};
use crate::assets::color::Color;
use crate::world::gizmos::Gizmo;

const USUAL_COLOR: Color = Color::rgb(0xffe14d);

pub const ITEMS: &[Item] = &[
    Item::function(
        "gizmo.line",
        "(x0: number, y0: number, z0: number, x1: number, y1: number, z1: number, color?: Color)",
        "Draws a line in the world for this tick. Gizmos show only with F3, and in `render --gizmos`.",
        |call| {
            let line = Gizmo::Line { from: call.vec3()?, to: call.vec3()? };
            add(call, line)
        },
    ),
    Item::function(
        "gizmo.ball",
        "(x: number, y: number, z: number, radius?: number, color?: Color)",
        "Draws a ball of three rings. Its radius is 0.1 m unless one is given.",
        |call| {
            let (center, radius) = (call.vec3()?, call.optional(|call| call.read(|node| node.non_negative()))?);
            add(call, Gizmo::Ball { center, radius: radius.unwrap_or(0.1) })
        },
    ),
    Item::function(
        "gizmo.text",
        "(x: number, y: number, z: number, text: string|number, color?: Color)",
        "Writes a label above a point.",
        |call| {
            let position = call.vec3()?;
            let text = match call.peek() {
                Value::Number(number) if !number.is_finite() => return call.expected("a string or a finite number"),
                Value::Integer(_) | Value::Number(_) => call.value().to_string()?,
                _ => call.text()?,
            };
            add(call, Gizmo::Text { position, text })
        },
    ),
];

fn add(call: &mut Call, gizmo: Gizmo) -> Outcome {
    let color = call.optional(Call::color)?.unwrap_or(USUAL_COLOR);
    call.world.gizmos.add(gizmo, color)?;
    done()
}
