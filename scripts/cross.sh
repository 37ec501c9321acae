# shellcheck shell=bash
# Rust for other systems than this one. Sourced by ./dev.

WINDOWS_TARGET=x86_64-pc-windows-gnu
MACOS_TARGET=aarch64-apple-darwin
CONDA_RUST=1.96.0

has_std() { compgen -G "$(rustc --print target-libdir --target "$1")/libstd-*" >/dev/null; }

# within SECONDS COMMAND...: macOS has no `timeout`.
within() { perl -e 'alarm shift; exec @ARGV' "$@"; }

# use_rust_for TARGET: makes `cargo` one that can build for it. It changes the environment, so call it in a subshell.
use_rust_for() {
  need_rust
  local home=$BUILD/tools/rust-$CONDA_RUST
  if has_std "$1"; then return; fi
  if [[ ! -e $home/installed ]]; then
    if has rustup && within 120 rustup target add "$1" && has_std "$1"; then return; fi
    say "rustup cannot add $1, so installing Rust $CONDA_RUST from conda-forge into $home"
    install_from_conda_forge "$home" rust{,-src,-std-"$WEB_TARGET",-std-$MACOS_TARGET}=$CONDA_RUST >&2
    touch "$home/installed"
  fi
  PATH=$home/bin:$PATH
  # conda-forge has no standard library for MinGW, so that is built from its source.
  has_std "$1" || export RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std,panic_unwind
}

# cross_cargo TARGET COMMAND [ARGUMENT...]
cross_cargo() (
  [[ $1 != "$WINDOWS_TARGET" ]] || need mingw
  use_rust_for "$1"
  CARGO_TARGET_DIR=$BUILD/cross cargo "$2" --locked --target "$1" "${@:3}"
)

# Nothing is linked, so this system's C compiler can stand in for Apple's. The release profile is the one
# that spends no time on optimising macros.
check_other_systems() {
  cross_cargo $WINDOWS_TARGET check --release --all-targets
  CC_aarch64_apple_darwin=cc CRATE_CC_NO_DEFAULTS=1 cross_cargo $MACOS_TARGET check --release --all-targets
}
