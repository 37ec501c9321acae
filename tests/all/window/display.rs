//! The console in a real window, on an X server of its own.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use image::{Rgb, RgbImage};

use crate::support::running::{Owned, PATIENCE, Running, poll};
use crate::support::{Cart, Ran, console};

/// An X server with an 800 × 600 screen and no window manager, and a home folder with no settings or sound device.
pub struct Display {
    server: Owned,
    name: String,
    pub home: tempfile::TempDir,
}

impl Display {
    pub fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -screen 0 800x600x24 -nolisten tcp -noreset -nocursor -fbdir".split(' '))
            .arg(home.path());
        let mut server = Owned(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb starts").unwrap();
        std::fs::write(home.path().join("alsa.conf"), "").unwrap();
        Self { server, name: format!(":{number}"), home }
    }

    pub fn console(&self, folder: &Path, arguments: &[&str]) -> Command {
        let mut command = self.client(console());
        command.args(arguments).current_dir(folder);
        command
    }

    /// Has a program use this display and home, and none of the user's own.
    pub fn client(&self, mut command: Command) -> Command {
        let home = self.home.path();
        command.env("DISPLAY", &self.name).env_remove("WAYLAND_DISPLAY").env_remove("DBUS_SESSION_BUS_ADDRESS");
        command.env("PULSE_SERVER", format!("unix:{}", home.join("pulse.socket").display()));
        command.envs(["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"].map(|name| (name, home)));
        command.env("ALSA_CONFIG_PATH", home.join("alsa.conf"));
        command
    }

    /// Starts the console, and waits until its window has the keyboard.
    #[track_caller]
    pub fn open(self, folder: &Path, arguments: &[&str]) -> Window {
        let running = Running::start(&mut self.console(folder, arguments));
        self.watch(running)
    }

    /// Waits until the one window on this display has the keyboard, and shows something.
    #[track_caller]
    pub fn watch(self, running: Running) -> Window {
        let found = || self.try_xdotool("search --onlyvisible --name --class .")?.lines().next().map(String::from);
        let window = Window { id: running.until("a window", found), running, display: self };
        window.on_window("windowfocus --sync", "");
        window.until_screen("a first frame", |screen| screen.pixels().any(|pixel| pixel.0 != [0; 3]));
        window
    }

    fn try_xdotool(&self, line: &str) -> Option<String> {
        let output = Command::new("xdotool").args(line.split_whitespace()).env("DISPLAY", &self.name).output();
        let output = output.expect("xdotool is installed");
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

/// It is at the screen's top left corner.
pub struct Window {
    pub running: Running,
    pub display: Display,
    id: String,
}

impl std::ops::Deref for Window {
    type Target = Running;

    fn deref(&self) -> &Running {
        &self.running
    }
}

impl Window {
    /// Runs the console in the cart's folder.
    #[track_caller]
    pub fn on(cart: &Cart, arguments: &[&str]) -> Self {
        Display::new().open(&cart.path, arguments)
    }

    #[track_caller]
    pub fn xdotool(&self, line: &str) -> String {
        let Some(answer) = self.display.try_xdotool(line) else { panic!("xdotool {line} failed:\n{}", self.output()) };
        answer
    }

    #[track_caller]
    pub fn on_window(&self, verb: &str, rest: &str) -> String {
        self.xdotool(&format!("{verb} {} {rest}", self.id))
    }

    #[track_caller]
    pub fn keys(&self, keys: &str) {
        self.xdotool(&format!("key {keys}"));
    }

    #[track_caller]
    pub fn click(&self, x: u32, y: u32) {
        self.xdotool(&format!("mousemove {x} {y} click 1"));
    }

    pub fn title(&self) -> String {
        self.on_window("getwindowname", "")
    }

    #[track_caller]
    pub fn until_titled(&self, title: &str) {
        let is_so = poll(PATIENCE, || (self.title() == title).then_some(()));
        assert!(is_so.is_some(), "the title is {:?}, not {title:?}:\n{}", self.title(), self.output());
    }

    /// The server keeps its screen in an XWD file: big-endian fields, a table of colours, then blue, green and red.
    pub fn screen(&self) -> RgbImage {
        let file = std::fs::read(self.display.home.path().join("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(file[4 * index..][..4].try_into().unwrap());
        let (start, stride) = (field(0) + 12 * field(19), field(12));
        RgbImage::from_fn(field(4), field(5), |x, y| {
            let at = (start + y * stride + 4 * x) as usize;
            Rgb([file[at + 2], file[at + 1], file[at]])
        })
    }

    #[track_caller]
    pub fn until_screen(&self, what: &str, is_so: impl Fn(&RgbImage) -> bool) -> RgbImage {
        self.until(what, || Some(self.screen()).filter(&is_so))
    }

    #[track_caller]
    pub fn until_pixel(&self, x: u32, y: u32, color: u32) {
        self.until_screen(&format!("#{color:06x} at {x}, {y}"), |screen| screen[(x, y)] == rgb(color));
    }

    /// Waits until the colour is somewhere on the screen, or nowhere.
    #[track_caller]
    pub fn until_color(&self, color: u32, is_there: bool) {
        let what = format!("#{color:06x} to {}", if is_there { "come" } else { "go" });
        self.until_screen(&what, |screen| screen.pixels().any(|pixel| *pixel == rgb(color)) == is_there);
    }

    /// Waits for the file that a key saves.
    #[track_caller]
    pub fn until_saved(&self, file: &str) {
        self.until_it_says(&format!("saved {file}"));
    }

    #[track_caller]
    pub fn interrupt(self) -> Ran {
        self.running.interrupt()
    }

    #[track_caller]
    pub fn ended(self) -> Ran {
        self.running.ended()
    }

    /// Ends the X server under the console.
    #[track_caller]
    pub fn lose_display(self) -> Ran {
        drop(self.display.server);
        self.running.ended()
    }
}

pub fn rgb(color: u32) -> Rgb<u8> {
    let [_, red, green, blue] = color.to_be_bytes();
    Rgb([red, green, blue])
}

/// The colours of the console's own screens.
pub const ALARM: u32 = 0xff7266;
pub const ACCENT: u32 = 0xffb84d;
pub const DIM: u32 = 0x8d97aa;
