#!/usr/bin/env bash
# usage: upstream-issue.sh IMAGE VERDICT
# Keeps one issue open for as long as the plugins do not pass on A0's newest image.
set -euo pipefail
image=$1 verdict=$2
title="Plugins do not pass on the newest Agent Zero"
run=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID
export GH_REPO=$GITHUB_REPOSITORY

number=$(gh issue list --state open --app github-actions --limit 1000 --json number,title |
    jq --arg title "$title" 'map(select(.title == $title))[0].number // empty')

case $verdict in
    pass)
        [ -z "$number" ] || gh issue close "$number" --comment "All plugins pass on \`$image\`: $run"
        exit 0
        ;;
    fail) news="A plugin fails on \`$image\`: $run" ;;
    *) news="The run on \`$image\` gave no verdict, and will be repeated: $run" ;;
esac
if [ -n "$number" ]; then
    gh issue comment "$number" --body "$news"
else
    gh issue create --title "$title" --body "$news"
fi
[ "$verdict" = fail ]
