//! What a Lua `update` pays for working on entities, beside the same loop on plain tables.

mod runs;

const CHARACTERS: usize = 1000;

/// Reads a position, moves, and sets `anim`, which changes about once a second.
const UPDATE: &str = r#"
local function update(e)
  local x, _, z = e:position()
  e:move(0.01, 0, x > z and 0.02 or 0)
  e.anim = x % 1.2 < 0.6 and "walk" or "idle"
end"#;

const ENTITIES: &str = r#"
mesh.model("rig", {bones = {{name = "b", position = {0, 0, 0}}}, parts = {{shape = "box", size = {1, 1, 1}, bone = "b"}},
  animations = {walk = {loop = true, length = 1, tracks = {}}, idle = {loop = true, length = 1, tracks = {}}}})
kinds.walker = {update = update}
for i = 1, COUNT do scene.spawn{kind = "walker", model = "rig", position = {i * 0.37, 0, 0}} end"#;

const TABLES_WITH_METHODS: &str = r#"
local Walker, all = {}, {}
Walker.__index = Walker
function Walker:position() return self.x, self.y, self.z end
function Walker:move(x, y, z) self.x, self.y, self.z = self.x + x, self.y + y, self.z + z end
for i = 1, COUNT do all[i] = setmetatable({x = i * 0.37, y = 0.0, z = 0.0, anim = "idle"}, Walker) end
function game.update() for i = 1, #all do update(all[i]) end end"#;

const TABLES_WITH_FIELDS: &str = r#"
local function update(e)
  local x, z = e.x, e.z
  e.x, e.y, e.z = x + 0.01, e.y + 0, z + (x > z and 0.02 or 0)
  e.anim = x % 1.2 < 0.6 and "walk" or "idle"
end
local all = {}
for i = 1, COUNT do all[i] = {x = i * 0.37, y = 0.0, z = 0.0, anim = "idle"} end
function game.update() for i = 1, #all do update(all[i]) end end"#;

/// Nanoseconds of a tick's Lua, for each character.
fn time(setup: &str) -> f64 {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let main = format!("local COUNT = {CHARACTERS} {UPDATE} {setup}");
    std::fs::write(folder.path().join("main.lua"), main).expect("a temporary file");
    let report = runs::bench(folder.path(), &["--ticks=600", "--threads=1", "--no-render"]);
    report["ms"]["script"]["median"].as_f64().expect("a median") * 1e6 / CHARACTERS as f64
}

fn main() {
    println!("| ns for one update | entities | tables | ratio |\n|---|--:|--:|--:|");
    for (what, tables) in [("the same function", TABLES_WITH_METHODS), ("no method calls", TABLES_WITH_FIELDS)] {
        runs::compare(7, what, [Box::new(|| time(ENTITIES)), Box::new(|| time(tables))]);
    }
}
