# shellcheck shell=bash
# Builds the players that games are made from, and the archives that carry them. Sourced by ./dev.

VERSION=$(sed -n 's/^version = "\([^"]*\)".*/\1/p' Cargo.toml)
SMALL_PLAYER=gamepads
FULL_PLAYER=fonts,gamepads,importers,physics
case $(uname) in
  Linux) SYSTEM=linux ;;
  Darwin) SYSTEM=macos ;;
  *) SYSTEM=windows ;;
esac

can_build() { [[ $1 == "$SYSTEM" || $SYSTEM != windows && ($1 == web || $1 == windows) ]]; }

suffix_of() { [[ $1 != windows ]] || echo .exe; }

# desktop_cargo TARGET ARGUMENT...: builds for a desktop, and sets PROFILES to the folder of its profiles.
desktop_cargo() {
  if [[ $1 == "$SYSTEM" ]]; then
    need_rust
    [[ $SYSTEM == windows ]] || need compiler
    cargo build --locked "${@:2}"
    PROFILES=$BUILD
  else
    cross_cargo "$WINDOWS_TARGET" build "${@:2}"
    PROFILES=$BUILD/cross/$WINDOWS_TARGET
  fi
}

# newest_licences PROFILE_FOLDER: the notices that `build/licences.rs` gathered last.
newest_licences() {
  local file newest=
  for file in "$1"/build/marrow-console-*/out/licences.txt; do [[ $newest -nt $file ]] || newest=$file; done
  echo "$newest"
}

# build_desktop_player TARGET FEATURES FOLDER
build_desktop_player() {
  local flags=(--profile player --bin marrow-player --no-default-features --features "$2")
  # Nothing in a player unwinds, and only Linux can do without the tables for it.
  [[ $1 != linux ]] || flags+=(--config 'build.rustflags=["-Cforce-unwind-tables=no"]')
  desktop_cargo "$1" "${flags[@]}"
  mkdir -p "$3"
  cp "$PROFILES/player/marrow-player$(suffix_of "$1")" "$3"
}

# build_player TARGET FOLDER: with everything, and in `small/` with no importers, physics or fonts.
build_player() {
  local home=$2/$1
  if ! can_build "$1"; then
    say "no player for $1 can be built here. Linux and macOS each build their own, and those for web and windows"
    exit 2
  fi
  say "building the player for $1 into $home"
  mkdir -p "$home"
  if [[ $1 == web ]]; then
    build_web_module "$SMALL_PLAYER" "$home/small"
    build_web_module "$FULL_PLAYER" "$home"
  else
    build_desktop_player "$1" "$SMALL_PLAYER" "$home/small"
    build_desktop_player "$1" "$FULL_PLAYER" "$home"
  fi
  echo "$VERSION" >"$home/version.txt"
}

# players [TARGET...] [--into FOLDER]
players() {
  local target targets=() folder=$BUILD/players
  while (($#)); do
    case $1 in
      --into) (($# > 1)) || usage; folder=$(cd "$CALLED_FROM" && mkdir -p "$2" && cd "$2" && pwd) && shift ;;
      web | windows | linux | macos) targets+=("$1") ;;
      *) usage ;;
    esac
    shift
  done
  if ((${#targets[@]} == 0)); then
    for target in web windows linux macos; do if can_build $target; then targets+=("$target"); fi; done
  fi
  for target in "${targets[@]}"; do build_player "$target" "$folder"; done
}

# target_of ARGUMENT...: the target that `console export` would choose.
target_of() {
  local target='' out=''
  while (($#)); do
    case $1 in
      --target) target=${2:-} ;;
      --target=*) target=${1#*=} ;;
      --out) out=${2:-} ;;
      --out=*) out=${1#*=} ;;
    esac
    shift
  done
  out=$(tr '[:upper:]' '[:lower:]' <<<"${out%/}")
  case $target:$out in
    *: | :*.zip) ;;
    :*.html | :*.htm) echo web ;;
    :*.exe) echo windows ;;
    :*.app) echo macos ;;
    *) echo "${target:-$SYSTEM}" ;;
  esac
}

# export_game [CART] FLAG...: a call that needs no player, or one that can't be built here, is the console's to answer.
export_game() {
  local target
  target=$(target_of "$@")
  desktop_cargo "$SYSTEM" --bin console
  if can_build "$target"; then build_player "$target" "$BUILD/players"; fi
  cd "$CALLED_FROM" || exit
  exec "$BUILD/debug/console" export "$@"
}

# dist [SYSTEM...]: an archive for each system that a console can be built for. Players that were built elsewhere and copied into the
# build folder go in too.
dist() {
  local system name home
  for system; do if [[ $system == web ]] || ! can_build "$system"; then usage; fi; done
  players --into "$BUILD/players"
  for system in linux macos windows; do
    if ! can_build $system || [[ $# != 0 && " $* " != *" $system "* ]]; then continue; fi
    desktop_cargo $system --release --bin console
    name=marrow-$VERSION-$system
    home=$BUILD/dist/$name
    rm -rf "$home" "$home".{zip,tar.gz} && mkdir -p "$home"
    cp -R "$PROFILES/release/console$(suffix_of $system)" "$(newest_licences "$PROFILES/release")" "$BUILD/players" \
      README.md CHANGELOG.md LICENSE docs "$home"
    if [[ $system == windows ]]; then
      need python
      (cd "$BUILD/dist" && python3 -m zipfile --create "$name.zip" "$name")
    else
      tar --create --gzip --file "$home.tar.gz" --directory "$BUILD/dist" "$name"
    fi
    rm -rf "$home"
    ls "$home".*
  done
}
