//! Sound, through ALSA and through a PulseAudio server of the test's own.

use std::process::{Command, Stdio};

use super::display::{Display, Window};
use super::stage;
use crate::support::running::{Owned, PATIENCE, poll};

const NOTE: &str = r#"sound.note(69, 600, { wave = "square" })
    function game.update() if engine.tick % 20 == 0 then print("beat") end end"#;

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_note_reaches_the_sound_device() {
    let (cart, display) = (stage(NOTE), Display::new());
    // ALSA's own stand-in for a card, which copies what it is given to a file.
    let heard = display.home.path().join("heard");
    let device = format!("pcm.!default {{ type file file {heard:?} format raw slave.pcm {{ type null }} }}");
    std::fs::write(display.home.path().join("alsa.conf"), device).unwrap();
    let window = display.open(&cart.path, &["run"]);
    window.until("sound", || std::fs::read(&heard).ok()?.iter().any(|&byte| byte != 0).then_some(()));
    assert!(!window.output().contains("no sound device"));
}

/// A server with one output that leads nowhere, on the socket that the display's clients use.
struct PulseAudio(Owned);

impl PulseAudio {
    fn start(display: &Display) -> Self {
        let socket = display.home.path().join("pulse.socket");
        let mut server = display.client(Command::new("pulseaudio"));
        server.args(
            "-n --daemonize=no --exit-idle-time=-1 --use-pid-file=no --realtime=no --high-priority=no".split(' '),
        );
        server.args(["--disable-shm", "-L", "module-null-sink sink_name=nowhere", "-L"]);
        server.arg(format!("module-native-protocol-unix auth-anonymous=1 socket={}", socket.display()));
        let server = Owned(server.stderr(Stdio::null()).spawn().expect("pulseaudio is installed"));
        let ask = || display.client(Command::new("pactl")).arg("info").output().expect("pactl is installed");
        poll(PATIENCE, || ask().status.success().then_some(())).expect("pulseaudio starts");
        Self(server)
    }

    /// Listens to the output until it is not silent.
    #[track_caller]
    fn until_it_sounds(&self, window: &Window) {
        let heard = tempfile::NamedTempFile::new().unwrap();
        let mut listener = window.display.client(Command::new("parec"));
        listener.args(["--device=nowhere.monitor", "--format=s16le", "--latency-msec=50"]);
        let _listener = Owned(listener.stdout(heard.reopen().unwrap()).spawn().expect("parec is installed"));
        window.until("sound", || std::fs::read(&heard).ok()?.iter().any(|&byte| byte != 0).then_some(()));
    }
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn sound_comes_when_pulseaudio_starts_and_comes_back_when_it_restarts() {
    let cart = stage(NOTE);
    let window = Window::on(&cart, &["run"]);
    for outage in 1..=2 {
        window.until_it_has_said("warning: no sound device", outage);
        window.until_it_keeps_saying("beat");
        PulseAudio::start(&window.display).until_it_sounds(&window);
    }
    // A crash, and a restart too quick to be seen as an outage.
    let mut server = PulseAudio::start(&window.display);
    server.until_it_sounds(&window);
    server.0.0.kill().unwrap();
    drop(server);
    let server = PulseAudio::start(&window.display);
    server.until_it_sounds(&window);
    window.interrupt().exits(130);
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_pulseaudio_that_ends_or_hangs_stops_neither_the_game_nor_its_exit() {
    for signal in ["TERM", "STOP"] {
        let (cart, display) = (stage(NOTE), Display::new());
        let server = PulseAudio::start(&display);
        let window = display.open(&cart.path, &["run"]);
        server.until_it_sounds(&window);
        server.0.signal(signal);
        window.until_it_keeps_saying("beat");
        window.interrupt().exits(130);
        server.0.signal("CONT");
    }
}
