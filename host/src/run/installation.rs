//! What `a0kit install` put into a kept A0, for the stage commands that follow it.

use serde::{Deserialize, Serialize};

use super::{Environment, case_file};
use crate::container::STATE_DIR;
use crate::error::{Context, Error, Result};
use crate::package::build;
use crate::repo::Repo;
use crate::report;
use crate::stage::Stage;
use crate::util::digest::Digest;

#[derive(Serialize, Deserialize)]
pub(super) struct Installation {
    pub case: String,
    pub package: report::Package,
    /// What [`sources`] gave after the build.
    pub sources: Option<Digest>,
}

impl Installation {
    pub(super) async fn save(&self, environment: &Environment) -> Result<()> {
        let Some(instance) = &environment.instance else { return Ok(()) };
        let json = serde_json::to_vec(self).or_no_verdict(|| "cannot note the installation")?;
        instance.container().write_file(&path(), &json).await
    }

    pub(super) async fn last(environment: &Environment) -> Result<Option<Self>> {
        let Some(instance) = &environment.instance else { return Ok(None) };
        let json = instance.container().read_file(&path()).await?;
        Ok(json.and_then(|json| serde_json::from_slice(&json).ok()))
    }

    /// The case that was installed. If it has been renamed since, the plugin can still be removed.
    pub(super) fn case_for(&self, stage: &Stage, repo: &Repo) -> Result<Option<String>> {
        let Self { case, .. } = self;
        let exists = case_file::load(repo, &[])?.0.iter().any(|it| it.name == *case);
        if !exists && stage.needs_build {
            let message = format!("the plugin was installed for the case `{case}`, which is gone");
            return Err(Error::usage(message).help("install it again for one of today's cases"));
        }
        Ok(exists.then(|| case.clone()))
    }

    /// A build may give other bytes each time, so the same sources count as the same package.
    pub(super) fn require_current(&self, package: Digest, sources: Option<Digest>) -> Result<()> {
        if package == self.package.digest || (sources.is_some() && sources == self.sources) {
            return Ok(());
        }
        Err(Error::usage("the plugin's files have changed since `a0kit install`")
            .help("run `a0kit install` again, so that A0 has what you test"))
    }
}

/// Of all files that a build could read. Without a build, the package's digest says it all.
pub(super) fn sources(repo: &Repo) -> Result<Option<Digest>> {
    if build::script(repo)?.is_none() {
        return Ok(None);
    }
    let files = repo.entries().iter().filter(|it| !it.is_output && !it.path.starts_with("tests/"));
    Ok(Some(Digest::of_parts(files.map(|entry| {
        let content = repo.read_up_to(&entry.path, entry.size).unwrap_or_default();
        format!("{} {}", Digest::of(&content), entry.path)
    }))))
}

fn path() -> String {
    format!("{STATE_DIR}/installation.json")
}
