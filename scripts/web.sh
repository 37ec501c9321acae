# shellcheck shell=bash
# Builds the player for browsers. Sourced by ./dev.

WEB_TARGET=wasm32-unknown-unknown

# Lua's C needs a clang that can turn `setjmp` into WebAssembly's exceptions, which is 19 or later.
wasm_clang() {
  local clang
  for clang in "${CC_wasm32_unknown_unknown:-}" clang-19 /opt/homebrew/opt/llvm/bin/clang /usr/local/opt/llvm/bin/clang clang; do
    if has "$clang" && (($("$clang" -dumpversion | cut -d. -f1) >= 19)) && [[ $("$clang" -print-targets) == *wasm32* ]]; then
      command -v "$clang"
      return
    fi
  done
  return 1
}

wasi_sysroot() {
  local root
  for root in "${WASI_SYSROOT:-/usr}" /usr/wasm32-wasi {/usr,/opt/homebrew,/usr/local}/share/wasi-sysroot; do
    if compgen -G "$root/lib/wasm32-wasi*/libc.a" >/dev/null; then
      echo "$root"
      return
    fi
  done
  return 1
}

# web_cargo FEATURES COMMAND [ARGUMENT...]: cargo, on the player for browsers.
web_cargo() (
  need wasm-clang wasi-libc
  use_rust_for $WEB_TARGET
  CC_wasm32_unknown_unknown=$(wasm_clang)
  AR_wasm32_unknown_unknown=$("$CC_wasm32_unknown_unknown" -print-prog-name=llvm-ar)
  WASI_SYSROOT=$(wasi_sysroot)
  export CC_wasm32_unknown_unknown AR_wasm32_unknown_unknown WASI_SYSROOT CARGO_TARGET_DIR=$BUILD/web
  # Empties the ufbx crate's own copy of its C, which finds no headers here. build/ufbx.rs compiles the one that is used.
  export CFLAGS_wasm32_unknown_unknown=-DUFBX_UFBX_C_INCLUDED
  export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS=-Ctarget-feature=+simd128
  cargo "$2" --locked --target $WEB_TARGET --profile web --no-default-features --features "$1" \
    --bin marrow-player "${@:3}"
)

# build_web_module FEATURES FOLDER
build_web_module() {
  local module=$BUILD/web/$WEB_TARGET/web/marrow-player.wasm bound=$BUILD/web/bound/$1 messages out
  messages=$(web_cargo "$1" build --message-format json-render-diagnostics)
  out=$(sed -n 's/.*"out_dir":"\([^"]*\/marrow-console-[^"]*\)".*/\1/p' <<<"$messages")
  if [[ ! $bound/player.bin -nt $module ]]; then
    CARGO_TARGET_DIR=$BUILD/tools/bindgen cargo run --locked --manifest-path scripts/.bindgen/Cargo.toml -- \
      "$module" "$bound"
    if grep -q 'require(' "$bound/player.js"; then
      say "the player imports something that a page lacks; look for \`require(\` in $bound/player.js"
      exit 1
    fi
    need_tools binaryen=121 libdeflate=1.26
    # Like functions side by side compress 5% better. The page unpacks it, so it is small on any host.
    wasm-opt --reorder-functions-by-name "$bound/player_bg.wasm" --output "$bound/sorted.wasm"
    libdeflate-gzip -12 <"$bound/sorted.wasm" >"$bound/partial"
    mv "$bound/partial" "$bound/player.bin"
  fi
  mkdir -p "$2"
  cp "$bound/player.js" "$bound/player.bin" "$out/licences.txt" "$2"
}

# The page's scripts are typed in JSDoc. This also installs the client that tests the debugger.
lint_page() {
  need node npm
  local tools=$BUILD/tools/node page=runtime/platform/web/page
  mkdir -p "$tools"
  npm install --silent --no-audit --no-fund --prefix "$tools" typescript@7.1.2 @biomejs/biome@2.6.12 \
    @types/audioworklet@0.0.100 @vscode/debugadapter-testsupport@1.68.0
  (cd $page && "$tools/node_modules/.bin/biome" ci --error-on-warnings ./*.js ./*.ts)
  "$tools/node_modules/.bin/biome" ci --error-on-warnings --config-path $page tests/outside/*.mjs
  local tsc=("$tools/node_modules/.bin/tsc" --noEmit --strict --allowJs --checkJs --target es2022)
  "${tsc[@]}" --lib es2022,dom $page/page.js $page/typing.js $page/online.js $page/types.d.ts
  "${tsc[@]}" --lib es2022 --typeRoots "$tools/node_modules/@types" --types audioworklet $page/worklet.js
}
