//! Optimises components in the background, so that no command waits for Cranelift.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::Program;
use crate::error::{Context, Result};
use crate::rule::World;
use crate::util::{cache, files};

const WASM_BYTES: u64 = 1 << 30;

fn queue() -> Result<PathBuf> {
    cache::dir("code/queue")
}

/// Leaves the component for `a0kit warm --queued`, and starts that.
pub(super) fn add(program: &Program) -> Result<()> {
    let path = queue()?.join(program.digest.hex()).with_extension("wasm");
    if !path.exists() {
        files::write(&path, program.wasm()?)?;
    }
    let a0kit = std::env::current_exe().or_no_verdict(|| "cannot find a0kit itself")?;
    let mut worker = Command::new(a0kit);
    worker.args(["warm", "--queued"]).current_dir("/").process_group(0);
    worker.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[expect(clippy::disallowed_methods, reason = "it is a0kit itself, and must outlive this one")]
    let mut worker = worker.spawn().or_no_verdict(|| "cannot start `a0kit warm`")?;
    std::thread::spawn(move || worker.wait());
    Ok(())
}

/// Optimises each queued component, unless another process is at it.
pub(super) fn drain(optimise: impl Fn(&Program) -> Result<()>) -> Result<()> {
    let queue = queue()?;
    let cannot = || format!("cannot use `{}`", queue.display());
    let lock = File::open(&queue).or_no_verdict(cannot)?;
    if lock.try_lock().is_err() {
        return Ok(());
    }
    let next = || {
        let mut queued = fs::read_dir(&queue).ok()?.flatten().map(|entry| entry.path());
        queued.find(|path| path.extension().is_some_and(|extension| extension == "wasm"))
    };
    while let Some(path) = next() {
        let wasm = files::read(&path, WASM_BYTES).or_no_verdict(cannot);
        let warmed = wasm.and_then(|wasm| optimise(&Program::new("queued", World::Policy, wasm)));
        fs::remove_file(&path).or_no_verdict(cannot)?;
        warmed?;
    }
    Ok(())
}
