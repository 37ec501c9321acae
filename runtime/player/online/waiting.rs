//! What the window shows until a room's game begins.

use glam::{Vec2, vec2};

use super::client::Client;
use crate::player::ui::{ACCENT, Area, CELL, Canvas, DIM, EDGE, INK, TEXT, room_in, shortened};

const WIDTH: f32 = 250.0;
const HEIGHT: f32 = 124.0;
const SEAT: f32 = 22.0;

/// `leave_key` is what opens the menu, where that has no button on the screen.
pub fn draw(canvas: &mut Canvas, client: &Client, leave_key: Option<&str>) {
    let scale = if canvas.size.min_element() >= 340.0 && canvas.size.x >= 600.0 { 2.0 } else { 1.0 };
    canvas.fill(Area { corner: Vec2::ZERO, size: canvas.size }, INK.with_alpha(150));
    let panel = Area::around(canvas.size / 2.0, vec2(WIDTH, HEIGHT) * scale);
    canvas.rounded(panel, 6.0 * scale, INK, scale, EDGE);
    let row = |y: f32| Area::new(panel.corner.x, panel.corner.y + y * scale, panel.size.x, CELL.y * scale);
    let mut write = |y: f32, text: &str, color, size: f32| {
        canvas.write_centered(row(y), &shortened(text, room_in((WIDTH - 12.0) / size)), color, size * scale);
    };
    leave_key.into_iter().for_each(|key| write(106.0, &format!("{key} opens the menu"), DIM, 1.0));
    let Some((joined, players)) = client.attendance else {
        write(40.0, "Connecting to", ACCENT, 1.0);
        return write(56.0, &client.address.server, TEXT, 1.0);
    };
    let room = &client.address.room;
    write(10.0, if joined < players { "Waiting for players" } else { "Starting" }, ACCENT, 1.0);
    write(64.0, "Give them the room's name:", DIM, 1.0);
    write(83.0, room, TEXT, if room.len() <= room_in((WIDTH - 12.0) / 2.0) { 2.0 } else { 1.0 });
    for seat in 0..players.min(4) {
        let across = (f32::from(seat) - f32::from(players - 1) / 2.0) * (SEAT + 8.0) * scale;
        let area = Area::around(row(35.0).center() + vec2(across, 0.0), Vec2::splat(SEAT * scale));
        let (fill, ink) = if seat < joined { (ACCENT, INK) } else { (INK, DIM) };
        canvas.rounded(area, 4.0 * scale, fill, scale, if seat < joined { ACCENT } else { EDGE });
        canvas.write_centered(area, &(seat + 1).to_string(), ink, scale);
    }
}
