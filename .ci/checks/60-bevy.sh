#!/usr/bin/env bash
# The Bevy plugin and its examples, in a headless App.
set -euo pipefail
source .ci/engines.sh
cd bevy

# These commands take the whole workspace, so that its packages share one build of Bevy.
shared=(--locked --quiet --workspace --features inspect)
cargo fmt --check -p bevy_npc -p bevy_meadow -p bevy_village
cargo clippy "${shared[@]}" --all-targets -- -D warnings
# Only here, since `ui` brings in all of Bevy's text, which is slow to build twice.
cargo test "${shared[@]}" --features ui
RUSTDOCFLAGS="-D warnings" cargo doc "${shared[@]}" --no-deps --lib

# The plugin with only its default features, on that same Bevy.
cargo clippy --locked --quiet -p bevy_npc -p bevy_meadow --all-targets \
  --features bevy/bevy_world_serialization,bevy/serialize -- -D warnings
