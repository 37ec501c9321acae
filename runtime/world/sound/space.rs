//! Sound in space: how loud a voice is, and from which side, for a listener at the camera.
//!
//! With a `game.view` each machine has its own camera. A place then sets levels and nothing else, since the cart can tell
//! whether a voice plays, and must find the same on every machine.

use glam::DVec3;

use crate::world::camera::Camera;
use crate::world::{EntityRef, Transforms, World};

/// Within this many metres a sound comes ever less from one side, so that it doesn't flip as it passes the listener.
const NEAR: f64 = 1.0;
/// Seconds over which a loop ends when its entity has gone.
const LAST_FADE: f64 = 0.1;

/// Where a voice sounds from.
#[derive(Clone, Copy, Debug)]
pub struct Source {
    /// What it follows, for as long as that lives.
    pub entity: Option<EntityRef>,
    pub position: DVec3,
    /// The distance in metres at which it has faded to silence.
    pub range: f64,
}

/// What a source's place does to a voice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub gain: f64,
    pub pan: f64,
    /// It is as one player hears it.
    pub is_local: bool,
}

impl Placement {
    pub const NOWHERE: Self = Self { gain: 1.0, pan: 0.0, is_local: false };

    fn of(source: &Source, camera: &Camera, is_local: bool) -> Self {
        let axes = camera.axes();
        // How far back an orthographic camera stands does not show, so it listens from as far as its view is high.
        let listener = if camera.ortho { camera.target - axes.forward * camera.size } else { camera.position };
        let offset = source.position - listener.as_dvec3();
        let nearness = 1.0 - offset.length() / source.range;
        let (gain, pan) = match nearness > 0.0 {
            true => (nearness * nearness, offset.dot(axes.right.as_dvec3()) / offset.length().max(NEAR)),
            false => (0.0, 0.0),
        };
        Self { gain, pan, is_local }
    }
}

impl World {
    /// Brings the voices that have a source up to date with it and with the camera.
    pub(super) fn place_voices(&mut self) {
        let mut camera = self.mixer.listener.filter(|_| self.has_view);
        for index in 0..self.mixer.voices.len() {
            let Some(mut source) = self.mixer.voices[index].source() else { continue };
            let had_entity = source.entity.is_some();
            source.entity = source.entity.filter(|&entity| self.entities.is_alive(entity));
            source.position = source.entity.map_or(source.position, |entity| self.world_position(entity));
            let placement = Placement::of(&source, camera.get_or_insert_with(|| self.camera()), self.has_view);
            let voice = &mut self.mixer.voices[index];
            voice.set_source(source);
            voice.place(placement);
            if had_entity && source.entity.is_none() && voice.is_looped() && !voice.is_stopping() {
                voice.stop(LAST_FADE);
            }
        }
    }
}
