#!/usr/bin/env bash
# usage: open-pull-request.sh BRANCH TITLE BODY_FILE
# Commits what is staged to BRANCH, and opens its pull request or updates the open one.
# Prints the pull request's number or address.
set -euo pipefail
branch=$1 title=$2 body=$3
base=$(git branch --show-current)
export GH_REPO=$GITHUB_REPOSITORY

if [ -z "$base" ] || [ "$base" = "$branch" ]; then
    echo "::error::Start this workflow from the branch that the changes are for" >&2
    exit 1
fi

git -c user.name="github-actions[bot]" -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
    commit --quiet --message "$title"
# An open pull request follows a forced push. Deleting its branch would close it.
git -c credential.helper='!gh auth git-credential' push --quiet --force origin "HEAD:refs/heads/$branch"

number=$(gh pr list --head "$branch" --base "$base" --state open --json number,isCrossRepository |
    jq 'map(select(.isCrossRepository | not))[0].number // empty')
if [ -n "$number" ]; then
    gh pr edit "$number" --title "$title" --body-file "$body" >&2
    echo "$number"
else
    gh pr create --head "$branch" --base "$base" --title "$title" --body-file "$body"
fi
