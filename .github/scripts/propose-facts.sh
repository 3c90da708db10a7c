#!/usr/bin/env bash
# usage: propose-facts.sh URL BRANCH
# In a0kit's checkout, adds the facts of each new tag of the Agent Zero at URL, makes a minor
# release of the built-in bundle, and opens a pull request.
set -euo pipefail
upstream=$1 branch=$2
table=policies/facts.tsv
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Previews do not count, nor do releases before the oldest in the table.
known=$(head -n1 "$table" | cut -f2- | tr '\t' '\n')
tags=$(git ls-remote --tags --refs "$upstream" | sed -En 's,.*refs/tags/v([0-9]+\.[0-9]+(\.[0-9]+)?)$,\1,p')
mapfile -t new < <(printf '%s\n' "$known" "$tags" | sort -uV |
    awk -v oldest="${known%%$'\n'*}" '$0 "" == oldest { found = 1 } found' | grep -vxF "$known")
if [ ${#new[@]} = 0 ]; then
    echo "::notice::The bundle knows every release of A0"
    exit 0
fi

for release in "${new[@]}"; do
    git -c advice.detachedHead=false clone --quiet --depth 1 --branch "v$release" "$upstream" "$work/a0"
    a0kit facts "$release=$work/a0" --add --output "$table"
    rm -rf "$work/a0"
done

version=$(awk -F'[ .]' '/^version: / { print $2 "." $3 + 1 ".0" }' policies/bundle.yml)
sed -i "s/^version: .*/version: $version/" policies/bundle.yml

# No rule has changed, so a0kit's own components make the bundle that `make bundle` would build.
a0kit bundle export --output "$work/old.zip"
unzip -qj "$work/old.zip" 'components/*' -d "$work/bundle"
cp policies/bundle.yml "$table" "$work/bundle/"
a0kit bundle pack "$work/bundle" --output "$work/new.zip"
a0kit bundle embed "$work/new.zip" host/bundles/embedded.zip

releases=$(printf '%s, ' "${new[@]}")
releases=${releases%, }
sed -i "0,/^## /s//## Built-in bundle $version\n\n- The rules know A0 $releases.\n\n&/" CHANGELOG.md
cat >"$work/body" <<BODY
This adds the facts of A0 $releases. Approve the checks, or close and reopen this, to run them.

After the merge, push the tag \`bundle-v$version\` to publish the bundle.
BODY
git add CHANGELOG.md host/bundles policies/bundle.yml "$table"
open-pull-request.sh "$branch" "Know A0 $releases in bundle $version" "$work/body"
