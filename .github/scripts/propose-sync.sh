#!/usr/bin/env bash
# usage: propose-sync.sh BRANCH AUTO_MERGE
# Refreshes a0kit's files and the lock, and opens a pull request or updates the open one.
set -euo pipefail
branch=$1 auto_merge=$2
base=$(git branch --show-current)
export GH_REPO=$GITHUB_REPOSITORY

if [ -z "$base" ] || [ "$base" = "$branch" ]; then
    echo "::error::Start this workflow from the branch that the changes are for"
    exit 1
fi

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

title="Refresh a0kit's files"
git -c user.name="github-actions[bot]" -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
    commit --quiet --message "$title"
# An open pull request follows a forced push. Deleting its branch would close it.
git -c credential.helper='!gh auth git-credential' push --quiet --force origin "HEAD:refs/heads/$branch"

number=$(gh pr list --head "$branch" --base "$base" --state open --json number,isCrossRepository |
    jq 'map(select(.isCrossRepository | not))[0].number // empty')
if [ -n "$number" ]; then
    gh pr edit "$number" --body-file "$body"
else
    number=$(gh pr create --head "$branch" --base "$base" --title "$title" --body-file "$body")
fi
# `gh pr merge --auto` would merge at once where no check is required; this call refuses there.
if [ "$auto_merge" = true ]; then
    id=$(gh pr view "$number" --json id | jq -r .id)
    # shellcheck disable=SC2016 # The variable is GraphQL's.
    gh api graphql --raw-field "id=$id" --raw-field \
        query='mutation($id: ID!) { enablePullRequestAutoMerge(input: {pullRequestId: $id, mergeMethod: SQUASH}) { clientMutationId } }' ||
        echo "::warning::Auto-merge is not available here, so the pull request waits for you"
fi
