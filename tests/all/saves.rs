//! Saves: what survives, and what a kill, a full disk or damage can do to them.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use crate::support::{Cart, Ran, console, repository};

/// The folder is hidden, so that its files are no part of the cart.
const RUN: [&str; 5] = ["run", "--headless", "--save-dir", ".saves", "--ticks"];
const SLOT: &str = ".saves/a.json";

const SAMPLE_AND_SAME: &str = r#"
local sample = {[10] = "ten", ["10"] = "text", [0.5] = "half", ["[odd]"] = true, ["\xff"] = 1, [true] = false,
  empty = {}, gold = 9007199254740993, list = {1, 2.0, "Zoë"}, raw = "\xff\0"}
local function same(a, b)
  if type(a) ~= "table" then return a == b and (type(a) ~= "number" or math.type(a) == math.type(b)) end
  for key in pairs(b) do if a[key] == nil then return false end end
  for key, value in pairs(a) do if not same(value, b[key]) then return false end end
  return true
end
"#;

fn play(cart: &Cart, lua: &str) -> Ran {
    cart.write("main.lua", lua);
    cart.console(&[&RUN[..], &["0"]].concat())
}

#[test]
fn the_first_format_is_still_read_and_written() {
    let sample = std::fs::read(repository("tests/samples/save-1.json")).unwrap();
    let cart = Cart::new("").with(SLOT, &sample);
    play(&cart, &format!("{SAMPLE_AND_SAME} assert(same(sample, save.read('a'))) save.write('b', sample)")).passes();
    assert_eq!(String::from_utf8(cart.read(".saves/b.json")), String::from_utf8(sample));
}

