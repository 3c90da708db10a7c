#!/usr/bin/env bash
# Installs what `make demo` needs, and with the argument `test` what `make test` needs.
# Debian or Ubuntu; quick when it is all there. Run it through make, which sets the variables.
set -euo pipefail
tools=$(dirname "$0")
# shellcheck source=tools/common.sh
. "$tools/common.sh"

host_rust() {
    command -v cargo >/dev/null || fail "install Rust with rustup first"
    cargo clippy --version >/dev/null 2>&1 || rustup component add clippy rustfmt
}

# The built-in bundle is compared byte for byte, so its compiler is pinned.
guest_rust() {
    [ -x "$A0KIT_GUEST_RUST/bin/cargo" ] && return
    local wasm=wasm32-unknown-unknown
    if timeout 600 rustup toolchain install "$GUEST_RUST_VERSION" --no-self-update --profile minimal \
        --component clippy,rustfmt --target $wasm 2>/dev/null; then
        ln -sfn "$(rustc "+$GUEST_RUST_VERSION" --print sysroot)" "$A0KIT_GUEST_RUST"
    else
        conda_install "$A0KIT_GUEST_RUST" "rust=$GUEST_RUST_VERSION" "rust-std-$wasm=$GUEST_RUST_VERSION"
    fi
}

# tests/stand-in/build.py copies it into the stand-in's image. Bytecode keeps each boot quick.
stand_in_python() {
    local version=3.12.4
    local prefix=$A0KIT_DEV/stand-in-python-$version
    [ -e "$prefix/ready" ] && return
    conda_install "$prefix" "python=$version" pyyaml=6.0.2 pip=24.2
    "$prefix/bin/python" -m compileall -qq -x '/(test|lib2to3|idlelib|setuptools)/' "$prefix/lib/python3.12"
    strip -o "$prefix/bin/stripped" "$prefix/bin/python3.12"
    mv "$prefix/bin/stripped" "$prefix/bin/python3.12"
    touch "$prefix/ready"
}

apt_install gcc libc6-dev git curl bzip2 ca-certificates python3 python3-yaml python3-pip \
    podman runc netavark aardvark-dns iptables slirp4netns uidmap catatonit \
    chromium chromium-driver fonts-dejavu-core
host_rust
guest_rust
stand_in_python

# In a nested machine podman's default limits exceed the hard ones, and crun refuses hybrid cgroups.
cat >"$A0KIT_DEV/containers.conf" <<CONF
[containers]
default_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]
[engine]
runtime = "runc"
CONF

[ "${1:-}" = test ] || exit 0
apt_install chromium-headless-shell docker-registry apache2-utils minisign shellcheck python3-venv time
[ -x "$A0KIT_DEV/oras/bin/oras" ] || conda_install "$A0KIT_DEV/oras" oras
python_install ruff==0.17.8 mypy==2.5.0 types-PyYAML pytest==9.2.0
mkdir -p "$A0KIT_DEV/bin"
ln -sf "$A0KIT_DEV/oras/bin/oras" "$A0KIT_DEV/python/bin/"{ruff,mypy} "$A0KIT_DEV/bin/"
for part in "$tools"/setup-*.sh; do
    bash "$part"
done
