//! One character on its way to a goal.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::avoidance::avoid;
use super::course::Course;
use super::crowd::{Crowd, Member, Neighbour};
use super::detour::Detour;
use super::right_of_way::Signal;
use super::walls::Walls;
use crate::world::EntityRef;
use crate::world::nav::mesh::{Mesh, Spot};
use crate::world::nav::route::Route;

/// Characters look at the mesh on a common beat, a third of them on each, so that the tiles under a moving solid are
/// built no more often than this.
const BEATS_A_SECOND: f64 = 15.0;
const TURNS: u64 = 3;
const LOOK_SECONDS: f64 = TURNS as f64 / BEATS_A_SECOND;
/// In its radii: how near to the end it has arrived, and how far it can then be pushed before it walks back.
const ARRIVES_WITHIN: f64 = 0.2;
const STAYS_WITHIN: f64 = 1.0;
/// A goal that has moved within this many seconds is being chased.
const CHASE_SECONDS: f64 = 0.5;
/// One that gets nowhere for this many seconds, with no one near, has stalled.
const STALL_SECONDS: f64 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrival {
    Going,
    Arrived,
    /// At the nearest place to a goal that it can't reach.
    Stranded,
}

#[derive(Clone, Debug)]
pub struct Follower {
    goal: DVec3,
    /// The goal when it was last steered, and the time at which that last changed.
    steered_to: (DVec3, f64),
    /// The end of the route as it arrived.
    arrived_for: DVec2,
    course: Option<Course>,
    walls: Walls,
    detour: Detour,
    /// Seconds for which it has got nowhere.
    stalled: f64,
    /// The beat of its last look at the mesh, and where it and its goal then were.
    looked: (u64, DVec3, DVec3),
    feet: DVec3,
    radius: f64,
    pub signal: Signal,
    pub arrival: Arrival,
    /// When it was last steered.
    pub tick: Option<u64>,
}

impl Follower {
    pub fn new(entity: EntityRef, goal: DVec3, now: f64) -> Follower {
        Follower {
            goal,
            steered_to: (goal, f64::MIN),
            arrived_for: DVec2::ZERO,
            course: None,
            walls: Walls::default(),
            detour: Detour::default(),
            stalled: 0.0,
            looked: (0, DVec3::ZERO, goal),
            feet: DVec3::ZERO,
            radius: 0.0,
            signal: Signal::setting_out(entity.id, now, goal.xz()),
            arrival: Arrival::Going,
            tick: None,
        }
    }

    pub fn set_goal(&mut self, goal: DVec3) -> Arrival {
        self.goal = goal;
        if goal.distance(self.steered_to.0) > self.radius / 2.0 {
            self.arrival = Arrival::Going;
        }
        self.arrival
    }

    /// Whether the goal is a new one, and not the old one that has moved a little.
    fn has_new_goal(&self, own: &Member) -> bool {
        self.goal.distance(self.steered_to.0) > own.radius.max(0.1 * self.goal.distance(own.feet))
    }

    pub fn should_look(&self, own: &Member, is_grounded: bool, now: f64) -> bool {
        let (last_beat, feet, goal) = self.looked;
        let turn = |beat: u64| (beat + own.entity.id) / TURNS;
        let has_strayed = feet.xz().distance(own.feet.xz()) > 1.5 * LOOK_SECONDS * own.top_speed + own.radius;
        let has_set_off = self.signal.is_there && goal != self.goal && self.arrival == Arrival::Going;
        let is_due = turn(beat(now)) != turn(last_beat) || has_strayed || has_set_off;
        // In the air, the nearest ground may not be where it will land.
        self.course.is_none() || self.has_new_goal(own) || (is_due && is_grounded)
    }

    pub fn look(&mut self, mesh: &mut Mesh, own: &Member, acceleration: f64, now: f64) {
        let (goal, start) = (self.goal, way_onto_mesh(mesh, own));
        self.looked = (beat(now), own.feet, goal);
        if self.has_new_goal(own) {
            (self.course, self.signal) = (None, Signal::setting_out(own.entity.id, now, goal.xz()));
        }
        if !self.course.as_mut().zip(start).is_some_and(|(course, start)| course.mend(mesh, start, goal, now)) {
            self.course = Some(Course::plan(mesh, own.feet, start, goal, now));
        }
        let reach = own.top_speed * (1.5 * LOOK_SECONDS + foresight(own, acceleration)) + own.radius;
        match start {
            Some(start) => self.walls.collect(mesh, start, reach),
            None => self.walls = Walls::default(),
        }
    }

