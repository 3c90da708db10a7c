#!/bin/sh
# Runs the a0kit of this checkout's version for pre-commit: the one on PATH, or else its wheel, which
# is installed once into pre-commit's own copy of this repository.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
version=$(sed -n 's/^version = "\(.*\)"$/\1/p' "$root/host/Cargo.toml")

is_right() {
    [ "$("$1" --version 2>/dev/null)" = "a0kit $version" ]
}

pip_install() {
    "$venv/bin/python" -I -m pip install --quiet --disable-pip-version-check --force-reinstall "$@"
}

is_right a0kit && exec a0kit "$@"
venv=$root/.a0kit/venv
if ! is_right "$venv/bin/a0kit"; then
    python3 -I -m venv "$venv"
    # A version with no published wheel is built from this checkout, which takes Rust.
    pip_install --only-binary :all: "a0kit==$version" || pip_install "$root"
fi
exec "$venv/bin/a0kit" "$@"
