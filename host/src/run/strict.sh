# shellcheck shell=bash
# Bash reads this before a hook that has no `#!` line, so that a line that fails ends the hook.
# `set -e` with `pipefail` alone would pass a failed `! command`, and would fail `yes | head`.
unset BASH_ENV
set -eET -o pipefail

# For each line of the hook, the line on which its command starts; and the text of each command.
_a0kit_starts=(0) _a0kit_texts=() _a0kit_start=1
while LC_ALL=C read -r _a0kit_text || [[ $_a0kit_text ]]; do
    _a0kit_starts+=("$_a0kit_start")
    _a0kit_texts[_a0kit_start]+=$_a0kit_text
    [[ $_a0kit_text == *[\\\|] || $_a0kit_text == *'&&' ]] || _a0kit_start=${#_a0kit_starts[@]}
done <"$0"
_a0kit_place="" _a0kit_start=0 _a0kit_lenient=""

# Whether the line that just ran failed unnoticed, given its status and its PIPESTATUS.
_a0kit_failed() {
    local status
    case ${_a0kit_texts[_a0kit_start]-} in
    *'||'* | *'&&'* | *';'* | 'if '* | 'elif '* | 'while '* | 'until '*) ;;
    '! '*) [[ $1 == 0 ]] || return 0 ;;
    *'|'*)
        [[ $_a0kit_lenient ]] || return 1
        for status; do
            # Writing to a closed pipe gives 141, which curl turns into 23.
            [[ " 0 23 141 " == *" $status "* ]] || return 0
        done
        ;;
    esac
    return 1
}

_a0kit_before_command() {
    local file=${BASH_SOURCE[1]-} line=${BASH_LINENO[0]}
    local at_top=$((${#FUNCNAME[@]} <= 2 && BASH_SUBSHELL == 0))
    if [[ $file == "$0" ]]; then line=${_a0kit_starts[line]-0}; fi
    if [[ $file:$line != "$_a0kit_place" ]]; then
        if ((at_top)) && [[ -o errexit ]] && _a0kit_failed "${@:1:$#-1}"; then
            echo "${0##*/}: line $_a0kit_start failed"
            _a0kit_start=0
            exit 1
        fi
        if [[ $_a0kit_lenient ]]; then set -o pipefail; fi
        _a0kit_place=$file:$line _a0kit_start=$((at_top ? line : 0)) _a0kit_lenient=""
    fi
    # These stop reading early, and `pipefail` would blame the command that still writes to them.
    case "$BASH_COMMAND " in
    'head '* | grep*' -'[qm]* | grep*' -'[a-zA-Z]q* | grep*' --quiet '*)
        if [[ -o pipefail ]]; then set +o pipefail && _a0kit_lenient=yes; fi
        ;;
    esac
}

trap '[[ ! -o errexit ]] || echo "${BASH_SOURCE##*/}: line $LINENO failed" >&2' ERR
# With a command still to come, the last line is judged too.
trap : EXIT
# The last argument keeps `$_` as it was, and the redirection keeps all this out of `set -x`.
trap '{ _a0kit_before_command "$?" "${PIPESTATUS[@]}" "$_"; } 2>/dev/null' DEBUG
