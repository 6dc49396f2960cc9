#!/usr/bin/env bash
# The READMEs' examples, run by a crate outside the checkout: from a git URL, and from the packages.
set -euo pipefail

root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
crates=(state-machine-compiler state-machine-macros state-machine wander anim)

# The stated minimum Rust is only true while CI runs on it.
minimum=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
if ! rustc --version | grep -q "^rustc $minimum\."; then
  rustup toolchain install --profile minimal "$minimum"
  cargo "+$minimum" check --locked --quiet --all-features "${crates[@]/#/--package=}"
fi

# The crate below builds the packages, so Cargo need not.
cargo package --locked --quiet --no-verify --allow-dirty --target-dir "$scratch" "${crates[@]/#/--package=}"
for crate in "${crates[@]}"; do
  mkdir "$scratch/$crate"
  tar -xzf "$scratch/package/$crate"-[0-9]*.crate -C "$scratch/$crate" --strip-components 1
  test -s "$scratch/$crate/LICENSE-MIT" -a -s "$scratch/$crate/LICENSE-APACHE"
done

# A repository of the files as they stand. Cargo cannot fetch from a shallow checkout.
git init --quiet "$scratch/repository"
git --git-dir "$scratch/repository/.git" add .
git -C "$scratch/repository" -c user.name=CI -c user.email=ci@example.invalid commit --quiet --message Snapshot

# first_example README: its first Rust block that compiles, with the lines that rustdoc hides.
first_example() {
  awk '/^```rust$/ { inside = 1; next } inside && /^```/ { exit } inside { sub(/^# /, ""); print }' "$1"
}

mkdir -p "$scratch/game/src/bin"
cd "$scratch/game"
first_example "$root/README.md" > src/bin/guard.rs
for crate in wander anim; do
  { echo "fn main() -> Result<(), $crate::Error> {"; first_example "$scratch/$crate/README.md"; echo "}"; } > "src/bin/$crate.rs"
done
package=$'[package]\nname = "game"\nedition = "2024"\n[dependencies]'

cat > Cargo.toml <<END
$package
state-machine = { git = "file://$scratch/repository" }
END
cargo run --quiet --bin guard

cat > Cargo.toml <<END
$package
state-machine = { path = "../state-machine", features = ["serde"] }
wander = { path = "../wander", features = ["serde", "log"] }
anim = { path = "../anim", features = ["serde", "all-formats"] }
[patch.crates-io]
state-machine-compiler = { path = "../state-machine-compiler" }
state-machine-macros = { path = "../state-machine-macros" }
END
for program in guard wander anim; do
  cargo run --quiet --bin $program
done
