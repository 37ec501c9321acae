//! What the console tells the person at the window: faults, lists of keys, and passing messages.

use glam::{Vec2, vec2};
use web_time::{Duration, Instant};

use super::ui::{ACCENT, ALARM, Area, CELL, Canvas, DIM, INK, PAD, ROW, TEXT, room_in, width_of, wrapped};
use crate::assets::color::Color;
use crate::player::ui::shortened;
use crate::source::{Fault, Faults};
use crate::world::hud::{Align, TextStyle};

const MARGIN: f32 = 14.0;
/// Characters of a message, and calls of a traceback, that are shown. The terminal has the rest.
const MOST_MESSAGE: usize = 600;
const MOST_CALLS: usize = 5;

/// Covers the window with as many of the faults as fit.
pub fn fault_screen(canvas: &mut Canvas, faults: &Faults, advice: &str) {
    let (size, width) = (canvas.size, canvas.size.x - 2.0 * MARGIN);
    canvas.fill(Area { corner: Vec2::ZERO, size }, INK.with_alpha(235));
    canvas.fill(Area::new(0.0, 0.0, size.x, 3.0), ALARM);
    let count = faults.0.len();
    let heading = if count == 1 { "Something to mend".into() } else { format!("{count} things to mend") };
    canvas.hud.text(MARGIN, MARGIN, &heading, TextStyle { scale: 2.0, ..TextStyle::plain(ALARM) });

    let foot = size.y - wrapped(width, DIM).measure(advice).y - 2.0 * PAD;
    let mut y = MARGIN + 3.0 * CELL.y;
    for fault in faults.iter() {
        if y + 2.0 * ROW > foot {
            break;
        }
        y = write_fault(canvas, fault, y, width) + ROW;
    }
    canvas.panel(Area::new(0.0, foot, size.x, size.y - foot));
    canvas.fill(Area::new(0.0, foot, size.x, size.y - foot), INK);
    canvas.write_wrapped(vec2(MARGIN, foot + PAD), width, advice, DIM);
}

/// Gives the height at which it ends.
fn write_fault(canvas: &mut Canvas, fault: &Fault, mut y: f32, width: f32) -> f32 {
    if let Some(place) = &fault.place {
        y += canvas.write_wrapped(vec2(MARGIN, y), width, &place.to_string(), ACCENT) + 3.0;
    }
    let message: String = fault.summary().chars().take(MOST_MESSAGE).collect();
    y += canvas.write_wrapped(vec2(MARGIN, y), width, &message, TEXT) + 4.0;
    if let Some(place) = fault.place.as_ref().filter(|place| !place.excerpt.trim().is_empty()) {
        canvas.fill(Area::new(MARGIN, y, width, ROW + 6.0), Color::rgb(0x1d2330));
        let left = MARGIN + 4.0 + canvas.write(vec2(MARGIN + 4.0, y + 4.0), &format!("{} ", place.line), DIM);
        let (marked, room) = (place.marked(), room_in(MARGIN + width - left - 4.0));
        let before = place.excerpt[..marked.start].trim_start().chars().count();
        let (length, skipped) = (place.excerpt[marked].chars().count(), before.saturating_sub(room * 2 / 3));
        let line: String = place.excerpt.trim_start().chars().skip(skipped).take(room).collect();
        canvas.write(vec2(left, y + 4.0), &line, TEXT);
        let (from, to) = (before - skipped, (before - skipped + length.max(1)).min(room));
        let mark = Area::new(left + from as f32 * CELL.x, y + ROW + 2.0, (to as f32 - from as f32) * CELL.x, 1.0);
        canvas.fill(mark, ALARM);
        y += ROW + 10.0;
    }
    for call in fault.traceback.iter().take(MOST_CALLS) {
        canvas.write(vec2(MARGIN, y), &shortened(call, room_in(width)), DIM);
        y += CELL.y + 1.0;
    }
    y
}

/// A heading, and under it keys with what each does.
pub type KeyList<'a> = (&'a str, Vec<(String, &'a str)>);

const LIST_GAP: f32 = 2.0 * CELL.x;

/// Where lists of keys lie: side by side, or where the window is narrow, one under another.
struct KeyLayout {
    /// For each list: where it starts, and the width of its keys.
    lists: Vec<(Vec2, f32)>,
    size: Vec2,
}

impl KeyLayout {
    fn new(window: Vec2, lists: &[KeyList]) -> Self {
        let measured = lists.iter().map(|(_, rows)| {
            let keys = rows.iter().map(|(keys, _)| width_of(keys)).fold(0.0, f32::max) + LIST_GAP;
            let uses = rows.iter().map(|(_, what)| width_of(what)).fold(0.0, f32::max);
            (keys, vec2(keys + uses, (rows.len() + 1) as f32 * ROW + 4.0))
        });
        let measured: Vec<_> = measured.collect();
        let in_a_row = measured.iter().map(|(_, size)| size.x + 2.0 * LIST_GAP).sum::<f32>() <= window.x;
        let along = if in_a_row { Vec2::X } else { Vec2::Y };
        let (mut layout, mut at) = (Self { lists: Vec::new(), size: Vec2::ZERO }, Vec2::ZERO);
        for (keys_width, size) in measured {
            layout.lists.push((at, keys_width));
            layout.size = layout.size.max(at + size);
            at += along * (size + vec2(2.0 * LIST_GAP, PAD));
        }
        layout
    }
}

/// The lists, in as few groups as each fit the window.
pub fn key_pages<'a>(window: Vec2, lists: Vec<KeyList<'a>>) -> Vec<Vec<KeyList<'a>>> {
    let mut pages: Vec<Vec<KeyList>> = Vec::new();
    for list in lists {
        let mut joined = pages.last().cloned().unwrap_or_default();
        joined.push(list.clone());
        match pages.last_mut() {
            Some(page) if KeyLayout::new(window, &joined).size.y + 3.0 * ROW <= window.y => *page = joined,
            _ => pages.push(vec![list]),
        }
    }
    pages
}

