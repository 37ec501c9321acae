//! Finds the entities that may be in view, by balls that hold them in any pose, so that no other need be posed.

use glam::Vec3;

use super::{ContactShadow, Frame};
use crate::mesh::Aabb;
use crate::world::camera::{Camera, Frustum};
use crate::world::{EntityRef, Inherited, World};

pub struct Sight {
    eye: Vec3,
    pub view: Frustum,
    /// The part of the view in which the sun's shadows fall, and the way that its light travels.
    shade: Option<(Frustum, Vec3)>,
}

impl Sight {
    pub fn new(frame: &Frame) -> Self {
        let (camera, aspect) = (frame.camera, frame.aspect());
        let shade = frame.shadow_distance().map(|distance| {
            let shaded = Camera { far: distance.max(camera.near * 2.0), ..camera };
            (Frustum::new(&shaded, aspect), -frame.environment.sun.toward())
        });
        Self { eye: camera.position, view: Frustum::new(&camera, aspect), shade }
    }

    pub fn may_see_shadow_of(&self, bounds: Aabb) -> bool {
        self.shade.is_some_and(|(shaded, light)| shaded.touches_swept(bounds, light))
    }

    fn may_see(&self, center: Vec3, radius: f32) -> bool {
        !radius.is_finite()
            || self.view.touches_ball(center, radius)
            || self.may_see_shadow_of(Aabb::new(center - radius, center + radius))
    }
}

/// An entity whose figure or contact shadow may be in view.
#[derive(Clone, Copy)]
pub struct Sighting {
    pub entity: EntityRef,
    pub inherited: Inherited,
    /// False when only the contact shadow may be.
    pub may_show: bool,
}

/// A frame of reference as far as it is known without posing.
#[derive(Clone, Copy)]
struct Whereabouts {
    /// Its origin is within `radius` of `center`.
    center: Vec3,
    radius: f32,
    /// It makes nothing longer by more than this.
    stretch: f32,
}

impl World {
    /// Parents come before their children. With no `sight`, everything that isn't hidden may show.
    pub(super) fn scout(&mut self, sight: Option<&Sight>) -> Vec<Sighting> {
        let roots = self.entities.iter().filter(|(_, body)| body.parent().is_none()).map(|(root, _)| root);
        let (mut found, mut pending) = (Vec::new(), Vec::new());
        for root in roots.collect::<Vec<_>>() {
            pending.push((root, Inherited::ROOT, Whereabouts { center: Vec3::ZERO, radius: 0.0, stretch: 1.0 }));
            while let Some((entity, above, parent)) = pending.pop() {
                let Some(inherited) = self.entities.get(entity).and_then(|body| above.through(body)) else { continue };
                let own = self.whereabouts(entity, parent);
                let (bones, body) = (self.bone_whereabouts(entity, own), &self.entities[entity]);
                let may_show = body.figure.as_ref().is_some_and(|figure| {
                    let is_near = |sight: &Sight| {
                        let farthest = figure.model.draw_distance.unwrap_or(f32::INFINITY);
                        sight.eye.distance(own.center) <= farthest + own.radius
                    };
                    sight.is_none_or(|sight| {
                        is_near(sight) && (body.marks.was_seen || sight.may_see(own.center, bones.radius))
                    })
                });
                let shadow = body.look.shadow;
                let may_shade = |sight: &Sight| {
                    let is_drawn =
                        may_show || body.figure.as_ref().is_none_or(|figure| figure.model.draw_distance.is_none());
                    is_drawn
                        && sight.view.touches_ball(own.center, bones.radius + shadow + ContactShadow::reach_of(shadow))
                };
                if may_show || shadow > 0.0 && sight.is_some_and(may_shade) {
                    found.push(Sighting { entity, inherited, may_show });
                }
                let frame_of = |child: EntityRef| if self.entities[child].bone().is_some() { bones } else { own };
                pending.extend(body.children().iter().rev().map(|&child| (child, inherited, frame_of(child))));
            }
        }
        found
    }

    fn whereabouts(&mut self, entity: EntityRef, parent: Whereabouts) -> Whereabouts {
        let body = &self.entities[entity];
        let stretch = parent.stretch * body.transform().scale.abs().max_element() as f32;
        if parent.radius == 0.0 && body.bone().is_none() {
            return Whereabouts { center: self.matrix(entity).translation.into(), radius: 0.0, stretch };
        }
        let radius = parent.radius + parent.stretch * body.transform().position.length() as f32;
        Whereabouts { center: parent.center, radius: radius.max(f32::MIN_POSITIVE), stretch }
    }

    /// Holds all that the entity draws, and the frame of every one of its bones.
    fn bone_whereabouts(&self, entity: EntityRef, own: Whereabouts) -> Whereabouts {
        let radius = self.pose_radius(entity).map_or(f32::INFINITY, |radius| own.radius + own.stretch * radius);
        Whereabouts { center: own.center, radius, stretch: own.stretch * self.pose_stretch(entity) }
    }
}
