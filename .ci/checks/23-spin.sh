#!/usr/bin/env bash
# SPIN gives the compiler's verdicts on charts that are written again in Promela.
set -euo pipefail
source .ci/engines.sh

install_packages spin gcc
cargo test --locked --quiet -p reference --test spin -- --ignored
