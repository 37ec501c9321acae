//! `scenario --rollback` and `fuzz --rollback`.

use serde_json::{Value, json};

use super::arm;
use crate::support::Cart;

fn tangle() -> Cart {
    Cart::new(include_str!("tangle.lua")).with_json("arm.json", arm()).with("late.lua", "return 'loaded late'")
}

fn checks(ticks: u32) -> Value {
    let expect = json!([
        { "tick": ticks, "trace": "switch", "count_min": ticks / 7, "count_max": ticks / 7 },
        { "from": 3, "entity": "e", "path": "state.total", "op": ">=", "value": 3 },
    ]);
    json!({ "expect": expect, "invariants": ["each_tick_once"] })
}

#[test]
fn going_back_after_every_tick_changes_nothing_that_a_cart_can_see() {
    let plain = tangle().plays(140, checks(140), &[]).passes().lines();
    assert_eq!(plain.iter().filter(|line| *line == "checked").count(), 141);
    assert_eq!(tangle().plays(140, checks(140), &["--rollback"]).passes().lines(), plain);
    tangle().console(&["fuzz", "--runs", "2", "--ticks", "40", "--rollback"]).passes();
}

#[test]
fn a_carts_error_is_reported_as_in_a_plain_run() {
    let cart = Cart::new("function game.update() print(engine.tick) assert(engine.tick < 12, 'too late') end");
    let run = |flags: &[&str]| cart.plays(20, json!({ "invariants": ["finite_positions"] }), flags).exits(1);
    let (plain, rolled) = (run(&[]), run(&["--rollback"]));
    assert_eq!((rolled.stdout, rolled.stderr), (plain.stdout, plain.stderr));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Valgrind: ./dev test"]
fn valgrind_finds_no_bad_access_and_no_leak() {
    let cart = tangle().with_json("case.scenario.json", super::scenario(45, checks(45)));
    let mut command = std::process::Command::new("valgrind");
    command.args(["--quiet", "--error-exitcode=9", "--leak-check=full", "--show-leak-kinds=definite"]);
    command.args(["--errors-for-leak-kinds=definite", env!("CARGO_BIN_EXE_console"), "scenario", "--rollback"]);
    crate::support::Ran::of(command.current_dir(&cart.path)).passes().says(&["1 passed"]);
}

#[test]
fn a_save_reads_back_the_same_in_every_replay() {
    let lua = "local all = {} for i = 1, 50 do all['key' .. i] = i end save.write('all', all)
        function game.update() all = save.read('all') assert(all.key50 == 50) end";
    Cart::new(lua).plays(20, json!({ "invariants": ["finite_positions"] }), &["--rollback"]).passes();
}
