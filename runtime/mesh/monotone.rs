//! Triangulation in O(n log n), for outlines too long for ear clipping: a line sweeps along X and cuts the polygon
//! into pieces that are monotone in X, and each piece is triangulated in one pass.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use glam::DVec2;

use super::triangulate::{Triangles, turn};

/// How far corners are moved inward, as a share of the outline's size.
const INSET: f64 = 1e-9;

/// `outline` is counter-clockwise. `None` if it crosses itself, or is too thin somewhere to tell.
pub fn triangulate(outline: &[DVec2]) -> Option<Triangles> {
    let size = outline.iter().map(|point| point.distance(outline[0])).fold(0.0, f64::max);
    let sweep = Sweep::new(inset(outline, INSET * size));
    let mut triangles = Triangles::new();
    for piece in pieces(outline.len(), sweep.diagonals()?)? {
        sweep.fill(&piece, &mut triangles);
    }
    let faces_up = |&[a, b, c]: &[usize; 3]| sweep.turn(a, b, c) > -1e-3 * INSET * size * size;
    (triangles.len() == outline.len() - 2 && triangles.iter().all(faces_up)).then_some(triangles)
}

/// Parts the sides of an outline that touches itself, as one with a slit to a hole does.
fn inset(outline: &[DVec2], distance: f64) -> Vec<DVec2> {
    let count = outline.len();
    let inward = |edge: usize| (outline[(edge + 1) % count] - outline[edge % count]).perp().normalize_or_zero();
    (0..count).map(|at| outline[at] + (inward(at + count - 1) + inward(at)).normalize_or_zero() * distance).collect()
}

/// An edge that runs towards +X, so the inside is above it. Those that the sweep line meets go from the bottom up.
#[derive(Clone, Copy)]
struct Edge {
    /// Of its first corner.
    rank: usize,
    from: DVec2,
    to: DVec2,
}

impl Ord for Edge {
    fn cmp(&self, other: &Self) -> Ordering {
        match self.rank.cmp(&other.rank) {
            Ordering::Equal => Ordering::Equal,
            Ordering::Less => other.cmp(self).reverse(),
            Ordering::Greater if turn(other.from, other.to, self.from) > 0.0 => Ordering::Greater,
            Ordering::Greater => Ordering::Less,
        }
    }
}

impl PartialOrd for Edge {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Edge {
    fn eq(&self, other: &Self) -> bool {
        self.rank == other.rank
    }
}

impl Eq for Edge {}

struct Sweep {
    points: Vec<DVec2>,
    /// The corners by X, then by Y.
    order: Vec<usize>,
    /// Each corner's place in `order`.
    ranks: Vec<usize>,
}

impl Sweep {
    fn new(points: Vec<DVec2>) -> Self {
        let mut order: Vec<usize> = (0..points.len()).collect();
        // Adding zero turns -0 into 0.
        let x = |corner: usize| points[corner].x + 0.0;
        order.sort_by(|&a, &b| x(a).total_cmp(&x(b)).then(points[a].y.total_cmp(&points[b].y)));
        let mut ranks = vec![0; points.len()];
        order.iter().enumerate().for_each(|(rank, &corner)| ranks[corner] = rank);
        Self { points, order, ranks }
    }

    fn turn(&self, a: usize, b: usize, c: usize) -> f64 {
        turn(self.points[a], self.points[b], self.points[c])
    }

    /// The cuts that rid the polygon of its notches: corners at which the inside splits in two, or two parts merge.
    fn diagonals(&self) -> Option<Vec<[usize; 2]>> {
        let count = self.points.len();
        let edge =
            |from: usize| Edge { rank: self.ranks[from], from: self.points[from], to: self.points[(from + 1) % count] };
        // For each edge at the sweep line, the last corner that was seen straight above it, and whether parts merge there.
        let mut helpers = BTreeMap::<Edge, (usize, bool)>::new();
        let mut diagonals = Vec::new();
        for &corner in &self.order {
            let (previous, next) = ((corner + count - 1) % count, (corner + 1) % count);
            let ends_edge = self.ranks[previous] < self.ranks[corner];
            let starts_edge = self.ranks[corner] < self.ranks[next];
            let is_reflex = self.turn(previous, corner, next) <= 0.0;
            let splits = is_reflex && starts_edge && !ends_edge;
            let merges = is_reflex && ends_edge && !starts_edge;
            if ends_edge && let (helper, true) = helpers.remove(&edge(previous))? {
                diagonals.push([helper, corner]);
            }
            if splits || merges || !ends_edge && !starts_edge {
                let (_, below) = helpers.range_mut(..edge(corner)).next_back()?;
                let (helper, merged) = std::mem::replace(below, (corner, merges));
                diagonals.extend((splits || merged).then_some([helper, corner]));
            }
            if starts_edge {
                helpers.insert(edge(corner), (corner, false));
            }
        }
        Some(diagonals)
    }

    /// Triangulates a piece that is monotone in X.
    fn fill(&self, piece: &[usize], triangles: &mut Triangles) {
        let is_lower = |at: usize| self.ranks[piece[at]] < self.ranks[piece[(at + 1) % piece.len()]];
        let mut corners: Vec<(usize, bool)> = (0..piece.len()).map(|at| (piece[at], is_lower(at))).collect();
        corners.sort_by_key(|&(corner, _)| self.ranks[corner]);
        // The corners behind the sweep line that still lack triangles: a concave chain along one side.
        let (mut chain, mut chain_is_lower) = (vec![corners[0].0, corners[1].0], corners[1].1);
        for (at, &(corner, is_lower)) in corners.iter().enumerate().skip(2) {
            let wound = |a, b| if chain_is_lower { [a, b, corner] } else { [b, a, corner] };
            if is_lower != chain_is_lower || at == corners.len() - 1 {
                triangles.extend(chain.windows(2).map(|pair| wound(pair[0], pair[1])));
                chain.drain(..chain.len() - 1);
            }
            while let [.., first, second] = chain[..]
                && let [a, b, c] = wound(first, second)
                && self.turn(a, b, c) > 0.0
            {
                triangles.push([a, b, c]);
                chain.pop();
            }
            chain.push(corner);
            chain_is_lower = is_lower;
        }
    }
}

/// The corners of each piece that `diagonals` cut a polygon into, in order. `None` if two of them cross.
fn pieces(count: usize, mut diagonals: Vec<[usize; 2]>) -> Option<Vec<Vec<usize>>> {
    diagonals.iter_mut().for_each(|ends| ends.sort_unstable());
    diagonals.sort_unstable_by_key(|&[low, high]| (high, high - low));
    let (mut pieces, mut open, mut diagonals) = (Vec::new(), Vec::new(), diagonals.into_iter().peekable());
    for corner in 0..count {
        open.push(corner);
        while let Some([low, _]) = diagonals.next_if(|&[_, high]| high == corner) {
            let start = open.binary_search(&low).ok()?;
            pieces.push(open.split_off(start));
            open.extend([low, corner]);
        }
    }
    pieces.push(open);
    pieces.iter().all(|piece| piece.len() >= 3).then_some(pieces)
}
