//! Where the characters were as the tick's steering began, and what they meant to do. All steer by this one picture.

use glam::{DVec2, DVec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::right_of_way::Signal;
use crate::world::EntityRef;

/// How many of the nearest others a character heeds.
const MOST_NEIGHBOURS: usize = 8;
/// It sees as far as it runs in this many seconds.
const SIGHT: f64 = 0.5;

#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub entity: EntityRef,
    pub feet: DVec3,
    pub radius: f64,
    pub height: f64,
    pub velocity: DVec2,
    pub top_speed: f64,
    /// `None` unless it is following a route.
    pub signal: Option<Signal>,
}

/// Another character, as one sees it.
#[derive(Clone, Copy)]
pub struct Neighbour<'a> {
    pub member: &'a Member,
    /// From the one to the other.
    pub offset: DVec2,
    /// Between their capsules.
    pub gap: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Crowd {
    pub tick: Option<u64>,
    /// By band, then by x.
    members: Vec<(i64, Member)>,
    /// The width along z of a band, past which no one sees.
    band: f64,
}

impl Member {
    fn sight(&self) -> f64 {
        (self.top_speed * SIGHT).max(2.0 * self.radius)
    }
}

impl Crowd {
    pub fn of(tick: u64, members: Vec<Member>) -> Crowd {
        let band = members.iter().map(|member| 2.0 * member.radius + member.sight()).fold(0.0, f64::max);
        let mut members: Vec<_> = members.into_iter().map(|one| ((one.feet.z / band).floor() as i64, one)).collect();
        members.sort_unstable_by(|(row, a), (other_row, b)| {
            row.cmp(other_row).then(a.feet.x.total_cmp(&b.feet.x)).then(a.entity.cmp(&b.entity))
        });
        Crowd { tick: Some(tick), members, band }
    }

    /// Those in sight on the same floor, nearest first.
    pub fn around(&self, own: &Member) -> SmallVec<[Neighbour<'_>; MOST_NEIGHBOURS]> {
        let mut found: SmallVec<[Neighbour; MOST_NEIGHBOURS]> = SmallVec::new();
        let (middle, mut sight) = ((own.feet.z / self.band).floor() as i64, own.sight());
        for band in [middle, middle.saturating_sub(1), middle.saturating_add(1)] {
            let first =
                self.members.partition_point(|(row, other)| (*row, other.feet.x) < (band, own.feet.x - self.band));
            let near = self.members[first..]
                .iter()
                .take_while(|(row, other)| *row == band && other.feet.x < own.feet.x + self.band);
            for (_, member) in near {
                let (offset, touching) = (member.feet - own.feet, own.radius + member.radius);
                let is_in_sight = offset.xz().length_squared() < (touching + sight) * (touching + sight);
                if !is_in_sight || member.entity == own.entity || !(-member.height..own.height).contains(&offset.y) {
                    continue;
                }
                let gap = offset.xz().length() - touching;
                found.truncate(MOST_NEIGHBOURS - 1);
                found.insert(
                    found.partition_point(|known| known.gap <= gap),
                    Neighbour { member, offset: offset.xz(), gap },
                );
                sight = found.get(MOST_NEIGHBOURS - 1).map_or(sight, |last| last.gap);
            }
        }
        found
    }
}
