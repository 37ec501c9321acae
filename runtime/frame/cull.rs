//! Coarse frustum culling, by bounding spheres that hold an entity in any pose, so that no other need be posed.

use glam::Vec3;

use super::crowd::Members;
use super::transform_cache::WorldView;
use super::{ContactShadow, Frame};
use crate::mesh::Aabb;
use crate::world::camera::{Camera, Frustum};
use crate::world::{Entity, EntityRef, Inherited, Transforms, World};

/// What things are culled against, in the world's space.
pub struct Culler {
    eye: Vec3,
    pub frustum: Frustum,
    /// The part of the view in which the sun's shadows fall, and the way that its light travels.
    shadow_volume: Option<(Frustum, Vec3)>,
}

/// An entity whose figure or contact shadow may be in view.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub entity: EntityRef,
    pub inherited: Inherited,
    /// False when only the contact shadow may be.
    pub may_show: bool,
    /// How far from the camera its nearest point is at least, and the most that it enlarges its model.
    pub distance: f32,
    pub scale: f32,
}

/// The entities that were in view when they were last drawn: by slot, the id of each.
#[derive(Default)]
pub struct LastVisible(Vec<u64>);

/// What is known of a coordinate space without posing anything.
#[derive(Clone, Copy)]
struct SpaceBounds {
    /// Its origin is within `radius` of `center`, in the world.
    center: Vec3,
    radius: f32,
    /// It makes nothing longer by more than this.
    max_scale: f32,
}

impl Culler {
    pub fn new(frame: &Frame, &camera: &Camera) -> Self {
        let aspect = frame.aspect();
        let shadow_volume = frame.shadow_distance(&camera).map(|distance| {
            let shaded = Camera { far: distance.max(camera.near * 2.0), ..camera };
            (Frustum::new(&shaded, aspect), -frame.environment.sun.toward())
        });
        Self { eye: camera.position, frustum: Frustum::new(&camera, aspect), shadow_volume }
    }

    pub fn may_see_shadow_of(&self, bounds: Aabb) -> bool {
        self.shadow_volume.is_some_and(|(shaded, light)| shaded.touches_swept(bounds, light))
    }

    /// Those that the crowd doesn't draw. Parents come before their children.
    pub fn candidates(&self, view: &mut WorldView, last_visible: &LastVisible, crowd: &Members) -> Vec<Candidate> {
        let world = view.world;
        let (mut found, mut pending) = (Vec::new(), Vec::new());
        let all_roots =
            || world.entities.iter().filter(|(_, own)| own.parent().is_none()).map(|(root, _)| root).collect();
        for root in crowd.other_roots().map_or_else(all_roots, Vec::from_iter) {
            pending.push((root, Inherited::ROOT, SpaceBounds::WORLD));
            while let Some((entity, above, parent_space)) = pending.pop() {
                let Some(own) = world.entities.get(entity) else { continue };
                let Some(inherited) = above.through(own) else { continue };
                let space = parent_space.of_child(view, entity, own);
                let bones = space.of_bones(world, entity);
                let may_show = self.is_within_draw_distance(own, space)
                    && (last_visible.contains(entity) || self.may_see(bones.center, bones.radius));
                if may_show || self.may_see_contact_shadow(own, bones) {
                    let distance = self.eye.distance(bones.center) - bones.radius;
                    found.push(Candidate { entity, inherited, may_show, distance, scale: space.max_scale });
                }
                if crowd.draws_all_children(entity, own.children().len()) {
                    continue;
                }
                for &child in own.children().iter().rev().filter(|&&child| !crowd.draws(child)) {
                    let is_rider = world.entities[child].bone().is_some();
                    pending.push((child, inherited, if is_rider { bones } else { space }));
                }
            }
        }
        found
    }

    /// False for an entity with no figure.
    fn is_within_draw_distance(&self, entity: &Entity, space: SpaceBounds) -> bool {
        entity.figure.as_ref().is_some_and(|figure| {
            self.eye.distance(space.center) <= figure.model.draw_distance.unwrap_or(f32::INFINITY) + space.radius
        })
    }

    fn may_see(&self, center: Vec3, radius: f32) -> bool {
        !radius.is_finite()
            || self.frustum.touches_ball(center, radius)
            || self.may_see_shadow_of(Aabb::new(center - radius, center + radius))
    }

    /// Of an entity whose figure is culled. With a draw distance, the shadow goes when the figure does.
    fn may_see_contact_shadow(&self, entity: &Entity, bones: SpaceBounds) -> bool {
        let shadow = entity.look.shadow;
        shadow > 0.0
            && entity.figure.as_ref().is_none_or(|figure| figure.model.draw_distance.is_none())
            && self.frustum.touches_ball(bones.center, bones.radius + shadow + ContactShadow::reach_of(shadow))
    }
}

impl LastVisible {
    pub fn contains(&self, entity: EntityRef) -> bool {
        self.0.get(entity.slot as usize) == Some(&entity.id)
    }

    pub fn set(&mut self, entity: EntityRef, is_visible: bool) {
        let slot = entity.slot as usize;
        if self.0.len() <= slot {
            self.0.resize(slot + 1, 0);
        }
        self.0[slot] = if is_visible { entity.id } else { 0 };
    }
}

impl SpaceBounds {
    const WORLD: Self = Self { center: Vec3::ZERO, radius: 0.0, max_scale: 1.0 };

    /// The space of an entity whose transform is relative to this one.
    fn of_child(self, view: &mut WorldView, entity: EntityRef, own: &Entity) -> Self {
        let transform = own.transform();
        let max_scale = self.max_scale * transform.scale.abs().max_element() as f32;
        if self.radius == 0.0 && own.bone().is_none() {
            // A root that is culled never needs its matrix.
            let center = match own.parent() {
                None => transform.position.as_vec3(),
                Some(_) => view.matrix(entity).translation.into(),
            };
            return Self { center, radius: 0.0, max_scale };
        }
        let radius = self.radius + self.max_scale * transform.position.length() as f32;
        Self { center: self.center, radius: radius.max(f32::MIN_POSITIVE), max_scale }
    }

    /// Given an entity's space, holds the space of every one of its bones, and all that it draws.
    fn of_bones(self, world: &World, entity: EntityRef) -> Self {
        let radius = world.pose_radius(entity).map_or(f32::INFINITY, |radius| self.radius + self.max_scale * radius);
        Self { center: self.center, radius, max_scale: self.max_scale * world.max_bone_scale(entity) }
    }
}
