//! A ball that meets a corner or another ball at a slant.
//!
//! Rapier takes a contact's normal from where a step begins, up to 2 cm before the touch. The ball would leave at the
//! wrong angle, or bounce off what it clears. Such a pair does not meet in that step. If its paths did touch, it goes back
//! to there, and the next step makes it collide.

use std::collections::BTreeMap;

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::{self, ShapeCastOptions};
use rapier3d::prelude::*;

use super::Ball;
use crate::world::EntityRef;
use crate::world::entities::Entities;
use crate::world::physics::hooks::lets_meet;
use crate::world::physics::owner::Owner;
use crate::world::physics::passes::Passes;
use crate::world::physics::simulation::Simulation;

/// Metres. A pair that is nearer has the normal of its touch.
const TOUCHING: f32 = 2e-4;
/// The cosine of the angle by which a normal may be out: half a degree.
const ALIKE: f32 = 0.999_96;
/// In steps. The solver's last pass brakes for a touch that is a quarter of a step past the end.
const LOOK_AHEAD: f32 = 1.3;

/// As a step begins.
#[derive(Clone, Copy)]
struct Side {
    collider: ColliderHandle,
    /// `None` for a solid.
    ball: Option<Ball>,
    start: Pose,
}

pub struct Glance([Side; 2]);

impl Simulation {
    /// Before a step. Each pair is added to `passes`.
    pub(in crate::world::physics) fn find_glances(
        &mut self,
        balls: &[Ball],
        parameters: &IntegrationParameters,
        passes: &mut Passes,
        entities: &Entities,
    ) -> Vec<Glance> {
        let (dt, mut glances) = (parameters.dt, Vec::new());
        let sides = balls.iter().filter_map(|ball| self.side(ball.collider));
        let moving: Vec<Side> = sides.filter(|side| self.is_moving(side, dt)).collect();
        let path = |side: &Side| {
            let end = Pose::from_parts(side.start.translation + self.velocity(side) * dt, side.start.rotation);
            let path = self.colliders[side.collider].shape().compute_swept_aabb(&side.start, &end);
            path.loosened(parameters.prediction_distance())
        };
        let paths: Vec<Aabb> = moving.iter().map(path).collect();
        let dispatcher = self.narrow_phase.query_dispatcher();
        let index = self.broad_phase.as_query_pipeline(dispatcher, &self.bodies, &self.colliders, Default::default());
        for (number, (&own, path)) in moving.iter().zip(&paths).enumerate() {
            let near = index.intersect_aabb_conservative(*path).map(|(collider, _)| collider);
            let still = near.filter(|&it| moving.iter().all(|side| side.collider != it)).filter_map(|it| self.side(it));
            let crossing = moving.iter().zip(&paths).skip(number + 1).filter(|(_, other)| other.intersects(path));
            for other in still.chain(crossing.map(|(&side, _)| side)) {
                let [first, second] = [own, other].map(|side| &self.colliders[side.collider]);
                if !passes.has(own.collider, other.collider)
                    && first.collision_groups().test(second.collision_groups())
                    && self.is_glancing([own, other], dt) == Some(true)
                    && !self.is_crowded([own, other], dt)
                    && lets_meet(entities, &self.ragdolls, [first, second].map(Owner::of))
                {
                    glances.push(Glance([own, other]));
                }
            }
        }
        // A normal that is kept from an earlier step is further out still.
        moving.iter().for_each(|side| passes.filter(side.collider, &mut self.colliders));
        glances.iter().for_each(|Glance([own, other])| passes.add(own.collider, other.collider, &mut self.colliders));
        glances
    }

    /// After that step, in which gravity has added `fall` to a velocity.
    pub(in crate::world::physics) fn stop_glances(&mut self, glances: &[Glance], fall: Vector) {
        // For each ball, the part of the step after which it first touches, and its travel in the whole step.
        let mut stops = BTreeMap::<EntityRef, (f32, Ball, Vector)>::new();
        for &Glance([a, b]) in glances {
            let [(shape_a, travel_a), (shape_b, travel_b)] = [a, b].map(|side| {
                let collider = &self.colliders[side.collider];
                (collider.shape(), self.collider_place(collider).translation - side.start.translation)
            });
            let options = ShapeCastOptions::with_max_time_of_impact(1.0);
            let Ok(Some(hit)) = query::cast_shapes(&a.start, travel_a, shape_a, &b.start, travel_b, shape_b, options)
            else {
                continue;
            };
            for (side, travel) in [(a, travel_a), (b, travel_b)] {
                let Some(ball) = side.ball.filter(|_| travel != Vector::ZERO) else { continue };
                if stops.get(&ball.entity).is_none_or(|(earliest, ..)| hit.time_of_impact < *earliest) {
                    stops.insert(ball.entity, (hit.time_of_impact, ball, travel));
                }
            }
        }
        for (fraction, ball, travel) in stops.into_values() {
            let end = *self.bodies[ball.body].position();
            self.move_ball(ball, Pose::from_parts(end.translation - travel * (1.0 - fraction), end.rotation));
            if self.narrow_phase.contact_pairs_with(ball.collider).all(|pair| pair.total_impulse_magnitude() == 0.0) {
                let body = &mut self.bodies[ball.body];
                body.set_linvel(body.linvel() - fall * (1.0 - fraction), false);
            }
        }
    }

    /// For a ball, or a convex solid that stands still.
    fn side(&self, handle: ColliderHandle) -> Option<Side> {
        let collider = self.colliders.get(handle)?;
        let (ball, body) = (self.ball(collider.parent()?), &self.bodies[collider.parent()?]);
        let is_solid = body.is_fixed() && !collider.is_sensor() && collider.shape().is_convex();
        (ball.is_some() || is_solid).then(|| Side { collider: handle, ball, start: self.collider_place(collider) })
    }

    fn velocity(&self, side: &Side) -> Vector {
        side.ball.map_or(Vector::ZERO, |ball| self.bodies[ball.body].linvel())
    }

    fn is_moving(&self, side: &Side, dt: f32) -> bool {
        self.velocity(side).length() * dt > TOUCHING
    }

    /// Whether one of them moves beside a third ball that does too, into which it could be put back.
    fn is_crowded(&self, sides: [Side; 2], dt: f32) -> bool {
        let moving = sides.iter().filter(|side| self.is_moving(side, dt));
        let pairs = moving.flat_map(|side| self.narrow_phase.contact_pairs_with(side.collider));
        let ends = pairs.filter(|pair| pair.has_any_active_contact()).flat_map(|pair| [pair.collider1, pair.collider2]);
        let thirds = ends.filter(|&end| sides.iter().all(|side| side.collider != end));
        thirds.filter_map(|end| self.side(end)).any(|third| self.is_moving(&third, dt))
    }

    /// Whether the gap would close in this step along a normal that is not the same by then.
    fn is_glancing(&self, [own, other]: [Side; 2], dt: f32) -> Option<bool> {
        let travel = (self.velocity(&own) - self.velocity(&other)) * (LOOK_AHEAD * dt);
        let [shape, other_shape] = [own, other].map(|side| self.colliders[side.collider].shape());
        let nearest = |fraction: f32| {
            let place = Pose::from_parts(own.start.translation + travel * fraction, own.start.rotation);
            query::contact(&place, shape, &other.start, other_shape, travel.length()).ok().flatten()
        };
        let now = nearest(0.0).filter(|contact| contact.dist > TOUCHING)?;
        let closing = travel.dot(now.normal1);
        Some(closing > now.dist && nearest(now.dist / closing)?.normal1.dot(now.normal1) < ALIKE)
    }
}
