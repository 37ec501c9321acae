//! The editor's state, and what each key, click and drag does to it.

use std::time::Duration;

use glam::Vec2;

use super::actions::Action;
use super::labels;
use super::orbit::Orbit;
use super::panels::{Panels, Switches};
use super::stage::{Choices, Preview, TICK_RATE};
use crate::assets::Library;
use crate::frame::Frame;
use crate::platform::event::{Event, MouseButton, TouchPhase};
use crate::platform::{Pace, Window};
use crate::player::ui::Canvas;
use crate::source::Faults;
use crate::world::camera::aspect;

/// Seconds for which a clip that doesn't loop holds its end, before it plays again.
const ENCORE_AFTER: f64 = 0.6;

#[derive(Clone, Copy)]
enum Drag {
    Turn,
    Pan,
    Scrub,
}

pub struct Editor {
    library: Library,
    stage: Preview,
    orbit: Orbit,
    panels: Panels,
    pub on: Switches,
    drag: Option<Drag>,
    pace: Pace,
    /// Seconds that the playhead has waited at the clip's end.
    waited: f64,
    /// The window's width over its height.
    aspect: f32,
}

impl Editor {
    pub fn new(library: Library, model: &str, window: &Window) -> Result<Self, Faults> {
        let (stage, aspect) = (first_look(&library, model)?, aspect(window.overlay_size().into()));
        let (orbit, on) = (Orbit::around(stage.bounds, aspect), Switches { playing: true, ..Switches::default() });
        Ok(Self {
            library,
            stage,
            orbit,
            panels: Panels::default(),
            on,
            drag: None,
            pace: Pace::default(),
            waited: 0.0,
            aspect,
        })
    }

    /// Takes new assets, and keeps the view and all choices that still apply.
    pub fn reload(&mut self, library: Library) -> Result<(), Faults> {
        self.stage = Preview::new(&library, &self.stage.model, self.stage.choices.clone())?;
        self.library = library;
        Ok(())
    }

    /// All that is chosen, such as `hero: wave at 0.50 s + cape + hat, face:smile`.
    pub fn title(&self) -> String {
        let Choices { clip, time, skins, swaps } = &self.stage.choices;
        let moment = if self.on.playing || clip.is_none() { String::new() } else { format!(" at {time:.2} s") };
        let skins: String = skins.iter().flat_map(|skin| [" + ", skin]).collect();
        let swaps: String = swaps.iter().flat_map(|(part, variant)| [", ", part, ":", variant]).collect();
        format!("{}: {}{moment}{skins}{swaps}", self.stage.model, clip.as_deref().unwrap_or("rest"))
    }

    pub fn handle(&mut self, event: Event, window: &Window) -> Result<(), Faults> {
        self.aspect = aspect(window.overlay_size().into());
        match event {
            Event::KeyDown(key) => return Action::of_key(key).map_or(Ok(()), |action| self.act(action)),
            Event::KeyRepeat(key) => {
                return Action::of_key(key).filter(|it| it.repeats()).map_or(Ok(()), |it| self.act(it));
            }
            Event::PointerAt(at) | Event::Touch { phase: TouchPhase::Moved, at, .. } => {
                self.move_pointer(window.to_overlay(at), window.overlay_size().y as f32);
            }
            Event::Touch { phase: TouchPhase::Began, at, .. } => {
                self.panels.pointer = window.to_overlay(at);
                return self.press();
            }
            Event::MouseDown(MouseButton::Left) => return self.press(),
            Event::MouseDown(_) => self.drag = Some(Drag::Pan),
            Event::MouseUp(_) | Event::Touch { .. } | Event::Focus(false) => self.drag = None,
            Event::Wheel(notches) if !self.panels.scroll(notches) => self.orbit.zoom(notches as f32),
            _ => {}
        }
        Ok(())
    }

    fn press(&mut self) -> Result<(), Faults> {
        match self.panels.under_pointer() {
            _ if self.on.help => self.on.help = false,
            Some(action) => return action.map_or(Ok(()), |action| self.act(action)),
            None => self.drag = Some(Drag::Turn),
        }
        Ok(())
    }

    fn move_pointer(&mut self, to: Vec2, view_height: f32) {
        let by = to - std::mem::replace(&mut self.panels.pointer, to);
        match self.drag {
            Some(Drag::Turn) => self.orbit.turn(by),
            Some(Drag::Pan) => self.orbit.pan(by / view_height),
            Some(Drag::Scrub) => self.scrub(),
            None => {}
        }
    }

    fn scrub(&mut self) {
        self.pause_at(self.panels.along_track() * self.stage.length());
    }

    fn pause_at(&mut self, time: f64) {
        (self.on.playing, self.stage.choices.time) = (false, time.clamp(0.0, self.stage.length()));
    }

