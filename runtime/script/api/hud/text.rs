//! `hud`'s text, in the built-in font or the cart's.

use mlua::Value;

use super::{Call, Outcome, color, hud, point, scale};
use crate::assets::color::Color;
use crate::assets::font::{self, CELL_HEIGHT};
use crate::assets::typeface::LARGEST;
use crate::source::{Data, Faults, Node, composed};
use crate::world::hud::{Align, FontChoice, MOST_MARKS, Outline, Shaped, Spans, TextStyle};

/// A text in its style.
enum Set {
    BuiltIn(Spans, TextStyle),
    Shaped(Shaped),
}

pub fn write(call: &mut Call) -> Outcome {
    let (corner, spans, color) = (point(call)?, spans(call)?, color(call)?);
    let (set, choice) = set(call, spans, color)?;
    hud(call)?;
    let world = &mut *call.world;
    let (warning, size) = match set {
        Set::BuiltIn(spans, style) => {
            let text = composed(&spans.text);
            let warning = world.typesetter.report(&choice, font::missing(&text));
            (warning, world.hud.spans(corner, &text, &spans.colors, style))
        }
        Set::Shaped(shaped) => {
            (world.typesetter.report(&choice, shaped.layout.missing.iter().copied()), world.hud.shaped(corner, shaped))
        }
    };
    call.warn(Faults(warning.into_iter().collect()));
    call.reply(size.x as i64)
}

pub fn measure(call: &mut Call) -> Outcome {
    let spans = spans(call)?;
    let size = match set(call, spans, Color::WHITE)?.0 {
        Set::BuiltIn(spans, style) => style.measure(&spans.text),
        Set::Shaped(shaped) => shaped.size(),
    };
    call.reply((size.x as i64, size.y as i64))
}

pub fn wrap(call: &mut Call) -> Outcome {
    let spans = spans(call)?;
    match set(call, spans, Color::WHITE)?.0 {
        Set::BuiltIn(spans, style) => call.reply(style.lines(&composed(&spans.text))),
        Set::Shaped(Shaped { layout, .. }) => {
            call.reply(Vec::from_iter(layout.lines.iter().map(|line| &layout.text[line.bytes.clone()])))
        }
    }
}

/// Takes the style, which is the next argument.
fn set(call: &mut Call, spans: Spans, color: Color) -> Result<(Set, FontChoice), Faults> {
    let plain = TextStyle { align: Align::Start, ..TextStyle::plain(color) };
    let (style, choice) = match call.peek() {
        Value::Nil => (plain, FontChoice::default()),
        Value::Table(_) => call.read(|node| options(node, plain))?,
        _ => (TextStyle { scale: call.read(scale)?, ..plain }, FontChoice::default()),
    };
    let world = &mut *call.world;
    if world.typesetter.font(&choice).is_none() {
        let scale = choice.size.map_or(style.scale, |size| style.scale * size / CELL_HEIGHT as f32);
        return Ok((Set::BuiltIn(spans, TextStyle { scale, ..style }), choice));
    }
    let layout = world.typesetter.lay_out(&world.library.fonts, spans.text, &choice, style.scale, style.width)?;
    Ok((Set::Shaped(Shaped { layout, colors: spans.colors, style }), choice))
}

fn options(node: Node, plain: TextStyle) -> Option<(TextStyle, FontChoice)> {
    let known = ["font", "size", "weight", "smooth", "scale", "width", "line_height", "align", "shadow", "outline"];
    let fields = node.object(&known)?;
    let aligns = [("left", Align::Left), ("center", Align::Center), ("right", Align::Right)];
    let scale = fields.optional("scale", scale).unwrap_or(1.0);
    let style = TextStyle {
        scale,
        width: fields.optional("width", Node::non_negative),
        line_height: fields.optional("line_height", |node| node.within(0.0..=8192.0)).map(|height| height * scale),
        align: fields.optional("align", |node| node.choice(&aligns)).unwrap_or(plain.align),
        shadow: fields.optional("shadow", Color::read),
        outline: fields.optional("outline", outline),
        ..plain
    };
    let choice = FontChoice {
        name: fields.optional("font", Node::name).map(Into::into),
        size: fields.optional("size", |node| node.within(0.0..=LARGEST)),
        weight: fields.optional("weight", |node| node.integer(1..=1000)),
        is_smooth: fields.optional("smooth", Node::boolean),
    };
    Some((style, choice))
}

fn outline(node: Node) -> Option<Outline> {
    if !matches!(node.data(), Data::Object(_) | Data::List(_)) {
        return Some(Outline { color: Color::read(node)?, width: None });
    }
    let fields = node.object(&["color", "width"])?;
    let color = fields.optional("color", Color::read).unwrap_or(Color::rgb(0));
    Some(Outline { color, width: fields.optional("width", |node| node.integer(1..=64)) })
}

fn spans(call: &mut Call) -> Result<Spans, Faults> {
    let spans = match call.peek() {
        Value::Number(number) if !number.is_finite() => return call.double().map(|_| Spans::default()),
        Value::Integer(_) | Value::Number(_) => Spans::plain(call.value().to_string()?),
        Value::Table(_) => {
            let mut spans = Spans::default();
            for (words, color) in call.read(|node| node.list(span))? {
                spans.push(&words, color);
            }
            spans
        }
        _ => Spans::plain(call.text()?),
    };
    if spans.text.len() > MOST_MARKS {
        return Err(format!("this text is longer than the HUD's limit of {MOST_MARKS} bytes").into());
    }
    Ok(spans)
}

fn span(node: Node) -> Option<(String, Option<Color>)> {
    let words = |node: Node| match node.data() {
        Data::Text(text) => Some(text.clone()),
        Data::Integer(number) => Some(number.to_string()),
        Data::Float(_) => Value::Number(node.double()?).to_string().ok(),
        _ => node.expected("a string, a number, or a span such as {text = \"Go\", color = \"#f80\"}"),
    };
    if !matches!(node.data(), Data::Object(_)) {
        return Some((words(node)?, None));
    }
    let fields = node.object(&["text", "color"])?;
    Some((fields.required("text", words)?, fields.optional("color", Color::read)))
}
