//! The game's camera. What a scene leaves unsaid is chosen to show all that exists when the scene's first tick ends.

mod lens;
#[cfg(test)]
mod tests;

pub use lens::{Axes, Camera, Frustum, aspect};

use super::{Inherited, Transforms, World};
use crate::anim::BoneMatrix;
use crate::assets::scene::view::{CameraSpec, View};
use crate::mesh::Aabb;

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
        self.scene.environment = view.environment.clone();
        self.scene.viewpoint = Viewpoint { open: Some(view.camera), ..Viewpoint::default() };
        self.effects.clear();
        self.scene.count += 1;
    }

    pub fn camera(&mut self) -> Camera {
        current(self)
    }

    /// [`Self::camera`], for a cart that may go on to change it.
    pub fn read_camera(&mut self) -> Camera {
        let camera = self.camera();
        *self.scene.viewpoint.last_read.insert(camera)
    }

    pub fn set_camera(&mut self, camera: Camera) {
        self.scene.viewpoint = Viewpoint { settled: camera, ..Viewpoint::default() };
    }

    pub fn change_camera(&mut self, change: CameraSpec) -> Result<(), String> {
        let Viewpoint { settled, open, last_read } = self.scene.viewpoint;
        if let Some(given) = open.filter(|_| last_read.is_none()) {
            self.scene.viewpoint.open = Some(change.over(given).checked()?);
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

/// The camera as it stands, with what the scene has left unsaid filled in.
pub fn current(transforms: &mut impl Transforms) -> Camera {
    let viewpoint = &transforms.world().scene.viewpoint;
    let Some(spec) = viewpoint.open else { return viewpoint.settled };
    let is_placed = spec.position.is_some() && spec.target.is_some();
    let needs_subject = !is_placed || spec.ortho == Some(true) && spec.size.is_none();
    let subject = if needs_subject { visible_bounds(transforms) } else { Aabb::default() };
    Camera::framing(subject, aspect(transforms.world().resolution), spec)
}

/// Around all that would be drawn, wherever the camera were.
fn visible_bounds(transforms: &mut impl Transforms) -> Aabb {
    let roots = transforms.world().entities.iter().filter(|(_, own)| own.parent.is_none());
    let mut pending: Vec<_> = roots.map(|(root, _)| (root, Inherited::ROOT)).collect();
    pending.reverse();
    let (mut all, mut bones) = (Aabb::EMPTY, Vec::new());
    while let Some((entity, above)) = pending.pop() {
        let Some(own) = transforms.world().entities.get(entity) else { continue };
        let Some(inherited) = above.through(own) else { continue };
        pending.extend(own.children.iter().rev().map(|&child| (child, inherited)));
        let Some(figure) = own.figure.clone() else { continue };
        let matrix = transforms.matrix(entity);
        bones.clear();
        bones.extend(transforms.bones(entity).iter().map(BoneMatrix::affine));
        let joints = figure.pieces().iter().flat_map(|piece| &piece.joints);
        let boxes = joints.map(|joint| joint.bounds.transformed(&(matrix * joint.matrix(&bones))));
        all = boxes.filter(|bounds| bounds.is_finite()).fold(all, Aabb::union);
    }
    all
}
