//! Who gives way. Avoidance alone leaves two crowds wedged in a doorway for ever.
//!
//! The character that set out first has the right of way. One that holds it up backs off, and takes on its claim
//! against those behind, so the first in any jam always gets through. Those that queue the same way share a claim, and
//! so go through together.

use glam::{DVec2, Vec3Swizzles};

use super::crowd::{Member, Neighbour};

/// How many characters a claim is passed through. This also ends a claim that goes round in a ring.
const MOST_HANDS: u8 = 24;
/// One that makes less than this part of the speed that it wants, for these seconds, is held up.
const LITTLE_HEADWAY: f64 = 0.4;
const HELD_UP_AFTER: f64 = 0.08;
const MOST_DELAY: f64 = 0.5;
/// The gap, in radii, across which a claim is heeded.
const CLOSE: f64 = 1.5;
/// The cosine of the widest angle, from straight away, at which a route leads off from another character.
const LEADS_OFF: f64 = 0.3;
/// How far one that gives way goes aside for each metre back.
const SIDESTEP: f64 = 0.6;
/// A queue takes in those that set out within this many seconds of its first.
const QUEUE_SECONDS: f64 = 3.0;

/// The least is the strongest.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Claim {
    /// When the first of its queue set out, and that one's id.
    queue: (f64, u64),
    /// The id of the character whose claim it is.
    owner: u64,
    /// How many have passed it on.
    hands: u8,
}

/// What a character shows to others.
#[derive(Clone, Copy, Debug)]
pub struct Signal {
    /// When it set out.
    since: f64,
    /// Its own, and the strongest that it acts on.
    own: Claim,
    claim: Claim,
    /// The way that it is trying to go, of unit length or none.
    pub heading: DVec2,
    /// Seconds for which it has lately made little headway.
    pub delay: f64,
    pub is_giving_way: bool,
    /// It is as near to its goal as it can get.
    pub is_there: bool,
    pub goal: DVec2,
}

impl Signal {
    pub fn setting_out(id: u64, now: f64, goal: DVec2) -> Signal {
        let own = Claim { queue: (now, id), owner: id, hands: 0 };
        Signal {
            since: now,
            own,
            claim: own,
            heading: DVec2::ZERO,
            delay: 0.0,
            is_giving_way: false,
            is_there: false,
            goal,
        }
    }

    pub fn is_held_up(&self) -> bool {
        self.delay > HELD_UP_AFTER
    }

    /// Notes what part of the wanted speed it made in the last `dt` seconds.
    pub fn note_headway(&mut self, part: f64, dt: f64) {
        self.delay = (self.delay + if part < LITTLE_HEADWAY { dt } else { -dt }).clamp(0.0, MOST_DELAY);
    }

    /// Whether both can't stand at their goals.
    pub fn shares_goal(&self, own: &Member, other: &Member) -> bool {
        other.signal.is_some_and(|theirs| theirs.goal.distance(self.goal) < own.radius + other.radius)
    }

    /// The direction in which to give way, if it must. `wish` is the direction of its route.
    pub fn give_way(&mut self, own: &Member, neighbours: &[Neighbour], wish: DVec2) -> Option<DVec2> {
        let (was_giving_way, mut pressed) = (self.is_giving_way, None);
        let close = || neighbours.iter().take_while(|other| other.gap < CLOSE * own.radius);
        close().for_each(|other| self.join_queue(own, other, wish));
        self.claim = if self.is_there { Claim { queue: (f64::MAX, 0), ..self.own } } else { self.own };
        for other in close() {
            let Some(theirs) = other.member.signal else { continue };
            let passed_on = Claim { hands: theirs.claim.hands + 1, ..theirs.claim };
            let is_pressing = theirs.is_held_up() || theirs.is_giving_way || was_giving_way;
            let is_in_its_way = other.offset.dot(theirs.heading) < 0.0
                && other.offset.perp_dot(theirs.heading).abs() < own.radius + other.member.radius;
            let keeps_its_place = self.is_there && !theirs.is_giving_way && self.shares_goal(own, other.member);
            if passed_on < self.claim
                && passed_on.hands <= MOST_HANDS
                && is_pressing
                && is_in_its_way
                && !keeps_its_place
            {
                (self.claim, pressed) = (passed_on, Some((-other.offset.normalize_or_zero(), theirs.heading)));
            }
        }
        // One whose own way leads off needs only the claim.
        let pressed = pressed.filter(|(away, _)| wish.dot(*away) < LEADS_OFF);
        self.is_giving_way = pressed.is_some();
        pressed.map(|(away, heading)| {
            let aside = heading.perp() * heading.perp_dot(away).signum();
            (away + aside * SIDESTEP).normalize_or_zero()
        })
    }

    fn join_queue(&mut self, own: &Member, other: &Neighbour, wish: DVec2) {
        let Some(theirs) = other.member.signal.filter(|theirs| !theirs.is_there && !theirs.is_giving_way) else {
            return;
        };
        let [bearing, their_bearing] = [(self.goal, own), (theirs.goal, other.member)]
            .map(|(goal, member)| (goal - member.feet.xz()).normalize_or_zero());
        let goes_the_same_way = wish.dot(theirs.heading) > 0.5 && bearing.dot(their_bearing) > 0.5;
        // Latecomers wait their turn, or a steady stream would keep the way for ever.
        if goes_the_same_way && theirs.own.queue < self.own.queue && self.since < theirs.own.queue.0 + QUEUE_SECONDS {
            self.own.queue = theirs.own.queue;
        }
    }
}
