//! What ragdolls cost a tick: `cargo bench --bench ragdolls`.

mod runs;

/// `COUNT` of the built-in hero, 2 m apart. Each has 13 rigid bodies, and is given `START` every `PERIOD` ticks.
/// They take turns, so that any tick has some at each stage of a fall.
const CART: &str = r#"
scene.spawn{hitbox = {{-9, -1, -9}, {999, 0, 999}}, tags = {"solid"}}
local all, side = {}, math.ceil(math.sqrt(COUNT))
for i = 1, COUNT do all[i] = scene.spawn{model = "hero", anim = "walk"} end
function game.update()
  for i, e in ipairs(all) do
    if engine.tick % PERIOD == i * 3 % 90 then
      e:ragdoll(false, 0)
      e:teleport(i % side * 2, 0, i // side * 2)
      local function strike(x, y, z) e:impulse(x * (math.random() - 0.5), y, z, e.x, e.y + 1, e.z) end
      START
    end
  end
end"#;

/// The median milliseconds of a tick.
fn time(count: usize, period: u32, start: &str) -> f64 {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let main = format!("local COUNT, PERIOD = {count}, {period} {}", CART.replace("START", start));
    let files = [
        ("main.lua", main.as_str()),
        ("hero.json", include_str!("../carts/hero/models/hero.json")),
        ("tunic.json", include_str!("../carts/hero/materials/tunic.json")),
    ];
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).expect("a temporary file"));
    let ticks = period.max(540);
    let report = runs::bench(folder.path(), &[&format!("--ticks={ticks}"), "--no-render"]);
    report["ms"]["tick"]["median"].as_f64().expect("a time")
}

fn main() {
    println!("| ms a tick | 300 ragdolls | 30 | ratio |\n|---|--:|--:|--:|");
    for (what, period, start) in [
        ("thrown, falling and landing", 90, "e:ragdoll{} strike(200, 150, 150)"),
        ("the same with muscle", 90, "e:ragdoll{strength = 0.3} strike(200, 150, 150)"),
        ("flinching at full strength", 90, "e:ragdoll{strength = 1} strike(60, 0, 60)"),
        ("asleep", 1200, "e:ragdoll{} strike(200, 150, 150)"),
    ] {
        runs::compare(3, what, [Box::new(|| time(300, period, start)), Box::new(|| time(30, period, start))]);
    }
}
