//! The game's camera. What a scene leaves unsaid is chosen to show all that exists when the scene's first tick ends.

mod lens;
#[cfg(test)]
mod tests;

pub use lens::{Axes, Camera, Frustum, aspect};

use super::World;
use crate::assets::view::{CameraSpec, View};

#[derive(Clone, Copy, Debug, Default)]
pub struct Viewpoint {
    settled: Camera,
    /// All that has been given, while the rest still follows what there is to see.
    open: Option<CameraSpec>,
    /// An open camera as the cart last saw it, which a change must then start from.
    last_read: Option<Camera>,
}

impl World {
    pub(super) fn enter_view(&mut self, view: &View) {
        self.environment = view.environment;
        self.viewpoint = Viewpoint { open: Some(view.camera), ..Viewpoint::default() };
        self.effects.clear();
        self.scenes_entered += 1;
    }

    pub fn camera(&mut self) -> Camera {
        let Some(spec) = self.viewpoint.open else { return self.viewpoint.settled };
        let is_placed = spec.position.is_some() && spec.target.is_some();
        let needs_subject = !is_placed || spec.ortho == Some(true) && spec.size.is_none();
        let subject = if needs_subject { self.drawn_bounds() } else { Default::default() };
        Camera::framing(subject, aspect(self.resolution), spec)
    }

    /// [`Self::camera`], for a cart that may go on to change it.
    pub fn read_camera(&mut self) -> Camera {
        let camera = self.camera();
        *self.viewpoint.last_read.insert(camera)
    }

    pub fn set_camera(&mut self, camera: Camera) {
        self.viewpoint = Viewpoint { settled: camera, ..Viewpoint::default() };
    }

    pub fn change_camera(&mut self, change: CameraSpec) -> Result<(), String> {
        let Viewpoint { settled, open, last_read } = self.viewpoint;
        if let Some(given) = open.filter(|_| last_read.is_none()) {
            self.viewpoint.open = Some(change.over(given).checked()?);
            return Ok(());
        }
        let camera = open.and(last_read).unwrap_or(settled).changed(change);
        CameraSpec { near: Some(camera.near), far: Some(camera.far), ..change }.checked()?;
        self.set_camera(camera);
        Ok(())
    }

    /// From now on the camera moves only when it is told to.
    pub fn settle_camera(&mut self) {
        let camera = self.camera();
        self.set_camera(camera);
    }
}
