//! What morphs cost a crowd, beside the same crowd of a model that has none.

mod runs;

const CHARACTERS: usize = 400;

/// A nodding ball of 960 triangles with `MORPHS` morphs that move all of it. Its clip `keyed` keys four of them.
const CROWD: &str = r#"
local morphs, keys = {}, {}
for i = 1, MORPHS do morphs["m" .. i] = {radius = 0.5 + i / 200} end
for i = 1, math.min(4, MORPHS) do keys["m" .. i] = {{t = 0, value = 0.1}, {t = 0.5, value = 0.9}} end
local tracks = {head = {{t = 0, rotation_deg = {0, 0, 0}}, {t = 0.5, rotation_deg = {20, 0, 0}}}}
mesh.model("ball", {bones = {{name = "head"}},
  parts = {{shape = "sphere", radius = 0.5, segments = 32, rings = 16, bone = "head", morphs = morphs}},
  animations = {nod = {loop = true, length = 1, tracks = tracks},
    keyed = {loop = true, length = 1, tracks = tracks, morphs = keys}}})
for i = 0, COUNT - 1 do
  local e = scene.spawn{model = "ball", position = {i % 20 * 2, i // 20 * 2, 0}, anim = "nod"}
  START
  e.anim_time = i * 0.618034
end"#;

/// Milliseconds of a whole tick with its frame, until the GPU is done. `start` is run on each character `e`.
fn time(morphs: usize, start: &str) -> f64 {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let main = format!("local COUNT, MORPHS = {CHARACTERS}, {morphs} {}", CROWD.replace("START", start));
    std::fs::write(folder.path().join("main.lua"), main).expect("a temporary file");
    let report = runs::bench(folder.path(), &["--ticks=9"]);
    assert_eq!(report["triangles"], 960 * CHARACTERS, "some characters are out of view");
    report["ms"]["tick"]["median"].as_f64().expect("a median")
}

fn main() {
    println!("| ms for a tick and its frame | 52 morphs | none | ratio |\n|---|--:|--:|--:|");
    for (what, start) in [
        ("nothing held or keyed", ""),
        ("all held at 0", "for name in pairs(morphs) do e:morph(name, 0) end"),
        ("four keyed", "e.anim = 'keyed'"),
    ] {
        runs::compare(7, what, [Box::new(|| time(52, start)), Box::new(|| time(0, ""))]);
    }
}
