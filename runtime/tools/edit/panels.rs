//! The editor's bars and lists. Drawing them also notes where each can be clicked.

use glam::{Vec2, vec2};

use super::actions::Action;
use super::rows::{Row, UNFIT, clips, skins, stack, variants};
use super::stage::Preview;
use crate::assets::color::Color;
use crate::player::ui::shortened;
use crate::player::ui::{ACCENT, Area, CELL, COOL, Canvas, DIM, EDGE, INK, PAD, ROW, TEXT, room_in, width_of};
use crate::world::hud::Align;

const TOP_BAR: f32 = 18.0;
pub const TIMELINE: f32 = 30.0;
const WIDTH: f32 = 128.0;
const HEADING: f32 = ROW + 4.0;

#[derive(Clone, Copy, Default)]
pub struct Switches {
    pub playing: bool,
    pub bones: bool,
    pub part_names: bool,
    pub hides_panels: bool,
    pub help: bool,
}

#[derive(Clone, Copy)]
enum List {
    Clips,
    Variants,
    Skins,
    Stack,
}

#[derive(Default)]
pub struct Panels {
    pub pointer: Vec2,
    /// Later ones are on top. One with no action only keeps clicks from the model.
    targets: Vec<(Area, Option<Action>)>,
    /// For each [`List`], where it is, and its first row on show.
    lists: [(Area, usize); 4],
    /// The clip that the list was last scrolled to.
    followed: usize,
    track: Area,
}

impl Panels {
    /// `None` over the model.
    pub fn under_pointer(&self) -> Option<Option<Action>> {
        self.targets.iter().rfind(|(area, _)| area.contains(self.pointer)).map(|&(_, action)| action)
    }

    /// Scrolls the list under the pointer, and says whether there is one.
    pub fn scroll(&mut self, notches: f64) -> bool {
        let list = self.lists.iter_mut().find(|(area, _)| area.contains(self.pointer));
        list.map(|(_, first)| *first = first.saturating_add_signed(-(notches.signum() as isize))).is_some()
    }

    /// How far along the timeline the pointer is, from 0 to 1.
    pub fn along_track(&self) -> f64 {
        ((self.pointer.x - self.track.corner.x) / self.track.size.x.max(1.0)).clamp(0.0, 1.0).into()
    }

    /// What the panels leave for the model.
    pub fn free_area(size: Vec2) -> Area {
        let width = (size.x - 2.0 * (WIDTH + 3.0 * PAD)).max(size.x.min(200.0)).min(size.y);
        Area::new((size.x - width) / 2.0, TOP_BAR + PAD, width, size.y - TOP_BAR - TIMELINE - 2.0 * PAD)
    }

    pub fn draw(&mut self, canvas: &mut Canvas, stage: &Preview, on: Switches) {
        self.targets.clear();
        self.lists.iter_mut().for_each(|(area, _)| *area = Area::default());
        if on.hides_panels {
            return;
        }
        let (top, bottom) = (TOP_BAR + PAD, canvas.size.y - TIMELINE - PAD);
        let columns = [
            (PAD, (List::Clips, "CLIPS", clips(stage)), (List::Variants, "VARIANTS", variants(stage))),
            (
                canvas.size.x - WIDTH - PAD,
                (List::Skins, "SKINS", skins(stage)),
                (List::Stack, "STACK, TOP FIRST", stack(stage)),
            ),
        ];
        for (x, upper, lower) in columns {
            // The upper list starts at the top and the lower ends at the bottom, so neither moves as the other grows.
            let height = height_of(lower.2.len(), (bottom - top) / 2.0);
            self.list(canvas, Area::new(x, bottom - height, WIDTH, height), lower);
            self.list(canvas, Area::new(x, top, WIDTH, height_of(upper.2.len(), bottom - top - height - PAD)), upper);
        }
        let skins = self.lists[List::Skins as usize].0;
        if skins.size.y > 0.0 {
            let left =
                self.button(canvas, vec2(skins.end().x - 3.0, skins.corner.y + 3.0), "none", false, Action::Undress);
            self.button(canvas, left, "random", false, Action::Randomise);
        }
        self.top_bar(canvas, stage, on);
        self.timeline(canvas, stage, on.playing);
    }

