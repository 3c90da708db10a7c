#!/usr/bin/env bash
# usage: release-bundle.sh BINARY DIR [TAG]
# Writes that a0kit's built-in bundle into DIR, with a checksum. TAG must be the bundle's version.
set -euo pipefail
binary=${1:?give the built a0kit}
dir=${2:?give the folder for the bundle}

tag=bundle-v$("$binary" bundle inspect --format json | jq -r .version)
if [ "${3:-$tag}" != "$tag" ]; then
    echo "error: the tag is $3, but the bundle is $tag; change policies/bundle.yml, run \`make bundle\`, and tag again" >&2
    exit 1
fi
"$binary" bundle export --output "$dir/a0kit-$tag.zip"
(cd "$dir" && sha256sum "a0kit-$tag.zip" >"a0kit-$tag.zip.sha256")
