//! The whole run, for each plugin on each image.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::job::Job;
use super::{Companion, Dock, Progress, RunOptions};
use crate::artifacts::Artifacts;
use crate::check::Checker;
use crate::error::{Error, Kind, Result};
use crate::interrupt::Interrupt;
use crate::output::{self, Format};
use crate::repo::Repo;
use crate::report::{Report, Request};

const REPORTS: [(&str, Format); 2] = [("report.json", Format::Json), ("report.html", Format::Html)];

/// Keeps A0 from one plugin to the next, and from one call of [`Self::run`] to the next.
pub struct Runner {
    checker: Arc<Checker>,
    options: RunOptions,
    dock: Dock,
    progress: Progress,
}

impl Runner {
    pub fn new(checker: Arc<Checker>, options: RunOptions, paths: &[PathBuf]) -> Result<Self> {
        if options.keep && (paths.len() != 1 || options.boot.images.len() > 1) {
            return Err(Error::usage("`--keep` keeps one A0, for one plugin")
                .help("give one plugin and one image, or drop the flag"));
        }
        let kept_for = paths.first().filter(|_| options.keep).map(PathBuf::as_path);
        let dock = Dock::new(&options.boot.engine, kept_for)?;
        Ok(Self { checker, options, dock, progress: Progress::default() })
    }

    /// Judges each plugin on each image, and saves the report. With one plugin and one image, a
    /// wrong configuration is an error; with more it is that plugin's verdict.
    pub async fn run(
        &mut self,
        paths: &[PathBuf],
        request: Request,
        interrupt: &Interrupt,
    ) -> Result<Report> {
        let images = Dock::choices(&self.options.boot);
        let is_single = paths.len() == 1 && images.len() == 1 && request.shard.is_none();
        let only = paths.first().filter(|_| is_single).map(PathBuf::as_path);
        let folder = evidence_folder(self.options.trial.artifacts.as_deref(), only)?;
        let companions = Companion::all(&self.options.boot.with, self.options.trial.no_host_code);
        let companions = interrupt.cuts(companions).await?;
        let mut report = Report::new(request);
        let work = images.iter().flat_map(|image| paths.iter().map(move |path| (path, image)));
        for (number, (path, image)) in (1..).zip(work) {
            let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
            let (artifacts, progress) = match is_single {
                true => (folder.clone(), self.progress.clone()),
                false => (folder.nested(&format!("{number}-{name}"))?, self.progress.about(&name)),
            };
            let (checker, options) = (&*self.checker, &self.options);
            let image = image.as_deref();
            let job =
                Job { checker, options, path, image, companions: &companions, artifacts, progress };
            let (plugin, bundles) = job.run(&mut self.dock, interrupt).await;
            if let Some(error) =
                plugin.error.as_ref().filter(|it| is_single && it.kind == Kind::Usage)
            {
                return Err(error.clone());
            }
            report.add(plugin, bundles);
        }
        publish(&report, &folder)?;
        Ok(report)
    }

    /// Removes the container, unless it is to be kept.
    pub async fn close(self) -> Result<()> {
        self.dock.close().await
    }
}

/// The folder that the user chose, else `artifacts` in the only repository, else in the working
/// folder. The last run's report goes, so that a killed run does not leave it standing.
pub fn evidence_folder(chosen: Option<&Path>, only: Option<&Path>) -> Result<Artifacts> {
    const USUAL: &str = "artifacts";
    let repo = only.map(Repo::open_unlisted).transpose()?.filter(|repo| repo.dir().is_ok());
    let folder = match (chosen, repo) {
        (Some(path), _) => Artifacts::at(path),
        (None, Some(repo)) => Artifacts::in_repo(&repo, USUAL),
        (None, None) => Artifacts::in_repo(&Repo::open_unlisted(".".as_ref())?, USUAL),
    };
    let folder = folder
        .map_err(|error| error.help("name a folder that you can write to with `--artifacts`"))?;
    REPORTS.iter().for_each(|(name, _)| folder.forget(name));
    Ok(folder)
}

/// Saves the report beside its evidence.
pub fn publish(report: &Report, folder: &Artifacts) -> Result<()> {
    REPORTS.iter().try_for_each(|&(name, format)| {
        folder.save(name, output::render(report, format)?).map(drop)
    })
}