    fn target(&mut self, canvas: &mut Canvas, area: Area, action: Option<Action>) {
        if action.is_some() && area.contains(self.pointer) {
            canvas.fill(area, Color::WHITE.with_alpha(28));
        }
        self.targets.push((area, action));
    }

    fn backing(&mut self, canvas: &mut Canvas, area: Area) {
        canvas.panel(area);
        self.target(canvas, area, None);
    }

    /// Ends at `end`, and gives where the next one to its left ends.
    fn button(&mut self, canvas: &mut Canvas, end: Vec2, label: &str, is_on: bool, action: Action) -> Vec2 {
        let area = Area::new(end.x - width_of(label) - 5.0, end.y - 1.0, width_of(label) + 5.0, ROW);
        canvas.fill(area, if is_on { ACCENT } else { EDGE });
        self.target(canvas, area, Some(action));
        canvas.write(area.corner + vec2(3.0, 1.0), label, if is_on { INK } else { TEXT });
        vec2(area.corner.x - 3.0, end.y)
    }

    fn list(&mut self, canvas: &mut Canvas, area: Area, (list, heading, rows): (List, &str, Vec<Row>)) {
        let room = ((area.size.y - HEADING) / ROW) as usize;
        if room == 0 {
            return;
        }
        let mut first = self.lists[list as usize].1.min(rows.len() - room);
        if let (List::Clips, Some(chosen)) = (list, rows.iter().position(|row| row.color == ACCENT))
            && std::mem::replace(&mut self.followed, chosen) != chosen
        {
            first = first.clamp((chosen + 1).saturating_sub(room), chosen);
        }
        self.lists[list as usize] = (area, first);
        self.backing(canvas, area);
        canvas.write(area.corner + vec2(5.0, 3.0), heading, DIM);
        for (at, row) in rows.iter().skip(first).take(room).enumerate() {
            self.row(canvas, Area::new(area.corner.x, area.corner.y + HEADING + at as f32 * ROW, WIDTH, ROW), row);
        }
        if room < rows.len() {
            let each = room as f32 * ROW / rows.len() as f32;
            let top = area.corner.y + HEADING + first as f32 * each;
            canvas.fill(Area::new(area.end().x - 2.0, top, 2.0, (room as f32 * each).max(2.0)), DIM);
        }
    }

    fn row(&mut self, canvas: &mut Canvas, area: Area, row: &Row) {
        if row.color == ACCENT {
            canvas.fill(area, ACCENT.with_alpha(30));
            canvas.fill(Area { size: vec2(2.0, ROW), ..area }, ACCENT);
        }
        self.target(canvas, area, row.action);
        let (room, end) = (room_in(WIDTH - 8.0), vec2(area.end().x - 4.0, area.corner.y + 1.0));
        let label = shortened(&row.label, room - if row.action.is_none() { 4 } else { row.detail.len().min(5) });
        let spare = room.saturating_sub(label.chars().count() + 1);
        canvas.write(area.corner + vec2(5.0, 1.0), &label, row.color);
        if spare >= 3 {
            canvas.write_aligned(
                end,
                &shortened(&row.detail, spare),
                if row.color == UNFIT { UNFIT } else { DIM },
                Align::Right,
            );
        }
        for ((action, arrow), from_end) in row.moves.into_iter().zip(["▲", "▼"]).zip([2.0, 1.0]) {
            if action.is_some() {
                let place = Area::new(area.end().x - 2.0 - from_end * ROW, area.corner.y, ROW, ROW);
                self.target(canvas, place, action);
                canvas.write(place.corner + vec2(3.0, 1.0), arrow, COOL);
            }
        }
    }

