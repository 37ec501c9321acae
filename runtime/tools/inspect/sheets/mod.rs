//! Sheets: many labelled pictures of one model in one image.

mod machine;
mod onion;
mod ragdoll;
mod skeleton;
mod stage;

use image::RgbaImage;

use super::Inspection;
use crate::anim::Clip;
use crate::assets::figure::{Figures, Worn};
use crate::render::{RenderError, Renderer};
use crate::source::short;
use crate::tools::pictures::contact_sheet;
use stage::{Actor, Angle, SheetScene, View};

const THREE_QUARTERS: Angle = Angle(35.0, 12.0);
/// With more rows than this, a sheet has smaller pictures, in several blocks side by side.
const MOST_ROWS: usize = 16;
/// Clips or skins past this many are left off, and the sheet says so.
const MOST_SUBJECTS: usize = 256;

type Drawn = Result<RgbaImage, RenderError>;
type Cell = Option<(String, RgbaImage)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Sheet {
    /// A row for each animation, at four moments
    Poses,
    /// The model from eight sides
    Turntable,
    /// Joints and their names over the model
    Skeleton,
    /// A clip's moments overlaid, with the paths of hands and feet
    Onion,
    /// The model in each skin that fits it
    Skins,
    /// The graph of its state machine
    Machine,
    /// The capsules of its ragdoll, and a fall
    Ragdoll,
}

impl Sheet {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl Inspection {
    pub fn sheet(&self, sheet: Sheet, renderer: &mut Renderer) -> Drawn {
        let stage = &mut SheetScene { renderer, library: &self.library };
        match sheet {
            Sheet::Poses => self.poses(stage),
            Sheet::Turntable => self.turntable(stage),
            Sheet::Skeleton => skeleton::sheet(stage, &self.figure, self.actor()),
            Sheet::Onion => match &self.clip {
                Some(clip) => onion::sheet(stage, &self.figure, std::slice::from_ref(clip)),
                None if self.figure.rig.clips().is_empty() => self.poses(stage),
                None => onion::sheet(stage, &self.figure, &Vec::from_iter(self.figure.rig.clips().iter().cloned())),
            },
            Sheet::Skins => self.skins(stage),
            Sheet::Machine => machine::sheet(stage, self),
            Sheet::Ragdoll => self.ragdoll(stage),
        }
    }

    /// At rest, unless a clip was asked for.
    fn actor(&self) -> Actor {
        Actor::new(&self.figure, self.clip.as_deref(), self.time)
    }

    fn poses(&self, stage: &mut SheetScene) -> Drawn {
        let clips = self.figure.rig.clips();
        if clips.is_empty() {
            let sides =
                [0.0, 90.0, 180.0, 270.0].map(|turn| ("at rest: no animations".into(), self.actor().turned(turn)));
            return Ok(contact_sheet(&cells(stage, &sides, THREE_QUARTERS, 320)?, 4));
        }
        let shots = clips.iter().take(MOST_SUBJECTS).flat_map(|clip| {
            let shot = |time| (format!("{} {} s", clip.name, short(time)), Actor::new(&self.figure, Some(clip), time));
            moments(clip, 4).map(shot)
        });
        let height = picture_height(clips.len(), if clips.len() == 1 { 320 } else { 240 });
        Ok(in_rows(cells(stage, &shots.collect::<Vec<_>>(), THREE_QUARTERS, height)?, 4, clips.len()))
    }

    fn turntable(&self, stage: &mut SheetScene) -> Drawn {
        let sides = ["front", "front left", "left", "back left", "back", "back right", "right", "front right"];
        let shots = sides
            .into_iter()
            .zip(0u8..)
            .map(|(side, step)| (side.into(), self.actor().turned(-45.0 * f32::from(step))));
        Ok(contact_sheet(&cells(stage, &shots.collect::<Vec<_>>(), Angle(0.0, 14.0), 280)?, 4))
    }

    fn skins(&self, stage: &mut SheetScene) -> Drawn {
        let mut all: Vec<Worn> = Worn::all(&self.library.skins).collect();
        all.retain(|worn| self.figure.skins.iter().all(|own| own.name != worn.name));
        all.sort_by_key(|worn| (worn.skin.slot.is_none(), worn.skin.slot.clone()));
        let (mut figures, anim) = (Figures::default(), self.clip.as_ref().map(|clip| &clip.name));
        let dressed = all.into_iter().filter_map(|worn| {
            let label = worn.skin.slot.as_ref().map_or(worn.name.to_string(), |slot| format!("{} ({slot})", worn.name));
            let mut stack = self.figure.skins.clone();
            worn.put_on(&mut stack);
            let figure = figures.get(&self.figure.model, &stack, &self.library.models).ok()?;
            Some((
                label,
                Actor::new(&figure, anim.and_then(|name| figure.rig.clip(name)).map(|clip| &**clip), self.time),
            ))
        });
        let mut shots: Vec<_> = [(self.name.clone(), self.actor())].into_iter().chain(dressed).collect();
        let count = shots.len();
        shots.truncate(MOST_SUBJECTS);
        let columns = count.min(MOST_SUBJECTS).isqrt().max(3) + 2;
        let cells = cells(stage, &shots, THREE_QUARTERS, if count > 48 { 160 } else { 240 })?;
        Ok(contact_sheet(&with_rest_noted(cells, count), columns))
    }
}

/// Evenly through a clip. A loop's end is its start again, so that is left out.
fn moments(clip: &Clip, count: u32) -> impl Iterator<Item = f64> + use<> {
    let step = clip.shown().length / f64::from(if clip.loops() { count } else { count - 1 });
    (0..count).map(move |moment| step * f64::from(moment))
}

fn picture_height(rows: usize, usual: u32) -> u32 {
    if rows > MOST_ROWS { 150 } else { usual }
}

/// A picture of each actor, under one camera that fits them all.
fn cells(
    stage: &mut SheetScene,
    shots: &[(String, Actor)],
    angle: Angle,
    height: u32,
) -> Result<Vec<Cell>, RenderError> {
    let view = View::fit(shots.iter().flat_map(|(_, actor)| actor.points()), angle, height);
    shots.iter().map(|(label, actor)| Ok(Some((label.clone(), stage.picture(&view, actor)?)))).collect()
}

fn with_rest_noted(mut cells: Vec<Cell>, subjects: usize) -> Vec<Cell> {
    if subjects > MOST_SUBJECTS {
        cells.push(Some((format!("and {} more", subjects - MOST_SUBJECTS), RgbaImage::new(1, 1))));
    }
    cells
}

/// `columns` pictures for each of `subjects` clips.
fn in_rows(cells: Vec<Cell>, columns: usize, subjects: usize) -> RgbaImage {
    let blocks = subjects.div_ceil(MOST_ROWS).min(8);
    contact_sheet(&with_rest_noted(cells, subjects), columns * blocks)
}
