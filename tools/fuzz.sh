#!/usr/bin/env bash
# Fuzzes the parsers and rules of each named component with libFuzzer, for FUZZ_SECONDS each.
# Run it through `make fuzz`, which sets the variables. An input that fails is saved in $A0KIT_DEV/fuzz.
set -euo pipefail
cd "$(dirname "$0")/../policies"

export PATH=$A0KIT_GUEST_RUST/bin:$PATH CARGO_TARGET_DIR=$A0KIT_GUEST_TARGET
export CARGO_PROFILE_TEST_OPT_LEVEL=1
export RUSTFLAGS="--cfg fuzzing --cfg fuzzing_libfuzzer -C passes=sancov-module \
    -C llvm-args=-sanitizer-coverage-level=3 -C llvm-args=-sanitizer-coverage-inline-8bit-counters \
    -C llvm-args=-sanitizer-coverage-pc-table -C llvm-args=-sanitizer-coverage-trace-compares"
limits="-max_len=8192 -timeout=10 -max_total_time=${FUZZ_SECONDS:-300}"

for component; do
    export CORPUS=$A0KIT_DEV/fuzz/$component
    mkdir -p "$CORPUS"
    export BOLERO_LIBFUZZER_ARGS="$CORPUS -artifact_prefix=$CORPUS- $limits"
    # With a target named, the flags stay off build scripts and macros.
    cargo test --locked --lib --package "$component" --target "$(rustc --print host-tuple)" -- ::fuzz --nocapture
done
