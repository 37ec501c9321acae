//! Small models that many tests share, and ways to inspect and see them.

use serde_json::{Value, json};

use super::json::with;
use super::{Cart, Ran};

pub fn model(parts: Value, more: Value) -> Value {
    with(json!({"veduta": "model/1", "parts": parts}), more)
}

pub fn skin(fields: Value) -> Value {
    with(json!({"veduta": "skin/1"}), fields)
}

pub fn cube(side: f64, more: Value) -> Value {
    with(json!({"shape": "box", "size": [side, side, side]}), more)
}

/// Base 2 × 2 and height 3, so its volume is 4.
pub fn pyramid(more: Value) -> Value {
    let vertices = json!([[-1, 0, 1], [1, 0, 1], [1, 0, -1], [-1, 0, -1], [0, 3, 0]]);
    let faces = json!([[0, 3, 2, 1], [4, 0, 1], [4, 1, 2], [4, 2, 3], [4, 3, 0]]);
    with(json!({"shape": "mesh", "vertices": vertices, "faces": faces}), more)
}

/// A red rod that hangs one metre from the joint `arm`, at (0, 1, 0). Rolled by 90°, its tip is at (1, 1, 0).
pub fn arm(animations: Value) -> Value {
    let rod =
        json!({"shape": "box", "size": [0.2, 1, 0.2], "position": [0, 0.5, 0], "bone": "arm", "material": "#f00"});
    model(json!([rod]), json!({"bones": [{"name": "arm", "position": [0, 1, 0]}], "animations": animations}))
}

/// A clip that turns `arm` evenly about Z, with `more` fields.
pub fn roll(from: f64, to: f64, seconds: f64, more: Value) -> Value {
    let keys = [(0.0, from), (seconds, to)].map(|(t, degrees)| json!({"t": t, "rotation_deg": [0, 0, degrees]}));
    with(json!({"tracks": {"arm": keys}}), more)
}

/// A cart whose model `m` this is.
pub fn cart_of(model: Value) -> Cart {
    Cart::new("").with_json("m.json", model)
}

pub fn inspect(cart: &Cart, flags: &[&str]) -> Ran {
    cart.console(&[&["inspect", "model", "m"], flags].concat())
}

#[track_caller]
pub fn report(model: Value) -> Value {
    inspect(&cart_of(model), &["--json"]).passes().json()
}

/// Adds a scene that shows these entities flat on, in full light, at 50 pixels a metre.
pub fn flat_on(cart: Cart, entities: Value) -> Cart {
    let camera = json!({"type": "orthographic", "size": 4.8, "position": [0, 0, 10], "look_at": [0, 0, 0]});
    let light = json!({"color": "#000", "ambient": "#fff"});
    let scene =
        json!({"veduta": "scene/1", "background": "#000", "camera": camera, "light": light, "entities": entities});
    cart.with_json("main.json", scene)
}

/// How many pixels of two frames plainly differ.
pub fn unlike_pixels(a: &image::RgbImage, b: &image::RgbImage) -> usize {
    a.pixels().zip(b.pixels()).filter(|(a, b)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 3)).count()
}

/// The colour at a point of a [`flat_on`] frame.
pub fn seen(frame: &image::RgbImage, x: f64, y: f64) -> u32 {
    let [red, green, blue] = frame[((160.0 + 50.0 * x) as u32, (120.0 - 50.0 * y) as u32)].0;
    u32::from_be_bytes([0, red, green, blue])
}
