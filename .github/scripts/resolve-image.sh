#!/usr/bin/env bash
# usage: resolve-image.sh IMAGE
# Gives the step the outputs `digest` and `image`, which names by digest what IMAGE is now.
set -euo pipefail
image=$1

# Of the raw manifest, so that a list for several architectures has one digest.
digest=sha256:$(skopeo inspect --raw "docker://$image" | sha256sum | cut -d' ' -f1)
name=${image%@*}
[[ ${name##*/} != *:* ]] || name=${name%:*}
printf 'digest=%s\nimage=%s\n' "$digest" "$name@$digest" >>"$GITHUB_OUTPUT"
