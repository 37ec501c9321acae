//! The faces round one point, and where their corners go when edges through that point are cut.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::DVec3;

use super::Cuts;
use crate::mesh::shade::angle_between;

/// Faces that bend by less than this many radians lie in one plane.
const FLAT: f64 = 0.02;
/// An edge that runs on within this many radians of straight is no rail to slide along.
const STRAIGHT: f64 = 0.35;

/// One face's share of a fan. It sweeps counter-clockwise from its own edge to the next wedge's.
pub struct Wedge {
    pub corner: usize,
    /// Along its own edge, of unit length.
    pub direction: DVec3,
    /// Of the cut along its own edge, or 0.
    pub width: f64,
    /// Along the edge on which it ends.
    pub end: DVec3,
    pub angle: f64,
    pub normal: DVec3,
}

impl Wedge {
    fn new(cuts: &Cuts, corner: usize) -> Self {
        let toward = |other: usize| (cuts.mesh.position(other) - cuts.mesh.position(corner)).normalize_or_zero();
        let (direction, end) = (toward(cuts.topology.next(corner)), toward(cuts.topology.previous(corner)));
        let (normal, span) = (cuts.normals[cuts.topology.face(corner)], direction.cross(end));
        let (smaller, is_reflex) = (angle_between(direction, end), span.dot(normal) < 0.0);
        let angle = if is_reflex { TAU - smaller } else { smaller };
        // A warped face has a plane of its own at each corner.
        let normal = if span.length() > 0.2 { span.normalize() * if is_reflex { -1.0 } else { 1.0 } } else { normal };
        Self { corner, direction, width: cuts.widths[corner], end, angle, normal }
    }

    /// The unit vector in its plane, `angle` on from its own edge.
    pub fn toward(&self, angle: f64) -> DVec3 {
        let (sine, cosine) = libm::sincos(angle);
        self.direction * cosine + self.normal.cross(self.direction).normalize_or_zero() * sine
    }
}

pub struct Fan {
    /// A closed fan starts with a cut edge, and an open one with a border.
    pub wedges: Vec<Wedge>,
    pub is_closed: bool,
}

/// Every fan with a cut edge. Where two surfaces touch at a point, each has its own.
pub fn fans<'a>(cuts: &'a Cuts) -> impl Iterator<Item = Fan> + 'a {
    let topology = &cuts.topology;
    let mut seen = vec![false; cuts.widths.len()];
    (0..cuts.widths.len()).filter_map(move |cut| {
        if seen[cut] || cuts.widths[cut] == 0.0 {
            return None;
        }
        let clockwise = |&corner: &usize| topology.twin(corner).map(|twin| topology.next(twin)).filter(|&c| c != cut);
        let border = std::iter::successors(Some(cut), clockwise).find(|&corner| topology.twin(corner).is_none());
        let first = border.unwrap_or(cut);
        let onward = |&corner: &usize| topology.twin(topology.previous(corner)).filter(|&next| next != first);
        let wedges: Vec<Wedge> = std::iter::successors(Some(first), onward).map(|c| Wedge::new(cuts, c)).collect();
        wedges.iter().for_each(|wedge| seen[wedge.corner] = true);
        Some(Fan { wedges, is_closed: border.is_none() })
    })
}

/// How far along a rail, `angle` from a cut edge, a point is `width` from that edge. Below 0 past a reflex corner.
pub fn slide(width: f64, angle: f64) -> Option<f64> {
    ((angle - PI).abs() > STRAIGHT).then(|| width / libm::sin(angle.clamp(FLAT, TAU - FLAT)))
}

/// Where the wedges between two cut edges, of these widths, meet once they have drawn back. A border has width 0.
pub fn meeting(sector: &[Wedge], widths: [f64; 2]) -> DVec3 {
    let sweep: f64 = sector.iter().map(|wedge| wedge.angle).sum();
    let along = |rail: DVec3, angle: f64| {
        let sides = [(widths[0], angle), (widths[1], sweep - angle)];
        let cut = || sides.iter().filter(|(width, _)| *width > 0.0);
        // If either side would have to slide backwards, staying put is the only place that suits both.
        let sum: Option<f64> = cut().map(|&(width, angle)| slide(width, angle).filter(|&far| far > 0.0)).sum();
        rail * sum.unwrap_or(0.0) / cut().count() as f64
    };
    if let Some((rail, angle)) = steepest_fold(sector) {
        return along(rail, angle);
    }
    let (angle, distance) = match widths {
        [_, 0.0] if sweep < PI - STRAIGHT => return along(sector[sector.len() - 1].end, sweep),
        [0.0, _] if sweep < PI - STRAIGHT => return along(sector[0].direction, 0.0),
        [width, 0.0] => (FRAC_PI_2, width),
        [0.0, width] => (sweep - FRAC_PI_2, width),
        [first, second] => mitre(first, second, sweep),
    };
    let mut left = angle;
    for wedge in sector {
        if left <= wedge.angle {
            return wedge.toward(left) * distance;
        }
        left -= wedge.angle;
    }
    sector[sector.len() - 1].end * distance
}

/// The edge inside a sector at which it bends most, and its angle from the start. Sliding along it keeps the shape.
fn steepest_fold(sector: &[Wedge]) -> Option<(DVec3, f64)> {
    let folds = sector.windows(2).scan(0.0, |angle, pair| {
        *angle += pair[0].angle;
        Some((angle_between(pair[0].normal, pair[1].normal), pair[1].direction, *angle))
    });
    folds.filter(|fold| fold.0 > FLAT).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, rail, angle)| (rail, angle))
}

/// The angle and distance at which two lines meet that run these widths inside the edges of a flat sector.
fn mitre(first: f64, second: f64, sweep: f64) -> (f64, f64) {
    let (sine, cosine) = libm::sincos(sweep);
    let ahead = (second + first * cosine) / sine;
    let angle = libm::atan2(first, ahead);
    // Nearly parallel lines of different widths meet far away, or nowhere.
    if sine.abs() < STRAIGHT && sweep > FRAC_PI_2 || !(0.0..sweep).contains(&angle) {
        return (sweep / 2.0, first.midpoint(second) / libm::sin(sweep / 2.0).max(STRAIGHT));
    }
    (angle, libm::hypot(first, ahead))
}
