#!/usr/bin/env bash
# The meadow without a display, and from C: the same changes of state and the same hash.
set -euo pipefail
source .ci/engines.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cargo clippy --locked --quiet -p meadow --examples --no-default-features -- -D warnings

# The picture in the docs is what the README's first command draws today.
cargo --locked --quiet meadow --out "$scratch/meadow.gif" > "$scratch/rust"
cmp "$scratch/meadow.gif" docs/images/meadow.gif

python3 -B examples/meadow-logic/art/draw.py "$scratch"
cmp "$scratch/folk.json" examples/meadow-logic/assets/folk.json
cmp "$scratch/walls.txt" examples/meadow-logic/assets/walls.txt

lint_package examples/c
cargo test --manifest-path examples/c/Cargo.toml --locked --quiet
c++ -fsyntax-only -Wall -Wextra -Werror -x c++ examples/c/include/meadow.h

# The program itself fails if its rolled-back run ends on another hash.
CFLAGS="-Werror -fsanitize=address,undefined -fno-sanitize-recover=all" make -s -C examples/c > "$scratch/c"
grep '^hash ' "$scratch/c"
diff <(grep -E -- '->|^hash ' "$scratch/rust") <(grep -E -- '->|^hash ' "$scratch/c")
