#!/usr/bin/env bash
# usage: prune-artifacts.sh NAME KEEP
# Deletes all but the newest KEEP artifacts of that name. GitHub itself can only expire them by age.
set -euo pipefail
name=$1 keep=$2
artifacts=repos/$GITHUB_REPOSITORY/actions/artifacts

# Tidying up must not turn a green run red.
give_up() {
    echo "::warning::Older evidence was not deleted: $1"
    exit 0
}

[[ $keep =~ ^[1-9][0-9]*$ ]] || give_up "artifact-keep must be a whole number from 1"
old=$(gh api --paginate --method GET "$artifacts" --raw-field "name=$name" |
    jq -s --arg name "$name" --argjson keep "$keep" '
        [.[].artifacts[] | select(.name == $name and (.expired | not))]
        | sort_by(.created_at, .id) | reverse | .[$keep:][].id') || give_up "it cannot be listed"
for id in $old; do
    gh api --method DELETE "$artifacts/$id" || give_up "the caller must grant actions: write"
done
