//! `console export`: its forms, the players that it finds, and the files that it may replace.

use std::fs;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::shipping::{PRINTED, game};
use crate::support::{Cart, Ran, repository};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PLAYER: &str = env!("CARGO_BIN_EXE_marrow-player");
const TWO_TICKS: [&str; 3] = ["--headless", "--ticks", "2"];

/// A console that is installed by itself, with a data folder of its own.
struct Installed {
    /// On the build's disk, so that programs can be linked into it.
    home: tempfile::TempDir,
    cart: Cart,
}

impl Installed {
    fn new() -> Self {
        let installed = Self { home: tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap(), cart: game() };
        installed.link(env!("CARGO_BIN_EXE_console"), &program("bin/console"));
        installed
    }

    fn path(&self, path: &str) -> PathBuf {
        self.home.path().join(path)
    }

    fn link(&self, from: &str, to: &str) {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        fs::hard_link(from, self.path(to)).unwrap();
    }

    /// A player whose files each hold the folder's name.
    fn with_player(self, folder: &str, version: &str) -> Self {
        fs::create_dir_all(self.path(folder).join("small")).unwrap();
        fs::write(self.path(folder).join("version.txt"), format!("{version}\r\n")).unwrap();
        for file in ["player.js", "player.bin", "licences.txt", "marrow-player", "marrow-player.exe"] {
            fs::write(self.path(folder).join(file), format!("{file} of {folder};")).unwrap();
            fs::write(self.path(folder).join("small").join(file), format!("small {file} of {folder};")).unwrap();
        }
        self
    }

    fn export(&self, arguments: &str) -> Ran {
        let mut console = Command::new(self.path(&program("bin/console")));
        console.env("MARROW_PLAYERS", self.path("named")).env("XDG_DATA_HOME", self.path("data"));
        Ran::of(
            console.env("HOME", self.path("")).arg("export").args(arguments.split(' ')).current_dir(&self.cart.path),
        )
    }

    fn text(&self, file: &str) -> String {
        String::from_utf8_lossy(&self.cart.read(file)).into()
    }

    /// Exports for this system, and gives the executable.
    fn export_here(&self) -> (Ran, PathBuf) {
        let executable =
            if cfg!(target_os = "macos") { "game.app/Contents/MacOS/game".into() } else { program("game") };
        (self.export("--out ../game").passes(), self.cart.home.path().join(executable))
    }
}

fn program(name: &str) -> String {
    format!("{name}{}", std::env::consts::EXE_SUFFIX)
}

fn run(program: &Path, flags: &[&str]) -> Ran {
    Ran::of(Command::new(program).args(flags).current_dir(program.parent().unwrap()))
}

/// Each entry's name, permissions and content.
fn unzip(bytes: Vec<u8>) -> Vec<(String, u32, Vec<u8>)> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let count = archive.len();
    let entry = |index| {
        let (mut entry, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        (entry.name().unwrap().to_string(), entry.unix_mode().unwrap() & 0o777, bytes)
    };
    (0..count).map(entry).collect()
}

#[test]
fn a_game_is_the_player_beside_the_console_and_takes_runs_flags() {
    let installed = Installed::new();
    installed.link(PLAYER, &program("bin/marrow-player"));
    let (ran, game) = installed.export_here();
    assert!(!ran.stderr.contains("note:"), "{}", ran.stderr);
    assert!(fs::read(&game).unwrap().starts_with(&fs::read(PLAYER).unwrap()));
    fs::remove_dir_all(&installed.cart.path).unwrap();
    assert_eq!(run(&game, &TWO_TICKS).lines(), PRINTED);
    run(&game, &["--help"]).passes().says(&["Test Game", "--save-dir", "--licences"]);
    run(&game, &["pack"]).exits(2);
    run(Path::new(PLAYER), &TWO_TICKS).exits(2).says(&["no game in it"]);
}

#[test]
fn a_console_with_no_player_stands_in_for_its_own_systems() {
    let installed = Installed::new();
    let (ran, game) = installed.export_here();
    ran.says(&["the console itself", "./dev players"]);
    assert_eq!(run(&game, &TWO_TICKS).lines(), PRINTED);
    let into = format!("--into '{}'", installed.home.path().canonicalize().unwrap().join("named").display());
    installed.export("--out game.html").exits(2).says(&["no player for web", &format!("./dev players web {into}")]);
    assert!(!installed.cart.path.join("game.html").exists());
}

