//! The files that go with a model that was named by its path.

use std::collections::BTreeMap;
use std::path::Path;

use crate::assets::catalog::short_name;
use crate::source::{Files, OpenError, composed, decode_lossy, decode_text, extension, has_main, is_skipped, kinds};

/// How many folders down a model's textures and materials are looked for.
const DEPTH: usize = 2;
/// A `.glb` starts with its JSON, which is where it names other files.
const HEAD_BYTES: usize = 4 << 20;

/// Where a file is in a cart that is a folder.
pub fn path_in(cart: &Files, file: &Path) -> Option<String> {
    let folder = std::path::absolute(file).ok()?.parent()?.canonicalize().ok()?;
    let path = folder.strip_prefix(cart.location()?).ok()?.join(file.file_name()?);
    cart.find(&path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/")).map(Into::into)
}

/// The cart that the file is in, else the file with those near it that it names, and its path among them.
pub fn open(file: &Path) -> Result<(Files, String), OpenError> {
    let missing = |error| OpenError::Missing(format!("cannot open {}: {error}", file.display()));
    let absolute = std::path::absolute(file).map_err(missing)?;
    let folder = absolute.parent().unwrap_or(&absolute).canonicalize().map_err(missing)?;
    if let Some(root) = folder.ancestors().find(|root| has_main(root))
        && let Ok(cart) = Files::from_folder(root)
        && let Some(path) = path_in(&cart, file)
    {
        return Ok((cart, path));
    }

    // The folder may be anything, such as all of someone's downloads, so little of it is read.
    let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let (mut near, mut contents) = (list(&folder, "", DEPTH), BTreeMap::new());
    near.retain(|path| *path != name);
    let mut pending = vec![(name.clone(), Files::read_outside(file)?)];
    while let Some((path, bytes)) = pending.pop() {
        let text = composed(&names_in(&path, &bytes)).to_lowercase();
        let is_named = |path: &mut String| {
            ['"', '.'].iter().any(|end| text.contains(&format!("{}{end}", composed(short_name(path)).to_lowercase())))
        };
        let named = near.extract_if(.., is_named);
        pending
            .extend(named.filter_map(|path| Files::read_outside(&folder.join(&path)).ok().map(|bytes| (path, bytes))));
        contents.insert(path, bytes.into());
    }
    Ok((Files::from_memory(short_name(&name), contents), name))
}

/// The text in which a file can name others.
fn names_in(path: &str, bytes: &[u8]) -> String {
    match extension(path).as_str() {
        "json" => decode_text(path, bytes).unwrap_or_default(),
        "gltf" => percent_encoding::percent_decode_str(&decode_lossy(bytes)).decode_utf8_lossy().into(),
        "glb" | "vrm" => {
            percent_encoding::percent_decode(&bytes[..bytes.len().min(HEAD_BYTES)]).decode_utf8_lossy().into()
        }
        "obj" | "mtl" | "bbmodel" => decode_lossy(bytes),
        "fbx" => {
            bytes.utf8_chunks().flat_map(|chunk| chunk.valid().split('\0')).filter(|text| text.len() > 4).collect()
        }
        _ => String::new(),
    }
}

/// Links are left out, as they may lead anywhere.
fn list(root: &Path, folder: &str, depth: usize) -> Vec<String> {
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(root.join(folder)).into_iter().flatten().flatten() {
        let (Ok(name), Ok(kind)) = (entry.file_name().into_string(), entry.file_type()) else { continue };
        if is_skipped(&name, kind.is_dir()) {
            continue;
        } else if kind.is_dir() && depth > 0 {
            paths.extend(list(root, &format!("{folder}{name}/"), depth - 1));
        } else if kind.is_file() && kinds::is_loaded(&name) && extension(&name) != "lua" && !kinds::SOUNDS.has(&name) {
            paths.push(format!("{folder}{name}"));
        }
    }
    paths
}
