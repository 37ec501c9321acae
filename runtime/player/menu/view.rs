//! Where the menu's items lie, and how they look. Every page fits on the screen, so nothing scrolls.

use glam::{Vec2, vec2};

use super::pages::{Choice, Item, Menu, Page, VOLUME_STEPS};
use crate::assets::color::Color;
use crate::platform::Settings;
use crate::platform::bindings::KeyUse;
use crate::player::surface::Surface;
use crate::player::ui::{ACCENT, ALARM, Area, CELL, Canvas, DIM, EDGE, INK, TEXT, room_in, shortened};
use crate::world::hud::{Align, TextStyle};

const MARGIN: f32 = 8.0;
/// In points.
const THUMB: f32 = 48.0;
const TILE: Color = Color::rgb(0x1d2330);

pub struct Layout {
    pub surface: Surface,
    pub panel: Area,
    pub cells: Vec<(Item, Area)>,
    /// Of the text.
    scale: f32,
    title: Area,
    message: Area,
    note: Area,
}

impl Layout {
    pub fn item_at(&self, at: Vec2) -> Option<Item> {
        self.cells.iter().find(|(_, area)| area.contains(at)).map(|&(item, _)| item)
    }

    pub fn area_of(&self, item: Item) -> Option<Area> {
        self.cells.iter().find(|(other, _)| *other == item).map(|&(_, area)| area)
    }

    /// The item in the next column to the left (-1) or right (1).
    pub fn beside(&self, item: Item, step: i8) -> Option<Item> {
        let area = self.area_of(item)?;
        self.item_at(area.center() + vec2(f32::from(step) * area.size.x, 0.0))
    }

    /// How far along the volume's bar a position is. Over the label there is none, so that a tap there doesn't mute.
    pub fn volume_at(&self, at: Vec2) -> Option<f32> {
        let bar = self.volume_bar(self.area_of(Item::Volume)?);
        Some((at.x - bar.corner.x) / bar.size.x).filter(|&share| share > -0.25)
    }

    fn volume_bar(&self, cell: Area) -> Area {
        let size = vec2((cell.size.x * 0.55 / VOLUME_STEPS).floor() * VOLUME_STEPS, 9.0 * self.scale);
        Area::around(vec2(cell.end().x - 6.0 * self.scale - size.x / 2.0, cell.center().y), size)
    }
}

