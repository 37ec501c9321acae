//! Other programs' files, retargeting, data and the names in them, on files that the tests make.

mod accents;
mod adapters;
mod blockbench;
mod bvh;
mod damaged;
mod data;
mod extensions;
mod fbx;
mod fbx_files;
mod figures;
mod files;
mod footsteps;
mod gltf;
mod humanoids;
mod media;
mod morphs;
mod named;
mod obj;
mod retarget;
mod roles;
mod standing;
mod surfaces;
mod vox;
mod vrm;

use serde_json::Value;

use crate::support::{Cart, assert_near};

/// What `inspect` says of a model.
#[track_caller]
fn report(cart: &Cart, model: &str) -> Value {
    cart.console(&["inspect", "model", model, "--json"]).passes().json()
}

/// What `inspect` says of a model's pose at a time in a clip.
#[track_caller]
fn posed(cart: &Cart, model: &str, clip: &str, time: f64) -> Value {
    let arguments = ["inspect", "model", model, "--anim", clip, "--time", &time.to_string(), "--json"];
    cart.console(&arguments).passes().json()["pose"].take()
}

/// The lowest corner of a report's or a pose's box, then the highest.
#[track_caller]
fn assert_bounds(report: &Value, wanted: [f64; 6]) {
    let corners: [[f64; 3]; 2] = serde_json::from_value(report["aabb"].clone()).unwrap();
    assert_near(corners.as_flattened(), &wanted, 2e-3);
}

/// Checks what a Lua expression gives on an entity `e` of the model "m", at times in a clip.
#[track_caller]
fn assert_plays(cart: &Cart, clip: &str, expression: &str, wanted: &[(f64, &[f64])]) {
    let steps: String = wanted.iter().map(|(time, _)| format!("e.anim_time = {time} print({expression})\n")).collect();
    cart.write("main.lua", format!("local e = scene.spawn{{model = 'm'}} e:play('{clip}', {{loop = false}})\n{steps}"));
    let rows = cart.run(0).numbers();
    assert_eq!(rows.len(), wanted.len());
    rows.iter().zip(wanted).for_each(|(row, (_, want))| assert_near(row, want, 2e-3));
}
