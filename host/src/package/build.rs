//! The `build:` command of a repository.

use tokio::process::Command;

use crate::error::{Context, Error, Result};
use crate::process::{Permit, captured};
use crate::repo::Repo;

pub(crate) enum Outcome {
    /// The repository has no `build`, or is a zip and so built already.
    NothingToBuild,
    /// The repository as the build left it.
    Built(Box<Repo>),
    /// Unlike other errors, this one is the plugin's fault.
    Failed(Error),
}

/// The repository's command, if it has one. It is an error if that may not run.
pub(crate) fn script(repo: &Repo) -> Result<Option<(&str, Permit)>> {
    let Some(script) = repo.build_command() else { return Ok(None) };
    let permit = repo.host_code.permit(
        "run `build` on this machine",
        repo.settings.locate(&["build"]),
        "give the built plugin's zip in place of the repository, or drop the flag",
    )?;
    Ok(Some((script, permit)))
}

pub(crate) async fn run(repo: &Repo) -> Result<Outcome> {
    let Some((script, permit)) = script(repo)? else { return Ok(Outcome::NothingToBuild) };
    let before = repo.before_build()?;
    let mut bash = Command::new("bash");
    bash.args(["-ec", script]).current_dir(&repo.path);
    let limits = repo.limits();
    let ended = captured::run(bash, permit, limits.hook_time(), limits.output_bytes);
    let ended = ended.await.or_no_verdict(|| "cannot start bash")?;
    let how = match ended.code {
        Some(0) => return Ok(Outcome::Built(Box::new(repo.after_build(before)?))),
        Some(code) => format!("it exited with {code}"),
        None => limits.hook_overran(),
    };
    Ok(Outcome::Failed(
        Error::no_verdict(format!("the build failed: {how}"))
            .at(repo.settings.locate(&["build"]))
            .detail(captured::last_lines(&ended.output))
            .help("fix the command; `a0kit build` runs it alone"),
    ))
}
