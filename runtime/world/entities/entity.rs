//! One thing in the world.

use std::collections::BTreeSet;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, DVec3, EulerRot, Quat};

use super::recent_moves::RecentMoves;
use crate::assets::Figure;
use crate::assets::scene::Collider;
use crate::assets::scene::body::BodySpec;
use crate::assets::scene::look::LookSpec;
use crate::mesh::Aabb;
use crate::world::appearance::{HeldWeights, LookState, Outfit};
use crate::world::solids::Controller;

/// Names one entity for good: a slot is used again, an id never. Sorts by id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityRef {
    pub id: u64,
    pub slot: u32,
}

/// A place relative to the parent, in doubles so that Lua reads back exactly what it wrote.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Transform {
    pub position: DVec3,
    /// Euler angles, since a quaternion could not give back a yaw of 400 or a pitch of 120.
    pub rotation_deg: DVec3,
    pub scale: DVec3,
}

impl Transform {
    pub fn rotation(&self) -> Quat {
        if self.rotation_deg == DVec3::ZERO {
            return Quat::IDENTITY;
        }
        // An angle that has grown for hours would lose its degrees in an f32.
        let radians =
            |degrees: f64| (if degrees.abs() > 720.0 { degrees % 360.0 } else { degrees }).to_radians() as f32;
        let [x, y, z] = self.rotation_deg.to_array().map(radians);
        Quat::from_euler(EulerRot::YXZ, y, x, z)
    }

    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale.as_vec3(), self.rotation(), self.position.as_vec3())
    }
}

/// Fields that are not `pub` are kept in step with an index or a cache: change them through `World`.
#[derive(Clone, Debug)]
pub struct Entity {
    pub(in crate::world) id: u64,
    /// False from `despawn` until the entity goes, in step 5.
    pub(in crate::world) alive: bool,
    pub(in crate::world) name: Option<Arc<str>>,
    pub(in crate::world) kind: Arc<str>,
    pub(in crate::world) tags: Vec<Arc<str>>,
    pub(in crate::world) transform: Transform,
    pub(in crate::world) recent_moves: RecentMoves,
    pub(in crate::world) parent: Option<EntityRef>,
    /// The bone of the parent that this entity rides.
    pub(in crate::world) bone: Option<Arc<str>>,
    pub(in crate::world) children: BTreeSet<EntityRef>,
    /// The world matrix, unless `stale`. All below a stale entity is stale too.
    pub(in crate::world) matrix: Affine3A,
    pub(in crate::world) stale: bool,
    /// Some pose was built from its matrix, and must go stale with it.
    pub(in crate::world) is_watched: bool,
    /// It counts strides, and step 5 will pass it by unless it moves.
    pub(in crate::world) is_resting: bool,
    /// Its index in the crowd, if it has an animator.
    pub(in crate::world) character: Option<u32>,
    pub(in crate::world) hitbox: Option<Aabb>,
    pub(in crate::world) collider: Collider,
    pub(in crate::world) body: Option<Arc<BodySpec>>,
    pub visible: bool,
    pub look: LookSpec,
    pub(in crate::world) look_state: LookState,
    pub(in crate::world) outfit: Outfit,
    pub(in crate::world) held_weights: HeldWeights,
    pub(in crate::world) controller: Option<Box<Controller>>,
    /// Its model, wearing its skins.
    pub figure: Option<Arc<Figure>>,
}

impl Entity {
    pub(in crate::world) fn new(name: Option<Arc<str>>, kind: Arc<str>, transform: Transform) -> Self {
        Self {
            id: 0,
            alive: true,
            name,
            kind,
            tags: Vec::new(),
            transform,
            recent_moves: Default::default(),
            parent: None,
            bone: None,
            children: BTreeSet::new(),
            matrix: Affine3A::IDENTITY,
            stale: true,
            is_watched: false,
            is_resting: false,
            character: None,
            hitbox: None,
            collider: Collider::Box,
            body: None,
            visible: true,
            look: LookSpec::default(),
            look_state: Default::default(),
            outfit: Default::default(),
            held_weights: Default::default(),
            controller: None,
            figure: None,
        }
    }

    pub fn name(&self) -> Option<&Arc<str>> {
        self.name.as_ref()
    }

    pub fn kind(&self) -> &str {
        &self.kind
    }

    pub fn tags(&self) -> &[Arc<str>] {
        &self.tags
    }

    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| **own == *tag)
    }

    pub fn transform(&self) -> &Transform {
        &self.transform
    }

    /// Its world matrix, if that has been computed since it last moved.
    #[inline]
    pub fn cached_matrix(&self) -> Option<Affine3A> {
        (!self.stale).then_some(self.matrix)
    }

    pub fn parent(&self) -> Option<EntityRef> {
        self.parent
    }

    /// In id order, with those that have been despawned in this tick.
    pub fn children(&self) -> &BTreeSet<EntityRef> {
        &self.children
    }

    pub fn bone(&self) -> Option<&str> {
        self.bone.as_deref()
    }

    pub fn hitbox(&self) -> Option<Aabb> {
        self.hitbox
    }

    pub fn collider(&self) -> Collider {
        self.collider
    }

    pub fn body(&self) -> Option<&BodySpec> {
        self.body.as_deref()
    }

    /// How messages refer to it.
    pub fn label(&self) -> String {
        label(self.name.as_deref(), self.id)
    }
}

pub fn label(name: Option<&str>, id: u64) -> String {
    name.map_or_else(|| format!("entity {id}"), |name| format!("entity {name:?}"))
}
