//! A scenario's pictures: screenshots, their contact sheet, and goldens.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use image::{RgbaImage, imageops};
use parking_lot::Mutex;

use super::{Scenario, golden};
use crate::game::Game;
use crate::player::outputs::png::write_png;
use crate::render::Renderer;
use crate::source::disk::{folder_of, is_within};
use crate::tools::pictures::{contact_sheet, read_png};
use crate::world::hud::Hud;
use crate::world::input::Player;

/// A contact sheet shows at most this many screenshots, evenly chosen, each at most this many pixels a side.
const MOST_CELLS: usize = 64;
const CELL_SIDE: u32 = 480;

/// One renderer for all scenarios, started when the first picture is wanted.
#[derive(Default)]
pub struct SharedRenderer(OnceLock<Result<Mutex<Renderer>, String>>);

pub struct Shot {
    tick: u64,
    picture: RgbaImage,
    hud: Hud,
}

impl SharedRenderer {
    pub fn shoot(&self, game: &Game) -> Result<Shot, String> {
        let renderer = self.0.get_or_init(|| Renderer::headless().map(Mutex::new).map_err(|error| error.0));
        let frame = game.frame_for(Player::ONE).map_err(|faults| faults.to_string())?;
        let picture = renderer.as_ref()?.lock().picture(&frame);
        Ok(Shot { tick: game.world().clock.tick, picture: picture.map_err(|error| error.0)?, hud: frame.hud })
    }
}

/// Writes one scenario's pictures. An error is a file that cannot be written.
pub struct PictureWriter<'a> {
    scenario: &'a Scenario,
    cells: Vec<Option<(String, RgbaImage)>>,
    /// The files that are worth a look: the contact sheet, new goldens, and frames that failed.
    pub shown: Vec<PathBuf>,
}

impl<'a> PictureWriter<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        Self { scenario, cells: Vec::new(), shown: Vec::new() }
    }

    fn write(&self, label: &str, picture: &RgbaImage) -> Result<PathBuf, String> {
        let (file, stem) = (&self.scenario.file, self.scenario.file.file_stem().unwrap_or_default().to_string_lossy());
        let path = folder_of(file).join("out").join(format!("{}-{label}.png", stem.trim_end_matches(".scenario")));
        if !is_within(&path, folder_of(file)) {
            return Err(format!("cannot write {}: a link leads outside the scenario's folder", path.display()));
        }
        write_png(&path, picture).map(|()| path)
    }

    pub fn add_screenshot(&mut self, shot: &Shot) -> Result<(), String> {
        let Shot { tick, picture, .. } = shot;
        self.write(&tick.to_string(), picture)?;
        let all = &self.scenario.screenshots;
        if all.partition_point(|earlier| earlier < tick) % all.len().div_ceil(MOST_CELLS) == 0 {
            let shrink = picture.width().max(picture.height()).div_ceil(CELL_SIDE);
            let cell =
                imageops::thumbnail(picture, picture.width().div_ceil(shrink), picture.height().div_ceil(shrink));
            self.cells.push(Some((format!("tick {tick}"), cell)));
        }
        Ok(())
    }

    pub fn write_sheet(&mut self) -> Result<(), String> {
        if !self.cells.is_empty() {
            let columns = (self.cells.len() as f64).sqrt().ceil() as usize;
            self.shown.push(self.write("sheet", &contact_sheet(&self.cells, columns))?);
        }
        Ok(())
    }

    pub fn update_golden(&mut self, shot: &Shot, golden: &Path) -> Result<(), String> {
        let is_same = |old: RgbaImage| old == shot.picture;
        if !read_png(golden).is_ok_and(is_same) {
            write_png(golden, &shot.picture)?;
            self.shown.push(golden.into());
        }
        Ok(())
    }

    /// How the frame fails to match, if it does.
    pub fn compare(&mut self, shot: &Shot, golden: &Path) -> Result<Option<String>, String> {
        let (instead, difference) = match golden.is_file().then(|| read_png(golden)) {
            None => ("but there is no such golden".into(), None),
            Some(Err(why)) => (format!("but it cannot be used: {why}"), None),
            Some(Ok(picture)) => match golden::compare(&shot.picture, &picture, &shot.hud) {
                Some(difference) => (format!("but {}", difference.message), Some(difference.picture)),
                None => return Ok(None),
            },
        };
        let mut written = vec![self.write(&shot.tick.to_string(), &shot.picture)?];
        if let Some(difference) = difference {
            written.push(self.write(&format!("{}-difference", shot.tick), &difference)?);
        }
        let see = written.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(" and ");
        self.shown.append(&mut written);
        let golden = golden.display();
        Ok(Some(format!(
            "expected the frame to match {golden}, {instead}; see {see}, and if it is right, run with --update"
        )))
    }
}
