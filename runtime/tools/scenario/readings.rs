//! What an expectation can read apart from entities: the camera, saves and the HUD's text.

use std::str::FromStr;

use glam::Vec3;
use serde_json::{Value, json};

use super::path::Kind;
use crate::game::Game;
use crate::saves::{SaveError, check_slot};
use crate::source::{as_written, composed, schema, suggest};
use crate::world::World;
use crate::world::camera::Camera;

/// The texts of the HUD that a failure lists.
const MOST_TEXTS_SHOWN: usize = 12;

type CameraReader = fn(&Camera) -> Value;

const CAMERA_PATHS: &[(&str, Kind, CameraReader)] = &[
    ("position", Kind::Vector, |camera| vector(camera.position)),
    ("position.x", Kind::Number, |camera| number(camera.position.x)),
    ("position.y", Kind::Number, |camera| number(camera.position.y)),
    ("position.z", Kind::Number, |camera| number(camera.position.z)),
    ("target", Kind::Vector, |camera| vector(camera.target)),
    ("target.x", Kind::Number, |camera| number(camera.target.x)),
    ("target.y", Kind::Number, |camera| number(camera.target.y)),
    ("target.z", Kind::Number, |camera| number(camera.target.z)),
    ("fov", Kind::Number, |camera| number(camera.fov)),
    ("ortho", Kind::Flag, |camera| camera.ortho.into()),
    ("size", Kind::Number, |camera| number(camera.size)),
    ("near", Kind::Number, |camera| number(camera.near)),
    ("far", Kind::Number, |camera| number(camera.far)),
];

fn number(number: f32) -> Value {
    as_written(number).into()
}

fn vector(vector: Vec3) -> Value {
    json!(vector.to_array().map(as_written))
}

#[derive(Clone, Copy, Debug)]
pub struct CameraPath {
    pub text: &'static str,
    pub kind: Kind,
    read: CameraReader,
}

impl FromStr for CameraPath {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let unknown = || format!("the camera has no {text:?}{}", suggest(text, CAMERA_PATHS.iter().map(|path| path.0)));
        let &(text, kind, read) = CAMERA_PATHS.iter().find(|path| path.0 == text).ok_or_else(unknown)?;
        Ok(Self { text, kind, read })
    }
}

impl CameraPath {
    pub fn schema() -> Value {
        schema::words(CAMERA_PATHS.iter().map(|path| path.0))
    }

    pub fn read(&self, game: &Game) -> Value {
        (self.read)(&game.world_mut().camera())
    }
}

/// A slot, and the keys that lead into its table, with dots between them.
#[derive(Clone, Debug)]
pub struct SavePath(pub String);

impl FromStr for SavePath {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.split('.').any(str::is_empty) {
            return Err("write a slot and its keys with one dot between each two, as in \"game.coins\"".into());
        }
        let path = Self(text.into());
        check_slot(path.first_word())?;
        Ok(path)
    }
}

impl SavePath {
    pub fn first_word(&self) -> &str {
        self.0.split('.').next().unwrap_or_default()
    }

    /// The value, or why there is none. A slot alone that holds no save is null.
    pub fn read(&self, game: &Game) -> Result<Value, String> {
        // A slot's name may have dots too, so the longest that holds a save is taken.
        let ends = self.0.match_indices('.').map(|(at, _)| at).chain([self.0.len()]);
        for end in ends.rev().filter(|&end| check_slot(&self.0[..end]).is_ok()) {
            let save = game.script.saves_mut().read(&self.0[..end]);
            if let Some(save) = save.map_err(SaveError::into_message)? {
                return self.within(&save, end);
            }
        }
        if self.0.contains('.') { Err(format!("nothing is saved in {:?}", self.first_word())) } else { Ok(Value::Null) }
    }

    /// Follows the keys after the first `end` bytes.
    fn within(&self, mut value: &Value, mut end: usize) -> Result<Value, String> {
        for key in self.0[end..].split('.').skip(1) {
            let item = key.parse::<usize>().ok().and_then(|number| value.get(number.checked_sub(1)?));
            let known = || value.as_object().map(|fields| suggest(key, fields.keys())).unwrap_or_default();
            let found = item.or_else(|| value.get(key)).or_else(|| value.get(format!("[{key}]")));
            value = found.ok_or_else(|| format!("{} has no key {key:?}{}", &self.0[..end], known()))?;
            end += 1 + key.len();
        }
        Ok(value.clone())
    }
}

#[derive(Clone, Debug)]
pub struct HudCheck {
    pub text: String,
    pub is_wanted: bool,
}

impl HudCheck {
    pub fn judge(&self, world: &World) -> Result<(), String> {
        let text = composed(&self.text);
        match (self.is_wanted, world.hud.texts().find(|drawn| has_words(&composed(drawn), &text))) {
            (true, Some(_)) | (false, None) => Ok(()),
            (false, Some(drawn)) => Err(format!("expected the HUD not to show {text:?}, found {}", quoted(drawn))),
            (true, None) => {
                let mut drawn: Vec<String> = world.hud.texts().map(quoted).collect();
                drawn.dedup();
                drawn.splice(MOST_TEXTS_SHOWN.min(drawn.len()).., (drawn.len() > MOST_TEXTS_SHOWN).then(|| "…".into()));
                let found = if drawn.is_empty() { "no text".into() } else { drawn.join(", ") };
                Err(format!("expected the HUD to show {text:?}, found {found}"))
            }
        }
    }
}

fn quoted(text: &str) -> String {
    format!("{:?}", format!("{text:.80}"))
}

/// Whether `part` is in `text` without cutting a word or a number, so that "Score 1" is not in "Score 10". Scripts with
/// no capitals may have no spaces either, and can be cut anywhere.
fn has_words(text: &str, part: &str) -> bool {
    let is_in_word = |letter: char| letter.is_lowercase() || letter.is_uppercase() || letter.is_numeric();
    let joins = |before: &str, after: &str| before.ends_with(is_in_word) && after.starts_with(is_in_word);
    let is_whole = |at: usize| !joins(&text[..at], part) && !joins(part, &text[at + part.len()..]);
    text.char_indices().any(|(at, _)| text[at..].starts_with(part) && is_whole(at))
}
