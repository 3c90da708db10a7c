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

# Ends the hook if the command that just ran failed unnoticed, given its status and its PIPESTATUS.
_a0kit_judge() {
    local status text=${_a0kit_texts[_a0kit_start]-}
    [[ -o errexit ]] || return 0
    case " $text" in
    *'||'* | *'&&'* | *[\ \;]if\ * | *[\ \;]elif\ * | *[\ \;]while\ * | *[\ \;]until\ * | *';'*'! '* | ' ! '*';'*) return 0 ;;
    ' ! '*) [[ $1 == 0 ]] || status=1 ;;
    *'|'*)
        # Writing to a closed pipe gives 141, which curl turns into 23.
        [[ ! $_a0kit_lenient || " $* " =~ ^(\ (0|23|141))*\ $ ]] || status=1
        ;;
    esac
    if [[ ${status-} ]]; then
        echo "${0##*/}: line $_a0kit_start failed"
        _a0kit_start=0
        exit 1
    fi
}

_a0kit_before_command() {
    local IFS=' ' file=${BASH_SOURCE[1]-} line=${BASH_LINENO[0]} statuses=("${@:1:$#-1}")
    local at_top=$((${#FUNCNAME[@]} <= 2 && BASH_SUBSHELL == 0))
    if [[ $file == "$0" ]]; then line=${_a0kit_starts[line]-0}; fi
    # The statuses stay as they are until a pipeline has ended.
    if [[ $file:$line != "$_a0kit_place" || ${_a0kit_lenient:-${statuses[*]}} != "${statuses[*]}" ]]; then
        if ((at_top)); then _a0kit_judge "${statuses[@]}"; fi
        if [[ $_a0kit_lenient ]]; then set -o pipefail; fi
        _a0kit_place=$file:$line _a0kit_start=$((at_top ? line : 0)) _a0kit_lenient=""
    fi
    # These stop reading early, and `pipefail` would blame the command that still writes to them.
    case "$BASH_COMMAND " in
    'head '* | grep*' -'[qm]* | grep*' -'[a-zA-Z]q* | grep*' --quiet '*)
        if [[ -o pipefail ]]; then set +o pipefail && _a0kit_lenient=${statuses[*]}; fi
        ;;
    esac
}

trap '[[ ! -o errexit ]] || echo "${BASH_SOURCE##*/}: line $LINENO failed" >&2' ERR
# With a command still to come, and on a line that the hook does not have, its last is judged too.
# shellcheck disable=SC2064
trap "$(printf '%.0s\n' "${_a0kit_starts[@]}"; echo :)" EXIT
# The last argument keeps `$_` as it was, and the redirection keeps all this out of `set -x`.
trap '{ _a0kit_before_command "$?" "${PIPESTATUS[@]}" "$_"; } 2>/dev/null' DEBUG
