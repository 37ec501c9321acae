//! What a character stands on. Its strides and foot locks count in the frame of that, so they hold on a deck that moves.
//!
//! It is the solid underfoot, for a character that is grounded on solids; else what its controller stands on; else
//! its parent, if it is `carried`; else the world.

use glam::{DAffine3, DVec3};

use crate::anim::{Carrier, Floor, Ground, Support};
use crate::world::solids::Controller;
use crate::world::{EntityRef, World};

impl World {
    /// Whether it has a controller that stands on nothing. Its feet are then not planted.
    pub fn is_airborne(&self, entity: EntityRef) -> bool {
        self.controller(entity).is_some_and(|controller| !controller.status.is_grounded)
    }
}

/// What is under one character. Solids are as of the last [`World::refresh_ground`].
pub(super) struct Underfoot<'a> {
    pub world: &'a World,
    pub entity: EntityRef,
}

impl Underfoot<'_> {
    fn tag(&self) -> Option<&str> {
        self.world.contacts(self.entity)?.ground.as_deref()
    }

    fn matrix_of(&self, platform: EntityRef) -> Option<DAffine3> {
        self.world.entities.is_alive(platform).then(|| self.world.matrix_without_ik(platform).as_daffine3())
    }

    /// What is under the middle of a character that is `size` across.
    pub fn support(&self, position: DVec3, size: f64) -> Option<Support> {
        let is_grounded = self.world.animator(self.entity).is_grounded();
        let floor = is_grounded.then(|| self.floor(position + DVec3::Y * size / 4.0, size / 2.0)).flatten();
        floor.map(|floor| floor.support).or_else(|| self.parent())
    }
}

impl Ground for Underfoot<'_> {
    fn has_solids(&self) -> bool {
        self.tag().is_some()
    }

    fn floor(&self, from: DVec3, depth: f64) -> Option<Floor> {
        let (solid, hit) = self.world.ground_below(from, depth, self.tag()?, self.entity)?;
        let support =
            Support { carrier: Carrier::Solid(solid.id), matrix: self.world.solid_matrix(solid, self.tag()?)? };
        Some(Floor { height: from.y - hit.distance, normal: hit.normal, support })
    }

    fn is_airborne(&self) -> bool {
        self.world.is_airborne(self.entity)
    }

    fn parent(&self) -> Option<Support> {
        if let Some(platform) = self.world.controller(self.entity).and_then(Controller::platform) {
            let carrier = Carrier::Platform(platform.id);
            return Some(Support { carrier, matrix: self.matrix_of(platform)? });
        }
        let is_carried = self.world.contacts(self.entity).is_some_and(|contacts| contacts.is_carried);
        let parent = self.world.entities[self.entity].parent.filter(|_| is_carried)?;
        // Computed afresh, since a frame doesn't share the world's cache of matrices.
        let matrix = self.world.matrix_without_ik(parent) * self.world.socket_without_ik(self.entity);
        Some(Support { carrier: Carrier::Parent(parent.id), matrix: matrix.as_daffine3() })
    }

    fn locate(&self, carrier: Carrier) -> Option<DAffine3> {
        match carrier {
            Carrier::Parent(_) => self.parent().filter(|parent| parent.carrier == carrier).map(|parent| parent.matrix),
            Carrier::Platform(id) => self.matrix_of(self.world.entities.with_id(id)?),
            Carrier::Solid(id) => self.world.solid_matrix(self.world.entities.with_id(id)?, self.tag()?),
        }
    }
}
