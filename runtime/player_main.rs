//! The player, which `console export` makes a game from.

// No terminal opens behind the window.
#![windows_subsystem = "windows"]

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    marrow::player_main()
}

/// The page calls the library's own exports.
#[cfg(target_family = "wasm")]
fn main() {
    use marrow as _;
}
