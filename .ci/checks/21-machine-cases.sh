#!/usr/bin/env bash
# Whole programs that once gave a wrong result, where they are present. The first line of each is
# `//! runs`, or `//! refused: ` and words from its compile error.
set -euo pipefail

cases=../shared/cases/machines
if [ ! -d "$cases" ]; then
  echo "skipped: no cases in $cases"
  exit
fi

package=$(mktemp -d)
trap 'rm -rf "$package"' EXIT
mkdir "$package/src"
cp -r "$cases" "$package/src/bin"
cp Cargo.lock "$package"
cat > "$package/Cargo.toml" <<TOML
[workspace]

[package]
name = "machine-cases"
edition = "2024"

[dependencies]
state-machine = { path = "$PWD/state-machine", features = ["serde"] }
rmp-serde = "1"
serde = { version = "1", features = ["derive"] }
serde_json = "1"
TOML

cargo_on() {
  cargo "$1" --quiet --manifest-path "$package/Cargo.toml" \
    --target-dir "${CARGO_TARGET_DIR:-target}" --bin "$2" > "$package/output" 2>&1
}

gives_its_result() {
  local result
  result=$(head -n 1 "$cases/$1.rs")
  case $result in
    '//! runs') cargo_on run "$1" ;;
    '//! refused: '*)
      ! cargo_on build "$1" && grep '^error' "$package/output" | grep -F "${result#*: }" > /dev/null
      ;;
    *) echo "its first line gives no result" > "$package/output" && false ;;
  esac
}

passed=0
total=0
for file in "$cases"/*.rs; do
  name=$(basename "$file" .rs)
  total=$((total + 1))
  if gives_its_result "$name"; then
    passed=$((passed + 1))
  else
    echo "FAIL $name: $(head -n 1 "$file")"
    cat "$package/output"
  fi
done
echo "$passed/$total"
[ "$passed" -eq "$total" ]