impl Menu {
    pub(super) fn layout(&self, surface: &Surface) -> Layout {
        let room = (surface.safe.size - 2.0 * MARGIN).max(Vec2::ONE);
        let scale = if surface.size.min_element() >= 340.0 && surface.size.max_element() >= 600.0 { 2.0 } else { 1.0 };
        let (pad, line, is_wide) = (6.0 * scale, CELL.y * scale, room.x > room.y);
        let (width, columns, note_lines) = match (self.page, is_wide) {
            (Page::Main, _) => (190.0, 1, 0.0),
            (Page::ConfirmRestart, _) => (190.0, 2, 0.0),
            (Page::Rooms, _) => (230.0, 1, 2.0),
            (Page::RoomName, _) => (230.0, 2, 2.0),
            (Page::Ended, _) => (300.0, 1, 0.0),
            (Page::Controls, true) => (380.0, 2, 1.0),
            (Page::Controls, false) => (240.0, 1, 2.0),
            (Page::Fault, true) => (380.0, 3, 2.0),
            (Page::Fault, false) => (260.0, 1, 4.0),
        };
        let inner = (width * scale).min(room.x) - 2.0 * pad;
        let groups = self.groups();
        let rows = groups.iter().map(|group| group.len().div_ceil(columns)).sum::<usize>() as f32;
        let (title, gap) = (line + pad, 2.0 * scale);
        let note = if note_lines > 0.0 { note_lines * line + pad } else { 0.0 };
        let spare = room.y - 2.0 * pad - title - note - gap * (groups.len() - 1) as f32;
        let row = (20.0 * scale).max(THUMB * surface.point).min(spare / rows).floor();
        let message = self.message().map_or(0.0, |text| {
            let style = TextStyle { scale, width: Some(inner - pad), ..TextStyle::plain(TEXT) };
            (style.measure(&text).y + 2.0 * pad).min(spare - rows * row)
        });

        let size = vec2(inner + 2.0 * pad, room.y - spare + rows * row + message);
        let panel = Area::around(surface.safe.center(), size);
        let (left, mut y) = (panel.corner.x + pad, panel.corner.y + pad);
        let mut take = |height: f32| {
            y += height;
            Area::new(left, y - height, inner, height)
        };
        let (title, message) = (take(title), take(message));
        let mut cells = Vec::new();
        for group in groups {
            let rows = group.len().div_ceil(columns);
            let (corner, width) = (take(rows as f32 * row + gap).corner, (inner / columns as f32).floor());
            cells.extend(group.into_iter().enumerate().map(|(index, item)| {
                let at = corner + vec2((index / rows) as f32 * width, (index % rows) as f32 * row);
                (item, Area::new(at.x, at.y, width, row))
            }));
        }
        Layout { surface: *surface, panel, cells, scale, title, message, note: take(note) }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, layout: &Layout, settings: &Settings, is_fullscreen: bool) {
        let scale = layout.scale;
        canvas.fill(Area { corner: Vec2::ZERO, size: canvas.size }, INK.with_alpha(150));
        canvas.rounded(layout.panel, 6.0 * scale, INK, scale, EDGE);
        let (title, color) = match self.page {
            Page::Main => (self.subject.as_str(), ACCENT),
            Page::Controls => ("Controls", ACCENT),
            Page::ConfirmRestart => ("Restart the game?", ACCENT),
            Page::Fault => ("The game has stopped", ALARM),
            Page::Rooms => ("Play online", ACCENT),
            Page::RoomName => ("Type the room's name", ACCENT),
            Page::Ended => ("Playing online has stopped", ALARM),
        };
        let title = shortened(title, room_in(layout.title.size.x / scale));
        canvas.write_centered(
            Area { corner: layout.title.corner - vec2(0.0, scale), ..layout.title },
            &title,
            color,
            scale,
        );
        if let Some(message) = self.message() {
            let align = if self.page == Page::Fault { Align::Left } else { Align::Center };
            write_within(canvas, layout.message.grown(-3.0 * scale), &message, TEXT, align, scale);
        }
        for &(item, cell) in &layout.cells {
            self.draw_item(canvas, layout, item, cell, self.value(item, settings, is_fullscreen));
        }
        if let Some(cell) = layout.area_of(Item::Volume) {
            let color = if self.chosen == Item::Volume { INK } else { ACCENT };
            draw_volume(canvas, layout.volume_bar(cell), settings.volume, color);
        }
        let note = Area { corner: layout.note.corner + vec2(0.0, 3.0 * scale), ..layout.note };
        let (text, color) = self.news.as_deref().map_or((self.hint(), DIM), |news| (news, TEXT));
        write_within(canvas, note, text, color, Align::Center, scale);
    }

    fn draw_item(&self, canvas: &mut Canvas, layout: &Layout, item: Item, cell: Area, value: Option<String>) {
        let (scale, is_chosen) = (layout.scale, item == self.chosen);
        let (fill, ink, faint) = match (is_chosen, self.awaited) {
            (true, Some(_)) => (TEXT, INK, INK),
            (true, None) => (ACCENT, INK, INK),
            (false, _) => (TILE, TEXT, DIM),
        };
        canvas.rounded(cell.grown(-scale), 3.0 * scale, fill, 0.0, fill);
        // A cart's label leaves room for its keys.
        let share = if matches!(item, Item::Binding(_)) { 0.55 } else { 1.0 };
        let label = &shortened(self.label(item), room_in(share * cell.size.x / scale));
        if value.is_none() && !matches!(self.page, Page::Main | Page::Rooms) {
            return canvas.write_centered(cell, label, ink, scale);
        }
        let (pad, y) = (7.0 * scale, cell.center().y - CELL.y * scale / 2.0);
        let style = |color, align| TextStyle { scale, align, ..TextStyle::plain(color) };
        let taken = canvas.line(vec2(cell.corner.x + pad, y), label, style(ink, Align::Left));
        let (mut value, room) = (value.unwrap_or_default(), room_in((cell.size.x - taken - 3.0 * pad) / scale));
        if value.chars().count() > room {
            value = shortened(&value.split_once(',').map_or(value.clone(), |(first, _)| format!("{first}, …")), room);
        }
        canvas.hud.text(cell.end().x - pad, y, &value, style(faint, Align::Right));
    }

