# shellcheck shell=bash
# What the set-up scripts share. Everything but system packages goes under $A0KIT_DEV.
: "${A0KIT_DEV:=$HOME/.cache/a0kit-dev}"
mkdir -p "$A0KIT_DEV"

fail() {
    echo "set-up: $*" >&2
    exit 1
}

# apt_install PACKAGE...
apt_install() {
    local missing=() package sudo=()
    command -v dpkg-query >/dev/null || fail "without apt, install these by hand: $*"
    for package; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q ' installed$' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# conda_install PREFIX PACKAGE...
conda_install() {
    local prefix=$1 conda
    shift
    conda=$(command -v micromamba || command -v mamba || command -v conda) ||
        fail "install micromamba, which fetches $* from conda-forge"
    rm -rf "$prefix"
    "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

# python_install REQUIREMENT...
python_install() {
    local venv=$A0KIT_DEV/python stamp
    stamp=$venv/has-$(echo "$*" | cksum | cut -d' ' -f1)
    [ -e "$stamp" ] && return
    [ -x "$venv/bin/pip" ] || python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check "$@"
    touch "$stamp"
}
