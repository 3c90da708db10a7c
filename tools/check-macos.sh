#!/usr/bin/env bash
# Checks on Linux that the host compiles for macOS. Run it through `make check-macos`.
set -euo pipefail
# shellcheck source=tools/common.sh
. "$(dirname "$0")/common.sh"

target=aarch64-apple-darwin
prefix=$A0KIT_DEV/macos-$GUEST_RUST_VERSION
if [ ! -x "$prefix/cc" ]; then
    conda_install "$prefix" "rust-std-$target=$GUEST_RUST_VERSION" zig=0.13.0
    # zig brings Apple's headers, for the dependencies in C. It has its own names for targets.
    cat >"$prefix/cc" <<'SCRIPT'
#!/usr/bin/env bash
exec "${0%/*}/bin/zig" cc "${@/#--target=*/--target=aarch64-macos}"
SCRIPT
    chmod +x "$prefix/cc"
fi

export PATH=$A0KIT_GUEST_RUST/bin:$PATH
export CARGO_TARGET_AARCH64_APPLE_DARWIN_RUSTFLAGS="--sysroot $prefix"
export CC_aarch64_apple_darwin=$prefix/cc AR_aarch64_apple_darwin="$prefix/bin/zig ar"
cargo check --locked --target $target --target-dir "$prefix/target" "$@"
