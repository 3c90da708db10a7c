#!/bin/sh
# a0kit template 2. `a0kit sync` rewrites this file; delete this line to make it yours.

event=$(cat)

if ! command -v a0kit >/dev/null; then
    echo "error: a0kit is not on PATH, so this work was not checked" >&2
    echo "help: install a0kit, or activate the environment that has it" >&2
elif cd "$(dirname "$0")/../.." && a0kit check >&2; then
    exit 0
fi

# Exit code 2 sends the agent back to work with the text above. If that has happened once already,
# code 1 shows the text to the user, so that a fault which the agent cannot cure is no endless loop.
printf '%s' "$event" | grep -Eq '"stop_hook_active" *: *true' && exit 1
exit 2
