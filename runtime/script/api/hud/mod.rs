//! `hud`: text, shapes and images over the picture.

mod text;

use glam::{UVec2, Vec2};

use super::{Call, Item, Outcome, done};
use crate::assets::color::Color;
use crate::assets::material::grid_cell;
use crate::source::{Data, Faults, Node};
use crate::world::hud::{Hud, MOST_MARKS, TexturedRect};

pub const ITEMS: &[Item] = &[
    Item::alias(
        "Text",
        "string|number|(string|number|{text: string|number, color?: Color})[]",
        "A string, a number, or a list of spans that may have their own colours. A string is never markup.",
    ),
    Item::alias(
        "TextOptions",
        "{font?: string, size?: number, weight?: integer, smooth?: boolean, scale?: number, width?: number, line_height?: number, align?: \"left\"|\"center\"|\"right\", shadow?: Color, outline?: Color|{color?: Color, width?: integer}}",
        "`size` is in pixels to the em. Lines wrap at `width` pixels. `align` is within that width, or else about `x`.",
    ),
    Item::alias(
        "ImageOptions",
        "{scale?: number, width?: number, height?: number, color?: Color, grid?: integer[], frame?: integer, flip_x?: boolean, flip_y?: boolean}",
        "`grid` is the picture's columns and rows of frames, and `frame` counts from 0. `color` tints.",
    ),
    Item::function(
        "hud.text",
        "(x: number, y: number, text: Text, color?: Color, style?: number|TextOptions): integer",
        "Writes text with its top left at x, y, and returns its width.",
        text::write,
    ),
    Item::function(
        "hud.measure",
        "(text: Text, style?: number|TextOptions): integer, integer",
        "The width and height that the text would take. It works outside `game.draw` too.",
        text::measure,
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
        "hud.panel",
        "(x: number, y: number, w: number, h: number, name: string, options?: {border?: integer|integer[], scale?: number, color?: Color})",
        "Stretches a picture over a box as a nine-slice. Its `border`, in texels, keeps its size.",
        panel,
    ),
    Item::function(
        "hud.wrap",
        "(text: Text, style?: number|TextOptions): string[]",
        "The lines that `hud.text` would break the text into. It works outside `game.draw` too.",
        text::wrap,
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

fn scale(node: Node) -> Option<f32> {
    node.within(0.0..=8192.0)
}

/// Takes a texture's name, and gives all of it at its own size.
fn textured_rect(call: &mut Call, corner: Vec2) -> Result<TexturedRect, Faults> {
    let name = call.text()?;
    let texture = call.world.library.textures.get(&name)?.clone();
    let (width, height) = texture.image.dimensions();
    let (source, size) = ([0, 0, width, height], Vec2::new(width as f32, height as f32));
    Ok(TexturedRect { texture, source, corner, size, tint: Color::WHITE, flip: [false; 2] })
}

fn panel(call: &mut Call) -> Outcome {
    let (corner, size) = (point(call)?, point(call)?);
    let whole = textured_rect(call, corner.min(corner + size))?;
    let [.., width, height] = whole.source;
    let thirds = [width / 3, height / 3, width / 3, height / 3];
    let border = |node: Node| {
        let texels = |node: Node| node.integer(0..=8192u32);
        let sides = match node.data() {
            Data::List(_) => node.array("whole numbers: left, top, right and bottom", texels)?,
            _ => [texels(node)?; 4],
        };
        if sides[0] + sides[2] >= width || sides[1] + sides[3] >= height {
            return node.fail(format!("this leaves no middle in a picture of {width} × {height}; make it narrower"));
        }
        Some(sides)
    };
    let options = |node: Node| {
        let fields = node.object(&["border", "scale", "color"])?;
        Some((
            fields.optional("border", border),
            fields.optional("scale", scale),
            fields.optional("color", Color::read),
        ))
    };
    let (border, scale, tint) = call.optional(|call| call.read(options))?.unwrap_or_default();
    let whole = TexturedRect { size: size.abs().min(Vec2::splat(1e9)), tint: tint.unwrap_or(Color::WHITE), ..whole };
    hud(call)?.panel(&whole, border.unwrap_or(thirds), scale.unwrap_or(1.0));
    done()
}

fn image(call: &mut Call) -> Outcome {
    let corner = point(call)?;
    let whole = textured_rect(call, corner)?;
    let rect = call.optional(|call| call.read(|node| with_options(&whole, node)))?.unwrap_or(whole);
    let size = rect.size;
    hud(call)?.image(rect);
    call.reply((size.x as i64, size.y as i64))
}

fn with_options(whole: &TexturedRect, node: Node) -> Option<TexturedRect> {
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
    Some(TexturedRect {
        source: [cell.x, cell.y, width, height],
        size: (size * fields.optional("scale", scale).unwrap_or(1.0)).round().min(Vec2::splat(1e9)),
        tint: fields.optional("color", Color::read).unwrap_or(Color::WHITE),
        flip: ["flip_x", "flip_y"].map(|key| fields.optional(key, Node::boolean).unwrap_or(false)),
        ..whole.clone()
    })
}
