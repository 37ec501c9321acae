//! Standard output and standard error. Nothing here panics when a pipe closes, as `println!` would.

use std::io::{IsTerminal, Write};

use crate::source::Faults;

/// Says whether anybody is still reading.
pub fn write_line(mut stream: impl Write, line: &[u8]) -> bool {
    stream.write_all(&[line, b"\n"].concat()).is_ok()
}

/// A line that a cart prints. Says whether anybody is still reading.
pub fn print(line: &[u8]) -> bool {
    write_line(std::io::stdout(), line)
}

pub fn note(line: &str) {
    write_line(std::io::stderr(), line.as_bytes());
}

pub fn takes_color(stream: impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none()
}

pub fn show_faults(faults: &Faults) {
    let color = takes_color(std::io::stderr());
    faults.iter().for_each(|fault| note(&fault.render(color)));
}
