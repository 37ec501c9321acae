//! A mesh of faces with any number of corners: what shapes make, and what subdivision and bevels work on.

use std::ops::Range;

use glam::{DVec3, Vec2, Vec3};
use smallvec::SmallVec;

/// Joints and their shares of a point. None means that the point is rigid.
pub type Weights = SmallVec<[(u16, f32); 4]>;

/// Twice what a vertex holds, so that dropping the faintest early hardly shows in the end.
const MOST_WEIGHTS: usize = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Point {
    pub position: DVec3,
    pub weights: Weights,
}

impl Point {
    /// Adds a share of another point, position and weights alike.
    pub fn add(&mut self, other: &Point, share: f64) {
        self.position += other.position * share;
        for &(joint, weight) in other.weights.iter().filter(|_| share > 0.0) {
            let weight = weight * share as f32;
            match self.weights.iter_mut().find(|(known, _)| *known == joint) {
                Some((_, sum)) => *sum += weight,
                None => self.weights.push((joint, weight)),
            }
        }
    }

    /// Keeps the heaviest joints, heaviest first, and makes them sum to 1.
    pub fn keep_weights(&mut self, count: usize) {
        self.weights.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.weights.truncate(count);
        let sum: f32 = self.weights.iter().map(|(_, weight)| weight).sum();
        self.weights.iter_mut().for_each(|(_, weight)| *weight /= sum);
    }

    pub(super) fn trimmed(mut self) -> Self {
        self.keep_weights(MOST_WEIGHTS);
        self
    }
}

/// What the author said of an edge.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Marks {
    /// From 0, smooth, to 1, sharp at every level of subdivision.
    pub crease: f32,
    /// The share of the bevel's width.
    pub bevel: f32,
    pub sharp: bool,
    /// What a semi-sharp crease becomes. It shades smoothly all along, as an angle limit would split it in patches.
    pub round: bool,
}

/// A face's use of a point, and the edge from there to the face's next corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Corner {
    pub point: u32,
    pub uv: Vec2,
    /// In the model's space, not the part's. Zero takes the face's own.
    pub normal: Vec3,
    pub edge: Marks,
}

impl From<u32> for Corner {
    fn from(point: u32) -> Self {
        Self { point, ..Self::default() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Polygons {
    pub points: Vec<Point>,
    /// Face after face, each counter-clockwise from outside.
    pub corners: Vec<Corner>,
    face_ends: Vec<u32>,
}

impl Polygons {
    pub fn new(positions: impl IntoIterator<Item = DVec3>) -> Self {
        let points = positions.into_iter().map(|position| Point { position, weights: Weights::new() });
        Self { points: points.collect(), ..Self::default() }
    }

    pub fn add_point(&mut self, point: Point) -> u32 {
        self.points.push(point);
        self.points.len() as u32 - 1
    }

    /// Merges neighbouring corners on one point, and adds the face if three are left.
    pub fn add_face<C: Into<Corner>>(&mut self, corners: impl IntoIterator<Item = C>) {
        let mut corners: SmallVec<[Corner; 4]> = corners.into_iter().map(Into::into).collect();
        corners.dedup_by_key(|corner| corner.point);
        if corners.len() > 1 && corners[0].point == corners[corners.len() - 1].point {
            corners.pop();
        }
        if corners.len() >= 3 {
            self.corners.extend(corners);
            self.face_ends.push(self.corners.len() as u32);
        }
    }

    pub fn face_count(&self) -> usize {
        self.face_ends.len()
    }

    pub fn triangle_count(&self) -> usize {
        self.corners.len() - 2 * self.face_count()
    }

    /// Whether the two differ only in where their points are, and in how they are shaded and mapped.
    pub fn is_joined_like(&self, other: &Self) -> bool {
        self.face_ends == other.face_ends && self.corners.iter().zip(&other.corners).all(|(a, b)| a.point == b.point)
    }

    /// Where a face is in `corners`.
    pub fn face(&self, face: usize) -> Range<usize> {
        face.checked_sub(1).map_or(0, |before| self.face_ends[before] as usize)..self.face_ends[face] as usize
    }

    pub fn faces(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.face_count()).map(|face| self.face(face))
    }

    /// Each corner, with the next one round its face.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        self.faces().flat_map(|face| face.clone().zip((face.start + 1..face.end).chain([face.start])))
    }

    pub fn point(&self, corner: usize) -> &Point {
        &self.points[self.corners[corner].point as usize]
    }

    pub fn position(&self, corner: usize) -> DVec3 {
        self.point(corner).position
    }

    pub fn outline(&self, face: Range<usize>) -> SmallVec<[DVec3; 4]> {
        face.map(|corner| self.position(corner)).collect()
    }
}

/// The same key for an edge whichever way it runs.
pub fn edge_key(a: u32, b: u32) -> [u32; 2] {
    [a.min(b), a.max(b)]
}
