#!/usr/bin/env bash
# wander with each feature alone, and its example.
set -euo pipefail

for features in "" alloc std serde log alloc,serde; do
  cargo clippy --locked -p wander --no-default-features --features "$features" -- -D warnings
done

# The picture in the docs is what the example draws today.
picture=$(mktemp)
trap 'rm -f "$picture"' EXIT
cargo run --locked --quiet --example trails -- --out "$picture"
cmp "$picture" docs/images/trails.svg

# Routes on other people's maps, which are kept outside the repository.
maps=${WANDER_MAPS:-$PWD/../shared/data/maps}
if [ -d "$maps" ]; then
  WANDER_MAPS=$maps cargo test --locked --quiet -p wander --test wander -- --ignored --nocapture reference::
else
  echo "skipped: no reference maps in $maps"
fi
