//! Builds the `.c` files of a folder with clang and wasi-libc.

use std::path::Path;
use std::{env, fs};

use regex::Regex;

use super::{Role, wit};
use crate::error::{Error, Result};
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
    sources.iter().try_for_each(|name| refuse_unread_output(dir, name))?;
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

/// C has no SDK that could notice a failed program whose output nothing reads, so its source must.
fn refuse_unread_output(dir: &Path, name: &str) -> Result<()> {
    let source = fs::read(dir.join(name)).unwrap_or_default();
    let Some((line, variable)) = unread_output(&String::from_utf8_lossy(&source)) else {
        return Ok(());
    };
    let message =
        format!("nothing reads `{variable}`, so a failure would be lost, at {name}:{line}");
    Err(Error::usage(message).help(format!(
        "compare `{variable}.exit_code`, or write `(void){variable};` if the program may fail"
    )))
}

/// The line and the variable of a call whose output is only freed or overwritten in its function.
fn unread_output(source: &str) -> Option<(usize, String)> {
    let call = Regex::new(r"a0kit_hook_exec_run\s*\([^;]*?,\s*&\s*(\w+)\s*,[^,;]*?\)").ok()?;
    call.captures_iter(source).find_map(|found| {
        let (whole, variable) = (found.get(0)?, &found[1]);
        let is_local = source[..whole.start()].rsplit("\n}").next()?.contains(variable);
        let scope = &source[whole.end()..];
        let scope = if is_local { scope.split("\n}").next()? } else { scope };
        let until = call.captures_iter(scope).find(|later| &later[1] == variable);
        let scope = &scope[..until.and_then(|it| it.get(0)).map_or(scope.len(), |it| it.start())];
        let uses = Regex::new(&format!(r"//.*|(?s:/\*.*?\*/)|_free\s*\(\s*&\s*\w+|\b{variable}\b"))
            .ok()?;
        let is_read = uses.find_iter(scope).any(|it| it.as_str() == variable);
        (!is_read).then(|| (source[..whole.start()].matches('\n').count() + 1, variable.into()))
    })
}
