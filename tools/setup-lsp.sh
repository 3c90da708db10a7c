#!/usr/bin/env bash
# Installs the client that tests the language server.
set -euo pipefail
# shellcheck source=tools/common.sh
. "$(dirname "$0")/common.sh"

python_install pytest-lsp==1.0.1 pygls==3.0.0 pytest-asyncio==1.5.0
mkdir -p "$A0KIT_DEV/bin"
# Under a name of its own, so that it hides no other pytest.
ln -sf "$A0KIT_DEV/python/bin/pytest" "$A0KIT_DEV/bin/pytest-lsp"
