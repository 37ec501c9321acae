//! What a state machine adds to the animation step of a tick.

use crate::runs;

const CHARACTERS: usize = 10_000;

/// Eight transitions among five states. With no `MACHINE`, the entities play `CLIP` for themselves.
const CART: &str = r#"
local function clip(seconds) return {length = seconds, loop = true} end
local back = {state = "idle", on = "end"}
mesh.model("m", {
  bones = {{name = "b"}}, parts = {{shape = "box", size = {1, 1, 1}, bone = "b"}},
  animations = {idle = clip(1), run = clip(1), swing = clip(1e6)},
  machine = MACHINE and {start = CLIP, any = {{state = "hurt", on = "hit"}}, states = {
    idle = {anim = "idle", to = {{state = "run", ["if"] = "speed > 0.1 and not swimming"}, {state = "swing", on = "attack"}}},
    run = {anim = "run", to = {{state = "idle", ["if"] = "speed <= 0.1"}}},
    swing = {anim = "swing", to = {{state = "cross", on = "attack", during = "combo"}, back}},
    cross = {anim = "swing", to = {back}},
    hurt = {anim = "swing", to = {back}}}} or nil})
local all = {}
for i = 1, COUNT do all[i] = scene.spawn{model = "m", anim = not MACHINE and CLIP or nil} end
function game.update()
  for i = 1, MACHINE and SETS and COUNT or 0 do all[i]:set("speed", engine.tick % 2 * 0.05) end
end"#;

/// Nanoseconds of a tick's animation, for each character.
fn time(has_machine: bool, clip: &str, sets: bool) -> f64 {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let main = format!("local COUNT, MACHINE, CLIP, SETS = {CHARACTERS}, {has_machine}, {clip:?}, {sets} {CART}");
    std::fs::write(folder.path().join("main.lua"), main).expect("a temporary file");
    let report = runs::bench(folder.path(), &["--ticks=300", "--threads=1", "--no-render"]);
    report["ms"]["animation"]["median"].as_f64().expect("a median") * 1e6 / CHARACTERS as f64
}

pub fn run(rounds: usize) {
    println!("\n| ns for one character and tick | with a machine | without | ratio |\n|---|--:|--:|--:|");
    for (what, clip, sets) in [
        ("nothing changes", "idle", false),
        ("a parameter changes in every tick", "idle", true),
        ("it waits for its clip's end", "swing", false),
    ] {
        runs::compare(rounds, what, [Box::new(|| time(true, clip, sets)), Box::new(|| time(false, clip, sets))]);
    }
}
