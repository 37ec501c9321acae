//! Frames, checked by their pixels. Each is drawn by the machine's first backend and, on Linux, by OpenGL too.

mod camera;
mod command;
mod effects;
mod finishing;
mod hud;
mod light;
mod lighting;
mod poses;
mod surfaces;

use image::RgbImage;
use serde_json::{Value, json};

use crate::support::json::with;
use crate::support::{Cart, Ran, console};

type Rgb = [u8; 3];

const BLACK: Rgb = [0, 0, 0];
const WHITE: Rgb = [255, 255, 255];
const RED: Rgb = [255, 0, 0];
const GREEN: Rgb = [0, 255, 0];
const BLUE: Rgb = [0, 0, 255];

/// A black stage under flat white light, seen from the front at 100 pixels to the metre, with a `cube` one metre wide.
/// `changes` replaces fields of its scene.
fn stage(lua: &str, changes: Value) -> Cart {
    let scene = json!({
        "veduta": "scene/1",
        "background": "#000",
        "camera": { "type": "orthographic", "size": 2.4, "position": [0, 0, 10], "look_at": [0, 0, 0] },
        "light": { "color": "#000", "ambient": "#fff" },
    });
    let cube = model(json!([block([1.0; 3], [0.0; 3])]));
    Cart::new(lua).with_json("main.json", with(scene, changes)).with_json("cube.json", cube)
}

/// The stage's camera, moved to look straight down: -Z is up in the picture.
fn from_above() -> Value {
    json!({ "type": "orthographic", "size": 2.4, "position": [0, 10, 0], "look_at": [0, 0, 0] })
}

fn model(parts: Value) -> Value {
    json!({ "veduta": "model/1", "parts": parts })
}

fn block(size: [f64; 3], position: [f64; 3]) -> Value {
    json!({ "shape": "box", "size": size, "position": position })
}

fn material(fields: Value) -> Value {
    with(json!({ "veduta": "material/1" }), fields)
}

fn png<const WIDTH: usize>(rows: &[[[u8; 4]; WIDTH]]) -> Vec<u8> {
    let picture = image::RgbaImage::from_raw(WIDTH as u32, rows.len() as u32, rows.concat().concat()).unwrap();
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// One tick, as each backend drew it.
struct Shot(Vec<RgbImage>);

fn shoot<const N: usize>(cart: &Cart, ticks: [u32; N]) -> [Shot; N] {
    let list = ticks.map(|tick| tick.to_string()).join(",");
    let mut shots = ticks.map(|_| Shot(Vec::new()));
    for backend in [None].into_iter().chain(cfg!(target_os = "linux").then_some(Some("gl"))) {
        let mut command = console();
        command.args(["render", "--tick", &list, "--out", "out/"]).current_dir(&cart.path);
        let ran = Ran::of(command.envs(backend.map(|backend| ("WGPU_BACKEND", backend)))).passes();
        assert_eq!(ran.stderr, "");
        for (shot, tick) in shots.iter_mut().zip(ticks) {
            shot.0.push(cart.read_picture(&format!("out/frame-{tick}.png")));
        }
    }
    shots
}

impl Shot {
    #[track_caller]
    fn pixel(&self, x: u32, y: u32, want: Rgb) -> &Self {
        for (backend, picture) in self.0.iter().enumerate() {
            let got = picture[(x, y)].0;
            let is_near = got.iter().zip(want).all(|(got, want)| got.abs_diff(want) <= 2);
            assert!(is_near, "backend {backend} drew {got:?} at pixel {x}, {y}; want {want:?}");
        }
        self
    }

    /// At a place on the stage, in metres right of and above the middle of the picture.
    #[track_caller]
    fn shows(&self, x: f64, y: f64, want: Rgb) -> &Self {
        self.pixel((160.0 + 100.0 * x).round() as u32, (120.0 - 100.0 * y).round() as u32, want)
    }

    /// The left, top, right and bottom pixel of all that isn't black, on which the backends must agree.
    #[track_caller]
    fn extent(&self) -> Option<[u32; 4]> {
        let of = |picture: &RgbImage| {
            let lit = picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 != BLACK).map(|(x, y, _)| [x, y, x, y]);
            lit.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
        };
        assert!(self.0.iter().all(|picture| of(picture) == of(&self.0[0])), "the backends disagree");
        of(&self.0[0])
    }
}

fn grey(level: f64) -> Rgb {
    [level.round() as u8; 3]
}
