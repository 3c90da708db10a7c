#!/usr/bin/env bash
# Installs the toolchains of the guest languages, and what linting their SDKs needs.
# a0kit itself installs the builders for Python and JavaScript.
set -euo pipefail
root=$(dirname "$0")/..
# shellcheck source=tools/common.sh
. "$root/tools/common.sh"

go=$A0KIT_DEV/go-1.26
node=$A0KIT_DEV/node-22

apt_install clang lld wasi-libc libclang-rt-dev-wasm32 python3-venv
mkdir -p "$A0KIT_DEV/bin"
[ -x "$go/bin/go" ] || conda_install "$go" "go-nocgo=${go##*-}"
ln -sf "$go/bin/"{go,gofmt} "$A0KIT_DEV/bin/"

# Debian's Node.js is too old for the builder.
if ! node -e 'const [a, b] = process.versions.node.split("."); process.exit(a * 100 + +b < 2019 ? 1 : 0)' 2>/dev/null; then
    conda_install "$node" "nodejs=${node##*-}"
    ln -sf "$node/bin/"{node,npm,npx} "$A0KIT_DEV/bin/"
fi

# The types of the Python SDK's imports, for mypy.
mapfile -t requirements <"$root/sdk/python/requirements.txt"
python_install "${requirements[@]}"
rm -rf "$root/sdk/python/.a0kit"
"$A0KIT_DEV/python/bin/componentize-py" --wit-path "$root/sdk/wit" --world hook bindings "$root/sdk/python/.a0kit"
