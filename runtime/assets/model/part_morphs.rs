//! A part's `morphs`: each is the part built again with other values, and compared with it corner by corner.

use glam::Vec3;
use serde_json::Value as Json;

use super::build::Tessellation;
use super::part::{Part, PartMesh, Primitive};
use super::shape::{MeshFields, Shape, ShapeKind};
use super::{Bindings, Morph, MorphDelta};
use crate::mesh::{Polygons, Surface};
use crate::source::{Data, Fields, Node, Object, Table, composed, limits, schema};

/// The fields that move a part's vertices. A morph may repeat any other, but not change it.
const MOVING: [&str; 12] = [
    "position",
    "rotation",
    "rotation_deg",
    "scale",
    "size",
    "radius",
    "height",
    "depth",
    "profile",
    "vertices",
    "bevel",
    "creases",
];
/// Those that decide how many vertices there are, and which faces join them.
const COUNTING: [&str; 5] = ["shape", "segments", "rings", "subdivide", "faces"];

/// Less than this is the rounding of an unchanged position, in metres, or of an unchanged normal.
const LEAST_MOVE: f32 = 1e-7;
const LEAST_TURN: f32 = 1e-5;

/// That of one morph of a part whose fields are in `tables`.
pub fn morph_schema(tables: &[Table]) -> Json {
    let entries = tables.iter().flat_map(|table| (table.entries)()).map(|mut entry| {
        entry.is_required = false;
        entry.schema.as_object_mut().map(|schema| schema.remove("required"));
        entry
    });
    schema::object_with(entries)
}

/// The morphs of one of `parts`, which has been built already. Their vertices are those of its surface.
pub fn build(parts: &[Part], index: usize, tessellation: Tessellation) -> Option<Vec<Morph>> {
    let Some(morphs) = parts[index].morphs else { return Some(Vec::new()) };
    let (mut root, mut reflection) = (&parts[index], Vec3::ONE);
    let primitive = loop {
        match root.mesh {
            PartMesh::Primitive(ref primitive) => break primitive,
            PartMesh::Mirror { axis, of } => (root, reflection[axis]) = (&parts[of], -reflection[axis]),
        }
    };
    let faces = primitive.faces(tessellation, limits::TRIANGLES)?;
    let (surface, corners) = Surface::with_corners(&faces, primitive.placement);
    let base = Base { part: root.node.map()?, primitive, tessellation, faces, surface, corners };
    let facing = if root.flip_normals { -reflection } else { reflection };
    let read = |(name, node): (&str, Node)| {
        if name.is_empty() {
            return node.fail("a morph needs a name");
        }
        let mut deltas = base.deltas(node)?;
        if deltas.is_empty() && tessellation.level == 0 {
            node.warn("FIELD_UNUSED", "this morph moves nothing; give it values that differ from the part's");
        }
        for MorphDelta { position, normal, .. } in &mut deltas {
            (*position, *normal) = (*position * reflection, *normal * facing);
        }
        Some(Morph::new(composed(name).into(), deltas))
    };
    morphs.entries().map(read).collect::<Vec<_>>().into_iter().collect()
}

/// A part at a weight of 0.
struct Base<'a> {
    part: Object<'a>,
    primitive: &'a Primitive,
    tessellation: Tessellation,
    faces: Polygons,
    surface: Surface,
    /// The vertex that each corner of `faces` has become.
    corners: Vec<u32>,
}

