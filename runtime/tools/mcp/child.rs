//! Runs this program on one command, within limits.

use std::collections::VecDeque;
use std::io::Read;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

const TIME_LIMIT: Duration = Duration::from_secs(300);
const POLL: Duration = Duration::from_millis(10);

pub struct Finished {
    pub is_ok: bool,
    pub stdout: String,
    pub stderr: String,
}

/// Keeps up to `most` bytes of each stream, standard output first.
pub fn run(arguments: &[String], most: [usize; 2], is_unwanted: &dyn Fn() -> bool) -> Result<Finished, String> {
    let failed = |cause: std::io::Error| format!("cannot run the console: {cause}");
    let mut command = Command::new(std::env::current_exe().map_err(failed)?);
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(failed)?;
    let (stdout, stderr, start) = (child.stdout.take(), child.stderr.take(), Instant::now());
    thread::scope(|scope| {
        let stdout = scope.spawn(|| stdout.map(|stream| ends_of(stream, most[0])));
        let stderr = scope.spawn(|| stderr.map(|stream| ends_of(stream, most[1])));
        let status = loop {
            if let Some(status) = child.try_wait().map_err(failed)? {
                break status;
            }
            if is_unwanted() || start.elapsed() > TIME_LIMIT {
                child.kill().and_then(|()| child.wait()).map_err(failed)?;
                return Err(format!("stopped at the limit of {} seconds; ask for fewer ticks", TIME_LIMIT.as_secs()));
            }
            thread::sleep(POLL);
        };
        let [stdout, stderr] = [stdout, stderr].map(|reader| reader.join().ok().flatten().unwrap_or_default());
        match status.code() {
            Some(code) => Ok(Finished { is_ok: code == 0, stdout, stderr }),
            None => Err(format!("the console ended with {status}\n{stderr}")),
        }
    })
}

/// All of a stream, or its start and its end, which is where an error is.
fn ends_of(mut stream: impl Read, most: usize) -> String {
    let (mut start, mut end, mut left_out, mut chunk) = (Vec::new(), VecDeque::<u8>::new(), 0, [0; 8192]);
    let _ = stream.by_ref().take(most as u64 / 2).read_to_end(&mut start);
    while let Ok(count @ 1..) = stream.read(&mut chunk) {
        end.extend(&chunk[..count]);
        left_out += end.drain(..end.len().saturating_sub(most / 2)).len();
    }
    if left_out > 0 {
        start.extend(format!("\n… {left_out} bytes left out …\n").bytes());
    }
    start.extend(end);
    String::from_utf8_lossy(&start).into_owned()
}
