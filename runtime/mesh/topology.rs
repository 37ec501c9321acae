//! Which faces meet along each edge. A corner's index also names the edge that leaves it.

use super::polygons::{Polygons, edge_key};

const NONE: u32 = u32::MAX;

pub struct Topology {
    next: Vec<u32>,
    previous: Vec<u32>,
    face: Vec<u32>,
    twin: Vec<u32>,
    /// The first edge that three or more faces share.
    pub crowded: Option<[u32; 2]>,
    /// The first edge whose two faces disagree about which side is out.
    pub clashing: Option<[u32; 2]>,
}

impl Topology {
    pub fn new(mesh: &Polygons) -> Self {
        Self::welded(mesh, |point| point)
    }

    /// Points to which `weld` gives the same number count as one.
    pub fn welded(mesh: &Polygons, weld: impl Fn(u32) -> u32) -> Self {
        let count = mesh.corners.len();
        let next: Vec<u32> = mesh.edges().map(|(_, next)| next as u32).collect();
        let mut previous = vec![0; count];
        next.iter().zip(0..).for_each(|(&next, corner)| previous[next as usize] = corner);
        let face = mesh.faces().zip(0..).flat_map(|(corners, face)| corners.map(move |_| face)).collect();

        let start = |corner: u32| weld(mesh.corners[corner as usize].point);
        let mut edges: Vec<([u32; 2], u32)> =
            next.iter().zip(0..).map(|(&next, corner)| (edge_key(start(corner), start(next)), corner)).collect();
        edges.sort_unstable();

        let mut topology = Self { next, previous, face, twin: vec![NONE; count], crowded: None, clashing: None };
        for uses in edges.chunk_by(|a, b| a.0 == b.0) {
            match *uses {
                [_] => {}
                [(edge, a), (_, b)] => {
                    (topology.twin[a as usize], topology.twin[b as usize]) = (b, a);
                    topology.clashing = topology.clashing.or((start(a) == start(b)).then_some(edge));
                }
                _ => topology.crowded = topology.crowded.or(Some(uses[0].0)),
            }
        }
        topology
    }

    pub fn next(&self, corner: usize) -> usize {
        self.next[corner] as usize
    }

    pub fn previous(&self, corner: usize) -> usize {
        self.previous[corner] as usize
    }

    pub fn face(&self, corner: usize) -> usize {
        self.face[corner] as usize
    }

    /// The same edge in the face on its other side. Borders and crowded edges have none.
    pub fn twin(&self, corner: usize) -> Option<usize> {
        (self.twin[corner] != NONE).then_some(self.twin[corner] as usize)
    }
}
