//! From a file's bytes to the `gltf` crate's description of it.

use gltf::json::Root;
use serde::Deserialize;
use serde_json::{Value, json};

use super::extensions::{self, entries};
use super::{Omissions, Outcome, vrm};
use crate::source::{Event, Events, Fault, Faults, Spot, decode_text, extension, limits};

const TARGET_NAMES: &str = "targetNames";
const GLB_HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;
const ANIMATED_PATHS: [&str; 4] = ["translation", "rotation", "scale", "weights"];

/// A `.glb`'s binary chunk.
type Binary<'a> = Option<&'a [u8]>;

/// For each mesh, the names of its morph targets. One that has none is empty.
type TargetNames = Vec<Vec<String>>;

/// What a file is goes by its first bytes, not by its name.
pub fn parse<'a>(
    path: &str,
    bytes: &'a [u8],
    omissions: &mut Omissions,
) -> Result<(Root, TargetNames, Binary<'a>), Faults> {
    let in_file = |why: String| Fault::in_file(path, why);
    let (text, binary) = match bytes.starts_with(b"glTF") {
        true => split(bytes).map_err(in_file)?,
        false if extension(path) != "gltf" && !bytes.trim_ascii_start().starts_with(b"{") => {
            return Err(
                in_file("this is not a glTF file: it doesn't start with \"glTF\"; export it again".into()).into()
            );
        }
        false => (bytes, None),
    };
    // Some exporters pad the chunk with zeros, where the specification asks for spaces.
    let padding = if bytes.starts_with(b"glTF") { text.iter().rev().take_while(|byte| **byte == 0).count() } else { 0 };
    let mut tree = read_json(path, &text[..text.len() - padding])?;
    let more = if vrm::is_vrm(path) { vrm::EXTENSIONS } else { &[] };
    check_version(&tree).and_then(|()| extensions::check(&tree, more, omissions)).map_err(in_file)?;
    fill_gaps(&mut tree, omissions);
    extensions::rewrite(&mut tree);
    if vrm::is_vrm(path) {
        vrm::rewrite(&mut tree);
    }
    let root = Root::deserialize(&tree).map_err(|why| in_file(format!("{}{why}", faulty_entry(&tree))))?;
    Ok((root, tree["meshes"].as_array().into_iter().flatten().map(target_names).collect(), binary))
}

