#!/usr/bin/env bash
# The Godot nodes and their demo, in a real Godot: the one that GODOT names, or else Debian's.
set -euo pipefail
source .ci/engines.sh

engine=$CARGO_TARGET_DIR/godot-engine
install_godot() {
  install_packages xvfb xauth libgl1 libgl1-mesa-dri libglx-mesa0 libxi6 libxkbcommon0
  if [ -z "${GODOT:-}" ] && [ ! -x "$engine/godot" ]; then
    bash .ci/godot-from-debian.sh "$engine"
  fi
}
install_godot &
cd godot

cargo fmt --check -p godot_npc -p npc_demo
cargo clippy --locked --quiet --workspace --all-targets -- -D warnings
RUSTDOCFLAGS="-D warnings" cargo doc --locked --quiet --workspace --no-deps --lib
cargo test --locked --quiet --workspace --no-run
wait $!

GODOT=${GODOT:-$engine/godot} LIBGL_ALWAYS_SOFTWARE=1 xvfb-run -a -s "-screen 0 1280x720x24" \
  cargo test --locked --quiet --workspace