    fn message(&self) -> Option<String> {
        match self.page {
            Page::ConfirmRestart => Some("What the game has not saved will be lost.".into()),
            Page::Fault | Page::Ended => Some(self.subject.clone()),
            Page::RoomName => Some(format!("{}_", self.typed)),
            Page::Main | Page::Controls | Page::Rooms => None,
        }
    }

    fn hint(&self) -> &'static str {
        match (self.page, self.awaited, self.shows_pad) {
            (Page::Fault, ..) => "The recording shows the game's author how this came about.",
            (_, Some(_), false) => "Press the new key. Escape cancels.",
            (_, Some(_), true) => "Press the new button on a gamepad.",
            (Page::Controls, ..) => "Choose a button to change it.",
            (Page::Rooms, ..) => "The game starts afresh, with the saves of whoever makes the room.",
            (Page::RoomName, ..) => "Whoever made the room has it on their screen.",
            _ => "",
        }
    }

    fn label(&self, item: Item) -> &str {
        match item {
            Item::Close(Choice::Resume) => "Resume",
            Item::Close(Choice::Restart | Choice::Superseded) | Item::Open(Page::ConfirmRestart) => "Restart",
            Item::Close(Choice::Quit) if self.page == Page::Ended => "OK",
            Item::Close(Choice::Quit) if self.is_online => "Leave the room",
            Item::Close(Choice::Quit) => "Quit",
            Item::Close(Choice::Online) => "Play online",
            Item::Close(Choice::MakeRoom) => "Make a room",
            Item::Close(Choice::JoinRoom) => "Join",
            Item::Open(Page::RoomName) => "Join a room",
            Item::RoomSize => "Players in it",
            Item::Open(_) => "Controls",
            Item::Back if self.page == Page::ConfirmRestart => "Cancel",
            Item::Back => "Back",
            Item::Volume => "Volume",
            Item::Fullscreen => "Fullscreen",
            Item::Player => "Player",
            Item::Device => "Device",
            Item::Binding(button) => self.defaults.buttons.label(button),
            Item::MoreButtons => "More buttons",
            Item::Defaults => "Reset all",
            Item::SaveRecording => "Save recording",
        }
    }

    fn value(&self, item: Item, settings: &Settings, is_fullscreen: bool) -> Option<String> {
        Some(match item {
            Item::Fullscreen => if is_fullscreen { "on" } else { "off" }.into(),
            Item::Player => format!("◀ {} ▶", self.player.number()),
            Item::RoomSize => format!("◀ {} ▶", self.players),
            Item::MoreButtons => format!("{}/{} ▶", self.sheet + 1, self.sheets().len()),
            Item::Device => if self.shows_pad { "◀ gamepad ▶" } else { "◀ keyboard ▶" }.into(),
            Item::Binding(button) if self.awaited == Some(button) => "press…".into(),
            Item::Binding(button) => {
                let names = match self.shows_pad {
                    true => settings.pads[self.player.index()].names(button),
                    false => settings.keys.names(KeyUse::Button(self.player, button)),
                };
                if names.is_empty() { "none".into() } else { names.join(", ").replace('_', " ") }
            }
            _ => return None,
        })
    }
}

/// Bars that rise to the right, lit as far as the volume goes.
fn draw_volume(canvas: &mut Canvas, bar: Area, volume: f32, color: Color) {
    let step = bar.size.x / VOLUME_STEPS;
    for number in (0..VOLUME_STEPS as u32).map(|number| number as f32) {
        let height = (bar.size.y * (number + 4.0) / (VOLUME_STEPS + 3.0)).round();
        let area = Area::new(bar.corner.x + number * step, bar.end().y - height, step * 0.75, height);
        canvas.fill(area, if number + 0.5 < volume * VOLUME_STEPS { color } else { color.with_alpha(60) });
    }
}

/// As many lines as fit.
fn write_within(canvas: &mut Canvas, area: Area, text: &str, color: Color, align: Align, scale: f32) {
    let style = TextStyle { scale, align, width: Some(area.size.x), ..TextStyle::plain(color) };
    let (mut lines, room) = (style.lines(text), (area.size.y / (CELL.y * scale)) as usize);
    if lines.len() > room {
        lines.truncate(room);
        lines.last_mut().into_iter().for_each(|last| *last = "…");
    }
    canvas.hud.text(area.corner.x, area.corner.y, &lines.join("\n"), style);
}
