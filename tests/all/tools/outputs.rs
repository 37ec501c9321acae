//! Which files an output may replace.

use std::io::Write;

use super::{scenario, waver};
use crate::support::{Cart, Ran, console};

/// On macOS a game is a folder, and the one file that an export can be is a zip of it.
const EXPORT: &str = if cfg!(target_os = "macos") { "export --target macos --out" } else { "export --out" };
const PROGRAM: &str = if cfg!(target_os = "macos") {
    "a.zip"
} else if cfg!(windows) {
    "a.exe"
} else {
    "a.run"
};

/// Every way to write a file: the command up to its last argument, that argument, and the file that it makes.
const OUTPUTS: [(&str, &str, &str); 10] = [
    ("pack --out", "a.cart", "a.cart"),
    (EXPORT, PROGRAM, PROGRAM),
    ("scenario --junit", "a.xml", "a.xml"),
    ("render --out", "a.png", "a.png"),
    ("render --tick 0..1 --out", "a.gif", "a.gif"),
    ("render --tick 0,2 --out", "", "frame-2.png"),
    ("inspect model arm --sheets turntable --out", "", "arm-turntable.png"),
    ("run --headless --ticks 2 --wav", "a.wav", "a.wav"),
    ("run --headless --ticks 2 --record", "a.json", "a.json"),
    ("fuzz --runs 1 --ticks 9 --out", "b.json", "b.json"),
];

/// A cart that fails in tick 5, so that the fuzzer has something to write.
fn cart() -> Cart {
    let cart = waver().with_json("test.json", scenario(1, serde_json::json!({ "invariants": ["finite_positions"] })));
    let main = String::from_utf8(cart.read("main.lua")).unwrap();
    cart.with("main.lua", main + "\nfunction game.draw() assert(engine.tick < 5) end")
}

fn write(cart: &Cart, command: &str, path: &str) -> Ran {
    cart.console(&command.split(' ').chain([path]).collect::<Vec<_>>())
}

#[track_caller]
fn is_written(cart: &Cart, command: &str, path: &str) {
    write(cart, command, path).exits(command.starts_with("fuzz").into());
}

#[test]
fn an_output_replaces_its_own_file_until_that_is_edited() {
    let cart = cart();
    for (command, argument, file) in OUTPUTS {
        let (argument, file) = (format!("../work/{argument}"), format!("../work/{file}"));
        cart.write(&file, "mine");
        write(&cart, command, &argument).exits(2).says(&[&file, "--force"]);
        assert_eq!(cart.read(&file), b"mine");
        is_written(&cart, &command.replacen(" --", " --force --", 1), &argument);
        is_written(&cart, command, &argument);

        if file.ends_with(".cart") {
            let packed = std::fs::File::options().read(true).write(true).open(cart.path.join(&file)).unwrap();
            let mut archive = zip::ZipWriter::new_append(packed).unwrap();
            let today = zip::DateTime::from_date_and_time(2020, 1, 2, 3, 4, 6).unwrap();
            archive.start_file("mod.lua", zip::write::SimpleFileOptions::default().last_modified_time(today)).unwrap();
            archive.write_all(b"return 1").unwrap();
            archive.finish().unwrap();
        } else if !file.ends_with(PROGRAM) {
            let mut bytes = cart.read(&file);
            let middle = bytes.len() / 2;
            bytes[middle] ^= 1;
            cart.write(&file, bytes);
        } else {
            continue;
        }
        write(&cart, command, &argument).exits(2).says(&["edited", "--force"]);
    }
}

#[test]
fn below_out_an_output_replaces_anything() {
    let cart = cart();
    for (command, argument, file) in OUTPUTS {
        cart.write(&format!("tests/out/deep/{file}"), "mine");
        is_written(&cart, command, &format!("tests/out/deep/{argument}"));
        assert_ne!(cart.read(&format!("tests/out/deep/{file}")), b"mine");
    }
}

