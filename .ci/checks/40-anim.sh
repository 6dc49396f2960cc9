#!/usr/bin/env bash
# anim: each feature alone, and the outside reference data where it is present.
set -euo pipefail

for feature in "" std serde aseprite aseprite-json phaser starling texture-packer; do
  cargo clippy --locked --quiet -p anim --no-default-features --features "$feature" -- -D warnings
done

data=../shared/data
if [ -f "$data/phaser/traces.jsonl" ]; then
  cargo run --locked --quiet -p conformance -- phaser "$data/phaser/traces.jsonl"
else
  echo "skipped: no Phaser traces in $data"
fi
for folder in sheets more-sheets; do
  if [ -d "$data/$folder" ]; then
    python3 .ci/checks/anim_sheets.py "$data/$folder" cargo run --locked --quiet --example sheet -- --json
  else
    echo "skipped: no $folder in $data"
  fi
done
if [ -d "$data/aseprite" ] && [ -d "$data/more-sheets" ] && [ -d ../shared/cases/sheets ]; then
  cargo test --locked --quiet -p anim --all-features --test shared_data -- --ignored
else
  echo "skipped: no Aseprite files, more-sheets or cases in ../shared"
fi
