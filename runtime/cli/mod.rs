//! Arguments and printing.

/// Runs the `console` command on this process's arguments.
pub fn main() -> std::process::ExitCode {
    std::process::ExitCode::SUCCESS
}
