//! Other programs' files, compiled to the same [`Model`] as `model/1`.

mod blockbench;
mod bvh;
mod fbx;
mod geometry;
mod gltf;
mod linked;
mod obj;
mod parts;
mod powf;
mod sounds;
mod sticks;
mod targets;
mod vox;

use std::collections::BTreeSet;
use std::fmt::LowerExp;
use std::sync::Arc;

use glam::Vec4;
use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog::Catalog;
use super::humanoid::recognise;
use super::model::{Model, Origin};
use super::texture::Texture;
use crate::anim::{Channel, Interpolation, Name, Sampler};
use crate::source::{Fault, Faults, Files, Place, composed, extension, limits};
pub use sounds::open_sound;

/// The warning for what a file has and the console leaves out.
const UNSUPPORTED: &str = "IMPORT_UNSUPPORTED";

/// A sentence for each kind of thing that is left out.
type Omissions = BTreeSet<String>;

/// The cause of a failure, without the file's name.
type Outcome<T> = Result<T, String>;

/// Adds the file's error or warnings to `faults`. A picture that is among `textures` is shared, not decoded again.
pub fn read(path: &str, files: &Files, textures: &Catalog<Texture>, faults: &mut Faults) -> Option<Model> {
    let bytes = faults.keep(files.read_asset(path))?;
    let (mut warnings, mut omissions) = (Vec::new(), Omissions::new());
    let model = faults.keep(match extension(path).as_str() {
        "bvh" => bvh::read(path, &bytes, &mut warnings).map_err(Faults::from),
        "fbx" => fbx::read(path, &bytes, files, textures, &mut omissions).map_err(Faults::from),
        "bbmodel" => blockbench::read(path, &bytes, files, textures, &mut warnings),
        "obj" => obj::read(path, &bytes, files, textures, &mut omissions).map_err(Faults::from),
        "vox" => vox::read(path, &bytes, &mut omissions).map_err(Faults::from),
        _ => gltf::read(path, &bytes, files, textures, &mut omissions),
    })?;
    if !model.rig.skeleton.rest_matrices().iter().all(|matrix| matrix.is_finite()) || !model.bounds.size().is_finite() {
        faults.add(Fault::in_file(
            path,
            "its scales multiply to more than a number can hold; apply them, and export again",
        ));
        return None;
    }
    warnings.extend(omissions.into_iter().map(|what| Fault::in_file(path, what).lint(UNSUPPORTED)));
    faults.add(Faults(warnings.clone()));
    let rig = recognise(Arc::unwrap_or_clone(model.rig), Some(&model.geometry), true);
    let model = match model.geometry.vertices.is_empty() {
        true => {
            let sticks = sticks::placeholder(&rig);
            Model::new(rig, sticks)
        }
        false => Model { rig: rig.into(), ..model },
    };
    Some(Model { origin: Origin { document: None, place: Some(Place::file(path)), warnings }, ..model })
}

/// The files of the cart that this one refers to, and that are packed with it.
pub fn linked_files<'a>(path: &'a str, files: &'a Files) -> Vec<&'a str> {
    match extension(path).as_str() {
        "gltf" | "glb" | "vrm" => gltf::linked_files(path, files).unwrap_or_default(),
        "fbx" => fbx::linked_files(path, files).unwrap_or_default(),
        "bbmodel" => blockbench::linked_files(path, files).unwrap_or_default(),
        "obj" => obj::linked_files(path, files).unwrap_or_default(),
        _ => Vec::new(),
    }
}

/// Refuses NaN, and numbers past the limit. `what` holds them.
fn check_numbers<T: Copy + Into<f64> + LowerExp>(numbers: &[T], what: &str) -> Outcome<()> {
    let range = -f64::from(limits::NUMBER)..=f64::from(limits::NUMBER);
    match numbers.iter().find(|&&number| !range.contains(&number.into())) {
        Some(number) => Err(format!("{what} holds {number:e}, and numbers must be between -1e9 and 1e9")),
        None => Ok(()),
    }
}

/// With accents composed, as a script would type them. The first of each name keeps it.
/// The others get `_1`, `_2` and so on, skipping what is taken.
fn unique_names(names: &[String]) -> Vec<Name> {
    let names: Vec<String> = names.iter().map(|name| composed(name).into()).collect();
    let (mut taken, mut counts) = (names.iter().cloned().collect::<FxHashSet<_>>(), FxHashMap::default());
    let unique = |name| {
        let count: &mut usize = counts.entry(name).and_modify(|count| *count += 1).or_default();
        while *count > 0 && !taken.insert(format!("{name}_{count}")) {
            *count += 1;
        }
        if *count == 0 { Name::from(String::as_str(name)) } else { format!("{name}_{count}").into() }
    };
    names.iter().map(unique).collect()
}

/// Exporters key every channel on every frame. One that never changes needs one key.
fn channel(mut times: Vec<f64>, mut values: Vec<Vec4>, interpolation: Interpolation) -> Channel {
    if interpolation != Interpolation::Cubic && values.iter().all(|value| *value == values[0]) {
        (times, values) = (vec![0.0], vec![values[0]]);
    }
    Channel::Sampled(Sampler { times, values, interpolation })
}
