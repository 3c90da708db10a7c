#!/usr/bin/env bash
# usage: install.sh VERSION [DIR]
# Installs a released a0kit, such as v0.1.0, in DIR or ~/.local/bin. A0KIT_RELEASES names a mirror.
set -euo pipefail
version=${1:?give a version, such as v0.1.0}
dir=${2:-$HOME/.local/bin}
releases=${A0KIT_RELEASES:-https://github.com/agent-zero-plugins/a0kit/releases/download}
name=a0kit-$version-$(uname -m)-$(uname -s | tr '[:upper:]' '[:lower:]')

fail() {
    echo "error: $*" >&2
    exit 1
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for file in "$name.tar.gz" "$name.tar.gz.sha256"; do
    curl --fail --silent --show-error --location --retry 3 --output "$work/$file" "$releases/$version/$file" ||
        fail "cannot fetch $file; check the version, or build a0kit with cargo"
done
(cd "$work" && sha256sum --check --strict --status "$name.tar.gz.sha256") ||
    fail "$name.tar.gz does not match its checksum; nothing was installed"
tar -xzf "$work/$name.tar.gz" -C "$work"
install -D "$work/$name/a0kit" "$dir/a0kit"
echo "installed $dir/a0kit"
