#!/usr/bin/env bash
# Puts the a0kit of this checkout's version, and these scripts, on the PATH of a job's later steps.
set -euo pipefail
scripts=$(cd "$(dirname "$0")" && pwd)
root=$scripts/../..

version=v$(sed -n 's/^version = "\(.*\)"$/\1/p' "$root/host/Cargo.toml")
bin=$RUNNER_TEMP/a0kit-$version
[ -x "$bin/a0kit" ] || "$root/tools/install.sh" "$version" "$bin"
printf '%s\n' "$bin" "$scripts" >>"$GITHUB_PATH"
echo "version=$version" >>"$GITHUB_OUTPUT"