    fn top_bar(&mut self, canvas: &mut Canvas, stage: &Preview, on: Switches) {
        self.backing(canvas, Area::new(0.0, 0.0, canvas.size.x, TOP_BAR));
        let mut end = vec2(canvas.size.x - PAD, 4.0);
        for (label, is_on, action) in [
            ("keys", on.help, Action::Help),
            ("parts", on.part_names, Action::PartNames),
            ("bones", on.bones, Action::Bones),
        ] {
            end = self.button(canvas, end, label, is_on, action);
        }
        self.button(canvas, vec2(PAD + 11.0, 4.0), "◀", false, Action::NextModel(-1));
        self.button(canvas, vec2(PAD + 24.0, 4.0), "▶", false, Action::NextModel(1));
        let left = PAD + 30.0;
        let left = left
            + canvas.write(vec2(left, 4.0), &shortened(&stage.model, room_in(end.x - left)), ACCENT)
            + 2.0 * CELL.x;
        let (figure, (_, variants)) = (&stage.figure, stage.pose());
        let triangles = figure.triangle_count(&variants);
        let (bones, height) = (figure.rig.skeleton.len(), stage.bounds.size().y.max(0.0));
        let counts = format!("{triangles} triangles  {bones} bones  {height:.2} m tall");
        if left + width_of(&counts) < end.x {
            canvas.write(vec2(left, 4.0), &counts, DIM);
        }
    }

    fn timeline(&mut self, canvas: &mut Canvas, stage: &Preview, is_playing: bool) {
        let bar = Area::new(0.0, canvas.size.y - TIMELINE, canvas.size.x, TIMELINE);
        self.backing(canvas, bar);
        let (y, time) = (bar.corner.y + 14.0, stage.choices.time);
        let Some(clip) = stage.clip() else {
            canvas.write(vec2(PAD, bar.corner.y + 10.0), "the rest pose", DIM);
            return;
        };
        self.button(
            canvas,
            vec2(PAD + 35.0, y),
            if is_playing { "pause" } else { "play " },
            false,
            Action::PlayOrPause,
        );
        let clock = |time: f64| format!("{time:.2} / {:.2} s", clip.length);
        canvas.write_aligned(vec2(bar.size.x - PAD, y), &clock(time), TEXT, Align::Right);
        self.track = Area::new(50.0, y + 4.0, bar.size.x - 50.0 - width_of(&clock(clip.length)) - 3.0 * PAD, 3.0);
        let track = self.track;
        let x_at = |time: f64| track.corner.x + (time / clip.length.max(1e-9)).min(1.0) as f32 * track.size.x;
        self.targets.push((
            Area::new(track.corner.x - PAD, bar.corner.y, track.size.x + 2.0 * PAD, TIMELINE),
            Some(Action::Scrub),
        ));
        canvas.fill(track, EDGE);
        canvas.fill(Area { size: vec2(x_at(time) - track.corner.x, 3.0), ..track }, ACCENT.with_alpha(150));
        let mut written_to = 0.0;
        for event in &clip.events {
            let (from, to) = (x_at(event.t), x_at(event.until.unwrap_or(event.t)));
            canvas.fill(Area::new(from, y, 1.0, 4.0), COOL);
            canvas.fill(Area::new(from, y + 2.0, to - from, 1.0), COOL);
            if from >= written_to {
                written_to = from + canvas.write(vec2(from, y - 11.0), &event.name, COOL) + CELL.x;
            }
        }
        canvas.fill(Area::new(x_at(time) - 1.0, y, 3.0, 11.0), TEXT);
    }
}

/// Of a list with as many of its rows as fit in `most`.
fn height_of(rows: usize, most: f32) -> f32 {
    let rows = rows.min(((most - HEADING - 2.0) / ROW) as usize);
    if rows == 0 { 0.0 } else { HEADING + rows as f32 * ROW + 2.0 }
}
