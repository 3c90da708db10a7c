#!/usr/bin/env bash
# usage: propose-sync.sh BRANCH AUTO_MERGE
# Refreshes a0kit's files and the lock, and opens a pull request or updates the open one.
set -euo pipefail
branch=$1 auto_merge=$2
export GH_REPO=$GITHUB_REPOSITORY

body=$(mktemp)
{
    echo "a0kit refreshed its files and the lock. Approve the checks, or close and reopen this, to run them."
    echo
    { a0kit sync && a0kit bundle update; } | sed 's/^/    /'
} >"$body"

# GitHub does not let a workflow's token push a workflow.
if [ -n "$(git status --porcelain -- .github/workflows)" ]; then
    echo "::warning::A workflow is out of date. Run a0kit sync on your own machine, and push."
fi
git add --all -- . ':!.github/workflows'
if git diff --cached --quiet; then
    echo "::notice::There is nothing to propose"
    exit 0
fi

number=$(open-pull-request.sh "$branch" "Refresh a0kit's files" "$body")
# `gh pr merge --auto` would merge at once where no check is required; this call refuses there.
if [ "$auto_merge" = true ]; then
    id=$(gh pr view "$number" --json id | jq -r .id)
    # shellcheck disable=SC2016 # The variable is GraphQL's.
    gh api graphql --raw-field "id=$id" --raw-field \
        query='mutation($id: ID!) { enablePullRequestAutoMerge(input: {pullRequestId: $id, mergeMethod: SQUASH}) { clientMutationId } }' ||
        echo "::warning::Auto-merge is not available here, so the pull request waits for you"
fi
