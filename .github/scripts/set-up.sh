#!/usr/bin/env bash
# Puts these scripts and the folder of a0kit's binary on the PATH of a job's later steps, and
# downloads the binary if this checkout is a release. If not, the output `missing` is true.
# A0KIT_REPOSITORY and A0KIT_REF say where the runner got this checkout, if it got it from GitHub.
set -euo pipefail
scripts=$(cd "$(dirname "$0")" && pwd)
root=$scripts/../..
version=v$(sed -n 's/^version = "\(.*\)"$/\1/p' "$root/host/Cargo.toml")
home=$GITHUB_SERVER_URL/${A0KIT_REPOSITORY-}

# A later commit has the same version, but other rules and flags.
is_release() {
    [ -n "${A0KIT_REPOSITORY-}" ] && [ -n "${A0KIT_REF-}" ] || return 1
    [ "$A0KIT_REF" = "$version" ] ||
        [[ $(GIT_TERMINAL_PROMPT=0 git ls-remote "$home" "refs/tags/$version" "refs/tags/$version^{}") == *"$A0KIT_REF"$'\t'* ]]
}

# An action's checkout has no Git folder to name its commit.
source=$(cd "$root" && find Cargo.lock Cargo.toml crates examples host sdk templates wit -type f -print0 |
    LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum | cut -c-16)
key=a0kit-$version-$source-${ImageOS-}-$(uname -m)
bin=$RUNNER_TEMP/$key

if [ ! -x "$bin/a0kit" ] && is_release; then
    A0KIT_RELEASES=${A0KIT_RELEASES:-$home/releases/download} "$root/tools/install.sh" "$version" "$bin" ||
        echo "::notice::$version has no binary to download, so a0kit is built from its source"
fi
printf '%s\n' "$bin" "$scripts" >>"$GITHUB_PATH"
{
    echo "key=$key"
    echo "folder=$bin"
    [ -x "$bin/a0kit" ] || echo "missing=true"
} >>"$GITHUB_OUTPUT"
