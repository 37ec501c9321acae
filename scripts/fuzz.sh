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
  # The names in the tables of fields and the readers' quoted words, so that the fuzzer need not guess them.
  {
    find runtime/assets runtime/recording runtime/tools/scenario -name '*.rs' \
      -exec sed -nE '/^fields! /,/^}/s/^ {8}(r#)?([a-z_]+): .*/"\2"/p' {} +
    grep -rhoE '"[a-zA-Z_-]+(/1)?"' runtime/assets runtime/recording runtime/tools/scenario
    cat fuzz/numbers.txt
  } | sort -u >"$work/words.txt"
  # The readers but ufbx are safe Rust, and a sanitizer would need a nightly compiler.
  cargo fuzz run --fuzz-dir fuzz/.package --target-dir "$work" --sanitizer none "$target" \
    "$work/corpus/$target" "fuzz/seeds/$target" -- -max_total_time="${2:-600}" -max_len=8192 -timeout=20 \
    -dict="$work/words.txt" -artifact_prefix="$work/findings/$target-"
}
