//! What 1,000 tweens or tasks cost a tick, and what reading `e.alive` costs: `cargo bench --bench tweens`.

mod runs;

/// Each is run once for each of 1,000 entities `e`. No tween ends within the run.
const CASES: [(&str, &str); 9] = [
    ("tweens of a table's number", "tween.to({n = 0}, {n = 1}, 99, 'smooth')"),
    ("tweens of `x`", "tween.to(e, {x = 3}, 99, 'smooth')"),
    ("tweens of `position`", "tween.to(e, {position = {1, 2, 3}}, 99, 'out_back')"),
    ("tweens of `scale`", "tween.to(e, {scale = 2}, 99, 'in_out_sine')"),
    ("tweens of `color`", "tween.to(e, {color = '#f80'}, 99)"),
    ("tweens of `rotation` to a quat", "tween.to(e, {rotation = require('quat').euler(20, 90, 0)}, 99)"),
    ("tasks asleep", "task.run(e, task.wait, 99)"),
    ("tasks that wake on each tick", "task.run(e, function() while true do task.wait() end end)"),
    ("reads of `e.alive`", "all[i] = e function game.update() for k = 1, #all do local _ = all[k].alive end end"),
];

fn milliseconds(each: &str) -> f64 {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let main = format!(
        "local task, tween, all = require('task'), require('tween'), {{}}
        for i = 1, 1000 do local e = scene.spawn{{}} {each} end"
    );
    std::fs::write(folder.path().join("main.lua"), main).expect("a temporary file");
    let report = runs::bench(folder.path(), &["--ticks=600", "--threads=1", "--no-render"]);
    report["ms"]["script"]["median"].as_f64().expect("a median")
}

fn main() {
    let cases = CASES.map(|(_, each)| Box::new(move || milliseconds(each)) as runs::Case);
    println!("| 1,000 | ms of a tick |\n|---|--:|");
    for ((name, _), best) in CASES.iter().zip(runs::best_of(5, &cases)) {
        println!("| {name} | {best:.3} |");
    }
}