const RECORD: &str = "run --headless --ticks 1 --record";

#[test]
fn a_folder_named_out_that_holds_the_users_work_is_no_folder_of_outputs() {
    let cart = Cart::new("").with("levels.json", "[1]").with("out/main.lua", "").with("out/levels.json", "[1]");
    for file in ["out/../levels.json", "out/levels.json"] {
        write(&cart, RECORD, file).exits(2).says(&["would be lost"]);
    }
    cart.write("../out/papers/thesis", "mine");
    let papers = cart.home.path().join("out/papers");
    Ran::of(console().args(["pack", "hero", "--out", "thesis"]).current_dir(papers)).exits(2).says(&["would be lost"]);
    #[cfg(unix)]
    {
        let cart = Cart::new("-- mine").with("out/empty", "");
        std::os::unix::fs::symlink("../main.lua", cart.path.join("out/link.json")).unwrap();
        write(&cart, RECORD, "out/link.json").exits(2).says(&["would be lost"]);
    }
}

#[test]
fn an_output_spares_its_commands_inputs_and_outputs_of_other_kinds() {
    let cart = cart().with("out/toy.lua", "-- mine").with("../empty.json", "");
    for file in ["out/a.json", "a.json", "../empty.json"] {
        is_written(&cart, RECORD, file);
    }
    is_written(&cart, "pack --out", "out/a.cart");
    for (command, file) in [
        ("run --headless --scenario out/a.json --record", "out/a.json"),
        ("fuzz --scenario out/a.json --out", "out/a.json"),
        ("scenario out/a.json --junit", "out/a.json"),
        ("run out/toy.lua --headless --ticks 1 --wav", "out/toy.lua"),
        ("pack out/a.cart --out", "out/a.cart"),
        ("scenario --junit", "a.json"),
        ("run --headless --ticks 1 --force --wav out/both --record", "out/both"),
    ] {
        write(&cart, command, file).exits(2).says(&[file, "would be lost"]);
    }
}

#[test]
fn an_output_has_no_name_that_its_cart_would_misread() {
    let cart = cart();
    write(&cart, "scenario --junit", "new.json").exits(2).says(&["ends in .xml"]);
    write(&cart, "render --out", "frame.jpg").exits(2).says(&[".png"]);
    is_written(&cart, "scenario --junit", "out/new.json");
}

#[test]
fn only_the_frames_that_are_asked_for_can_be_in_the_way_and_then_none_is_written() {
    let cart = Cart::new("").with("../art/frame-3.png", "mine");
    write(&cart, "render --tick 0..18446744073709551615 --out", "../art").exits(2).says(&["frame-3.png"]);
    assert!(!cart.home.path().join("art/frame-0.png").exists());
    is_written(&cart, "render --tick 2,4 --out", "../art");
}

#[cfg(target_os = "linux")]
#[test]
fn sound_can_go_down_a_pipe() {
    let cart = Cart::new("sound.note(69, 1)");
    is_written(&cart, "run --headless --ticks 2 --wav", "out/a.wav");
    let piped =
        console().args("run --headless --ticks 2 --wav /dev/stdout".split(' ')).current_dir(&cart.path).output();
    // After the header come 800 frames of four bytes for each tick from 0.
    assert_eq!(piped.unwrap().stdout[44..], cart.read("out/a.wav")[44..][..3 * 3200]);
}

#[cfg(unix)]
#[test]
fn setup_writes_through_no_link_into_the_carts_own_files() {
    let cart = Cart::new("").with("lib/dialogue.lua", "-- mine").with(".marrow/schemas/old.json", "");
    std::os::unix::fs::symlink("../lib", cart.path.join(".marrow/lua")).unwrap();
    cart.console(&["setup"]).exits(2).says(&["link"]);
    assert_eq!(cart.read("lib/dialogue.lua"), b"-- mine");
}
