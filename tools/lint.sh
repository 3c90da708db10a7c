#!/usr/bin/env bash
# Runs each language's formatter, linter and type checker. Run it through `make lint`.
set -euo pipefail
cd "$(dirname "$0")/.."

# The tracked files that match, without the links through which the host embeds some of them.
files() {
    git ls-files --stage -- "$@" | awk '$1 != 120000 { print $4 }'
}

folders_with() {
    files "*$1" | xargs dirname
}

host() {
    cargo clippy --locked --all-targets -- -D warnings
}

guests() (
    export PATH=$A0KIT_GUEST_RUST/bin:$PATH CARGO_TARGET_DIR=$A0KIT_GUEST_TARGET
    for manifest in sdk/rust/Cargo.toml $(files '*/Cargo.toml' | xargs grep -l '^\[workspace\]'); do
        # Where `a0kit component build` would write the SDK.
        if grep -q '"\.a0kit/rust"' "$manifest"; then
            rm -rf "${manifest%/*}/.a0kit" && mkdir "${manifest%/*}/.a0kit"
            ln -s "$PWD/sdk/rust" "${manifest%/*}/.a0kit/rust"
        fi
        cargo clippy --quiet --workspace --all-targets --manifest-path "$manifest" -- -D warnings
    done
    cargo clippy --quiet --manifest-path sdk/rust/Cargo.toml --target wasm32-unknown-unknown -- -D warnings
)

python() {
    files '*.py' | xargs ruff check --quiet
    files '*.py' | xargs ruff format --quiet --check
    for folder in $(folders_with /pyproject.toml); do
        (cd "$folder" && mypy --no-error-summary)
    done
}

javascript() {
    for folder in $(folders_with package.json); do
        (
            cd "$folder"
            [ node_modules -nt package.json ] || npm install --silent --no-audit --no-fund --no-save
            npm run --silent lint
        )
    done
}

others() {
    files '*.rs' | xargs rustfmt --check --edition 2024
    files '*.sh' .ci/run | xargs shellcheck --external-sources
    files '*.go' | xargs gofmt -d | diff /dev/null -
}

[ $# -gt 0 ] || set -- others python javascript host guests
for part; do
    "$part"
done
