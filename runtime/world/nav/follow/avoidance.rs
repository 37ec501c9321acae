//! Steers round other characters, by `dodgy_2d`'s reciprocal velocity obstacles.

use std::borrow::Cow;

use dodgy_2d::{Agent, AvoidanceOptions, Vec2};
use glam::DVec2;
use smallvec::SmallVec;

use super::crowd::{Member, Neighbour};

/// Characters pass this many times as far apart as would touch.
const BERTH: f64 = 1.1;
/// Seconds ahead that they keep clear of one another.
const HORIZON: f32 = 0.35;
/// The part of its speed by which one in another's way keeps to the side.
const BIAS: f64 = 0.1;
/// Two whose centres are nearer than this many metres are left for their capsules to part.
const COINCIDENT: f64 = 1e-4;

/// The velocity nearest to `wanted` that runs into no one soon.
pub fn avoid(own: &Member, neighbours: &[Neighbour], wanted: DVec2, dt: f64) -> DVec2 {
    let narrow = |vector: DVec2| Vec2::from(vector.as_vec2().to_array());
    let agents = neighbours.iter().filter_map(|Neighbour { member, offset, gap }| {
        let touching = own.radius + member.radius;
        // `dodgy_2d` may draw a random number for two that overlap, so it is never shown any that do.
        let radius = (touching * BERTH).min(0.99 * (touching + gap));
        (touching + gap > COINCIDENT).then(|| {
            Cow::Owned(Agent {
                position: narrow(*offset),
                velocity: narrow(member.velocity.clamp_length_max(member.top_speed.max(own.top_speed))),
                radius: radius as f32,
                // One that follows no route won't step aside.
                avoidance_responsibility: f32::from(member.signal.is_some()),
            })
        })
    });
    let agents: SmallVec<[Cow<Agent>; 8]> = agents.collect();
    if agents.is_empty() {
        return wanted;
    }
    let velocity = narrow(own.velocity.clamp_length_max(own.top_speed));
    let agent = Agent { position: Vec2::ZERO, velocity, radius: 0.0, avoidance_responsibility: 1.0 };
    let options = AvoidanceOptions { obstacle_margin: 0.0, time_horizon: HORIZON, obstacle_time_horizon: HORIZON };
    let solve =
        |wanted| agent.compute_avoiding_velocity(&agents, &[], wanted, own.top_speed as f32, dt as f32, &options);
    let mut found = solve(narrow(wanted));
    if found != narrow(wanted) {
        // Two that meet exactly head on would only slow down, so all keep a little to one side.
        found = solve(narrow(wanted + wanted.perp() * BIAS));
    }
    Some(DVec2::new(found.x.into(), found.y.into())).filter(|found| found.is_finite()).unwrap_or(wanted)
}
