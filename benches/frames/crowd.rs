//! A square of characters that fills the picture, for the console and the bare loop alike.

use std::path::Path;

use glam::Vec3;
use tempfile::TempDir;

pub const FOV_DEG: f32 = 40.0;
const SPACING: f32 = 1.5;

#[derive(Clone, Copy)]
pub struct Crowd {
    pub count: usize,
}

impl Crowd {
    pub const TARGET: Vec3 = Vec3::Y;

    fn columns(self) -> usize {
        (self.count as f32).sqrt().ceil() as usize
    }

    pub fn places(self) -> impl Iterator<Item = Vec3> {
        let (columns, middle) = (self.columns(), (self.columns() - 1) as f32 / 2.0);
        let along = move |line: usize| (line as f32 - middle) * SPACING;
        (0..self.count).map(move |number| Vec3::new(along(number % columns), 0.0, along(number / columns)))
    }

    pub fn eye(self) -> Vec3 {
        Self::TARGET + Vec3::new(0.0, 0.9, 1.15) * (self.columns() as f32 * SPACING + 1.0)
    }

    pub fn far(self) -> f32 {
        2.0 * self.eye().length()
    }

    /// A copy of a cart that shows just this crowd. Each character `e` idles at its own phase, and `lua` is run on it.
    pub fn cart(self, source: &Path, model: &str, lua: &str) -> TempDir {
        let folder = tempfile::tempdir().expect("a temporary folder");
        copy(source, folder.path());
        let list = |vector: Vec3| format!("{{{}, {}, {}}}", vector.x, vector.y, vector.z);
        let (eye, target, far) = (list(self.eye()), list(Self::TARGET), self.far());
        let places: Vec<String> = self.places().map(list).collect();
        let main = format!(
            "camera.set{{position = {eye}, target = {target}, fov = {FOV_DEG}, far = {far}}}
            for i, place in ipairs{{{}}} do
              local e = scene.spawn{{model = {model:?}, position = place, anim = 'idle'}}
              e.anim_time = i * 0.618034
              {lua}
            end",
            places.join(",")
        );
        let (manifest, scene) = (r#"{"veduta": "cart/1", "scene": "nothing"}"#, r#"{"veduta": "scene/1"}"#);
        for (file, text) in [("main.lua", main.as_str()), ("cart.json", manifest), ("nothing.json", scene)] {
            std::fs::write(folder.path().join(file), text).expect("a file in the temporary folder");
        }
        folder
    }
}

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).expect("a folder in the temporary one");
    for entry in from.read_dir().unwrap_or_else(|error| panic!("{}: {error}", from.display())).flatten() {
        match entry.path() {
            folder if folder.is_dir() => copy(&folder, &to.join(entry.file_name())),
            file => drop(std::fs::copy(file, to.join(entry.file_name())).expect("a copy")),
        }
    }
}
