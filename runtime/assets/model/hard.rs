//! The hard-surface fields of a part: `subdivide`, `creases`, `bevel` and `sharp`.

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::numbers::{coordinate, length, vertex};
use crate::mesh::{Bevel, Marks, Polygons, Topology, edge_key};
use crate::source::types::*;
use crate::source::{Data, Fields, Node, Object, fields, limits, schema};

fields! {
    pub struct HardSurfaceFields {
        /// Levels of Catmull-Clark smoothing.
        subdivide: u32 = integer(0, 4), default 0;
        /// Edges that subdivision keeps sharp.
        creases: Node<'a> = raw(|| schema::either([schema::choices(ALL_EDGES), schema::list(CreaseFields::schema())]));
        /// Cuts edges.
        bevel: Node<'a> = raw(BevelFields::schema);
        /// Edges that never shade smoothly.
        sharp: Node<'a> = raw(|| schema::list(edge_schema()));
    }

    struct CreaseFields {
        /// Two vertices.
        edge: Node<'a> = raw(edge_schema), required;
        /// How sharp it stays.
        weight: f32 = within(0.0, 1.0), default 1.0;
    }

    struct BevelFields {
        /// Measured along each face.
        width: f64 = length(), required;
        /// More make it round.
        segments: usize = integer(1, 32), default 1;
        /// Edges sharper than this are cut.
        angle_deg: f32 = within(0.0, 180.0), default 30.0;
        /// Cuts these alone, at width times weight.
        edges: Node<'a> = raw(|| schema::list(BevelEdgeFields::schema()));
    }

    struct BevelEdgeFields {
        /// Two vertices.
        edge: Node<'a> = raw(edge_schema), required;
        /// Scales the width.
        weight: f32 = bevel_weight(), default 1.0;
    }
}

/// In place of a list of creases, with the weight that it gives each edge.
const ALL_EDGES: &[(&str, f32)] = &[("all", 1.0)];

fn edge_schema() -> Json {
    schema::exactly(2, schema::count())
}

fn bevel_weight<'a>() -> impl Type<'a, f32> {
    let read = |node: Node<'a>| coordinate().read(node).and_then(|_| node.non_negative());
    custom(read, || schema::within(0.0, limits::NUMBER.into())).displayed()
}

/// A vertex's neighbours are listed in a message up to this many.
const FEW: usize = 12;

#[derive(Clone, Copy, Default)]
pub struct HardSurface {
    pub levels: u32,
    pub bevel: Option<Bevel>,
}

impl HardSurface {
    /// Also marks the edges of `mesh`. Without one, since the shape is faulty, only the fields' form is checked.
    pub fn read(part: Object, mesh: Option<&mut Polygons>) -> Self {
        if !part.has_any(HardSurfaceFields::TABLE) {
            return Self::default();
        }
        let fields = HardSurfaceFields::from_object(part);
        let mut edges = Edges::new(mesh.as_deref());
        let levels = fields.subdivide();
        fields.creases().and_then(|node| edges.read_creases(node));
        // A written `subdivide` of 0 is smoothing switched off for a while.
        if let Some(node) = fields.creases.filter(|_| fields.subdivide.is_none()) {
            let mend = "add \"subdivide\": 2, or use \"sharp\" for edges that only look hard";
            node.warn("FIELD_UNUSED", format!("creases change nothing unless the part is subdivided; {mend}"));
        }
        let bevel = fields.bevel().and_then(|node| edges.read_bevel(node));
        fields.sharp().and_then(|node| node.list(|node| edges.find(node).map(|edge| edge.marks.sharp = true)));
        let Some(mesh) = mesh else { return Self::default() };

        let marks: Vec<Marks> = keys(mesh).map(|key| edges.known[&key].marks).collect();
        mesh.corners.iter_mut().zip(marks).for_each(|(corner, marks)| corner.edge = marks);
        let hard = Self { levels, bevel };
        hard.check(fields, mesh).unwrap_or_default()
    }

    fn check(self, fields: HardSurfaceFields, mesh: &Polygons) -> Option<Self> {
        let (cause, done) = if self.levels > 0 { (fields.subdivide, "subdivided") } else { (fields.bevel, "bevelled") };
        let topology = (self.levels > 0 || self.bevel.is_some()).then(|| Topology::new(mesh))?;
        if let Some([a, b]) = topology.crowded {
            let mend = "give the extra face vertices of its own, or move it to another part";
            return cause?
                .fail(format!("three or more faces share the edge [{a}, {b}], so this can't be {done}; {mend}"));
        }
        if let (Some([a, b]), Some(_)) = (topology.clashing, self.bevel) {
            let mend = "reverse the corners of the one that faces inward";
            return fields
                .bevel?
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

    fn read_creases(&mut self, node: Node) -> Option<()> {
        match node.data() {
            Data::Text(_) => {
                let crease = node.choice(ALL_EDGES)?;
                self.known.values_mut().for_each(|edge| edge.marks.crease = crease);
                return Some(());
            }
            Data::Bool(_) | Data::Integer(_) | Data::Float(_) => return node.expected("\"all\" or a list of edges"),
            _ => {}
        }
        let crease = |node| {
            let fields = CreaseFields::read(node)?;
            let weight = fields.weight();
            self.find(fields.edge()?)?.marks.crease = weight;
            Some(())
        };
        node.list(crease).map(drop)
    }

    fn read_bevel(&mut self, node: Node) -> Option<Bevel> {
        let fields = BevelFields::read(node)?;
        let (segments, angle) = (fields.segments(), fields.angle_deg());
        fields.edges().and_then(|node| node.list(|node| self.read_bevel_edge(node)));
        Some(Bevel { width: fields.width()?, segments, angle_deg: fields.edges.is_none().then_some(angle.into()) })
    }

    fn read_bevel_edge(&mut self, node: Node) -> Option<()> {
        let fields = BevelEdgeFields::read(node)?;
        let weight = fields.weight();
        let edge = self.find(fields.edge()?)?;
        if edge.faces == 1 && weight > 0.0 {
            return node.fail("this edge is an open border, and a bevel needs a face on each side; leave it out");
        }
        edge.marks.bevel = weight;
        Some(())
    }
}
