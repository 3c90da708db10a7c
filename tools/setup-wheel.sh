#!/usr/bin/env bash
# Installs the program that builds the wheel.
set -euo pipefail
# shellcheck source=tools/common.sh
. "$(dirname "$0")/common.sh"

python_install maturin==1.16.0
mkdir -p "$A0KIT_DEV/bin"
ln -sf "$A0KIT_DEV/python/bin/maturin" "$A0KIT_DEV/bin/"
