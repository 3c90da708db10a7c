//! The `build:` command of a repository.

use std::time::{Duration, SystemTime};

use tokio::process::Command;

use super::host_command::{self, last_lines, overran};
use crate::error::{Context, Error, Result};
use crate::repo::Repo;

/// File times come from a clock that lags by up to a tick.
const CLOCK_TICK: Duration = Duration::from_millis(20);

/// The command, if the repository has one. A zip is built already.
pub fn command(repo: &Repo, no_host_code: bool) -> Result<Option<&str>> {
    let command = repo.config().build.as_deref();
    match command.filter(|command| !command.trim().is_empty() && repo.dir().is_ok()) {
        Some(_) if no_host_code => {
            Err(Error::usage("`--no-host-code` refuses to run `build` on this machine")
                .at(repo.settings.locate(&["build"]))
                .help("give the built plugin's zip in place of the repository, or drop the flag"))
        }
        command => Ok(command),
    }
}

/// Runs it, and gives the repository as it is afterwards; none if there is nothing to build. The
/// inner error is a build that failed, which is the plugin's fault.
pub async fn build(repo: &Repo, no_host_code: bool) -> Result<Result<Option<Repo>>> {
    let Some(script) = command(repo, no_host_code)? else { return Ok(Ok(None)) };
    let started = SystemTime::now();
    tokio::time::sleep(CLOCK_TICK).await;
    let mut bash = Command::new("bash");
    bash.args(["-ec", script]).current_dir(&repo.path);
    let ended =
        host_command::run(bash, repo.limits()).await.or_no_verdict(|| "cannot start bash")?;
    let how = match ended.code {
        Some(0) => return repo.after_build(started).map(Some).map(Ok),
        Some(code) => format!("it exited with {code}"),
        None => overran(repo.limits()),
    };
    Ok(Err(Error::no_verdict(format!("the build failed: {how}"))
        .at(repo.settings.locate(&["build"]))
        .detail(last_lines(&ended.output))
        .help("mend it; `a0kit build` runs it alone")))
}
