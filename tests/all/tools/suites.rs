use serde_json::json;

use super::{passing, scenario};
use crate::support::{Cart, Ran, console, repository};

fn files(ran: Ran) -> Vec<String> {
    let name = |entry: &serde_json::Value| entry["file"].as_str().unwrap().replace('\\', "/");
    ran.json()["scenarios"].as_array().unwrap().iter().map(name).collect()
}

#[test]
fn every_scenario_of_the_project_passes() {
    passes_all(&[]);
}

#[test]
fn every_scenario_of_the_project_passes_when_it_goes_back_after_every_tick() {
    passes_all(&["--rollback"]);
}

fn passes_all(flags: &[&str]) {
    let folders = ["scenarios", "carts"].map(repository);
    let ran = Ran::of(console().arg("scenario").args(flags).args(folders)).passes();
    assert!(ran.stdout.ends_with(" passed, 0 failed\n"), "{}", ran.stdout);
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
}

#[test]
fn output_keeps_the_order_of_the_files_however_long_each_takes() {
    let cart = Cart::new("function game.draw() if engine.tick == 0 then print(save.read('n').n) end end");
    for (n, ticks) in [20_000, 0, 0, 0].into_iter().enumerate() {
        let fields = json!({ "saves": { "n": { "n": n } }, "invariants": ["finite_positions"] });
        cart.write(&format!("s{n}.json"), scenario(ticks, fields).to_string());
    }
    let want = "0\nok    s0.json (20000 ticks)\n1\nok    s1.json (0 ticks)\n2\nok    s2.json (0 ticks)\n3\nok    s3.json (0 ticks)\n";
    assert_eq!(cart.console(&["scenario"]).passes().stdout, format!("{want}4 passed, 0 failed\n"));
    let ran = cart.console(&["scenario", "--json"]).passes();
    assert_eq!((&ran.json()["passed"], &*ran.stderr), (&json!(4), "0\n1\n2\n3\n"));
}

#[test]
fn a_search_finds_each_scenario_once_and_damaged_ones_too() {
    let cart = Cart::new("").with("data.json", "[1]");
    cart.console(&["scenario"]).exits(2).says(&["no scenarios"]);
    assert_eq!(cart.console(&["scenario", "lost", "--json"]).exits(2).json()["ok"], false);
    let mut good = passing();
    good["cart"] = "../cart".into();
    let utf16: Vec<u8> = format!("\u{feff}// a note\r\n{good}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cart = cart
        .with("../tests/Ü one.JSON", utf16)
        .with("../tests/cut.json", r#"{"veduta": "scenario/1", "ticks""#)
        .with("../tests/later.json", r#"{"veduta": "scenario/2"}"#)
        .with("../tests/package.json", "{")
        .with_json("../tests/out/old.json", good.clone())
        .with_json("../tests/.hidden/old.json", good);
    let ran = cart.console(&["scenario", "../tests", "../tests/cut.json", "--json"]).exits(1);
    assert_eq!((&ran.json()["passed"], &ran.json()["failed"]), (&json!(1), &json!(2)));
    assert_eq!(files(ran), ["../tests/cut.json", "../tests/later.json", "../tests/Ü one.JSON"]);
}

#[test]
fn shards_share_out_the_files() {
    let cart = (0..5).fold(Cart::new(""), |cart, n| cart.with_json(&format!("{n}.json"), passing()));
    let shard = |shard| files(cart.console(&["scenario", "--json", "--shard", shard]).passes()).concat();
    assert_eq!(["1/2", "2/2", "6/6"].map(shard), ["0.json2.json4.json", "1.json3.json", ""]);
    ["0/2", "3/2", "2", "1/0"].iter().for_each(|shard| drop(cart.console(&["scenario", "--shard", shard]).exits(2)));
}

#[test]
fn junit_keeps_a_carts_words_as_text() {
    let cart = Cart::new(r#"error('<b> & "c" \0\27')"#).with_json("a&b.json", passing());
    cart.console(&["scenario", "--junit", "out/deep/junit.xml"]).exits(1);
    let xml = String::from_utf8(cart.read("out/deep/junit.xml")).unwrap();
    assert!(xml.contains(r#"tests="1" failures="1""#) && xml.contains(r#"name="a&amp;b.json""#), "{xml}");
    assert!(xml.contains("&lt;b&gt; &amp; &quot;c&quot;") && !xml.contains(['\0', '\x1b']), "{xml}");
    cart.console(&["scenario", "--junit", "main.lua/junit.xml"]).exits(2).says(&["cannot write"]);
}

#[test]
fn a_cart_that_cannot_be_stopped_still_leaves_the_reports() {
    let stuck = "function game.update() string.rep('a', 60):find(string.rep('a*', 60) .. 'b') end";
    let cart = Cart::new(stuck)
        .with_json("1.json", scenario(0, json!({ "invariants": ["finite_positions"] })))
        .with_json("2.json", passing());
    let report = cart.console(&["scenario", "--json", "--junit", "out/junit.xml"]).fails_with(&["main.lua:1"]).json();
    assert_eq!([&report["scenarios"][0]["ok"], &report["scenarios"][1]["ok"]], [true, false]);
    assert!(String::from_utf8(cart.read("out/junit.xml")).unwrap().contains("time limit"));
}

#[test]
fn a_cart_in_place_of_a_scenario_is_told_apart() {
    let cart = Cart::new("");
    cart.console(&["pack", "--out", "out/a.cart"]).passes();
    for file in ["out/a.cart", "main.lua"] {
        cart.console(&["scenario", file]).exits(2).says(&["is a cart, not a scenario"]);
    }
}
