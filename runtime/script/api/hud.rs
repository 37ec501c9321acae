//! `hud`: text, shapes and images over the picture.

use glam::{UVec2, Vec2};
use mlua::Value;

use super::{Call, Item, Outcome, done};
use crate::assets::color::Color;
use crate::assets::material::grid_cell;
use crate::source::{Faults, Node, composed};
use crate::world::hud::{Align, Hud, MOST_MARKS, Stamp, TextStyle};

pub const ITEMS: &[Item] = &[
    Item::alias(
        "TextOptions",
        "{scale?: number, width?: number, align?: \"left\"|\"center\"|\"right\", shadow?: Color}",
        "Lines wrap at `width` pixels. `align` is within that width, or else about `x`.",
    ),
    Item::alias(
        "ImageOptions",
        "{scale?: number, width?: number, height?: number, color?: Color, grid?: integer[], frame?: integer, flip_x?: boolean, flip_y?: boolean}",
        "`grid` is the picture's columns and rows of frames, and `frame` counts from 0. `color` tints.",
    ),
    Item::function(
        "hud.text",
        "(x: number, y: number, text: string|number, color?: Color, style?: number|TextOptions): integer",
        "Writes text with its top left at x, y, and returns its width.",
        text,
    ),
    Item::function(
        "hud.measure",
        "(text: string|number, style?: number|TextOptions): integer, integer",
        "The width and height that the text would take. It works outside `game.draw` too.",
        |call| {
            let (words, style) = (words(call)?, style(call, Color::WHITE)?);
            let size = style.measure(&words);
            call.reply((size.x as i64, size.y as i64))
        },
    ),
    Item::function(
        "hud.rect",
        "(x: number, y: number, w: number, h: number, color?: Color)",
        "Fills a rectangle.",
        |call| {
            let (corner, size, color) = (point(call)?, point(call)?, color(call)?);
            hud(call)?.rect(corner.x, corner.y, size.x, size.y, color);
            done()
        },
    ),
    Item::function(
        "hud.line",
        "(x1: number, y1: number, x2: number, y2: number, color?: Color)",
        "Draws a line one pixel wide, both ends included.",
        |call| {
            let (from, to, color) = (point(call)?, point(call)?, color(call)?);
            hud(call)?.line(from, to, color);
            done()
        },
    ),
    Item::function(
        "hud.circle",
        "(x: number, y: number, radius: number, color?: Color, filled?: boolean)",
        "Draws a disc, or just its rim when `filled` is false.",
        |call| {
            let (center, radius, color) = (point(call)?, call.number()?, color(call)?);
            let filled = call.optional(Call::boolean)?.unwrap_or(true);
            hud(call)?.circle(center, radius, color, filled);
            done()
        },
    ),
    Item::function(
        "hud.image",
        "(x: number, y: number, name: string, options?: ImageOptions): integer, integer",
        "Draws one of the cart's PNGs with its top left at x, y, and returns the size that it took.",
        image,
    ),
    Item::function(
        "hud.wrap",
        "(text: string|number, style?: number|TextOptions): string[]",
        "The lines that `hud.text` would break the text into. It works outside `game.draw` too.",
        |call| {
            let (words, style) = (words(call)?, style(call, Color::WHITE)?);
            call.reply(style.lines(&composed(&words)))
        },
    ),
    Item::function(
        "hud.overlay",
        "(draw: fun())",
        "Runs a function after `game.draw` on every tick from now on, so that a module can draw by itself.",
        |call| {
            let draw = call.function()?;
            call.host.prelude::<mlua::Table>("overlays")?.raw_push(draw)?;
            done()
        },
    ),
];

fn hud<'a>(call: &'a mut Call) -> Result<&'a mut Hud, Faults> {
    if !call.world.is_drawing {
        return Err("the HUD is drawn afresh in each tick's game.draw; move this call there".into());
    } else if call.world.hud.weight() >= MOST_MARKS {
        return Err(format!("the HUD has passed its limit of {MOST_MARKS} shapes and letters in one tick").into());
    }
    Ok(&mut call.world.hud)
}

fn point(call: &mut Call) -> Result<Vec2, Faults> {
    Ok(Vec2::new(call.number()?, call.number()?))
}

