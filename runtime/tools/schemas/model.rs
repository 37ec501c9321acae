//! `model/1` and `skin/1`.

use serde_json::{Value, json};

use super::words::*;
use super::{effects, rig};
use crate::assets::model::{Kind, SHAPES};

pub fn model() -> Vec<Field> {
    let level = object([
        ("*distance", positive(), "From this far away."),
        ("model", name(), "What stands in. Default: this model with half the segments."),
    ]);
    let lender = object([
        ("*model", name(), "The model whose clips are borrowed."),
        ("bones", map(name()), "From this model's bone names to that one's."),
    ]);
    let fields = [
        ("name", text(), "A note for readers: a model goes by its file's name."),
        ("source", name(), "In place of parts: a .gltf, .glb or .bvh file to adapt."),
        ("scale", either([number(), vec3()]), "Scales the source."),
        ("rotation_deg", vec3(), "Turns the source."),
        ("units", words(["m"]), "Metres."),
        ("pivot", words(["origin", "center", "bottom-center"]), "The point that is moved to the origin."),
        ("feet", list(rig::foot()), "For grounding, foot locks and locomotion."),
        ("animations_from", list(either([name(), lender])), "Borrows every clip that this model lacks."),
        ("symmetry", words(["x", "y", "z"]), "An axis across which `check` expects it to mirror."),
        ("triangle_budget", count(), "`check` warns past this many."),
        ("lod", list(level), "Levels of detail, nearest first."),
        ("draw_distance", positive(), "Past this, it is not drawn."),
    ];
    built().into_iter().chain(fields).collect()
}

pub fn skin() -> Vec<Field> {
    let place = [("bone", name(), "The bone that it hangs on."), ("position", vec3(), "From that bone's joint.")];
    let fields = [
        ("slot", name(), "An entity wears one skin of each slot."),
        ("hide", list(name()), "Named parts below that it takes off."),
        ("materials", map(name()), "From a material or colour below to what takes its place."),
        ("scale", map(either([number(), vec3()])), "By bone: scales it with all that hangs on it."),
        ("effects", list(object(place.into_iter().chain(effects::given_off()))), "They last while it is worn."),
    ];
    built().into_iter().chain(fields).collect()
}

/// What models and skins both have.
fn built() -> [Field; 4] {
    let shapes: Value = SHAPES.iter().map(|&(shape, kind)| when("shape", shape, part(shape, kind))).collect();
    let any_part =
        json!({ "type": "object", "properties": { "shape": choices(SHAPES) }, "required": ["shape"], "allOf": shapes });
    [
        ("parts", list(any_part), "The shapes that it is made of."),
        ("smooth_angle_deg", within(0, 180), "Faces that meet at this angle or less shade smoothly. Default 30."),
        ("bones", list(rig::bone()), "Parents first."),
        ("animations", map(rig::clip()), "Clips, by name."),
    ]
}

fn part(shape: &str, kind: Kind) -> Value {
    let mut fields = vec![
        ("shape", words([shape]), "The kind of part."),
        ("name", name(), "For skins, swaps and set_part."),
        ("variant", name(), "Makes it one frame of the parts that share its name."),
        ("material", name(), "A material or a colour."),
        ("bone", name(), "The bone that it follows."),
    ];
    if kind != Kind::Mirror {
        fields.extend([
            ("position", vec3(), "In metres."),
            ("rotation_deg", vec3(), "About x, y and z; z turns first, then x, then y."),
            ("scale", vec3(), "Along x, y and z."),
            ("flip_normals", flag(), "Turns it inside out."),
            ("uv", words(["box", "planar", "cylindrical", "spherical"]), "How a texture is laid on it."),
        ]);
    }
    fields.extend(of_shape(kind));
    fields.extend(kind.is_hard().then(hard_surface).into_iter().flatten());
    object(fields)
}

fn of_shape(kind: Kind) -> Vec<Field> {
    let radius = ("*radius", positive(), "In metres.");
    let segments = ("segments", whole(3, 256), "Faces around the y axis. Default 16.");
    match kind {
        Kind::Box => vec![("*size", exactly(3, positive()), "Along x, y and z, centred.")],
        Kind::Plane => vec![("*size", exactly(2, positive()), "Along x and z. It faces up.")],
        Kind::Cylinder => vec![radius, segments, ("*height", positive(), "Along y, centred.")],
        Kind::Sphere => vec![radius, segments, ("rings", whole(2, 128), "Bands from pole to pole. Default 8.")],
        Kind::Lathe => {
            vec![segments, ("*profile", at_least(2, vec2()), "Points [radius, y], turned about the y axis.")]
        }
        Kind::Extrude => vec![
            ("*profile", at_least(3, vec2()), "The outline's points [x, y]."),
            ("*depth", positive(), "Along z, centred."),
        ],
        Kind::Mesh => vec![
            ("*vertices", at_least(3, vec3()), "Points, counted from 0."),
            ("*faces", at_least(1, at_least(3, count())), "Each a list of vertices, counter-clockwise from outside."),
            ("uvs", list(either([vec2(), list(vec2())])), "One [u, v] for each face corner."),
            ("weights", list(map(non_negative())), "For each vertex, up to four bones and their weights."),
        ],
        Kind::Mirror => vec![
            ("*axis", words(["x", "y", "z"]), "The axis that is reversed."),
            ("*of", count(), "An earlier part, counted from 0."),
        ],
    }
}

fn hard_surface() -> [Field; 4] {
    let edge = || exactly(2, count());
    let weighted = |weight| list(object([("*edge", edge(), "Two vertices."), ("weight", weight, "Default 1.")]));
    let bevel = object([
        ("*width", positive(), "Measured along each face."),
        ("segments", whole(1, 32), "More make it round. Default 1."),
        ("angle_deg", within(0, 180), "Edges sharper than this are cut. Default 30."),
        ("edges", weighted(non_negative()), "Cuts these alone, at width times weight."),
    ]);
    [
        ("subdivide", whole(0, 4), "Levels of Catmull-Clark smoothing."),
        ("creases", either([words(["all"]), weighted(within(0, 1))]), "Edges that subdivision keeps sharp."),
        ("bevel", bevel, "Cuts edges."),
        ("sharp", list(edge()), "Edges that never shade smoothly."),
    ]
}
