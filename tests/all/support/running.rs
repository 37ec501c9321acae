//! A console that a test watches while it runs. Nothing here sleeps for a fixed time: all waits for a sign.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::Ran;

/// Long, since only a test that fails waits this long, and the machine may be very busy.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// A process that ends with the test.
pub struct Owned(pub Child);

impl Owned {
    pub fn signal(&self, name: &str) {
        _ = Command::new("sh").args(["-c", &format!("kill -s {name} {}", self.0.id())]).status();
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // Unlike a kill, this lets a server remove its socket.
        if self.0.try_wait().is_ok_and(|status| status.is_none()) {
            self.signal("TERM");
            poll(Duration::from_secs(5), || self.0.try_wait().ok().flatten());
        }
        _ = (self.0.kill(), self.0.wait());
    }
}

/// Looks until there is a sign, or patience runs out.
pub fn poll<T>(patience: Duration, mut sign: impl FnMut() -> Option<T>) -> Option<T> {
    let began = Instant::now();
    loop {
        match sign() {
            None if began.elapsed() < patience => std::thread::sleep(Duration::from_millis(20)),
            found => return found,
        }
    }
}

/// A running console, whose output is gathered as it comes.
pub struct Running {
    process: Owned,
    /// Standard output and standard error.
    streams: [(Arc<Mutex<String>>, JoinHandle<()>); 2],
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let streams = [gather(child.stdout.take().unwrap()), gather(child.stderr.take().unwrap())];
        Self { process: Owned(child), streams }
    }

    pub fn output(&self) -> String {
        self.streams.iter().map(|(text, _)| text.lock().unwrap().clone()).collect()
    }

    #[track_caller]
    pub fn until<T>(&self, what: &str, mut sign: impl FnMut() -> Option<T>) -> T {
        let found = poll(PATIENCE, || {
            let has_ended = self.streams.iter().all(|(_, reader)| reader.is_finished());
            Some(sign()).filter(|found| found.is_some() || has_ended)
        });
        let Some(found) = found.flatten() else { panic!("waited in vain for {what}:\n{}", self.output()) };
        found
    }

    #[track_caller]
    pub fn until_it_says(&self, words: &str) {
        self.until_it_has_said(words, 1);
    }

    #[track_caller]
    pub fn until_it_has_said(&self, words: &str, times: usize) {
        self.until(words, || (self.output().matches(words).count() >= times).then_some(()));
    }

    /// Waits until it has said this twice more, of which the first may have been on its way.
    #[track_caller]
    #[cfg(target_os = "linux")]
    pub fn until_it_keeps_saying(&self, words: &str) {
        self.until_it_has_said(words, self.output().matches(words).count() + 2);
    }

    /// Holds it still while `act` runs, as a very slow frame would.
    #[cfg(target_os = "linux")]
    pub fn while_frozen(&self, act: impl FnOnce()) {
        self.signal("STOP");
        act();
        self.signal("CONT");
    }

    pub fn signal(&self, name: &str) {
        self.process.signal(name);
    }

    /// Presses Ctrl-C.
    #[track_caller]
    pub fn interrupt(self) -> Ran {
        self.signal("INT");
        self.ended()
    }

    /// Two signals that come close together count as one, so it presses Ctrl-C as often as it takes.
    #[track_caller]
    pub fn interrupt_until_it_ends(mut self) -> Ran {
        poll(PATIENCE, || {
            self.signal("INT");
            self.process.0.try_wait().unwrap()
        });
        self.ended()
    }

    #[track_caller]
    pub fn ended(mut self) -> Ran {
        let status = poll(PATIENCE, || self.process.0.try_wait().unwrap());
        assert!(status.is_some(), "it doesn't end:\n{}", self.output());
        let [stdout, stderr] =
            self.streams.map(|(text, reader)| reader.join().map(|()| text.lock().unwrap().clone()).unwrap());
        assert!(!stderr.contains("panicked at"), "{stderr}");
        Ran { status: status.and_then(|status| status.code()), stdout, stderr }
    }
}

fn gather(stream: impl Read + Send + 'static) -> (Arc<Mutex<String>>, JoinHandle<()>) {
    let text = Arc::new(Mutex::new(String::new()));
    let shared = Arc::clone(&text);
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    (
        text,
        std::thread::spawn(move || lines.for_each(|line| *shared.lock().unwrap() += &(line.replace('\t', " ") + "\n"))),
    )
}
