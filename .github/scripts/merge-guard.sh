#!/usr/bin/env bash
# usage: merge-guard.sh PULL_REQUEST VERDICT
# Makes a failing pull request a draft. When it passes, undoes that, but not an author's own draft.
# A run without a verdict says nothing about the plugin, so it changes nothing.
set -euo pipefail
number=$1 verdict=$2
export GH_REPO=$GITHUB_REPOSITORY

# The verdict is the other job's. A refusal here must not change it.
trap 'echo "::warning::The merge guard failed. It needs contents: write and pull-requests: write." >&2; exit 0' ERR

is_draft=$(gh api "repos/$GH_REPO/pulls/$number" | jq .draft)
if [ "$verdict" = fail ] && [ "$is_draft" = false ]; then
    gh pr ready "$number" --undo
elif [ "$verdict" = pass ] && [ "$is_draft" = true ]; then
    drafted_by=$(gh api --paginate "repos/$GH_REPO/issues/$number/timeline" |
        jq -rs '[.[][] | select(.event == "convert_to_draft")] | last | .actor.login')
    [ "$drafted_by" != "github-actions[bot]" ] || gh pr ready "$number"
fi
