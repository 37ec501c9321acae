//! What the window's keys lay over a game: the list of keys, timings and counts, bones and hitboxes.

use glam::{Vec2, Vec3, vec2};
use web_time::{Duration, Instant};

use super::notices::{self, KeyList};
use super::ui::{ACCENT, Area, CELL, COOL, Canvas, DIM, PAD, ROW, TEXT};
use crate::assets::color::Color;
use crate::frame::{Frame, Line};
use crate::game::{Game, Stage};
use crate::platform::bindings::{COMMANDS, Command, KeyUse};
use crate::platform::{Settings, storage};
use crate::render::Stats;
use crate::world::Inherited;
use crate::world::camera::Frustum;
use crate::world::hud::Align;
use crate::world::input::Player;
use crate::world::nav::Stroke;
use crate::world::physics::Outlined;
use crate::world::{Transforms, World};

const HITBOX: Color = Color::rgb(0x6dff8a);
const MESH: Color = Color::rgb(0x35d6e8);
const ROUTE: Color = Color::rgb(0xffe45c);
const SHORT_ROUTE: Color = Color::rgb(0xff5c5c);

/// The list of keys. A cart with many buttons needs more than one page of it.
pub fn key_pages(window: Vec2, settings: &Settings) -> Vec<Vec<KeyList<'_>>> {
    let row = |purpose, what| Some((settings.keys.describe(purpose), what)).filter(|(keys, _)| !keys.is_empty());
    let cart = &settings.buttons;
    let what = |button| cart.given_label(button).unwrap_or_else(|| cart.name(button));
    let buttons: Vec<_> = cart.all().filter_map(|it| row(KeyUse::Button(Player::ONE, it), what(it))).collect();
    let commands = COMMANDS.iter().filter_map(|&(_, command, _, what)| row(KeyUse::Command(command), what));
    // The heading and the footnote take about six rows.
    let columns = buttons.chunks(((window.y / ROW) as usize).saturating_sub(6).max(12));
    let mut lists: Vec<_> = columns.map(|rows| ("BUTTONS", rows.to_vec())).collect();
    lists.push(("CONSOLE", commands.collect()));
    notices::key_pages(window, lists)
}

pub fn keys(canvas: &mut Canvas, settings: &Settings, page: usize) {
    let pages = key_pages(canvas.size, settings);
    let footnote = match page + 1 < pages.len() {
        true => Some(format!("{} shows more", settings.keys.describe(KeyUse::Command(Command::Help)))),
        false => storage::shared_settings_file().map(|path| format!("Change them in {}", path.display())),
    };
    notices::key_screen(canvas, &pages[page.min(pages.len() - 1)], &footnote.unwrap_or_default());
}

/// Adds each skeleton that is in view, the box by which each entity touches others, and bodies' shapes and joints.
pub fn add_bones_and_hitboxes(frame: &mut Frame, world: &mut World) {
    for entity in world.entities.refs() {
        if let Some(bounds) = world.local_box(entity).filter(|_| world.entities[entity].body().is_none()) {
            let color = if world.entities[entity].hitbox().is_some() { HITBOX } else { COOL.with_alpha(110) };
            frame.add_box(bounds, &world.matrix(entity), color);
        }
    }
    add_routes(frame, world);
    world.outline_physics(&mut |from, to, kind| {
        let color = Color::rgb(match kind {
            Outlined::Awake => 0xffa53d,
            Outlined::Asleep => 0x7d8cb8,
            Outlined::Sensor => 0xe06dff,
            Outlined::Moved => 0x5fe3e3,
            Outlined::Joint => 0xff5a6e,
        });
        frame.lines.push(Line { from, to, color, on_top: true });
    });
    let frustum = Frustum::new(&frame.camera, frame.aspect());
    for entity in world.entities.refs() {
        let is_shown = Inherited::along_chain(&world.entities, entity).is_some();
        let Some(figure) = world.entities[entity].figure.clone().filter(|_| is_shown) else { continue };
        let matrix = world.matrix(entity);
        let scale = (0..3).map(|axis| matrix.matrix3.col(axis).length()).fold(0.0, f32::max);
        if world
            .pose_radius(entity)
            .is_some_and(|radius| !frustum.touches_ball(matrix.translation.into(), scale * radius))
        {
            continue;
        }
        let bones = world.bones(entity);
        let joint = |bone: usize| matrix.transform_point3(bones[bone].affine().translation.into());
        let arm = scale * figure.model.bounds.size().max_element() / 70.0;
        for (index, bone) in figure.rig.skeleton.bones().iter().enumerate() {
            let at = joint(index);
            let limb = bone.parent.map(|parent| (joint(parent), at, ACCENT));
            let cross = Vec3::AXES.map(|axis| (at - axis * arm, at + axis * arm, Color::WHITE));
            let lines = limb.into_iter().chain(cross);
            frame.lines.extend(lines.map(|(from, to, color)| Line { from, to, color, on_top: true }));
        }
    }
}

