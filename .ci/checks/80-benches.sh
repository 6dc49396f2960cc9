#!/usr/bin/env bash
# Both sides of each benchmark still do the same work. Their times are not judged here.
set -euo pipefail
source .ci/engines.sh

lint_package benches
cargo test --manifest-path benches/Cargo.toml --locked --quiet > /dev/null
