# shellcheck shell=bash
# Runs one of the readers' fuzz targets. Sourced by ./dev.

# fuzz TARGET [SECONDS]
fuzz() {
  local target=${1:-} work=$BUILD/fuzz
  if [[ ! -f fuzz/targets/$target.rs ]]; then
    say "name a target: $(basename -s .rs fuzz/targets/*.rs | xargs)"
    exit 2
  fi
  need_rust
  cargo fuzz --version >/dev/null 2>&1 || cargo install --locked cargo-fuzz
  mkdir -p "$work/corpus/$target" "$work/findings"
  cp Cargo.lock fuzz/.package/
  if [[ $target == json_assets ]]; then
    find carts -name '*.json' -size -4k -exec cp {} "$work/corpus/$target" \;
  fi
  # Every field's name is in a schema, so the fuzzer need not guess them.
  { grep -rhoE '"[a-zA-Z_]+(/1)?"' runtime/tools/schemas runtime/assets/import && cat fuzz/numbers.txt; } |
    sort -u >"$work/words.txt"
  # The readers are safe Rust, and a sanitizer would need a nightly compiler.
  cargo fuzz run --fuzz-dir fuzz/.package --target-dir "$work" --sanitizer none "$target" \
    "$work/corpus/$target" "fuzz/seeds/$target" -- -max_total_time="${2:-600}" -max_len=8192 -timeout=20 \
    -dict="$work/words.txt" -artifact_prefix="$work/findings/$target-"
}
