//! Rewinding by key, the bar that scrubs a paused game, and the progress of a replay.

use glam::{Vec2, vec2};
use web_time::Duration;

use super::Playing;
use crate::platform::bindings::{Command, KeyUse};
use crate::platform::event::{Event, MouseButton};
use crate::player::frontend::Frontend;
use crate::player::run::Run;
use crate::player::ui::{ACCENT, Area, CELL, COOL, Canvas, DIM, EDGE, PAD, ROW, TEXT, width_of};
use crate::world::hud::Align;

/// Seconds for which the key is held before it goes back further than one tick.
const HOLD: f64 = 0.2;
/// It starts at the game's own speed, and gains as much again in each second, up to this many times.
const FASTEST: f64 = 8.0;

#[derive(Default)]
pub struct Timeline {
    /// While the key is held: for how many seconds, and the ticks that are still to be taken back.
    rewinding: Option<(f64, f64)>,
    is_dragging: bool,
    /// Where the pointer or the wheel has asked to go since the last frame.
    wanted: Option<u64>,
}

impl Timeline {
    /// Whether the game is being moved through its ticks.
    pub fn is_busy(&self) -> bool {
        self.rewinding.is_some() || self.is_dragging
    }
}

/// At the foot of the canvas.
pub fn panel(canvas: Vec2) -> Area {
    let height = 2.0 * ROW + PAD;
    Area::new(PAD, canvas.y - height - PAD, canvas.x - 2.0 * PAD, height)
}

fn track(canvas: Vec2) -> Area {
    let panel = panel(canvas);
    Area::new(panel.corner.x + PAD, panel.end().y - PAD - 4.0, panel.size.x - 2.0 * PAD, 4.0)
}

impl Playing<'_> {
    pub(super) fn begin_rewind(&mut self, front: &mut Frontend) {
        let Some(run) = self.run.as_mut().filter(|_| self.load_faults.is_none()) else { return };
        // Let go of, it would only run into the fault again.
        self.on.paused |= run.fault.is_some();
        self.timeline.rewinding = Some((0.0, 0.0));
        run.go_to(run.session.tick_number().saturating_sub(1), front);
    }

    pub(super) fn shows_timeline(&self) -> bool {
        let is_still = self.on.paused || self.timeline.is_busy();
        is_still && self.load_faults.is_none() && self.run.as_ref().is_some_and(|run| run.session.has_history())
    }

    /// Says whether the event was for the timeline, and so is not for the game.
    pub(super) fn work_timeline(&mut self, front: &Frontend, event: Event) -> bool {
        let (size, is_shown) = (front.canvas().size, self.shows_timeline());
        let Some(run) = &self.run else { return false };
        let is_rewind = |key| front.controls.settings().keys.use_of(key) == Some(KeyUse::Command(Command::Rewind));
        let timeline = &mut self.timeline;
        match event {
            Event::KeyUp(key) if is_rewind(key) => timeline.rewinding = None,
            Event::Focus(false) => *timeline = Timeline::default(),
            Event::MouseDown(MouseButton::Left) if is_shown && panel(size).contains(self.pointer) => {
                timeline.is_dragging = true
            }
            Event::MouseUp(MouseButton::Left) => timeline.is_dragging = false,
            Event::Wheel(notches) if is_shown && panel(size).contains(self.pointer) => {
                let from = timeline.wanted.unwrap_or(run.session.tick_number());
                timeline.wanted = Some(from.saturating_add_signed((notches.abs().ceil() * notches.signum()) as i64));
                return true;
            }
            _ => {}
        }
        if timeline.is_dragging && matches!(event, Event::MouseDown(_) | Event::PointerAt(_)) {
            let share = ((self.pointer.x - track(size).corner.x) / track(size).size.x.max(1.0)).clamp(0.0, 1.0);
            timeline.wanted = Some((f64::from(share) * run.last_tick() as f64).round() as u64);
        }
        timeline.is_dragging && matches!(event, Event::MouseDown(_))
    }

    /// Once a frame, since a seek may take longer than the pointer's next move.
    pub(super) fn travel(&mut self, elapsed: Duration, front: &mut Frontend) {
        let Some(run) = self.run.as_mut().filter(|_| self.load_faults.is_none()) else { return };
        if let Some((held, owed)) = &mut self.timeline.rewinding {
            // A slow seek must not make the next one longer.
            let seconds = elapsed.as_secs_f64().min(0.1);
            *held += seconds;
            if *held > HOLD {
                *owed += seconds * f64::from(run.session.game.world().clock.rate) * (1.0 + *held - HOLD).min(FASTEST);
                self.timeline.wanted = Some(run.session.tick_number().saturating_sub(*owed as u64));
                *owed = owed.fract();
            }
        }
        self.timeline.wanted.take().into_iter().for_each(|tick| run.go_to(tick, front));
        if run.replay_goal().is_some() {
            run.replay_some(front);
        }
        self.on.paused |= std::mem::take(&mut run.wants_pause);
    }
}

/// Minutes and seconds.
fn clock(tick: u64, rate: u32) -> String {
    let tenths = tick * 10 / u64::from(rate);
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

/// A line of words over a track that is filled up to `tick` of `last`.
fn draw_bar(canvas: &mut Canvas, [tick, last]: [u64; 2], words: &str, hint: &str) -> Vec2 {
    let (panel, track) = (panel(canvas.size), track(canvas.size));
    let (top, filled) = (panel.corner.y + 4.0, (track.size.x as f64 * tick as f64 / last.max(1) as f64) as f32);
    canvas.panel(panel);
    if canvas.write(vec2(track.corner.x, top), words, TEXT) + width_of(hint) + 2.0 * CELL.x <= track.size.x {
        canvas.write_aligned(vec2(track.end().x, top), hint, DIM, Align::Right);
    }
    canvas.fill(track, EDGE);
    canvas.fill(Area { size: track.size.with_x(filled), ..track }, COOL);
    vec2(track.corner.x + filled, track.center().y)
}

pub fn draw(canvas: &mut Canvas, run: &Run, front: &Frontend) {
    let (tick, last, rate) = (run.session.tick_number(), run.last_tick(), run.session.game.world().clock.rate);
    let [back, on, play] = [Command::Rewind, Command::Step, Command::Pause].map(|it| front.keys_for(it));
    let words = format!("{} of {}", clock(tick, rate), clock(last, rate));
    let head = draw_bar(canvas, [tick, last], &words, &format!("{back} back  {on} on  {play} play"));
    canvas.fill(Area::around(head, vec2(3.0, 10.0)), ACCENT);
}

pub fn draw_replay(canvas: &mut Canvas, tick: u64, goal: u64, front: &Frontend) {
    let [stop, restart] = [Command::Leave, Command::Restart].map(|it| front.keys_for(it));
    draw_bar(canvas, [tick, goal], &format!("replaying {tick} of {goal}"), &format!("{stop} stop  {restart} from 0"));
}
