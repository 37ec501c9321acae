//! Moves a character among solids, bodies and other characters: by a [`ShortStep`] if it can, else by `slide`.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Controller;
use super::short_step::{EXACT, ShortStep};
use crate::mesh::Aabb;
use crate::world::entities::TOO_FAR;
use crate::world::solids::fitted::CHARACTER;
use crate::world::solids::round::Surface;
use crate::world::solids::slide::{self, BodyState, Capsule, Contact, Obstacle, SolidsWithin, WalkLimits};
use crate::world::solids::{QueryFilter, Shape};
use crate::world::{EntityRef, World};

/// Metres within which a character touches a surface.
pub(super) const TOUCHING: f64 = 0.005;
/// The depth, in its radii, at which solids that it can't get out of crush it.
const CRUSHES_AT: f64 = 0.25;
/// Characters that overlap by more metres than this are eased apart, at up to so many metres a second.
const INSIDE: f64 = 0.001;
const PARTING_SPEED: f64 = 3.0;
const GOLDEN_ANGLE: f64 = 2.399_963;

#[derive(Clone, Copy, Debug)]
pub enum Footing {
    Air,
    Ground(EntityRef),
    /// Another character's, with the normal there.
    Head(DVec3),
}

pub struct Outcome {
    pub moved: DVec3,
    pub footing: Footing,
    pub is_stopped_vertically: bool,
    pub is_crushed: bool,
}

/// A piece of something near.
pub struct Piece {
    pub owner: EntityRef,
    pub is_character: bool,
    pub surface: Surface,
}

/// All that can stop one character.
struct Surroundings<'a> {
    world: &'a World,
    own: [EntityRef; 1],
    tag: &'a str,
    /// That of the solids at its last move.
    revision: u64,
    bodies: &'a [(EntityRef, Shape)],
    meets_characters: bool,
}

impl<'a> Surroundings<'a> {
    fn visit(&self, region: Aabb, mut visit: impl FnMut(EntityRef, Obstacle<'a>)) {
        let characters = self.meets_characters.then_some((CHARACTER, u64::MAX));
        for (tag, revision) in [(self.tag, self.revision)].into_iter().chain(characters) {
            self.world.visit_solids(region, QueryFilter { tag: Some(tag), ignore: &self.own }, |solid| {
                let obstacle = solid.obstacle(revision).filter(|_| !self.world.is_ragdolled(solid.entity));
                obstacle.into_iter().for_each(|obstacle| visit(solid.entity, obstacle));
            });
        }
        for (body, shape) in self.bodies {
            visit(*body, Obstacle { id: body.id, shape, before: None });
        }
    }

    /// The pieces in a region, and whether any solid passes a test.
    fn pieces(&self, region: Aabb, test: impl Fn(EntityRef, &Shape) -> bool) -> (Vec<Piece>, bool) {
        let (mut pieces, mut passes) = (Vec::with_capacity(8), false);
        self.visit(region, |owner, Obstacle { shape, .. }| {
            passes = passes || test(owner, shape);
            shape.surfaces_within(region, |surface| {
                let is_character =
                    matches!(surface, Surface::Round(_)) && self.world.entities[owner].has_tag(CHARACTER);
                pieces.push(Piece { owner, is_character, surface });
            });
        });
        (pieces, passes)
    }

    /// For a character that is inside others, as when they are spawned on one spot, a move that eases it out sideways
    /// and takes it no deeper. The shortest way out of a crowd would be onto its heads.
    fn part_from_characters(&self, capsule: Capsule, at: DVec3, by: DVec3) -> Option<DVec3> {
        let (mut ways, mut push) = (Vec::new(), DVec2::ZERO);
        let filter = QueryFilter { tag: Some(CHARACTER), ignore: &self.own };
        self.world.visit_solids(capsule.bounds(at, at, 0.0), filter, |other| {
            let Some(round) = other.shape.as_ref().and_then(Shape::round) else { return };
            let gap = capsule.contact(at, &Surface::Round(round)).gap;
            if gap < -INSIDE && !self.world.is_ragdolled(other.entity) {
                // Those on the very same spot each go a way of their own.
                let own_way = || DVec2::from_angle((self.own[0].id % 1000) as f64 * GOLDEN_ANGLE);
                let way = (at - round.ends[0]).xz().try_normalize().unwrap_or_else(own_way);
                push -= way * gap;
                ways.push(way);
            }
        });
        (!ways.is_empty()).then_some(())?;
        let mut across = ways.iter().fold(by.xz(), |across, way| across - way * across.dot(*way).min(0.0));
        if ways.iter().any(|way| across.dot(*way) < -EXACT) {
            across = DVec2::ZERO;
        }
        across += push.clamp_length_max(PARTING_SPEED * self.world.clock.dt());
        Some(DVec3::new(across.x, by.y, across.y))
    }
}

impl World {
    /// By as much of `by`, in the world's axes, as there is room for.
    pub(super) fn move_character(
        &mut self,
        entity: EntityRef,
        controller: &mut Controller,
        by: DVec3,
    ) -> Result<Outcome, &'static str> {
        let (tag, mut limits) = (&*controller.settings.against, controller.settings.limits);
        self.refresh_solids(Some(tag));
        self.refresh_solids(Some(CHARACTER));
        let (capsule, from) = self.capsule_of(entity);
        if !(from + by).as_vec3().is_finite() || !capsule.half_height.is_finite() {
            return Err(TOO_FAR);
        }
        let mut bodies = self.bodies_near(capsule.bounds(from, from + by, limits.step + capsule.radius));
        bodies.retain(|body| !self.shrugs_off(controller, body, capsule, from));
        let is_kicking = self.would_kick(controller, &bodies, capsule, from, by);
        if is_kicking && controller.pushing.has_patience() {
            limits.step = 0.0;
        }
        let (revision, last) = controller.last.take().unzip();
        let revision = revision.unwrap_or(u64::MAX);
        let around =
            Surroundings { world: self, own: [entity], tag, revision, bodies: &bodies, meets_characters: true };

