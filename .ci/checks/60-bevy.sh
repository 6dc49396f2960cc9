#!/usr/bin/env bash
# The Bevy plugin and its examples, in a headless App.
set -euo pipefail
source .ci/engines.sh
cd bevy

# Every command takes the whole workspace, so that all of them share one set of Bevy's features.
shared=(--locked --quiet --workspace --features inspect,ui)
cargo fmt --check -p bevy_npc -p bevy_meadow -p bevy_village
cargo clippy "${shared[@]}" --all-targets -- -D warnings
cargo test "${shared[@]}"
RUSTDOCFLAGS="-D warnings" cargo doc "${shared[@]}" --no-deps --lib

# The plugin with only its default features, on that same Bevy.
cargo clippy --locked --quiet -p bevy_npc -p bevy_meadow --all-targets \
  --features bevy/bevy_ui,bevy/bevy_world_serialization,bevy/serialize -- -D warnings
