//! The files that a model's file names by their paths on its author's disk.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::assets::catalog::Catalog;
use crate::assets::texture::{Map, Texture, refuse_cut_short};
use crate::source::kinds::TEXTURES;
use crate::source::{Files, composed, extension, limits, resolve};

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

pub fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The file that `written` means in the file `from`, among those that `fit`. Failing that very path, any of that name
/// will do, whatever its case and extension: the one nearest to `from`.
pub fn find<'a>(written: &str, from: &str, files: &'a Files, fit: impl Fn(&str) -> bool) -> Option<&'a str> {
    let exact = resolve(from, written).ok().and_then(|path| files.find(&path)).filter(|path| fit(path));
    exact.or_else(|| {
        let folded = |path: &str| composed(stem(file_name(path))).to_lowercase();
        let (wanted, kind) = (folded(written), extension(written));
        let shared_folders = |path: &str| path.split('/').zip(from.split('/')).take_while(|(a, b)| a == b).count();
        // Autodesk's tools unpack the pictures of `name.fbx` into `name.fbm`.
        let unpacked = format!("{}.fbm/", stem(from));
        let named = files.paths().iter().map(String::as_str).filter(|path| fit(path) && folded(path) == wanted);
        named.max_by_key(|path| {
            (path.starts_with(&unpacked), shared_folders(path), extension(path) == kind, Reverse(path.len()))
        })
    })
}

pub fn find_picture<'a>(written: &str, from: &str, files: &'a Files) -> Option<&'a str> {
    find(written, from, files, |path| TEXTURES.has(path))
}

pub fn not_drawn(written: &str, why: String) -> String {
    format!("the texture {:?} is not drawn: {why}", file_name(written))
}

/// The pictures of one model's file, each decoded once.
pub struct Pictures<'a> {
    from: &'a str,
    files: &'a Files,
    cart_textures: &'a Catalog<Texture>,
    decoded: FxHashMap<&'a str, Result<Arc<Texture>, String>>,
    pixel_bytes: usize,
}

impl<'a> Pictures<'a> {
    pub fn new(from: &'a str, files: &'a Files, cart_textures: &'a Catalog<Texture>) -> Self {
        Self { from, files, cart_textures, decoded: FxHashMap::default(), pixel_bytes: 0 }
    }

    /// One that the file holds.
    pub fn embedded(&mut self, bytes: &[u8]) -> Result<Arc<Texture>, String> {
        self.check_room()?;
        let texture = Texture::decode(bytes)?;
        self.pixel_bytes += texture.image.len();
        Ok(Arc::new(texture))
    }

    pub fn embedded_map(&mut self, bytes: &[u8]) -> Result<Arc<Map>, String> {
        self.check_room()?;
        let (map, size) = Map::new(bytes)?;
        self.pixel_bytes += size;
        Ok(map)
    }

    fn check_room(&self) -> Result<(), String> {
        match self.pixel_bytes > limits::UNPACKED_BYTES {
            true => Err("the file's pictures unpack to more than the limit of 1 GiB; shrink them".into()),
            false => Ok(()),
        }
    }

    /// One that the file names. The error is a whole warning: such pictures often stay on their author's disk.
    pub fn linked(&mut self, written: &str) -> Result<Arc<Texture>, String> {
        let path = find_picture(written, self.from, self.files)
            .ok_or_else(|| not_drawn(written, format!("save it in the cart as {}.png", stem(file_name(written)))))?;
        if let Some(shared) = self.cart_textures.file(path) {
            return Ok(shared.clone());
        }
        if !self.decoded.contains_key(path) {
            let bytes = self.files.read_asset(path).map_err(|fault| fault.message);
            let picture = bytes.and_then(|bytes| refuse_cut_short(&bytes).and_then(|()| self.embedded(&bytes)));
            self.decoded.insert(path, picture);
        }
        self.decoded[path].clone().map_err(|why| not_drawn(written, format!("{path}: {why}")))
    }
}