#[test]
fn a_game_prints_the_notices_of_what_is_linked_into_it() {
    let notices = run(Path::new(PLAYER), &["--licences"]).passes().stdout;
    let ours = fs::read_to_string(repository("LICENSE")).unwrap();
    assert!(ours.lines().all(|line| notices.contains(line)));
    let headings = notices.lines().filter_map(|line| line.strip_prefix("==== ")?.strip_suffix(" ===="));
    let names: Vec<_> = headings.flat_map(|heading| heading.split(", ")).collect();
    for name in ["Lua", "The built-in fonts", "mlua", "wgpu", "naga", "winit", "symphonia-codec-vorbis"] {
        assert!(names.contains(&name), "no {name} in {names:?}");
    }
    assert!(!names.contains(&"serde_derive") && !names.contains(&"cc"), "these only run in the build");
    assert!(["Lua.org, PUC-Rio", "Mozilla Public License"].iter().all(|words| notices.contains(words)));
}

#[cfg(target_os = "linux")]
#[test]
fn players_are_found_in_order_and_another_version_is_refused() {
    let mut installed = Installed::new();
    for folder in ["data/marrow/players/windows", "bin/players/windows", "named/windows"] {
        installed = installed.with_player(folder, VERSION);
        installed.export("--out game.exe").passes();
        let game = installed.text("game.exe");
        let padded = game.strip_prefix(&format!("small marrow-player.exe of {folder};")).unwrap();
        assert!((0..8).any(|padding| padded.starts_with(&("\0".repeat(padding) + "PK"))));
    }
    let installed = installed.with_player("named/windows", "0.0.9");
    installed.export("--out game.exe").exits(2).says(&["named/windows", "0.0.9", VERSION, "./dev players windows"]);
    installed.export("--out game.app").exits(2).says(&["./dev players macos", "on that system"]);
}

#[test]
fn a_game_carries_the_importers_only_for_a_cart_that_needs_them() {
    let ogg = fs::read(repository("tests/samples/half-second-440.ogg")).unwrap();
    let triangle = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3";
    for (file, bytes, is_small) in [
        ("source.obj", &triangle[..], true),
        ("prop.obj", triangle, false),
        ("tone.ogg", &ogg, false),
        ("misnamed.wav", &ogg, false),
    ] {
        let installed = Installed::new().with_player("named/web", VERSION).with_player("named/windows", VERSION);
        installed.cart.write("main.lua", "print(cart.has('model', 'prop'))");
        installed.cart.write(file, bytes);
        installed.export("--target web --out out/site/").passes();
        for name in ["player.bin", "licences.txt"] {
            assert_eq!(installed.text(&format!("out/site/{name}")).starts_with("small"), is_small, "{file}");
        }
        assert_eq!(installed.text("out/site/index.html").contains("small player.js"), is_small, "{file}");
        installed.export("--out out/game.exe").passes();
        assert_eq!(installed.text("out/game.exe").starts_with("small"), is_small, "{file}");
    }
}

