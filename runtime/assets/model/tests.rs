//! Written morphs, against the same part written with the morph's values as its own.

use std::sync::Arc;

use fastrand::Rng;
use glam::Vec3;
use serde_json::{Value, json};

use super::{Geometry, LodMesh, Model, read};
use crate::assets::Library;
use crate::source::{Document, Faults};

fn number(random: &mut Rng) -> f32 {
    0.5 + random.f32()
}

fn triple(random: &mut Rng) -> Value {
    json!([number(random), number(random), number(random)])
}

/// Fields for a part of one of the shapes. Any two of one `shape` have vertices that correspond.
fn any_part(shape: usize, random: &mut Rng) -> Value {
    let [a, b, c] = [(); 3].map(|()| number(random));
    let size = triple(random);
    let mut part = match shape {
        0 => json!({"shape": "box", "size": size, "subdivide": 2, "creases": [{"edge": [0, 1], "weight": a / 2.0}]}),
        1 => json!({"shape": "box", "size": size, "bevel": {"width": a / 10.0, "segments": 2}}),
        2 => json!({"shape": "sphere", "radius": a, "segments": 8, "rings": 4, "flip_normals": true}),
        3 => json!({"shape": "cylinder", "radius": a, "height": b, "segments": 8}),
        4 => json!({"shape": "lathe", "profile": [[0, 0], [a, 0.2], [b, 1], [0, 1.0 + c]], "segments": 8}),
        5 => json!({"shape": "extrude", "profile": [[0, 0], [a, 0], [2, 2], [0, b]], "depth": c}),
        _ => {
            let faces = json!([[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]]);
            json!({"shape": "mesh", "vertices": [[0, 0, 0], [a, 0, 0], [0, b, 0], size], "faces": faces, "subdivide": 1})
        }
    };
    part["rotation_deg"] = json!([(); 3].map(|()| 360.0 * random.f32()));
    (part["position"], part["scale"]) = (triple(random), triple(random));
    part
}

/// The part and its mirror, behind another part whose material makes it come first.
fn compiled(part: &Value) -> Model {
    let other = json!({"shape": "plane", "size": [1, 1], "material": "#f00"});
    let parts = json!([other, part, {"shape": "mirror", "axis": "x", "of": 1}, other]);
    let text = json!({"parts": parts, "smooth_angle_deg": 180, "lod": [{"distance": 9}]}).to_string();
    let (document, mut faults) = (Document::parse("m.json", text.as_bytes()).unwrap(), Faults::default());
    read(&Arc::new(document), &Library::default(), &mut faults).unwrap_or_else(|| panic!("{faults}\n{part}"))
}

fn levels(model: &Model) -> [&Geometry; 2] {
    let LodMesh::Coarser(coarser) = &model.lod[0].mesh else { panic!("the level names no model") };
    [&model.geometry, coarser]
}

#[test]
fn a_morph_at_full_weight_is_the_part_with_its_values() {
    let mut random = Rng::with_seed(1);
    for shape in (0..7).cycle().take(21) {
        let (mut part, other) = (any_part(shape, &mut random), any_part(shape, &mut random));
        part["morphs"] = json!({"other": other});
        let (morphing, plain) = (compiled(&part), compiled(&other));
        for (morphing, plain) in levels(&morphing).into_iter().zip(levels(&plain)) {
            let mut vertices = morphing.vertices.clone();
            for delta in &morphing.morphs[0].deltas {
                vertices[delta.vertex as usize].position += delta.position;
                vertices[delta.vertex as usize].normal += delta.normal;
            }
            // Texture seams split the two shapes' vertices in different places, so they are matched by search.
            for (these, those) in [(&vertices, &plain.vertices), (&plain.vertices, &vertices)] {
                for own in these {
                    let mut here = those.iter().filter(|other| other.position.abs_diff_eq(own.position, 1e-5));
                    assert!(here.any(|other| other.normal.abs_diff_eq(own.normal, 1e-4)), "{own:?} of {part}");
                }
            }
        }
    }
}

#[test]
fn a_joints_bounds_hold_its_vertices_under_any_weights() {
    let mut random = Rng::with_seed(2);
    for shape in 0..7 {
        let mut part = any_part(shape, &mut random);
        part["morphs"] = ["a", "b", "c"].map(|name| (name, any_part(shape, &mut random))).into_iter().collect();
        let geometry = compiled(&part).geometry;
        for _ in 0..50 {
            let weights = [(); 3].map(|()| [0.0, 1.0, random.f32(), 6.0 * random.f32() - 3.0][random.usize(..4)]);
            let margin: f32 = geometry.morphs.iter().zip(weights).map(|(morph, weight)| morph.overshoot(weight)).sum();
            for position in geometry.morphed_positions(|morph| weights[morph]) {
                let outside: Vec3 = position - geometry.joints[0].bounds.nearest(position);
                assert!(outside.length() <= margin + 1e-5, "{position} at {weights:?} of {part}");
            }
        }
    }
}
