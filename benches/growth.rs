//! How the cost of making and checking assets grows when they are ten times as large: `cargo bench --bench growth`.

mod runs;

use std::f64::consts::TAU;
use std::process::Command;
use std::time::Instant;

use serde_json::{Value, json};

/// A cart's files, for a size.
type Make = fn(usize) -> Vec<(String, String)>;

const RUN: &[&str] = &["run", "--headless", "--ticks=1"];
const CHECK: &[&str] = &["check"];

const CASES: [(&str, usize, &[&str], Make); 8] = [
    ("`mesh.animation`, on a model that is shown", 2000, RUN, added_clips),
    ("`check`, clips of one model", 2000, CHECK, |count| vec![file("m.json", animated(count, false))]),
    ("`check`, clips that each have a lint", 2000, CHECK, |count| vec![file("m.json", animated(count, true))]),
    ("`check`, models with swaps", 300, CHECK, swapping_models),
    ("`extrude`, corners of a star", 10_000, RUN, |count| extruded(count, |at, _| 10.0 + 5.0 * (at % 2) as f64)),
    ("`extrude`, corners of a flower", 10_000, RUN, |count| extruded(count, |_, angle| 10.0 + (7.0 * angle).sin())),
    ("Captures, each with an adapter", 300, RUN, adapted_captures),
    ("`cart.data`, entries", 50_000, RUN, data),
];

fn file(name: &str, content: impl ToString) -> (String, String) {
    (name.into(), content.to_string())
}

fn arm(animations: Value) -> Value {
    let part = json!({"shape": "box", "size": [1, 1, 1], "bone": "arm", "name": "sleeve", "variant": "torn"});
    json!({"veduta": "model/1", "bones": [{"name": "arm"}], "parts": [part], "animations": animations})
}

/// A clip that loops ends away from its start.
fn animated(count: usize, loops: bool) -> Value {
    let keys = json!([{"t": 0, "rotation_deg": [0, 0, 0]}, {"t": 1, "rotation_deg": [45, 0, 0]}]);
    arm((0..count).map(|at| (format!("c{at}"), json!({"loop": loops, "tracks": {"arm": keys}}))).collect())
}

fn added_clips(count: usize) -> Vec<(String, String)> {
    let add =
        |at| format!("mesh.animation('m', 'c{at}', {{tracks = {{arm = {{{{t = 1, position = {{0, {at}, 0}}}}}}}}}})\n");
    let main = format!("scene.spawn{{model = 'm'}}\n{}", (0..count).map(add).collect::<String>());
    vec![file("m.json", arm(json!({}))), file("main.lua", main)]
}

fn swapping_models(count: usize) -> Vec<(String, String)> {
    let model = arm(json!({"tear": {"swaps": {"sleeve": [{"t": 0, "variant": "torn"}]}}}));
    (0..count).map(|at| file(&format!("m{at}.json"), &model)).collect()
}

fn extruded(count: usize, radius: fn(usize, f64) -> f64) -> Vec<(String, String)> {
    let corner = |at| {
        let angle = TAU * at as f64 / count as f64;
        [angle.cos(), angle.sin()].map(|part| part * radius(at, angle))
    };
    let part = json!({"shape": "extrude", "depth": 1, "profile": Vec::from_iter((0..count).map(corner))});
    vec![file("m.json", json!({"veduta": "model/1", "parts": [part]}))]
}

fn adapted_captures(count: usize) -> Vec<(String, String)> {
    let capture = "HIERARCHY\nROOT a\n{ OFFSET 0 0 0 CHANNELS 1 Xrotation End Site { OFFSET 0 1 0 } }
        MOTION Frames: 1 Frame Time: 1\n0";
    let adapter = |at| json!({"veduta": "model/1", "source": format!("t{at}.bvh")});
    (0..count)
        .flat_map(|at| [file(&format!("t{at}.bvh"), capture), file(&format!("t{at}.json"), adapter(at))])
        .collect()
}

fn data(count: usize) -> Vec<(String, String)> {
    let entries: Value = (0..count).map(|at| (format!("k{at}"), json!([at, 0.5, "word"]))).collect();
    vec![file("d.json", entries), file("main.lua", "cart.data('d')")]
}

/// Gives the milliseconds of the whole command.
fn case(files: Vec<(String, String)>, arguments: &[&str]) -> runs::Case<'static> {
    let cart = tempfile::tempdir().expect("a temporary folder");
    for (name, text) in [file("main.lua", "")].into_iter().chain(files) {
        std::fs::write(cart.path().join(name), text).expect("a temporary file");
    }
    let arguments: Vec<String> = arguments.iter().map(ToString::to_string).collect();
    Box::new(move || {
        let start = Instant::now();
        runs::output(Command::new(runs::console()).args(&arguments).current_dir(&cart));
        start.elapsed().as_secs_f64() * 1e3
    })
}

fn main() {
    println!("| job | size | ms | ms at ten times the size | ratio |\n|---|--:|--:|--:|--:|");
    for (name, size, arguments, make) in CASES {
        let best = runs::best_of(5, &[size, 10 * size].map(|size| case(make(size), arguments)));
        println!("| {name} | {size} | {:.0} | {:.0} | {:.1} |", best[0], best[1], best[1] / best[0]);
    }
}
