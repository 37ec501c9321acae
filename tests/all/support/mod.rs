//! Scratch carts, and the `console` binary run on them as a user would run it.

pub mod dejavu;
pub mod json;
pub mod puppets;
pub mod rigs;
#[cfg(unix)]
pub mod running;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

/// The binary, with no display and no input.
pub fn console() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_console"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").stdin(Stdio::null());
    command
}

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files with an extension at any depth under a folder of the repository, sorted.
pub fn files_under(folder: &str, extension: &str) -> Vec<PathBuf> {
    let (mut found, mut pending) = (Vec::new(), vec![repository(folder)]);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(std::fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|own| own == extension) {
            found.push(path);
        }
    }
    found.sort();
    found
}

/// A cart in a folder that is deleted with it.
pub struct Cart {
    /// Holds the cart, and has room for what must be outside it.
    pub home: tempfile::TempDir,
    pub path: PathBuf,
}

impl Cart {
    pub fn new(main: &str) -> Self {
        let home = tempfile::tempdir().unwrap();
        Self { path: home.path().join("cart"), home }.with("main.lua", main)
    }

    pub fn with(self, file: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(file, content);
        self
    }

    pub fn with_json(self, file: &str, content: Value) -> Self {
        self.with(file, format!("{content:#}"))
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        let path = self.path.join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn read(&self, file: &str) -> Vec<u8> {
        std::fs::read(self.path.join(file)).unwrap_or_else(|error| panic!("{file}: {error}"))
    }

    pub fn read_json(&self, file: &str) -> Value {
        serde_json::from_slice(&self.read(file)).unwrap_or_else(|error| panic!("{file}: {error}"))
    }

    pub fn read_picture(&self, file: &str) -> image::RgbImage {
        image::load_from_memory(&self.read(file)).unwrap_or_else(|error| panic!("{file}: {error}")).to_rgb8()
    }

    /// Runs the binary in the cart's folder.
    pub fn console(&self, arguments: &[&str]) -> Ran {
        Ran::of(console().args(arguments).current_dir(&self.path))
    }

    /// Plays ticks 0 to `ticks` with no window.
    pub fn run(&self, ticks: u32) -> Ran {
        self.console(&["run", "--headless", "--ticks", &ticks.to_string()])
    }

    pub fn render(&self, tick: u32) -> image::RgbImage {
        self.console(&["render", "--tick", &tick.to_string(), "--out", "out/frame.png"]).passes();
        self.read_picture("out/frame.png")
    }
}

/// A finished command.
#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let ran = Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) };
        assert!(!ran.stderr.contains("panicked at"), "{}", ran.stderr);
        ran
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn passes(self) -> Self {
        self.exits(0)
    }

    /// Status 1, and each of the words somewhere in the output.
    #[track_caller]
    pub fn fails_with(self, words: &[&str]) -> Self {
        self.exits(1).says(words)
    }

    #[track_caller]
    pub fn says(self, words: &[&str]) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        words.iter().for_each(|word| assert!(all.contains(word), "no {word:?} in:\n{all}"));
        self
    }

    /// What a run that passed printed, with spaces for tabs.
    #[track_caller]
    pub fn lines(self) -> Vec<String> {
        self.passes().stdout.lines().map(|line| line.replace('\t', " ")).collect()
    }

    /// What a run that passed printed, when that is all numbers: a row for each line.
    #[track_caller]
    pub fn numbers(self) -> Vec<Vec<f64>> {
        let number = |word: &str| word.parse().unwrap_or_else(|_| panic!("{word:?} is not a number"));
        self.lines().iter().map(|line| line.split_whitespace().map(number).collect()).collect()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}:\n{}{}", self.stdout, self.stderr))
    }
}

#[track_caller]
pub fn assert_near(got: &[f64], want: &[f64], tolerance: f64) {
    let is_near = got.len() == want.len() && got.iter().zip(want).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(is_near, "got {got:?}, want {want:?} within {tolerance}");
}