impl Base<'_> {
    fn deltas(&self, node: Node) -> Option<Vec<MorphDelta>> {
        let changes = node.map()?;
        let primitive = self.read(changes)?;
        if primitive.placement.matrix3.determinant() * self.primitive.placement.matrix3.determinant() < 0.0 {
            return changes.get("scale")?.fail("this turns the part inside out; keep the signs of its own \"scale\"");
        }
        let faces = primitive.faces(self.tessellation, limits::TRIANGLES);
        let Some(faces) = faces.filter(|faces| faces.is_joined_like(&self.faces)) else {
            return node.fail(format!("its vertices don't correspond to the part's: {}", self.mismatch(&primitive)));
        };
        // The other shape may be smooth or sharp in other places, so a vertex takes the mean of its corners' normals.
        let (other, corners) = Surface::with_corners(&faces, primitive.placement);
        let mut moved = vec![(Vec3::ZERO, Vec3::ZERO); self.surface.vertices.len()];
        for (&own, theirs) in self.corners.iter().zip(corners) {
            let ((position, normals), vertex) = (&mut moved[own as usize], other.vertices[theirs as usize]);
            *position = vertex.position;
            *normals += vertex.normal;
        }
        let delta = |(vertex, (position, normals)): (usize, (Vec3, Vec3))| {
            let own = self.surface.vertices[vertex];
            let (position, normal) = (position - own.position, normals.normalize_or(own.normal) - own.normal);
            let is_changed = position.length() > LEAST_MOVE || normal.length() > LEAST_TURN;
            is_changed.then_some(MorphDelta { vertex: vertex as u32, position, normal })
        };
        Some(moved.into_iter().enumerate().filter_map(delta).collect())
    }

    /// The part with these values in place of its own.
    fn read(&self, changes: Object) -> Option<Primitive> {
        let kind = self.primitive.kind;
        let faults = changes.entries().filter(|&(key, node)| self.check(key, node).is_none()).count();
        changes.allow(&Primitive::tables(kind));
        if faults > 0 {
            return None;
        }
        // Its faces were checked on the part's own vertices. Here they may fold, as an eyelid or a closed mouth does.
        let is_taken = |key: &str| MOVING.contains(&key) && key != "vertices" && self.has_field(key);
        let mut primitive = self.part.overlaid("morphs", changes, is_taken, |part| {
            Primitive::read(kind, part, None, &mut Bindings::of_skin())
        })?;
        if let (ShapeKind::Mesh, Shape::Faces(faces), true) = (kind, &mut primitive.shape, changes.has("vertices")) {
            let positions = MeshFields::from_object(changes).vertices()?;
            faces.points.iter_mut().zip(positions).for_each(|(point, position)| point.position = position);
        }
        Some(primitive)
    }

    fn has_field(&self, key: &str) -> bool {
        Primitive::tables(self.primitive.kind).iter().any(|table| table.names.contains(&key))
    }

    /// Refuses a change that is not a movement of the same vertices.
    fn check(&self, key: &str, node: Node) -> Option<()> {
        let own = self.part.get(key).map(|own| own.value);
        match (key, node.data(), own) {
            // An unknown field has its own message.
            _ if !self.has_field(key) => Some(()),
            ("vertices" | "profile", Data::List(items), Some(own)) if items.len() != own.items().len() => {
                let (found, wanted) = (items.len(), own.items().len());
                node.fail(format!(
                    "this has {found} points and the part's has {wanted}, so their vertices don't correspond; list the same points in their new places"
                ))
            }
            _ if MOVING.contains(&key) || own.is_some_and(|own| own.to_json() == node.value.to_json()) => Some(()),
            _ if COUNTING.contains(&key) => node.fail(format!(
                "another {key:?} makes other vertices, which don't correspond to the part's; set it on the part alone"
            )),
            _ => node.fail(format!(
                "a morph only moves vertices, so it can't change {key:?}; set that on the part, or swap in a \"variant\""
            )),
        }
    }

    fn mismatch(&self, other: &Primitive) -> &'static str {
        let level = self.tessellation.level;
        if !other.shape.faces(level).is_joined_like(&self.primitive.shape.faces(level)) {
            return "its \"profile\" must run the same way round, with the same points repeated or on the axis";
        }
        "its bevel cuts other edges, or in other \"segments\"; keep those, and name the edges in the part's bevel's \"edges\""
    }
}
