//! The kinds of file that the console reads, by their extensions.

use crate::source::extension;

/// The files that hold one kind of asset, beside JSON.
pub struct Kind {
    /// Read whenever a cart opens.
    pub always: &'static [&'static str],
    /// Read, and packed, only if something names them: carts keep these as sources too.
    pub if_named: &'static [&'static str],
}

pub const TEXTURES: Kind = Kind { always: &["png"], if_named: &["jpg", "jpeg", "webp"] };
pub const SOUNDS: Kind = Kind { always: &["wav", "ogg"], if_named: &["mp3", "flac"] };
pub const MODELS: Kind = Kind { always: &["gltf", "glb", "bvh"], if_named: &["fbx", "vrm", "bbmodel", "obj", "vox"] };
pub const FONTS: Kind = Kind { always: &[], if_named: &["ttf", "otf", "ttc"] };
/// Read only through a model's file.
pub const LINKED: &[&str] = &["bin", "mtl"];

impl Kind {
    pub fn has(&self, path: &str) -> bool {
        let ending = extension(path);
        self.always.contains(&ending.as_str()) || self.if_named.contains(&ending.as_str())
    }

    /// As in `.wav, .ogg or .mp3`.
    pub fn listed(&self) -> String {
        let all = format!(".{}", [self.always, self.if_named].concat().join(", ."));
        all.rsplit_once(", ").map_or(all.clone(), |(most, last)| format!("{most} or {last}"))
    }
}

/// Whether a cart can load such a file, or a model refer to it. Editors' swap files and backups are none of these.
pub fn is_loaded(path: &str) -> bool {
    let ending = extension(path);
    ["lua", "json"].iter().chain(LINKED).any(|known| *known == ending)
        || [TEXTURES, SOUNDS, MODELS, FONTS].iter().any(|kind| kind.has(path))
}
