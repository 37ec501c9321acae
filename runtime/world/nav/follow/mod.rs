//! Characters that follow routes. On each tick one heads for its next corner, gives way if it must, steers round the
//! others, and keeps to the mesh. It looks at the mesh itself only a few times a second.

mod avoidance;
mod course;
mod crowd;
mod detour;
mod follower;
mod right_of_way;
mod walls;

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::mesh::Walker;
use super::route::{Route, check_range};
use crate::world::solids::CHARACTER;
use crate::world::{EntityRef, World};
use crowd::{Crowd, Member};
pub use follower::Arrival;
use follower::Follower;

#[derive(Clone, Default)]
pub struct Followers {
    by_entity: BTreeMap<EntityRef, Follower>,
    crowd: Crowd,
}

impl World {
    /// Sets, moves or takes away a character's goal. The planning is left to [`World::steer`].
    pub fn send_to(&mut self, entity: EntityRef, goal: Option<DVec3>) -> Result<Option<Arrival>, String> {
        let (now, followers) = (self.clock.time(), &mut self.navigation.followers.by_entity);
        let Some(goal) = goal else {
            followers.remove(&entity);
            return Ok(None);
        };
        check_range(goal)?;
        Ok(Some(followers.entry(entity).or_insert_with(|| Follower::new(entity, goal, now)).set_goal(goal)))
    }

    /// The direction, up to 1 long, in which a character's route takes it on this tick. `None` if it has no goal.
    pub fn steer(&mut self, entity: EntityRef) -> Result<Option<(DVec2, Arrival)>, String> {
        if !cfg!(feature = "physics") {
            return Err(super::route::ABSENT.into());
        }
        if self.navigation.followers.crowd.tick != Some(self.clock.tick) {
            self.count_crowd();
        }
        let mut followers = std::mem::take(&mut self.navigation.followers);
        let steered =
            followers.by_entity.get_mut(&entity).map(|follower| self.follow(entity, follower, &followers.crowd));
        self.navigation.followers = followers;
        steered.transpose()
    }

    fn follow(
        &mut self,
        entity: EntityRef,
        follower: &mut Follower,
        crowd: &Crowd,
    ) -> Result<(DVec2, Arrival), String> {
        let (own, now, dt) = (self.member(entity), self.clock.time(), self.clock.dt());
        follower.tick = Some(self.clock.tick);
        let can_walk = own.top_speed > 0.0 && check_range(own.feet).is_ok() && !self.is_ragdolled(entity);
        let Some(controller) = self.controller(entity).filter(|_| dt > 0.0 && can_walk) else {
            return Ok((DVec2::ZERO, follower.arrival));
        };
        let (settings, acceleration) = (&controller.settings, controller.settings.acceleration);
        if follower.should_look(&own, controller.status.is_grounded, now) {
            let walker = Walker {
                radius: rounded_up(own.radius, 0.05).min(Walker::LARGEST),
                height: rounded_up(own.height, 0.1).clamp(Walker::LEAST_HEIGHT, Walker::LARGEST),
                step: settings.limits.step,
                max_slope: settings.limits.max_slope,
                tag: settings.against.clone(),
            };
            self.with_mesh(&walker, own.feet.y, |mesh| follower.look(mesh, &own, acceleration, now))?;
        }
        let velocity = follower.velocity(&own, crowd, acceleration, now, dt);
        // The mesh is right to a cell, and so takes some edges for steps that are just too high.
        if follower.has_stalled() {
            self.with_controller(entity, |_, controller| controller.jump(Some(controller.settings.limits.step)));
        }
        Ok((velocity / own.top_speed, follower.arrival))
    }

    fn count_crowd(&mut self) {
        let (tick, entities) = (self.clock.tick, &self.entities);
        self.navigation.followers.by_entity.retain(|&entity, _| entities.is_alive(entity));
        let characters: Vec<_> = entities.tagged(CHARACTER).filter(|&one| !self.is_ragdolled(one)).collect();
        let members = characters.into_iter().map(|entity| {
            let follower = self.navigation.followers.by_entity.get(&entity);
            // A cart that gives a direction of its own has taken the character off its route for now.
            let follower = follower.filter(|follower| follower.tick.is_none_or(|last| last + 1 >= tick));
            Member { signal: follower.map(|follower| follower.signal), ..self.member(entity) }
        });
        self.navigation.followers.crowd = Crowd::of(tick, members.collect());
    }

    fn member(&mut self, entity: EntityRef) -> Member {
        let (feet, radius, height) = self.stance(entity);
        let motion = self.controller(entity).map(|own| (own.status.velocity.xz(), own.settings.speed));
        let (velocity, top_speed) = motion.unwrap_or_default();
        Member { entity, feet, radius, height, velocity, top_speed, signal: None }
    }

    /// What is left of each character's route.
    pub(super) fn followed_routes(&self) -> impl Iterator<Item = Route> {
        let followers = self.navigation.followers.by_entity.iter();
        let is_in_use = |entity, follower: &Follower| {
            self.entities.is_alive(entity) && follower.tick.is_some_and(|last| last + 1 >= self.clock.tick)
        };
        followers.filter(move |(entity, follower)| is_in_use(**entity, follower)).filter_map(|(_, one)| one.route())
    }
}

/// So that characters of nearly one size share a mesh. The very small keep their sizes.
fn rounded_up(size: f64, unit: f64) -> f64 {
    if size < 4.0 * unit { size } else { (size / unit - 1e-3).ceil() * unit }
}
