//! The order of the folders in `runtime/`, as `docs/architecture.md` gives it.

use crate::support::{files_under, repository};

/// The first cell of each row in the page's table of layers.
fn layers() -> Vec<String> {
    let page = std::fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let table = page.split("\n## ").find(|section| section.starts_with("Layers")).unwrap();
    table.lines().filter_map(|row| Some(row.strip_prefix("| `")?.split_once("/`")?.0.to_owned())).collect()
}

/// Each line of Rust in a layer, after its `file:line`.
fn lines_of(layer: &str) -> Vec<(String, String)> {
    let mut lines = Vec::new();
    for file in files_under(&format!("runtime/{layer}"), "rs") {
        let text = std::fs::read_to_string(&file).unwrap();
        let placed = |(index, line): (usize, &str)| (format!("{}:{}", file.display(), index + 1), line.to_owned());
        lines.extend(text.lines().enumerate().map(placed));
    }
    assert!(!lines.is_empty(), "runtime/{layer} has no code");
    lines
}

fn assert_never_mentions(layer: &str, words: &[String]) {
    for (place, line) in lines_of(layer) {
        let found = words.iter().find(|word| line.contains(*word));
        assert!(found.is_none(), "{place}: {layer} must not use {found:?}");
    }
}

#[test]
fn every_folder_is_a_layer() {
    let entries = std::fs::read_dir(repository("runtime")).unwrap().map(Result::unwrap);
    let folders = entries.filter(|entry| entry.path().is_dir()).map(|entry| entry.file_name().into_string().unwrap());
    let (mut folders, mut listed) = (folders.collect::<Vec<_>>(), layers());
    folders.sort();
    listed.sort();
    assert_eq!(folders, listed);
}

#[test]
fn a_layer_uses_only_those_before_it() {
    let layers = layers();
    for (index, layer) in layers.iter().enumerate() {
        let later = layers[index + 1..].iter().map(|later| format!("crate::{later}"));
        // A grouped import would hide its layers from this test.
        assert_never_mentions(layer, &later.chain(["crate::{".into()]).collect::<Vec<_>>());
    }
}

#[test]
fn a_game_knows_no_gpu_window_or_wall_clock() {
    for layer in layers().iter().take_while(|layer| *layer != "render") {
        assert_never_mentions(layer, &["wgpu::".into(), "winit::".into(), "gilrs::".into()]);
        for (place, line) in lines_of(layer).iter().filter(|(place, _)| !place.contains("watchdog.rs")) {
            assert!(!line.contains("Instant::now") && !line.contains("SystemTime::now"), "{place} reads the clock");
        }
    }
}

#[test]
fn only_the_script_layer_knows_lua() {
    layers()
        .iter()
        .filter(|layer| *layer != "script")
        .for_each(|layer| assert_never_mentions(layer, &["mlua::".into()]));
}
