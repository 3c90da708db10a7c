#!/usr/bin/env bash
# usage: build-a0kit.sh DIR
# Builds the a0kit of this checkout, and puts its binary in DIR.
set -euo pipefail
dir=$1
cd "$(dirname "$0")/../.."

rust=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' host/Cargo.toml)
work=$(mktemp -d "$RUNNER_TEMP/build.XXXXXX")
# A0's image needs the room.
trap 'rm -rf "$work"' EXIT

rustup toolchain install "$rust" --profile minimal --no-self-update
cargo "+$rust" build --locked --release --package a0kit --target-dir "$work"
mkdir -p "$dir"
mv "$work/release/a0kit" "$dir/"
