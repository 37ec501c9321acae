//! Assignments that change nothing: to a field that a module lacks, or into a copy.

use super::index::{ScriptIndex, Target};
use super::lookalike;
use crate::assets::scene::view::{CAMERA_SET_FIELDS, CameraFields};
use crate::source::{Fault, Fields, Files};

/// The fields, of any of the console's objects, that read as a fresh table.
pub const COPIED_FIELDS: [&str; 11] = [
    "direction",
    "offset",
    "axis",
    "color",
    "hitbox",
    "anim_blend",
    "particles",
    "palette",
    "background",
    "body",
    "gravity",
];
/// The console's modules that have only functions. A cart may keep values of its own in them.
const PLAIN_MODULES: [&str; 10] =
    ["camera", "cart", "gizmo", "hud", "input", "mesh", "nav", "particles", "save", "sound"];

/// The message for a write into what `field` reads as.
pub fn written_into_copy(field: &str) -> String {
    format!("this changes only a copy of `{field}`, which is then lost; assign the whole value: ….{field} = {{…}}")
}

/// Whether [`without_effect`] could find fault with an assignment to this path.
pub(super) fn is_worth_judging(target: &[&str]) -> bool {
    match target {
        ["scene", "light", "direction", _] | ["camera", "get", "()", _, ..] => true,
        ["dialogue", key] => !["seen", "stock", "style", "[]"].contains(key),
        [owner, key] => PLAIN_MODULES.contains(owner) || lookalike(key, ["speed"]).is_some(),
        _ => false,
    }
}

pub(super) fn without_effect(scripts: &ScriptIndex, files: &Files) -> Vec<Fault> {
    let judge = |Target { path, site }: &Target| {
        let path: Vec<&str> = path.iter().map(String::as_str).collect();
        Some(site.fault(files, why_idle(scripts, &path)?))
    };
    scripts.writes.iter().filter_map(judge).take(super::MOST_WARNINGS).collect()
}

fn why_idle(scripts: &ScriptIndex, target: &[&str]) -> Option<String> {
    let is_unread = |key| scripts.readers(key).all(str::is_empty) && !scripts.can_index(key);
    match *target {
        [owner, key] if scripts.walkers.contains(owner) => {
            is_unread(key).then(|| format!("nothing reads {owner}.{key}; did you mean {owner}.speed?"))
        }
        ["dialogue", key] => (scripts.modules.contains("dialogue") && is_unread(key))
            .then(|| format!("nothing reads dialogue.{key}; give options to dialogue.play")),
        // It is a variable of the cart's, or the cart can read it under another name.
        [owner, ..] if scripts.locals.contains(owner) || scripts.readers(owner).any(str::is_empty) => None,
        ["scene", "light", "direction", _] => Some(written_into_copy("direction")),
        ["camera", "get", "()", key, ..] => {
            Some(format!("this changes only the copy that camera.get gives; use camera.set{{{key} = …}}"))
        }
        ["camera", key] if CAMERA_SET_FIELDS.contains(&key) || CameraFields::TABLE.names.contains(&key) => {
            let fields = CAMERA_SET_FIELDS.join(", ");
            let is_read = scripts.readers(key).any(|owner| owner == "camera");
            (!is_read).then(|| format!("the console never reads camera.{key}; call camera.set with any of {fields}"))
        }
        [owner, key] if PLAIN_MODULES.contains(&owner) && key != "[]" && is_unread(key) => {
            Some(format!("nothing reads {owner}.{key}: the console's `{owner}` has only functions"))
        }
        _ => None,
    }
}
