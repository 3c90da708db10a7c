#!/usr/bin/env bash
# usage: release-archive.sh BINARY DIR [TAG]
# Packs an a0kit that was built for this machine into DIR, with a checksum. The same binary always
# gives the same archive. TAG must be the binary's version. It takes GNU tar, which is `gtar` on a Mac.
set -euo pipefail
binary=$(realpath "${1:?give the built a0kit}")
dir=${2:?give the folder for the archive}
root=$(dirname "$0")/..

version=$("$binary" --version)
version=v${version#a0kit }
if [ "${3:-$version}" != "$version" ]; then
    echo "error: the tag is $3, but the binary is $version; change host/Cargo.toml, and tag again" >&2
    exit 1
fi
# An a0kit without its rules builds, and is of no use.
env -u A0KIT_BUILTIN "$binary" bundle inspect >/dev/null

name=a0kit-$version-$(uname -m)-$(uname -s | tr '[:upper:]' '[:lower:]')
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$dir" "$work/$name/completions"
cp "$root/LICENSE" "$root/README.md" "$work/$name/"
cp "$binary" "$work/$name/a0kit"
"$binary" completions bash >"$work/$name/completions/a0kit.bash"
"$binary" completions fish >"$work/$name/completions/a0kit.fish"
"$binary" completions zsh >"$work/$name/completions/_a0kit"

tar=$(command -v gtar || command -v tar)
"$tar" --create --directory "$work" --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner \
    --mode=u=rwX,go=rX "$name" | gzip --no-name "${GZIP_LEVEL:--9}" >"$dir/$name.tar.gz"
(cd "$dir" && shasum -a 256 "$name.tar.gz" >"$name.tar.gz.sha256")
echo "$dir/$name.tar.gz"
