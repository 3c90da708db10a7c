#!/usr/bin/env bash
# Installs the programs that test the workflows and the commit hooks.
set -euo pipefail
# shellcheck source=tools/common.sh
. "$(dirname "$0")/common.sh"

actionlint=$A0KIT_DEV/actionlint-1.7.12

apt_install jq make unzip
[ -x "$actionlint/bin/actionlint" ] || conda_install "$actionlint" "actionlint=${actionlint##*-}"
python_install zizmor==1.32.0 pre-commit==4.7.0
mkdir -p "$A0KIT_DEV/bin"
ln -sf "$actionlint/bin/actionlint" "$A0KIT_DEV/python/bin/"{zizmor,pre-commit} "$A0KIT_DEV/bin/"