    fn act(&mut self, action: Action) -> Result<(), Faults> {
        let (figure, mut skins) = (self.stage.figure.clone(), self.stage.choices.skins.clone());
        match action {
            Action::PickClip(at) => {
                let clip = at.and_then(|at| figure.rig.clip_names().nth(at)).map(String::from);
                (self.stage.choices.clip, self.stage.choices.time, self.waited) = (clip, 0.0, 0.0);
            }
            Action::NextClip(by) => {
                let now = figure.rig.clip_names().position(|name| self.stage.choices.clip.as_deref() == Some(name));
                let row = step_round(now.map_or(0, |at| at + 1), by, figure.rig.clips().len() + 1);
                self.act(Action::PickClip(row.checked_sub(1)))?;
            }
            Action::PlayOrPause => self.on.playing ^= true,
            Action::Step(ticks) => self.pause_at(((self.stage.choices.time * TICK_RATE).round() + ticks) / TICK_RATE),
            Action::Rewind => self.pause_at(0.0),
            Action::Scrub => {
                self.drag = Some(Drag::Scrub);
                self.scrub();
            }
            Action::ToggleSkin(at) => match self.stage.wardrobe.get(at).map(|(worn, _)| worn.name.to_string()) {
                Some(name) if skins.contains(&name) => self.stage.dress(|world, it| world.remove_skin(it, &name))?,
                Some(name) => self.stage.dress(|world, it| world.add_skin(it, &name))?,
                None => {}
            },
            Action::Raise(at) if at + 1 < skins.len() => {
                skins.swap(at, at + 1);
                self.stage.dress(|world, it| world.set_skins(it, &skins))?;
            }
            Action::Raise(_) => {}
            Action::Randomise if self.stage.wardrobe.iter().all(|(worn, _)| worn.skin.slot.is_none()) => {
                return Err("random skins are one from each slot, and no skin has a \"slot\"".into());
            }
            Action::Randomise => {
                self.stage.dress(|world, it| world.random_skins(it, |count| fastrand::usize(..count)))?
            }
            Action::Undress => self.stage.dress(|world, it| world.set_skins(it, &skins[..0]))?,
            Action::NextVariant(part) => self.stage.next_variant(part)?,
            Action::NextVariants => (0..figure.parts.len()).try_for_each(|part| self.stage.next_variant(part))?,
            Action::NextModel(by) => self.next_model(by)?,
            Action::Bones => self.on.bones ^= true,
            Action::PartNames => self.on.part_names ^= true,
            Action::Panels => self.on.hides_panels ^= true,
            Action::Reframe => self.orbit = Orbit::around(self.stage.bounds, self.aspect),
            Action::Help => self.on.help ^= true,
        }
        Ok(())
    }

    fn next_model(&mut self, by: isize) -> Result<(), Faults> {
        let models = &self.library.models;
        let names: Vec<&str> = models.names().into_iter().filter(|name| models.get(name).is_ok()).collect();
        let id = self.stage.figure.model.id;
        let now = names.iter().position(|name| models.get(name).is_ok_and(|model| model.id == id)).unwrap_or(0);
        if let Some(name) = names.get(step_round(now, by, names.len())) {
            self.stage = first_look(&self.library, name)?;
        }
        self.act(Action::Reframe)
    }

    pub fn pass(&mut self, elapsed: Duration) -> Result<(), Faults> {
        let (length, loops) = (self.stage.length(), self.stage.clip().is_some_and(|clip| clip.loops()));
        let mut time = self.stage.choices.time;
        if self.on.playing {
            let lap = if loops { length } else { length + ENCORE_AFTER };
            time = (time + self.waited + elapsed.as_secs_f64()) % lap.max(1e-9);
        }
        (self.stage.choices.time, self.waited) = (time.min(length), (time - length).max(0.0));
        self.pace.pass(elapsed, TICK_RATE);
        self.stage.advance(self.pace.take_ticks())
    }

    pub fn frame(&self, size: [u32; 2]) -> Frame {
        self.stage.frame(&self.orbit, size)
    }

    pub fn draw(&mut self, canvas: &mut Canvas) {
        let (camera, figure, (pose, variants)) = (self.orbit.camera(), &self.stage.figure, self.stage.pose());
        let mut names = if self.on.bones { labels::skeleton(canvas, &camera, figure, &pose) } else { Vec::new() };
        if self.on.part_names {
            names.extend(labels::parts(canvas, &camera, figure, &pose, &variants));
        }
        labels::write(canvas, names, Panels::free_area(canvas.size), self.panels.pointer);
        self.panels.draw(canvas, &self.stage, self.on);
    }
}

/// The bare model, playing `idle` if it has one, else its first clip.
fn first_look(library: &Library, model: &str) -> Result<Preview, Faults> {
    let rig = &library.models.get(model)?.rig;
    let clip = rig.clip("idle").or(rig.clips().first()).map(|clip| clip.name.to_string());
    Preview::new(library, model, Choices { clip, ..Choices::default() })
}

fn step_round(at: usize, by: isize, count: usize) -> usize {
    (at as isize + by).rem_euclid(count.max(1) as isize) as usize
}
