#!/bin/sh
# a0kit template 2. `a0kit init --git-hook` rewrites this file.
set -eu

if ! command -v a0kit >/dev/null; then
    echo "error: a0kit is not on PATH, so this commit cannot be checked" >&2
    echo "help: install a0kit, or activate the environment that has it" >&2
    exit 1
fi

# What is staged is judged, and the index tells a0kit which ignored files are tracked all the same.
staged=$(mktemp -d)
trap 'rm -rf "$staged"' EXIT
git checkout-index --all --prefix="$staged/"
mkdir "$staged/.git"
cp "$(git rev-parse --git-path index)" "$staged/.git/index"
cd "$staged"
a0kit check
