//! The points that take the place of each point on a cut edge, as offsets from it.

use std::f64::consts::FRAC_PI_2;

use glam::DVec3;
use smallvec::{SmallVec, smallvec};

use super::Cuts;
use super::fan::{Fan, Wedge, fans, meeting, slide};
use crate::mesh::shade::angle_between;

pub type PointList = SmallVec<[u32; 2]>;

/// The gap left where a point was.
pub enum Hole {
    /// Among three or more strips, each named by the corner that its edge leaves, counter-clockwise.
    Cap(Vec<usize>),
    /// At the end of a strip, beside this corner: the points round it, counter-clockwise.
    End(usize, Vec<u32>),
}

pub struct BevelPoints {
    /// Each point's source in the mesh and its offset from there. The mesh's own come first, unmoved.
    pub points: Vec<(u32, DVec3)>,
    /// What each corner becomes, in its face's order.
    pub corners: Vec<PointList>,
    /// For a corner whose edge is cut: the strip's cross-section there, from the other face to the corner's own.
    pub profiles: Vec<PointList>,
    pub holes: Vec<Hole>,
    segments: usize,
    /// The point being replaced.
    source: u32,
}

impl BevelPoints {
    pub fn new(cuts: &Cuts) -> Self {
        let mut new_points = Self {
            points: (0..cuts.mesh.points.len() as u32).map(|point| (point, DVec3::ZERO)).collect(),
            corners: cuts.mesh.corners.iter().map(|corner| smallvec![corner.point]).collect(),
            profiles: vec![PointList::new(); cuts.widths.len()],
            holes: Vec::new(),
            segments: cuts.segments,
            source: 0,
        };
        for fan in fans(cuts) {
            new_points.source = cuts.mesh.corners[fan.wedges[0].corner].point;
            let cut: Vec<usize> = (0..fan.wedges.len()).filter(|&index| fan.wedges[index].width > 0.0).collect();
            if fan.is_closed && cut.len() == 1 {
                new_points.end_strip(&fan.wedges)
            } else {
                new_points.join_strips(&fan, &cut)
            }
        }
        new_points
    }

    pub fn offset(&self, point: u32) -> DVec3 {
        self.points[point as usize].1
    }

    fn add(&mut self, offset: DVec3) -> u32 {
        self.points.push((self.source, offset));
        self.points.len() as u32 - 1
    }

    /// All the faces between two cut edges share one new point.
    fn join_strips(&mut self, fan: &Fan, cut: &[usize]) {
        let wedges = &fan.wedges;
        let mut start = 0;
        for sector in wedges.chunk_by(|_, next| next.width == 0.0) {
            start += sector.len();
            let point = self.add(meeting(sector, [sector[0].width, wedges[start % wedges.len()].width]));
            sector.iter().for_each(|wedge| self.corners[wedge.corner] = smallvec![point]);
        }
        let runs_through = fan.is_closed && cut.len() == 2;
        for &index in cut {
            let (before, own) = (&wedges[(index + wedges.len() - 1) % wedges.len()], &wedges[index]);
            let ends = [before, own].map(|wedge| self.corners[wedge.corner][0]);
            let along = own.direction * own.direction.dot(self.offset(ends[0]).midpoint(self.offset(ends[1])));
            self.profiles[own.corner] = match index {
                1.. if runs_through => self.profiles[wedges[0].corner].iter().rev().copied().collect(),
                _ => self.arc(ends, if cut.len() > 1 && !runs_through { along } else { DVec3::ZERO }, [before, own]),
            };
        }
        let strips = cut.iter().map(|&index| wedges[index].corner);
        if fan.is_closed && !runs_through {
            self.holes.push(Hole::Cap(strips.collect()));
        } else if !fan.is_closed && cut.len() > 1 {
            let rim = strips.flat_map(|strip| self.profiles[strip].clone()).collect();
            self.holes.push(Hole::End(wedges[0].corner, rim));
        }
    }

    /// The one cut edge, that of the first wedge, ends here. Its two faces slide along the edges beside it.
    fn end_strip(&mut self, wedges: &[Wedge]) {
        let (first, last) = (&wedges[0], &wedges[wedges.len() - 1]);
        let rail =
            |wedge: &Wedge, rail: DVec3| Some(rail * slide(first.width, wedge.angle).filter(|_| wedges.len() > 2)?);
        let slid = [rail(first, first.end), rail(last, last.direction)];
        let left = self.add(slid[0].unwrap_or_else(|| first.toward(FRAC_PI_2) * first.width));
        let right = self.add(slid[1].unwrap_or_else(|| last.toward(last.angle - FRAC_PI_2) * first.width));

        // The point on each edge, from one side of the cut round to the other.
        let mut on_edges = vec![self.source; wedges.len() + 1];
        if let [Some(left), Some(right)] = slid {
            let through = cut_through(first.direction, [left, right], &wedges[2..wedges.len() - 1]);
            through
                .into_iter()
                .flatten()
                .enumerate()
                .for_each(|(index, offset)| on_edges[index + 2] = self.add(offset));
        }
        for (slid, point, edge, beside) in [(slid[0], left, 0, 1), (slid[1], right, wedges.len(), wedges.len() - 1)] {
            on_edges[edge] = point;
            if slid.is_some() {
                on_edges[beside] = point;
            }
        }
        for (wedge, edges) in wedges.iter().zip(on_edges.windows(2)) {
            self.corners[wedge.corner] =
                if edges[0] == edges[1] { smallvec![edges[0]] } else { smallvec![edges[1], edges[0]] };
        }

        let profile = self.arc([right, left], DVec3::ZERO, [last, first]);
        if wedges.len() == 3 && slid.iter().all(Option::is_some) {
            self.corners[wedges[1].corner] = profile.clone();
        } else {
            self.holes.push(Hole::End(first.corner, profile.iter().chain(&on_edges).copied().collect()));
        }
        self.profiles[first.corner] = profile;
    }

    /// From one end to the other, leaving each towards `apex`: part of a circle, if they are equally far from it.
    fn arc(&mut self, ends: [u32; 2], apex: DVec3, faces: [&Wedge; 2]) -> PointList {
        let [from, to] = ends.map(|end| self.offset(end));
        let half = (angle_between(faces[0].normal, faces[1].normal) / 2.0).clamp(1e-3, 1.5);
        let (half_sine, half_cosine) = libm::sincos(half);
        let mut run: PointList = smallvec![ends[0]];
        for step in 1..self.segments {
            let (sine, cosine) = libm::sincos(half * (2.0 * step as f64 / self.segments as f64 - 1.0));
            let bulge = half_cosine * (cosine - half_cosine) / (half_sine * half_sine);
            run.push(self.add(from.midpoint(to).lerp(apex, bulge) + (to - from) * sine / (2.0 * half_sine)));
        }
        run.push(ends[1]);
        run
    }
}

/// Where the plane of a chamfer along `edge`, through its two `sides`, cuts each wedge's edge, if it cuts all nearby.
fn cut_through(edge: DVec3, sides: [DVec3; 2], wedges: &[Wedge]) -> Option<Vec<DVec3>> {
    let normal = edge.cross(sides[1] - sides[0]);
    let reach = 2.0 * sides[0].length().max(sides[1].length());
    let cut = |wedge: &Wedge| {
        let distance = sides[0].dot(normal) / wedge.direction.dot(normal);
        (distance > 0.0 && distance < reach).then(|| wedge.direction * distance)
    };
    wedges.iter().map(cut).collect()
}
