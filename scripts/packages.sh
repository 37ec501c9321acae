# shellcheck shell=bash
# System packages: what each need is met by, and how to install it. Sourced by ./dev.

say() { echo "dev: $*" >&2; }
has() { command -v "$1" >/dev/null; }

has_libraries() {
  [[ $(uname) == Linux ]] || return 0
  local known library
  known=$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null || true)
  for library; do [[ $known == *"$library"* ]] || return 1; done
}

has_vulkan_driver() {
  [[ $(uname) != Linux ]] || compgen -G '/usr/share/vulkan/icd.d/*.json' >/dev/null ||
    compgen -G '/etc/vulkan/icd.d/*.json' >/dev/null
}

has_font() { [[ -n $(find /usr/share/fonts ~/Library/Fonts -name "$1" 2>/dev/null) ]]; }

is_met() {
  case $1 in
    compiler) has cc ;;
    graphics) has_libraries libvulkan.so.1 && has_vulkan_driver ;;
    gl) has_libraries libEGL.so.1 libEGL_mesa.so.0 ;;
    window) has_libraries libxkbcommon-x11.so.0 libXcursor.so.1 libXi.so.6 libX11-xcb.so.1 ;;
    alsa) has_libraries libasound.so.2 ;;
    mingw) has x86_64-w64-mingw32-gcc ;;
    xvfb) has Xvfb ;;
    wasm-clang) wasm_clang >/dev/null ;;
    wasi-libc) wasi_sysroot >/dev/null ;;
    pulseaudio) has pulseaudio && has pactl && has parec ;;
    umockdev) has umockdev-run ;;
    dejavu) has_font DejaVuSans.ttf ;;
    python) python3 -c 'import ensurepip, venv' 2>/dev/null ;;
    *) has "$1" ;;
  esac
}

packages_for() {
  case $1:$2 in
    apt-get:compiler) echo build-essential ;;
    apt-get:graphics) echo libvulkan1 mesa-vulkan-drivers ;;
    apt-get:gl) echo libegl1 libegl-mesa0 libgl1-mesa-dri ;;
    apt-get:window) echo libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 ;;
    # Its name differs between releases, and this depends on it in all of them.
    apt-get:alsa) echo alsa-utils ;;
    apt-get:wasm-clang) echo clang-19 llvm-19 ;;
    apt-get:mingw) echo gcc-mingw-w64-x86-64-win32 ;;
    apt-get:wine) echo wine wine64 ;;
    apt-get:dejavu) echo fonts-dejavu-core ;;
    apt-get:luacheck) echo lua-check ;;
    apt-get:python) echo python3 python3-venv ;;
    dnf:graphics) echo vulkan-loader mesa-vulkan-drivers ;;
    dnf:gl) echo mesa-libEGL mesa-dri-drivers ;;
    dnf:window) echo libxkbcommon-x11 libXcursor libXi libX11-xcb ;;
    dnf:xvfb) echo xorg-x11-server-Xvfb ;;
    dnf:mingw) echo mingw64-gcc mingw64-winpthreads-static ;;
    dnf:xauth) echo xorg-x11-xauth ;;
    dnf:dejavu) echo dejavu-sans-fonts ;;
    dnf:python) echo python3 ;;
    pacman:graphics) echo vulkan-icd-loader vulkan-swrast ;;
    pacman:gl) echo mesa ;;
    pacman:window) echo libxkbcommon-x11 libxcursor libxi ;;
    pacman:mingw) echo mingw-w64-gcc ;;
    pacman:dejavu) echo ttf-dejavu ;;
    pacman:xauth) echo xorg-xauth ;;
    pacman:xvfb) echo xorg-server-xvfb ;;
    apt-get:pulseaudio | dnf:pulseaudio) echo pulseaudio pulseaudio-utils ;;
    dnf:wasi-libc) echo wasi-libc-devel wasi-libc-static ;;
    brew:dejavu) echo font-dejavu ;;
    brew:mingw) echo mingw-w64 ;;
    brew:wasm-clang) echo llvm ;;
    *:wasm-clang) echo clang llvm ;;
    *:node) echo nodejs ;;
    *:alsa) echo alsa-lib ;;
    *:compiler) echo gcc ;;
    *) echo "$2" ;;
  esac
}

install_line() {
  local manager=$1 as_root=$2 packages=$3
  case $manager in
    apt-get) echo "${as_root}apt-get update -qq && ${as_root}apt-get install -y -qq --no-install-recommends$packages" ;;
    dnf) echo "${as_root}dnf install -y$packages" ;;
    pacman) echo "${as_root}pacman -S --needed --noconfirm$packages" ;;
    brew) echo "brew install$packages" ;;
  esac
}

can_be_root() { ((EUID == 0)) || { has sudo && { [[ -t 0 ]] || sudo -n true 2>/dev/null; }; }; }

# need NAME...: installs what is missing, or ends with the line that would.
need() {
  local manager=none candidate name packages='' as_root='' line
  for candidate in brew pacman dnf apt-get; do if has $candidate; then manager=$candidate; fi; done
  for name; do is_met "$name" || packages+=" $(packages_for $manager "$name")"; done
  [[ -n $packages ]] || return 0
  if [[ $manager == none ]]; then
    say "install these with your system's package manager, then try again:$packages"
    exit 2
  fi
  ((EUID == 0)) || as_root='sudo '
  line=$(install_line $manager "$as_root" "$packages")
  if [[ $manager == brew ]] || can_be_root; then
    say "installing what is missing:$packages"
    if DEBIAN_FRONTEND=noninteractive bash -c "$line" >&2; then return 0; fi
  fi
  say "cannot install what is missing. Run this, then try again:"
  echo "  $line" >&2
  exit 2
}
