# shellcheck shell=bash
# Runs the player for Windows under Wine. Sourced by ./dev.

# Sets WINEPREFIX to one in the build folder, in which a Rust program starts.
prepare_wine() {
  need wine mingw
  export WINEPREFIX=$BUILD/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
  local random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
  [[ -e $random ]] || DISPLAY='' wine wineboot --init
  [[ -e $random ]] || x86_64-w64-mingw32-gcc -shared -O2 -Wall -Werror -o "$random" scripts/process_prng.c -ladvapi32
  # A server that is left from another display would open no window on this one.
  wineserver --wait
}

# test_under_wine [FILTER]
test_under_wine() {
  need graphics gl xvfb xauth openssl osslsigncode
  players windows
  prepare_wine
  MARROW_PLAYERS=$BUILD/players xvfb-run --auto-servernum cargo test --locked --test all "wine::${1:-}" -- --ignored
}