/// Lists of keys in the middle of the window.
pub fn key_screen(canvas: &mut Canvas, lists: &[KeyList], footnote: &str) {
    let KeyLayout { lists: places, size: inner } = KeyLayout::new(canvas.size, lists);
    let size = inner + vec2(0.0, wrapped(inner.x, DIM).measure(footnote).y + PAD);
    let corner = ((canvas.size - size) / 2.0).floor().max(Vec2::splat(2.0));
    canvas.fill(Area { corner: Vec2::ZERO, size: canvas.size }, INK.with_alpha(110));
    canvas.panel(Area { corner, size }.grown(10.0));
    for ((heading, rows), (offset, keys_width)) in lists.iter().zip(places) {
        let at = corner + offset;
        canvas.write(at, heading, DIM);
        for (row, (keys, what)) in rows.iter().enumerate() {
            let at = at + vec2(0.0, (row + 1) as f32 * ROW + 4.0);
            canvas.write(at, keys, ACCENT);
            canvas.write(at + vec2(keys_width, 0.0), what, TEXT);
        }
    }
    canvas.write_wrapped(corner + vec2(0.0, inner.y + PAD), inner.x, footnote, DIM);
}

/// A few words in the top right corner, for as long as a state lasts.
pub fn badge(canvas: &mut Canvas, text: &str) {
    let at = vec2(canvas.size.x - 2.0 * PAD, PAD + 4.0);
    canvas.panel(Area::new(at.x - width_of(text), at.y, width_of(text), CELL.y).grown(4.0));
    canvas.write_aligned(at, text, ACCENT, Align::Right);
}

/// What an input method has not yet turned into text, underlined, near the bottom.
pub fn composition(canvas: &mut Canvas, text: &str) {
    if text.is_empty() {
        return;
    }
    let style = TextStyle { scale: 2.0, ..TextStyle::plain(TEXT) };
    // A kana is about two cells wide.
    let text = shortened(text, room_in(canvas.size.x / style.scale / 2.0));
    let area = Area::around(canvas.size * vec2(0.5, 0.85), vec2(canvas.line_width(&text, style), CELL.y * style.scale));
    canvas.panel(area.grown(4.0));
    canvas.line(area.corner, &text, style);
    canvas.fill(Area::new(area.corner.x, area.end().y, area.size.x, 1.0), ACCENT);
}

/// Messages that go away by themselves.
#[derive(Default)]
pub struct Toasts(Vec<(String, Color, Instant)>);

impl Toasts {
    const MOST: usize = 3;

    pub fn add(&mut self, text: &str, color: Color) {
        let text = shortened(text, 240);
        let reading = Duration::from_millis(1800 + 40 * text.len() as u64);
        self.0.retain(|(shown, ..)| *shown != text);
        self.0.truncate(Self::MOST - 1);
        self.0.insert(0, (text, color, Instant::now() + reading));
    }

    /// The newest is lowest, `lift` above the window's bottom.
    pub fn draw(&mut self, canvas: &mut Canvas, lift: f32) {
        self.0.retain(|(.., until)| Instant::now() < *until);
        let (width, mut y) = (canvas.size.x - 5.0 * PAD, canvas.size.y - lift);
        for (text, color, _) in &self.0 {
            let size = wrapped(width, *color).measure(text);
            y -= size.y + 2.0 * PAD;
            let area = Area::new((canvas.size.x - size.x) / 2.0, y, size.x, size.y);
            canvas.panel(area.grown(4.0));
            canvas.write_wrapped(area.corner, width, text, *color);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::buttons::Buttons;
    use crate::platform::Settings;
    use crate::player::overlays;
    use crate::player::surface::Surface;
    use crate::source::Document;

    #[test]
    fn every_key_is_on_a_page_that_fits_and_the_standard_ones_need_only_one() {
        let entries = (0..32).map(|number| format!(r#""action number {number}": {{"keys": ["LeftShift", "J"]}}"#));
        let text = format!("{{{}}}", entries.collect::<Vec<_>>().join(","));
        let cart = Document::parse("cart.json", text.as_bytes()).unwrap().read(Buttons::read).unwrap();
        let settings = Settings::default().for_cart(&cart.into());
        for (Surface { size, .. }, _) in Surface::samples() {
            assert_eq!(overlays::key_pages(size, &Settings::default()).len(), 1, "{size}");
            let pages = overlays::key_pages(size, &settings);
            assert!(pages.iter().all(|page| KeyLayout::new(size, page).size.cmplt(size).all()), "{size}");
            assert_eq!(pages.iter().flatten().map(|(_, rows)| rows.len()).sum::<usize>(), 12 + 32 + 13);
        }
    }
}
