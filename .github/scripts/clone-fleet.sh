#!/usr/bin/env bash
# usage: clone-fleet.sh DIR 'OWNER/NAME[@REF] ...'
# Checks each repository out in a folder of its own under DIR.
set -euo pipefail
dir=$1
export GIT_TERMINAL_PROMPT=0

fail() {
    echo "::error::$*"
    exit 1
}

read -rd '' -a entries <<<"${2//$'\r'/}" || true
[ ${#entries[@]} -gt 0 ] || fail "The list of repositories is empty, so nothing would be judged"
for entry in "${entries[@]}"; do
    [[ $entry =~ ^([[:alnum:]][[:alnum:]-]*/[[:alnum:]_.-]+)(@([[:alnum:]][[:alnum:]_./-]*))?$ ]] ||
        fail "'$entry' is neither owner/name nor owner/name@ref"
    checkout=$dir/${entry//\//+}
    git init --quiet "$checkout"
    git -C "$checkout" fetch --quiet --depth 1 "$GITHUB_SERVER_URL/${BASH_REMATCH[1]}" "${BASH_REMATCH[3]:-HEAD}" ||
        fail "Cannot fetch $entry. Is it public, and spelled right?"
    git -C "$checkout" checkout --quiet --detach FETCH_HEAD
done
