#!/usr/bin/env bash
# usage: install.sh VERSION [DIR]
# Installs a released a0kit, such as v0.1.0, in DIR or ~/.local/bin. It comes from the URL in
# A0KIT_RELEASES, or else from the releases of the GitHub repository that this is a clone of.
set -euo pipefail
version=${1:?give a version, such as v0.1.0}
dir=${2:-$HOME/.local/bin}
name=a0kit-$version-$(uname -m)-$(uname -s | tr '[:upper:]' '[:lower:]')

fail() {
    echo "error: $*" >&2
    exit 1
}

releases=${A0KIT_RELEASES:-}
if [ -z "$releases" ]; then
    origin=$(git -C "$(dirname "$0")" remote get-url origin 2>/dev/null || true)
    on_github='github\.com[:/]([^/]+/[^/]+)'
    [[ $origin =~ $on_github ]] ||
        fail "this is no clone from GitHub; set A0KIT_RELEASES to https://github.com/OWNER/REPO/releases/download"
    releases=https://github.com/${BASH_REMATCH[1]%.git}/releases/download
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for file in "$name.tar.gz" "$name.tar.gz.sha256"; do
    curl --fail --silent --show-error --location --retry 3 --output "$work/$file" "$releases/$version/$file" ||
        fail "cannot fetch $file; check the version, or install a0kit with pip or cargo"
done
# A Mac may have only `shasum`.
sum=$(cd "$work" && { sha256sum "$name.tar.gz" 2>/dev/null || shasum -a 256 "$name.tar.gz"; })
[ "$sum" = "$(cat "$work/$name.tar.gz.sha256")" ] ||
    fail "$name.tar.gz does not match its checksum; nothing was installed"
tar -xzf "$work/$name.tar.gz" -C "$work"
mkdir -p "$dir"
install "$work/$name/a0kit" "$dir/a0kit"
echo "installed $dir/a0kit"