/// The specification gives targets no names. Exporters put them in the `extras` of the mesh, or of its primitives.
fn target_names(mesh: &Value) -> Vec<String> {
    let names = [mesh, &mesh["primitives"][0]].into_iter().find_map(|owner| owner[TARGET_NAMES].as_array());
    names.into_iter().flatten().map(|name| name.as_str().unwrap_or_default().into()).collect()
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

/// A `.glb`'s JSON, and its binary chunk.
fn split(bytes: &[u8]) -> Outcome<(&[u8], Binary<'_>)> {
    match word(bytes, 4).zip(word(bytes, 8)) {
        Some((2, length)) if length > bytes.len() => {
            Err(format!("the file is cut short: it has {} of its {length} bytes; copy or export it again", bytes.len()))
        }
        Some((2, length)) if length >= GLB_HEADER => {
            chunks(&bytes[GLB_HEADER..length]).map_err(|why| format!("the file is damaged: {why}; export it again"))
        }
        Some((version, _)) if version != 2 => Err(format!("this is glTF version {version}; export it as glTF 2.0")),
        _ => Err("the file's header is damaged or cut short; copy or export it again".into()),
    }
}

/// Chunks of other kinds belong to extensions, and are passed over.
fn chunks(mut rest: &[u8]) -> Outcome<(&[u8], Binary<'_>)> {
    let (mut text, mut binary) = (None, None);
    while let Some((header, after)) = rest.split_first_chunk::<CHUNK_HEADER>() {
        let chunk = word(header, 0).and_then(|length| after.split_at_checked(length));
        let (content, after) = chunk.ok_or("a chunk runs past its end")?;
        match &header[4..] {
            b"JSON" => text = text.or(Some(content)),
            b"BIN\0" => binary = binary.or(Some(content)),
            _ => {}
        }
        rest = if text.is_some() && binary.is_some() { &[] } else { after };
    }
    Ok((text.ok_or("it has no JSON chunk")?, binary))
}

fn check_version(tree: &Value) -> Outcome<()> {
    match (tree["asset"]["version"].as_str(), tree["asset"]["minVersion"].as_str()) {
        (None, _) => Err("this is not glTF 2.0: it has no \"asset\" with a \"version\"; export it again".into()),
        (Some(version), None | Some("2.0")) if version.split('.').next() == Some("2") => Ok(()),
        (Some(version), least) => Err(format!("this is glTF {}; export it as glTF 2.0", least.unwrap_or(version))),
    }
}

fn read_json(path: &str, bytes: &[u8]) -> Result<Value, Fault> {
    let text = decode_text(path, bytes)?;
    let (mut events, mut room) = (Events::new(path, &text), limits::JSON_VALUES);
    let tree = events.root().and_then(|root| value(&mut events, root, &mut room))?;
    events.finish().map(|()| tree)
}

/// Passes over `extras`, which may be anything, but for their `targetNames`, which go to their owner. Makes `10.0` the
/// integer 10. Of a repeated key the last value counts. `room` is how many more keys and values there may be.
fn value<'a>(events: &mut Events<'a>, (spot, start): (Spot, Event<'a>), room: &mut usize) -> Result<Value, Fault> {
    let past = || format!("here the file passes the limit of {} keys and values; split it", limits::JSON_VALUES);
    *room = room.checked_sub(1).ok_or_else(|| events.fault(spot.0 as usize, past()))?;
    Ok(match start {
        Event::Null => Value::Null,
        Event::Bool(truth) => truth.into(),
        Event::Integer(number) => number.into(),
        Event::Float(number) if number.fract() == 0.0 && number.abs() < 9e15 => (number as i64).into(),
        Event::Float(number) if number.is_finite() => number.into(),
        Event::Float(_) => return Err(events.fault(spot.0 as usize, "this number is too large; export it again")),
        Event::Text(text) => text.into(),
        Event::List => {
            let mut items = Vec::new();
            while let Some(item) = events.item()? {
                items.push(value(events, item, room)?);
            }
            items.shrink_to_fit();
            items.into()
        }
        Event::Object => {
            let mut members = Vec::new();
            while let Some(((_, key), member)) = events.member()? {
                if key == "extras" && matches!(member.1, Event::Object) {
                    while let Some(((_, key), extra)) = events.member()? {
                        match key == TARGET_NAMES {
                            true => members.push((key, value(events, extra, room)?)),
                            false => _ = events.skip(&extra.1)?,
                        }
                    }
                } else if key == "extras" {
                    events.skip(&member.1)?;
                } else {
                    *room = room.saturating_sub(1);
                    members.push((key, value(events, member, room)?));
                }
            }
            members.into_iter().collect()
        }
    })
}

/// Mends what the specification allows and the crate does not: an empty scene, and an extension's channel.
fn fill_gaps(tree: &mut Value, omissions: &mut Omissions) {
    for scene in entries(tree, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(json!([]));
    }
    for channels in entries(tree, "animations").filter_map(|clip| clip.get_mut("channels")?.as_array_mut()) {
        let count = channels.len();
        channels.retain(|channel| {
            let (target, path) = (&channel["target"], channel["target"]["path"].as_str());
            path.is_none_or(|path| target.get("node").is_some() && ANIMATED_PATHS.contains(&path))
        });
        if channels.len() < count {
            omissions.insert("animation of anything but a node's transform, such as a material, is ignored".into());
        }
    }
}

/// Names the first list entry that can't be read by itself, as `accessors[3]: `.
fn faulty_entry(tree: &Value) -> String {
    let fails = |key: &str, value: Value| Root::deserialize(json!({"asset": {"version": "2.0"}, key: value})).is_err();
    let faulty = |(key, value): (&String, &Value)| {
        let entry = value.as_array().and_then(|items| items.iter().position(|item| fails(key, json!([item]))));
        entry.map(|index| format!("{key}[{index}]: ")).or_else(|| fails(key, value.clone()).then(|| format!("{key}: ")))
    };
    tree.as_object().into_iter().flatten().find_map(faulty).unwrap_or_default()
}
