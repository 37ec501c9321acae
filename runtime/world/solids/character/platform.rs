//! Carries a character along with what it stands on.
//!
//! It is done before each update, and again in step 5, so a cart may move its platforms before or after its characters.

use glam::{DAffine3, DVec3};

use super::Controller;
use super::collide::Footing;
use crate::world::physics::Footfall;
use crate::world::{EntityRef, Transforms, World};

/// A platform or a character that goes more metres than this at once has been put there, and the two part.
const MOST_CARRY: f64 = 1.0;

/// What a character stands on, as of when it was last carried.
#[derive(Clone, Copy, Debug)]
pub struct Platform {
    entity: EntityRef,
    matrix: DAffine3,
    teleports: u32,
    /// The space of the character's own transform, which may move with the platform already, and its position there.
    frame: DAffine3,
    position: DVec3,
    /// If it is a rigid body, as of the character's last update.
    footfall: Option<Footfall>,
}

impl Controller {
    /// What it stands on.
    pub fn platform(&self) -> Option<EntityRef> {
        self.platform.map(|platform| platform.entity)
    }

    pub(super) fn footfall(&self) -> Option<Footfall> {
        self.platform?.footfall
    }
}

impl World {
    /// Step 5: the characters that were updated in this tick follow ground that has moved since.
    pub fn carry_characters(&mut self) {
        while let Some(entity) = self.solids.standing.pop() {
            if self.entities.is_alive(entity) && !self.is_ragdolled(entity) {
                self.with_controller(entity, |world, controller| world.carry(entity, controller));
            }
        }
    }

    pub(super) fn board(&mut self, entity: EntityRef, controller: &mut Controller, footing: Footing) {
        controller.platform = None;
        if let Footing::Ground(ground) = footing {
            let footfall = self.footfall(entity, ground);
            controller.platform = Some(self.platform_under(entity, ground, footfall));
            self.solids.standing.push(entity);
        }
    }

    fn platform_under(&mut self, entity: EntityRef, ground: EntityRef, footfall: Option<Footfall>) -> Platform {
        Platform {
            entity: ground,
            matrix: self.precise_matrix(ground),
            teleports: self.entities[ground].look_state.jumps,
            frame: self.parent_matrix(entity).as_daffine3(),
            position: self.entities[entity].transform().position,
            footfall,
        }
    }

    /// A wall that this carries it into pushes it back in its next move.
    pub(super) fn carry(&mut self, entity: EntityRef, controller: &mut Controller) {
        let Some(then) = controller.platform.filter(|platform| self.entities.is_alive(platform.entity)) else { return };
        if self.precise_matrix(then.entity) == then.matrix {
            return;
        }
        let now = self.platform_under(entity, then.entity, then.footfall);
        if then.footfall.is_some_and(|footfall| self.rolls_underfoot(footfall)) {
            controller.platform = Some(now);
            return;
        }
        let change = now.frame.inverse() * now.matrix * then.matrix.inverse() * then.frame;
        let mut position = change.transform_point3(now.position);
        if then.footfall.is_some() {
            // A body tips under it. The centre of the capsule's lower end keeps its distance from that, as its feet don't.
            let (capsule, at) = self.capsule_of(entity);
            let lower_end = now.frame.inverse().transform_point3(capsule.axis(at)[0]);
            position = now.position + (change.transform_point3(lower_end) - lower_end);
        }
        let by = now.frame.transform_vector3(position - now.position);
        let stays_on = by.length() <= MOST_CARRY
            && now.position.distance(then.position) <= MOST_CARRY
            && now.teleports == then.teleports;
        controller.platform = stays_on.then_some(Platform { position, ..now });
        if !stays_on {
            return;
        }
        let [x, _, z] = change.matrix3.to_cols_array_2d();
        let turn = libm::atan2(z[0] - x[2], x[0] + z[2]).to_degrees();
        self.change_transform(entity, |own| (own.position, own.rotation_deg.y) = (position, own.rotation_deg.y + turn));
        controller.carried += by;
        if let Some((_, last)) = &mut controller.last {
            last.carried += by;
        }
    }
}
