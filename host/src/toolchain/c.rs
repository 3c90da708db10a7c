//! Builds the `.c` files of a folder with clang and wasi-libc.

use std::env;
use std::path::Path;

use super::{Role, wit};
use crate::error::Result;
use crate::process::{Permit, Tool};
use crate::util::files;

const INSTALL: &str = "run `apt install clang lld wasi-libc libclang-rt-dev-wasm32`, \
    or set WASI_SDK_PATH to a copy of the WASI SDK";

pub(super) fn write_bindings(role: Role, into: &Path) -> Result<()> {
    let options = wit_bindgen_c::Opts { rename_world: Some("a0kit".into()), ..Default::default() };
    let bindings = wit::bindings(options.build(), role)?;
    bindings.iter().try_for_each(|(name, content)| files::write(&into.join(name), content))
}

pub(super) async fn build(
    dir: &Path,
    sources: &[String],
    role: Role,
    permit: Permit,
) -> Result<Vec<u8>> {
    let sdk = env::var_os("WASI_SDK_PATH").and_then(|sdk| std::path::absolute(sdk).ok());
    let program = sdk.map_or("clang".into(), |sdk| sdk.join("bin/clang"));
    let clang = || {
        let flags = ["--target=wasm32-wasi", "-mexec-model=reactor", "-O2", "-Wall", "-Wl,-s"];
        Tool::new(&program, dir, INSTALL).args(flags)
    };
    // A missing linker or library must not look like a fault in the source.
    let empty_program = clang().args(["-x", "c", "-include", "stdlib.h", "-", "-o", "-"]);
    empty_program.quietly("link for WebAssembly").await?;
    let bindings = ["-I.a0kit/c", ".a0kit/c/a0kit.c", ".a0kit/c/a0kit_component_type.o"];
    let sources = sources.iter().map(|source| format!("./{source}"));
    wit::component(
        clang().args(bindings).args(sources).args(["-o", "-"]).compile(permit).await?,
        role,
    )
}