    /// The velocity that it wants on this tick.
    pub fn velocity(&mut self, own: &Member, crowd: &Crowd, acceleration: f64, now: f64, dt: f64) -> DVec2 {
        let Some(course) = &mut self.course else { return DVec2::ZERO };
        let at = own.feet.xz();
        course.advance(at, 4.0 * (own.velocity.length() * dt + own.radius / 2.0));
        // Between looks, the end moves with the goal.
        let drift = if course.reaches_goal { (self.goal - self.looked.2).xz() } else { DVec2::ZERO };
        let (end, is_on_last_leg, reaches_goal) =
            (course.end().xz() + drift, course.is_on_last_leg(), course.reaches_goal);
        let next = if is_on_last_leg { end } else { course.next().xz() };
        let wish = (next - at).normalize_or_zero();
        if self.goal != self.steered_to.0 {
            self.steered_to = (self.goal, now);
        }
        (self.feet, self.radius, self.signal.goal) = (own.feet, own.radius, end);

        let mut neighbours = crowd.around(own);
        let is_chasing = now - self.steered_to.1 < CHASE_SECONDS;
        let occupant = neighbours.iter().position(|other| is_on_last_leg && occupies(own, other, end, is_chasing));
        let occupant = occupant.map(|index| neighbours.remove(index));
        let distance = if is_on_last_leg { at.distance(end) } else { f64::MAX };
        let left = occupant.map_or(distance, |other| other.gap.min(distance));
        let is_there = self.is_there(own, &neighbours, left, occupant.is_some());
        if self.signal.is_there && !is_there {
            self.signal = Signal::setting_out(own.entity.id, now, end);
        }
        self.signal.is_there = is_there;
        self.arrival = match (is_there, reaches_goal) {
            (false, _) => Arrival::Going,
            (true, true) => Arrival::Arrived,
            (true, false) => Arrival::Stranded,
        };

        let wish = if is_there { DVec2::ZERO } else { wish };
        let wish = self.detour.direction(own, &neighbours, &self.walls, wish, self.signal.is_held_up());
        let foresight = foresight(own, acceleration).max(dt);
        let giving_way = self.signal.give_way(own, &neighbours, wish);
        let wanted = match giving_way {
            Some(away) => self.walls.limit(at, away * own.top_speed, foresight),
            None if is_there => DVec2::ZERO,
            None => {
                // It brakes for the end at half of what it can, and for a wall behind a corner too.
                let speed = own.top_speed.min((acceleration * left).sqrt()).min(left / dt);
                let reach = left.min(speed * foresight);
                match self.walls.clearance(at, wish, reach) {
                    clear if clear >= reach => wish * speed,
                    clear if clear >= at.distance(next) => wish * speed * clear / reach,
                    _ => self.walls.limit(at, wish * speed, foresight),
                }
            }
        };
        self.signal.heading = wanted.normalize_or_zero();
        let headway = if wanted == DVec2::ZERO { 1.0 } else { own.velocity.dot(wanted) / wanted.length_squared() };
        self.signal.note_headway(headway, dt);
        let is_alone = occupant.is_none() && neighbours.first().is_none_or(|other| other.gap > own.radius);
        let least_speed = wanted.length().min(acceleration * STALL_SECONDS) / 4.0;
        let is_stalling = is_alone && own.velocity.length() < least_speed;
        self.stalled = if is_stalling { self.stalled + dt } else { 0.0 };
        if is_there && giving_way.is_none() {
            return DVec2::ZERO;
        }
        let steered = avoid(own, &neighbours, wanted, dt);
        if steered == wanted { wanted } else { self.walls.recover(own, self.walls.limit(at, steered, foresight)) }
    }

    /// Whether it is at the end, `left` metres off, or as near as others let it get.
    fn is_there(&mut self, own: &Member, neighbours: &[Neighbour], left: f64, is_occupied: bool) -> bool {
        let (signal, was_there) = (&self.signal, self.signal.is_there);
        let has_end_moved = self.arrived_for.distance(signal.goal) > ARRIVES_WITHIN * own.radius;
        let stays = was_there && (is_occupied || !has_end_moved);
        let within = own.radius * if stays { STAYS_WITHIN } else { ARRIVES_WITHIN };
        if !stays {
            self.arrived_for = signal.goal;
        }
        let is_before_it = |other: &Neighbour| {
            let distance = |member: &Member| member.feet.xz().distance(signal.goal);
            other.member.signal.is_some_and(|theirs| theirs.is_there && !theirs.is_giving_way)
                && other.gap < STAYS_WITHIN * own.radius
                && signal.shares_goal(own, other.member)
                && distance(other.member) < distance(own)
        };
        left <= within || ((was_there || signal.is_held_up()) && neighbours.iter().any(is_before_it))
    }

    /// Says so once for each time that it has.
    pub fn has_stalled(&mut self) -> bool {
        let has_stalled = self.stalled > STALL_SECONDS;
        if has_stalled {
            self.stalled = 0.0;
        }
        has_stalled
    }

    pub fn route(&self) -> Option<Route> {
        let course = self.course.as_ref()?;
        let points = std::iter::once(self.feet).chain(course.points()).collect();
        Some(Route { points, reaches_goal: course.reaches_goal })
    }
}

fn beat(now: f64) -> u64 {
    (now * BEATS_A_SECOND + 1e-6) as u64
}

/// Seconds ahead for which its velocity must keep it on the mesh, so that it can stop in time.
fn foresight(own: &Member, acceleration: f64) -> f64 {
    (own.top_speed / acceleration).clamp(0.15, 2.0)
}

/// Whether another stands where it would, and is not just passing.
fn occupies(own: &Member, other: &Neighbour, end: DVec2, is_chasing: bool) -> bool {
    let (distance, radius) = (other.member.feet.xz().distance(end), other.member.radius);
    match other.member.signal {
        Some(theirs) if !theirs.is_there => is_chasing && distance < radius / 2.0 && theirs.goal.distance(end) > radius,
        _ => distance < radius + own.radius * (1.0 - ARRIVES_WITHIN),
    }
}

/// Its place on the mesh. From a crate or a narrow passage that is the nearest, unless a drop lies between.
fn way_onto_mesh(mesh: &mut Mesh, own: &Member) -> Option<Spot> {
    let feet = mesh.grid.in_cells(own.feet);
    mesh.ground_at(feet).or_else(|| {
        let nearest = mesh.nearest(feet, f64::MAX, |_| true)?;
        let there = mesh.grid.in_metres(nearest.at);
        let strides = (there.xz().distance(own.feet.xz()) / own.radius).min(100.0) as u32;
        let has_ground = |stride| {
            let point = own.feet.lerp(there, f64::from(stride) / f64::from(strides));
            mesh.ground.surface(point, own.height / 2.0).is_some()
        };
        (1..strides).all(has_ground).then_some(nearest)
    })
}