fn color(call: &mut Call) -> Result<Color, Faults> {
    Ok(call.optional(Call::color)?.unwrap_or(Color::WHITE))
}

fn words(call: &mut Call) -> Result<String, Faults> {
    let words = match call.peek() {
        Value::Number(number) if !number.is_finite() => return call.double().map(|_| String::new()),
        Value::Integer(_) | Value::Number(_) => call.value().to_string()?,
        _ => call.text()?,
    };
    if words.len() > MOST_MARKS {
        return Err(format!("this text is longer than the HUD's limit of {MOST_MARKS} bytes").into());
    }
    Ok(words)
}

fn scale(node: Node) -> Option<f32> {
    node.within(0.0..=8192.0)
}

fn style(call: &mut Call, color: Color) -> Result<TextStyle, Faults> {
    let plain = TextStyle::plain(color);
    let options = |node: Node| {
        let fields = node.object(&["scale", "width", "align", "shadow"])?;
        let aligns = [("left", Align::Left), ("center", Align::Center), ("right", Align::Right)];
        Some(TextStyle {
            color,
            scale: fields.optional("scale", scale).unwrap_or(1.0),
            width: fields.optional("width", Node::non_negative),
            align: fields.optional("align", |node| node.choice(&aligns)).unwrap_or(Align::Left),
            shadow: fields.optional("shadow", Color::read),
        })
    };
    match call.peek() {
        Value::Nil => Ok(plain),
        Value::Table(_) => call.read(options),
        _ => Ok(TextStyle { scale: call.read(scale)?, ..plain }),
    }
}

fn text(call: &mut Call) -> Outcome {
    let (corner, words, color) = (point(call)?, words(call)?, color(call)?);
    let style = style(call, color)?;
    let size = hud(call)?.text(corner.x, corner.y, &words, style);
    call.reply(size.x as i64)
}

fn image(call: &mut Call) -> Outcome {
    let (corner, name) = (point(call)?, call.text()?);
    let texture = call.world.library.textures.get(&name)?.clone();
    let (width, height) = texture.image.dimensions();
    let (source, size) = ([0, 0, width, height], Vec2::new(width as f32, height as f32));
    let whole = Stamp { texture, source, corner, size, tint: Color::WHITE, flip: [false; 2] };
    let stamp = call.optional(|call| call.read(|node| with_options(&whole, node)))?.unwrap_or(whole);
    let size = stamp.size;
    hud(call)?.image(stamp);
    call.reply((size.x as i64, size.y as i64))
}

fn with_options(whole: &Stamp, node: Node) -> Option<Stamp> {
    let fields = node.object(&["scale", "width", "height", "color", "grid", "frame", "flip_x", "flip_y"])?;
    let mut sides = [whole.source[2], whole.source[3]].into_iter();
    let grid = |node: Node| node.array("whole numbers, columns and rows", |count| count.integer(1..=sides.next()?));
    let grid = fields.optional("grid", grid).unwrap_or([1, 1]);
    let frame = fields.optional("frame", |node| node.integer(i32::MIN..=i32::MAX)).unwrap_or(0);
    let cell = UVec2::from(grid_cell(grid, frame)) * UVec2::new(whole.source[2], whole.source[3]) / UVec2::from(grid);
    let [width, height] = [whole.source[2] / grid[0], whole.source[3] / grid[1]];
    let natural = Vec2::new(width as f32, height as f32);
    let size = match ["width", "height"].map(|key| fields.optional(key, Node::non_negative)) {
        [Some(width), Some(height)] => Vec2::new(width, height),
        [Some(width), None] => natural * (width / natural.x),
        [None, Some(height)] => natural * (height / natural.y),
        [None, None] => natural,
    };
    Some(Stamp {
        source: [cell.x, cell.y, width, height],
        size: (size * fields.optional("scale", scale).unwrap_or(1.0)).round().min(Vec2::splat(1e9)),
        tint: fields.optional("color", Color::read).unwrap_or(Color::WHITE),
        flip: ["flip_x", "flip_y"].map(|key| fields.optional(key, Node::boolean).unwrap_or(false)),
        ..whole.clone()
    })
}