/// Adds the routes that are in use, and the navigation mesh around them.
fn add_routes(frame: &mut Frame, world: &mut World) {
    for (ends, stroke) in world.navigation_lines(frame.camera.position.into()) {
        let (color, on_top) = match stroke {
            Stroke::Rim => (MESH, false),
            Stroke::Seam => (MESH.with_alpha(28), false),
            Stroke::Route => (ROUTE, true),
            Stroke::ShortRoute => (SHORT_ROUTE, true),
        };
        frame.lines.push(Line { from: ends[0].as_vec3(), to: ends[1].as_vec3(), color, on_top });
    }
}

#[derive(Clone, Copy, Default)]
struct Totals {
    ticks: u32,
    frames: u32,
    /// In the order of [`Stage`].
    stages: [Duration; 3],
    drawing: Duration,
    span: Duration,
}

/// Means over half a second, which can be read as they change.
pub struct Timings {
    since: Instant,
    counting: Totals,
    shown: Totals,
    stats: Stats,
}

impl Default for Timings {
    fn default() -> Self {
        Self { since: Instant::now(), counting: Totals::default(), shown: Totals::default(), stats: Stats::default() }
    }
}

impl Timings {
    /// `tick` is given what to call as each stage begins.
    pub fn time_tick<T>(&mut self, tick: impl FnOnce(&mut dyn FnMut(Stage)) -> T) -> T {
        let (mut stage, mut since) = (Stage::World, Instant::now());
        let mut begin = |next| {
            let now = Instant::now();
            self.counting.stages[std::mem::replace(&mut stage, next) as usize] +=
                now - std::mem::replace(&mut since, now);
        };
        let outcome = tick(&mut begin);
        begin(Stage::World);
        self.counting.ticks += 1;
        outcome
    }

    pub fn note_frame(&mut self, drawing: Duration, stats: Stats) {
        (self.counting.frames, self.stats) = (self.counting.frames + 1, stats);
        (self.counting.drawing, self.counting.span) = (self.counting.drawing + drawing, self.since.elapsed());
        if self.counting.span >= Duration::from_millis(500) {
            (self.shown, self.since) = (std::mem::take(&mut self.counting), Instant::now());
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, game: &Game) {
        let (totals, world) = (self.shown, game.world());
        let rate = |count: u32| format!("{:.0}", f64::from(count) / totals.span.as_secs_f64().max(1e-3));
        let each = |time: Duration, count: u32| format!("{:.2} ms", time.as_secs_f64() * 1e3 / f64::from(count.max(1)));
        let stage = |stage: Stage| each(totals.stages[stage as usize], totals.ticks);
        let rows = [
            ("frames/s", rate(totals.frames)),
            ("ticks/s", rate(totals.ticks)),
            ("script", stage(Stage::Script)),
            ("animation", stage(Stage::Animation)),
            ("world", stage(Stage::World)),
            ("draw+show", each(totals.drawing, totals.frames)),
            ("entities", world.entities.count().to_string()),
            ("triangles", self.stats.triangles.to_string()),
            ("bones", self.stats.bones.to_string()),
            ("draw calls", self.stats.draw_calls.to_string()),
            ("Lua memory", format!("{:.1} MiB", game.script.memory_bytes() as f64 / f64::from(1 << 20))),
            ("tick", world.clock.tick.to_string()),
            ("seed", world.seed.to_string()),
        ];
        let area = Area::new(PAD + 4.0, PAD + 4.0, 20.0 * CELL.x, rows.len() as f32 * ROW - 2.0);
        canvas.panel(area.grown(4.0));
        for (row, (name, value)) in rows.iter().enumerate() {
            let at = area.corner + vec2(0.0, row as f32 * ROW);
            canvas.write(at, name, DIM);
            canvas.write_aligned(at + vec2(area.size.x, 0.0), value, TEXT, Align::Right);
        }
    }
}
