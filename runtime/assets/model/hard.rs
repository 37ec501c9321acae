//! The hard-surface fields of a part: `subdivide`, `creases`, `bevel` and `sharp`.

use rustc_hash::FxHashMap;

use super::numbers::{coordinate, length, vertex};
use crate::mesh::{Bevel, Marks, Polygons, Topology, edge_key};
use crate::source::{Data, Node, Object};

pub const HARD_FIELDS: &[&str] = &["subdivide", "creases", "bevel", "sharp"];
pub const BEVEL_FIELDS: &[&str] = &["width", "segments", "angle_deg", "edges"];
pub const WEIGHTED_EDGE_FIELDS: &[&str] = &["edge", "weight"];

/// A vertex's neighbours are listed in a message up to this many.
const FEW: usize = 12;

#[derive(Clone, Copy, Default)]
pub struct Hard {
    pub levels: u32,
    pub bevel: Option<Bevel>,
}

impl Hard {
    /// Also marks the edges of `mesh`. Without one, since the shape is faulty, only the fields' form is checked.
    pub fn read(fields: Object, mesh: Option<&mut Polygons>) -> Self {
        if !HARD_FIELDS.iter().any(|key| fields.has(key)) {
            return Self::default();
        }
        let mut edges = Edges::new(mesh.as_deref());
        let levels = fields.optional("subdivide", |node| node.integer(0..=4)).unwrap_or(0);
        fields.optional("creases", |node| edges.read_creases(node));
        // A written `subdivide` of 0 is smoothing switched off for a while.
        if let Some(node) = fields.get("creases").filter(|_| !fields.has("subdivide")) {
            let mend = "add \"subdivide\": 2, or use \"sharp\" for edges that only look hard";
            node.warn("FIELD_UNUSED", format!("creases change nothing unless the part is subdivided; {mend}"));
        }
        let bevel = fields.optional("bevel", |node| edges.read_bevel(node));
        fields.optional("sharp", |node| node.list(|node| edges.find(node).map(|edge| edge.marks.sharp = true)));
        let Some(mesh) = mesh else { return Self::default() };

        let marks: Vec<Marks> = keys(mesh).map(|key| edges.known[&key].marks).collect();
        mesh.corners.iter_mut().zip(marks).for_each(|(corner, marks)| corner.edge = marks);
        let hard = Self { levels, bevel };
        hard.check(fields, mesh).unwrap_or_default()
    }

    fn check(self, fields: Object, mesh: &Polygons) -> Option<Self> {
        let (key, done) = if self.levels > 0 { ("subdivide", "subdivided") } else { ("bevel", "bevelled") };
        let topology = (self.levels > 0 || self.bevel.is_some()).then(|| Topology::new(mesh))?;
        if let Some([a, b]) = topology.crowded {
            let mend = "give the extra face vertices of its own, or move it to another part";
            return fields
                .get(key)?
                .fail(format!("three or more faces share the edge [{a}, {b}], so this can't be {done}; {mend}"));
        }
        if let (Some([a, b]), Some(_)) = (topology.clashing, self.bevel) {
            let mend = "reverse the corners of the one that faces inward";
            return fields
                .get("bevel")?
                .fail(format!("the faces at the edge [{a}, {b}] disagree on which side is out; {mend}"));
        }
        Some(self)
    }
}

fn keys(mesh: &Polygons) -> impl Iterator<Item = [u32; 2]> {
    mesh.edges().map(|(corner, next)| edge_key(mesh.corners[corner].point, mesh.corners[next].point))
}

#[derive(Default)]
struct Edge {
    faces: u32,
    marks: Marks,
}

struct Edges {
    known: FxHashMap<[u32; 2], Edge>,
    /// `None` while the shape is faulty.
    vertex_count: Option<usize>,
    /// Finding a vertex's neighbours takes a pass over every edge, so only the first few faults list them.
    hints_left: u32,
}

impl Edges {
    fn new(mesh: Option<&Polygons>) -> Self {
        let mut known = FxHashMap::<_, Edge>::default();
        mesh.into_iter().flat_map(keys).for_each(|key| known.entry(key).or_default().faces += 1);
        Self { known, vertex_count: mesh.map(|mesh| mesh.points.len()), hints_left: 8 }
    }

    fn find(&mut self, node: Node) -> Option<&mut Edge> {
        let [a, b] = node.array("vertex numbers", |node| vertex(node, self.vertex_count.unwrap_or(usize::MAX)))?;
        if self.vertex_count.is_some() && !self.known.contains_key(&edge_key(a, b)) {
            return node.fail(format!("no face has an edge [{a}, {b}]{}", self.hint(a).unwrap_or_default()));
        }
        self.known.get_mut(&edge_key(a, b))
    }

    fn hint(&mut self, from: u32) -> Option<String> {
        self.hints_left = self.hints_left.checked_sub(1)?;
        let mut ends: Vec<u32> =
            self.known.keys().filter(|key| key.contains(&from)).map(|[a, b]| a + b - from).collect();
        ends.sort_unstable();
        ends.truncate(FEW);
        Some(if ends.is_empty() {
            format!("; no face uses vertex {from}")
        } else {
            format!("; edges from {from} go to {ends:?}")
        })
    }

    fn weighted(&mut self, node: Node, weight: impl FnOnce(Node) -> Option<f32>) -> Option<(&mut Edge, f32)> {
        let fields = node.object(WEIGHTED_EDGE_FIELDS)?;
        let weight = fields.optional("weight", weight).unwrap_or(1.0);
        Some((fields.required("edge", |node| self.find(node))?, weight))
    }

    fn read_creases(&mut self, node: Node) -> Option<()> {
        match node.data() {
            Data::Text(_) => {
                let crease = node.choice(&[("all", 1.0)])?;
                self.known.values_mut().for_each(|edge| edge.marks.crease = crease);
                return Some(());
            }
            Data::Bool(_) | Data::Integer(_) | Data::Float(_) => return node.expected("\"all\" or a list of edges"),
            _ => {}
        }
        let crease = |node| {
            let (edge, weight) = self.weighted(node, |weight| weight.within(0.0..=1.0))?;
            edge.marks.crease = weight;
            Some(())
        };
        node.list(crease).map(drop)
    }

    fn read_bevel(&mut self, node: Node) -> Option<Bevel> {
        let fields = node.object(BEVEL_FIELDS)?;
        let segments = fields.optional("segments", |node| node.integer(1..=32)).unwrap_or(1);
        let angle = fields.optional("angle_deg", |node| node.within(0.0..=180.0)).unwrap_or(30.0);
        fields.optional("edges", |node| node.list(|node| self.read_cut(node)));
        let width = fields.required("width", length)?;
        Some(Bevel { width, segments, angle_deg: (!fields.has("edges")).then_some(angle.into()) })
    }

    fn read_cut(&mut self, node: Node) -> Option<()> {
        let (edge, weight) = self.weighted(node, |weight| coordinate(weight).and_then(|_| weight.non_negative()))?;
        if edge.faces == 1 && weight > 0.0 {
            return node.fail("this edge is an open border, and a bevel needs a face on each side; leave it out");
        }
        edge.marks.bevel = weight;
        Some(())
    }
}
