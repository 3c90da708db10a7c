#!/usr/bin/env bash
# Builds the wheel and the source distribution, and uses them as somebody without Rust would. Run it
# through `make test-wheel`. The wheel holds the debug build, so nothing is compiled again.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

maturin build --quiet --profile dev --compression-method stored --out "$work/dist"
maturin sdist --out "$work/dist" >"$work/log" 2>&1 || { cat "$work/log"; exit 1; }
image=$(tests/stand-in/build.py)

echo "The source distribution has a workspace that resolves, and every file of the crate."
mkdir "$work/source"
tar -xzf "$work"/dist/*.tar.gz -C "$work/source" --strip-components 1
cargo metadata --locked --format-version 1 --manifest-path "$work/source/host/Cargo.toml" \
    --filter-platform "$(rustc --print host-tuple)" >/dev/null
diff -r -x __pycache__ -x node_modules -x '.*' host/src "$work/source/host/src"
for folder in bundles templates wit kit/sdk/rust/src; do
    diff -r -x __pycache__ -x '.*' "host/$folder/" "$work/source/host/$folder"
done

python3 -m venv --without-pip "$work/venv"
export PIP_NO_INDEX=1 PIP_FIND_LINKS=$work/dist PRE_COMMIT_HOME=$work/pre-commit
export A0KIT_CACHE=$CARGO_TARGET_DIR/tmp/cache A0KIT_COMPILER=quick GIT_CONFIG_GLOBAL=/dev/null
"$A0KIT_DEV/python/bin/pip" --python "$work/venv/bin/python" install --quiet a0kit
pre_commit=$(command -v pre-commit)
export PATH=/usr/sbin:/usr/bin:/sbin:/bin

echo "The wheel starts a plugin, checks it and runs it."
cd "$work"
venv/bin/a0kit new plugin hello
cd hello
../venv/bin/a0kit check
../venv/bin/a0kit run --only install --no-browser --offline --engine podman --image "$image" --pull never

echo "pre-commit installs the wheel by itself."
mkdir "$work/hooks"
(cd "$root" && cp --parents .pre-commit-hooks.yaml tools/pre-commit.sh host/Cargo.toml "$work/hooks")
for repository in "$work/hooks" .; do
    git -C "$repository" init --quiet
    git -C "$repository" add --all
    git -C "$repository" -c user.name=test -c user.email=test@example.com commit --quiet --message test
done
"$pre_commit" try-repo "$work/hooks" a0kit-check | tee "$work/log"
grep -q 'a0kit check.*Passed' "$work/log"