#[test]
fn a_site_is_a_folder_a_zip_or_one_page_and_each_has_the_notices() {
    let installed = Installed::new().with_player("named/web", VERSION);
    for arguments in ["--target web --out site/", "--target web --out game.zip", "--out game.html"] {
        installed.export(arguments).passes();
    }
    let zipped = unzip(installed.cart.read("game.zip"));
    let names: Vec<_> = zipped.iter().map(|(name, ..)| name.as_str()).collect();
    assert_eq!(names, ["index.html", "player.bin", "game.cart", "licences.txt"]);
    // The folder's page also has its stamp.
    assert!(zipped.iter().all(|(name, _, bytes)| installed.cart.read(&format!("site/{name}")).starts_with(bytes)));
    assert_eq!(installed.cart.console(&[&["run", "site/game.cart"], &TWO_TICKS[..]].concat()).lines(), PRINTED);
    let page = installed.text("game.html");
    assert!(page.contains("licences.txt of named/web") && page.contains(r#""dev":false"#));
    installed.export("--out game.html --dev").passes();
    assert!(installed.text("game.html").contains(r#""dev":true"#));
}

#[test]
fn an_export_replaces_its_own_files_until_one_is_edited() {
    let installed = Installed::new().with_player("named/web", VERSION).with_player("named/macos", VERSION);
    installed.cart.write("../site/CNAME", "mine");
    for (take, (arguments, file)) in [
        ("--out ../a.html", "../a.html"),
        ("--target web --out ../a.zip", "../a.zip"),
        ("--target web --out ../site", "../site/index.html"),
        ("--target web --out ../site", "../site/game.cart"),
        ("--out ../a.app", "../a.app/Contents/Info.plist"),
        ("--out ../a.app", "../a.app/Contents/Resources/game.icns"),
    ]
    .into_iter()
    .enumerate()
    {
        installed.export(arguments).passes();
        installed.cart.write("main.lua", format!("print({take})"));
        installed.export(arguments).passes();
        let mut edited = installed.cart.read(file);
        edited[100] ^= 1;
        installed.cart.write(file, &edited);
        installed.export(arguments).exits(2).says(&[file.rsplit('/').next().unwrap(), "edited", "--force"]);
        assert_eq!(installed.cart.read(file), edited);
        installed.export(&format!("{arguments} --force")).passes();
        assert_ne!(installed.cart.read(file), edited);
    }
    assert_eq!(installed.text("../site/CNAME"), "mine");
}

#[test]
fn a_folder_with_someones_page_is_left_whole() {
    let installed = Installed::new().with_player("named/web", VERSION);
    installed.cart.write("../blog/index.html", "<!doctype html><meta name=\"generator\" content=\"Marrow\" />");
    installed.export("--target web --out ../blog").exits(2).says(&["index.html", "would be lost"]);
    assert_eq!(fs::read_dir(installed.cart.home.path().join("blog")).unwrap().count(), 1);
}

/// With this system's player in the place of macOS's.
#[cfg(unix)]
#[test]
fn a_bundle_plays_the_cart_among_its_resources() {
    let installed = Installed::new().with_player("named/macos", VERSION);
    installed.cart.write("cart.json", r#"{"id": "my game", "title": "<Tom> & Jerry"}"#);
    installed.export("--target macos --out Tom.zip").passes();
    let programs: Vec<_> = unzip(installed.cart.read("Tom.zip")).into_iter().filter(|entry| entry.1 == 0o755).collect();
    assert_eq!(
        programs,
        [("Tom.app/Contents/MacOS/game".into(), 0o755, b"small marrow-player of named/macos;".into())]
    );

    fs::remove_file(installed.path("named/macos/small/marrow-player")).unwrap();
    installed.link(PLAYER, "named/macos/small/marrow-player");
    installed.export("--out ../Tom.app").passes();
    let contents = installed.cart.home.path().join("Tom.app/Contents");
    assert!(fs::read(contents.join("MacOS/game")).unwrap() == fs::read(PLAYER).unwrap(), "nothing is appended");
    assert_eq!(run(&contents.join("MacOS/game"), &TWO_TICKS).lines(), PRINTED);
    let list = fs::read_to_string(contents.join("Info.plist")).unwrap();
    assert!(list.contains(">&lt;Tom&gt; &amp; Jerry<") && list.contains(">marrow.game.my-20-game<"), "{list}");
    let icon = fs::read(contents.join("Resources/game.icns")).unwrap();
    assert_eq!(icon[4..8], (icon.len() as u32).to_be_bytes());
    assert_eq!(image::load_from_memory(&icon[16..]).unwrap().width(), 256);
}

#[cfg(target_os = "linux")]
#[test]
fn a_game_that_was_clicked_says_in_a_dialog_why_it_cannot_start() {
    use std::os::unix::fs::PermissionsExt;
    use std::process::Stdio;

    let installed = Installed::new();
    let (_, game) = installed.export_here();
    fs::write(installed.path("bin/zenity"), "#!/bin/sh\necho \"$@\"").unwrap();
    fs::set_permissions(installed.path("bin/zenity"), fs::Permissions::from_mode(0o755)).unwrap();
    let start = |stderr| Ran::of(Command::new(&game).env_clear().env("PATH", installed.path("bin")).stderr(stderr));
    start(Stdio::null()).exits(2).says(&["--error", "The game cannot go on", "no display"]);
    assert_eq!(start(Stdio::piped()).exits(2).says(&["no display"]).stdout, "");
}
