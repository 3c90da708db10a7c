#!/usr/bin/env bash
# Runs `a0kit $COMMAND` once, and renders its report for GitHub. Exits as a0kit did.
# PATHS, IMAGES, ARGUMENTS and ARTIFACT_NAME are the action's other inputs.
set -euo pipefail
shopt -s globstar

evidence=$(mktemp -d "$RUNNER_TEMP/evidence.XXXXXX")
report=$evidence/a0kit-report.json

# shellcheck disable=SC2206 # These are lists of words and globs.
args=($COMMAND $PATHS --format json)
for image in $IMAGES; do args+=(--image "$image"); done
[ "$COMMAND" != run ] || args+=(--artifacts "$evidence")
[ ! -f "$PATHS/a0kit.lock" ] || [[ " $ARGUMENTS " == *" --locked "* ]] || args+=(--locked)
# xargs understands quotes, and runs nothing that stands in them.
flags=$(xargs --no-run-if-empty printf '%s\n' <<<"$ARGUMENTS")
[ -z "$flags" ] || mapfile -t -O "${#args[@]}" args <<<"$flags"

# On GitHub's runners chromedriver is made for Chrome, and AppArmor denies their Chromium its sandbox.
[ -z "${CHROME_BIN-}" ] || export A0KIT_CHROMIUM=${A0KIT_CHROMIUM:-$CHROME_BIN}

# The log quotes the plugin, whose text must not become a workflow command.
resume=$(od -An -N16 -tx /dev/urandom | tr -d ' ')
echo "::stop-commands::$resume"
code=0
{ a0kit "${args[@]}" >"$report"; } 2>&1 || code=$?
[ ! -s "$report" ] || a0kit report convert "$report" --exit-zero --format human
printf '\n::%s::\n' "$resume"

case $code in
    0) verdict=pass ;;
    1) verdict=fail ;;
    *) verdict=error ;;
esac
echo "verdict=$verdict" >>"$GITHUB_OUTPUT"
if [ ! -s "$report" ]; then
    echo "::error::a0kit wrote no report (exit code $code); the log above says why"
    exit $((code ? code : 3))
fi

plugin=$(jq -r '.plugins[0].name // "plugin" | gsub("[^A-Za-z0-9_-]"; "_")' "$report")
{
    echo "report=$report"
    echo "evidence=$evidence"
    echo "artifact-name=${ARTIFACT_NAME:-e2e-traces-$plugin}"
} >>"$GITHUB_OUTPUT"
a0kit report convert "$report" --exit-zero --format github
a0kit report convert "$report" --exit-zero --format markdown >>"$GITHUB_STEP_SUMMARY"
[ -e "$evidence/report.html" ] || a0kit report convert "$report" --exit-zero --format html >"$evidence/report.html"
exit "$code"