#[test]
fn any_table_comes_back_as_it_went() {
    let lua = r#"
        local plain = {0, -0.0, 1, 2, 3, -1, 0.1, 1e300, 5e-324, 2.0^53, 2.0^63, math.mininteger, math.maxinteger, true, false,
          "", "1", "[1]", "[[", "[", "[bytes]", "[bytes AA==]", "\0\n\"\\", "\xc3", "Ж😀"}
        local function any(depth)
          if depth == 0 or depth < 4 and math.random(3) > 1 then return plain[math.random(#plain)] end
          local t, is_list = {}, math.random(3) == 1
          for i = 1, math.random(0, 6) do t[is_list and i or any(0)] = any(depth - 1) end
          return t
        end
        for _ = 1, 500 do
          local t = any(4)
          assert(save.write("a", t) and same(t, save.read("a")))
        end
        local deep = {1}
        for _ = 2, 128 do deep = {[0] = deep} end
        assert(save.write("a", deep) and same(deep, save.read("a")))"#;
    Cart::new(&format!("{SAMPLE_AND_SAME}{lua}")).run(0).passes();
}

#[test]
fn a_save_lasts_until_deleted_and_only_in_a_folder() {
    let cart = Cart::new("print(save.read('a')) save.write('a', {})");
    assert_eq!([cart.run(0).lines(), cart.run(0).lines()], [["nil"], ["nil"]]);
    play(&cart, "save.write('a', {7})").passes();
    assert_eq!(play(&cart, "print(save.read('a')[1], save.delete('a'), save.delete('a'))").lines(), ["7 true true"]);
    assert_eq!(play(&cart, "print(save.read('a'))").lines(), ["nil"]);
}

#[test]
fn what_cannot_be_saved_is_an_error_that_says_where_it_is() {
    for (call, words) in [
        ("save.write('../a', {})", "not a save slot"),
        ("save.read('')", "not a save slot"),
        ("save.write('a', 1)", "a table"),
        ("save.write('a', {bag = {1, print}})", "data.bag[2] is a function"),
        ("save.write('a', {[scene.spawn{}] = 1})", "key that is an entity"),
        ("save.write('a', {hp = 0/0})", "data.hp is a number that is not finite"),
        ("local t = {} t.t = t save.write('a', t)", "nesting"),
        ("local t = {('x'):rep(1000)} for _ = 1, 60 do t = {t, t} end save.write('a', t)", "16 MiB"),
    ] {
        Cart::new(call).run(0).fails_with(&["main.lua:1", words]);
    }
}

#[test]
fn a_damaged_or_newer_save_is_named_and_kept() {
    let damaged: [&[u8]; 5] = [b"", br#"{"format": "save/1", "data": {"a""#, b"\xff\0\xfe", b"[1]", &[b'['; 100_000]];
    for bytes in damaged.into_iter().chain([&br#"{"format": "save/2", "body": 1}"#[..]]) {
        for read in ["local data, why = save.read('a') assert(not data and why:find('a.json', 1, true))", ""] {
            let cart = Cart::new("").with(SLOT, bytes).with(".saves/a.json.kept-1", "older");
            play(&cart, &format!("{read} assert(save.write('a', {{}}))")).passes().says(&["a.json", "set aside"]);
            assert_eq!([cart.read(".saves/a.json.kept-1"), cart.read(".saves/a.json.kept-2")], [b"older", bytes]);
        }
    }
}

#[test]
fn a_kill_leaves_one_whole_save() {
    let writer = "function game.update()
        local rows = {} for i = 1, 50 do rows[i] = ('%09d'):format(engine.tick):rep(2000) end
        assert(save.write('a', rows)) print('saved')
    end";
    let cart = Cart::new("");
    for round in 0..12 {
        cart.write("main.lua", writer);
        let mut game = console().args(RUN).arg("9999").current_dir(&cart.path).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(game.stdout.take().unwrap());
        output.read_line(&mut String::new()).unwrap();
        // Each round kills it at another point of a write.
        std::thread::sleep(Duration::from_micros(round * 1700));
        game.kill().unwrap();
        game.wait().unwrap();
        assert_eq!(play(&cart, "local rows = save.read('a') print(#rows, rows[1] == rows[50])").lines(), ["50 true"]);
    }
    assert!(std::fs::read_dir(cart.path.join(".saves")).unwrap().count() <= 2, "scratch files pile up");
}

/// A limit on the size of files fails a write partway, as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_is_reported_and_leaves_the_old_save() {
    let cart = Cart::new("");
    play(&cart, "save.write('a', {'old'})").passes();
    cart.write("main.lua", "print(save.write('a', {('x'):rep(100000)})) print(save.read('a')[1])");
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", r#"trap '' XFSZ; ulimit -f 8; exec "$@""#, "sh", env!("CARGO_BIN_EXE_console")]);
    let lines = Ran::of(limited.args(RUN).arg("0").current_dir(&cart.path)).lines();
    assert!(lines[0].starts_with("nil can't write") && lines[0].contains("a.json") && lines[1] == "old", "{lines:?}");
    assert_eq!(std::fs::read_dir(cart.path.join(".saves")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_link_in_the_save_folder_is_not_followed() {
    let cart = Cart::new("").with(".saves/b.json", "");
    let outside = cart.home.path().join("outside");
    std::fs::write(&outside, "mine").unwrap();
    std::os::unix::fs::symlink(&outside, cart.path.join(SLOT)).unwrap();
    play(&cart, "save.write('a', {})").fails_with(&["a.json", "link"]);
    assert_eq!(std::fs::read(outside).unwrap(), b"mine");
}

#[test]
fn a_save_folder_that_is_part_of_the_cart_gets_a_warning() {
    let cart = Cart::new("");
    let warns = |folder| {
        let ran = cart.console(&["run", "--headless", "--ticks=0", "--save-dir", folder]).passes();
        ran.stderr.contains("inside the cart")
    };
    assert_eq!(["saves", ".", "out/saves", ".saves", "../saves"].map(warns), [true, true, false, false, false]);
}

#[test]
fn slots_that_differ_only_in_case_have_files_that_differ_in_more() {
    let cart = Cart::new("");
    let slots = "local slots = {'Game', 'game', 'GAME', 'con', 'CON', 'Ж', 'ж', 'σ', 'ς'}";
    let read = format!("{slots} for _, slot in ipairs(slots) do print((save.read(slot) or {{0}})[1]) end");
    play(
        &cart,
        &format!("{slots} for i, slot in ipairs(slots) do assert(not save.read(slot)) save.write(slot, {{i}}) end"),
    )
    .passes();
    let files = cart.path.join(".saves").read_dir().unwrap();
    let folded: BTreeSet<_> = files.map(|file| file.unwrap().file_name().to_string_lossy().to_uppercase()).collect();
    assert_eq!(folded.len(), 9, "{folded:?}");
    assert_eq!(cart.read_json(".saves/Game.json")["data"][0], 1);
    assert_eq!(play(&cart, &read).lines().concat(), "123456789");
    play(&cart, "save.delete('Game') save.delete('CON')").passes();
    assert_eq!(play(&cart, &read).lines().concat(), "023406789");
}

#[cfg(target_os = "linux")]
#[test]
fn files_that_differ_only_in_case_each_open_as_their_slot() {
    let save = |number: u32| format!(r#"{{"format": "save/1", "data": [{number}]}}"#);
    let cart = Cart::new("").with(".saves/a.json", save(1)).with(".saves/A.json", save(2));
    assert_eq!(play(&cart, "print(save.read('a')[1], save.read('A')[1]) save.write('A', {3})").lines(), ["1 2"]);
    assert_eq!([".saves/a.json", ".saves/A.json"].map(|file| cart.read_json(file)["data"][0].clone()), [1, 3]);
}

#[test]
fn a_slot_that_windows_takes_for_a_device_is_stored_under_another_name() {
    let cart = Cart::new("");
    play(&cart, "save.write('con', {1}) save.write('LPT1.old', {2})").passes();
    assert_eq!(play(&cart, "print(save.read('con')[1], save.read('LPT1.old')[1])").lines(), ["1 2"]);
    assert_eq!(
        [".saves/%con.json", ".saves/%LPT1.old.json"].map(|file| cart.read_json(file)["data"][0].clone()),
        [1, 2]
    );
}

#[cfg(unix)]
#[test]
fn a_slot_that_is_stored_under_a_devices_name_still_opens() {
    let cart = Cart::new("").with(".saves/aux.json", r#"{"format": "save/1", "data": [3]}"#);
    let lua = "print(save.read('aux')[1]) save.write('aux', {4}) print(save.read('aux')[1]) \
        save.delete('aux') print(save.read('aux'))";
    assert_eq!(play(&cart, lua).lines(), ["3", "4", "nil"]);
}
