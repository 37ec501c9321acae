# shellcheck shell=bash
# Tools that are no system packages. All but Rust go into the build folder. Sourced by ./dev.

mkdir -p "${CARGO_TARGET_DIR:-target}"
BUILD=$(cd "${CARGO_TARGET_DIR:-target}" && pwd)
PYTHON=$BUILD/tools/python/bin/python
# Some tools bring a Python of their own.
SYSTEM_PATH=$PATH

# need_rust [COMPONENT...]
need_rust() {
  has cargo || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
  if ! has cargo; then
    say "Rust is missing. Run this, then try again:"
    echo "  curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh" >&2
    exit 2
  fi
  local component
  for component; do
    cargo "${component#rust}" --version >/dev/null 2>&1 || rustup component add "$component"
  done
}

need_python_packages() {
  [[ -x $PYTHON ]] || PATH=$SYSTEM_PATH python3 -m venv "$BUILD/tools/python"
  "$PYTHON" -m pip install --quiet --disable-pip-version-check --requirement "$1"
}

# need_tools NAME=VERSION...: programs from conda-forge, each version in a folder of its own.
need_tools() {
  local tool home
  for tool; do
    home=$BUILD/tools/${tool/=/-}
    PATH=$home/bin:$PATH
    [[ ! -e $home/installed ]] || continue
    say "installing $tool from conda-forge into $home"
    install_from_conda_forge "$home" "$tool" >&2
    touch "$home/installed"
  done
}

# install_from_conda_forge FOLDER PACKAGE...
install_from_conda_forge() {
  local manager
  for manager in micromamba mamba conda; do
    if has $manager; then
      $manager create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}"
      return
    fi
  done
  need python
  need_python_packages <(echo py-rattler==0.30.0)
  "$PYTHON" scripts/conda_forge.py "$@"
}

# lua_language_server FOLDER: fails if it finds anything wrong there.
lua_language_server() {
  local report
  if ! report=$(lua-language-server --check "$1" --checklevel Information --logpath "$BUILD/lua-check/log" 2>&1) ||
    [[ $report != *"no problems found"* ]]; then
    echo "$report" >&2
    say "the Lua Language Server finds problems in $1"
    exit 1
  fi
  say "Lua types are sound in ${1#"$BUILD/lua-check/"}"
}