        let reach = by.xz().length();
        let is_short_step = by.y <= 0.0 && reach < capsule.radius / 2.0;
        let is_settled = last.as_ref().is_some_and(|last| last.stands_free_at(from));
        let stepped = controller.platform().filter(|_| is_short_step && is_settled).and_then(|ground| {
            let to = from + by.with_y(0.0);
            let is_inside = |owner, shape: &Shape| owner != ground && shape.contains(to);
            let (pieces, is_buried) = around.pieces(capsule.bounds(to, to, 2.0 * reach + TOUCHING), is_inside);
            ShortStep { pieces: &pieces, capsule, limits }.take(from, to).filter(|_| !is_buried)
        });
        let (state, outcome) = match stepped {
            Some((at, ground)) => {
                let footing = Footing::Ground(ground);
                let outcome = Outcome { moved: at - from, footing, is_stopped_vertically: true, is_crushed: false };
                (BodyState::standing(at, capsule), outcome)
            }
            None => slide_among(around, capsule, limits, from, by, last),
        };
        let at = state.at;
        controller.last = Some((self.solids.group(Some(tag)).map_or(0, |group| group.revision), state));
        self.move_in_world(entity, outcome.moved)?;
        self.push_bodies(entity, controller, &bodies, capsule, at, by);
        controller.pushing.note_kick(is_kicking, outcome.moved.xz().length() < reach / 4.0, self.clock.dt());
        Ok(outcome)
    }
}

fn slide_among(
    mut around: Surroundings,
    capsule: Capsule,
    limits: WalkLimits,
    from: DVec3,
    by: DVec3,
    last: Option<BodyState>,
) -> (BodyState, Outcome) {
    let parting = around.part_from_characters(capsule, from, by);
    around.meets_characters = parting.is_none();
    let (around, by) = (&around, parting.unwrap_or(by));
    let solids: &SolidsWithin = &|region, visit| around.visit(region, |_, obstacle| visit(obstacle));
    let (state, blocked) = slide::slide(solids, capsule, limits, from, by, last);
    let pieces = around.pieces(capsule.bounds(state.at, state.at, TOUCHING), |_, _| false).0;
    let contacts = || pieces.iter().map(|piece| (piece, capsule.contact(state.at, &piece.surface)));
    // Any ground counts before a head, and the most level before the rest.
    let rank = |(piece, contact): &(&Piece, Contact)| contact.normal.y - f64::from(piece.is_character);
    let below = contacts().filter(|(_, contact)| contact.gap < TOUCHING && contact.normal.y > 1e-3);
    let footing = match below.max_by(|a, b| rank(a).total_cmp(&rank(b))).filter(|_| by.y <= 0.0 && state.is_standing) {
        Some((piece, contact)) if piece.is_character => Footing::Head(contact.normal),
        Some((piece, _)) => Footing::Ground(piece.owner),
        None => Footing::Air,
    };
    let is_deep =
        |(piece, contact): (&Piece, Contact)| !piece.is_character && contact.gap < -CRUSHES_AT * capsule.radius;
    let is_crushed = state.is_pinned() || contacts().any(is_deep);
    let outcome = Outcome { moved: state.at - from, footing, is_stopped_vertically: blocked.y, is_crushed };
    (state, outcome)
}
