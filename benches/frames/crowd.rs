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
        self.cart_with(source, model, [lua, ""], [320, 240])
    }

    /// `then` is run once, with the characters in `all`.
    pub fn cart_with(self, source: &Path, model: &str, [lua, then]: [&str; 2], resolution: [u32; 2]) -> TempDir {
        let folder = tempfile::tempdir().expect("a temporary folder");
        copy(source, folder.path());
        let list = |vector: Vec3| format!("{{{}, {}, {}}}", vector.x, vector.y, vector.z);
        let (eye, target, far) = (list(self.eye()), list(Self::TARGET), self.far());
        let places = format!("{:?}", self.places().map(<[f32; 3]>::from).collect::<Vec<_>>());
        let main = format!(
            "camera.set{{position = {eye}, target = {target}, fov = {FOV_DEG}, far = {far}}}
            local all = {{}}
            for i, place in ipairs(cart.data('places')) do
              local e = scene.spawn{{model = {model:?}, position = place, anim = 'idle'}}
              all[i], e.anim_time = e, i * 0.618034
              {lua}
            end
            {then}"
        );
        let manifest = format!(r#"{{"veduta": "cart/1", "scene": "nothing", "resolution": {resolution:?}}}"#);
        let scene = r#"{"veduta": "scene/1"}"#.into();
        for (file, text) in
            [("main.lua", main), ("cart.json", manifest), ("nothing.json", scene), ("places.json", places)]
        {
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
