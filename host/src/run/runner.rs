//! The whole run, for each plugin on each image.

use std::path::PathBuf;
use std::sync::Arc;

use super::job::Job;
use super::{Companion, Dock, EvidenceFolder, Progress, RunOptions};
use crate::check::Checker;
use crate::error::{Error, Kind, Result};
use crate::report::{Report, Request};
use crate::util::interrupt::Interrupt;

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

    /// Judges each plugin on each image. With one plugin and one image, a
    /// wrong configuration is an error; with more it is that plugin's verdict.
    pub async fn run(
        &mut self,
        paths: &[PathBuf],
        request: Request,
        interrupt: &Interrupt,
    ) -> Result<(Report, EvidenceFolder)> {
        let images = Dock::choices(&self.options.boot);
        let is_single = paths.len() == 1 && images.len() == 1 && request.shard.is_none();
        let only = paths.first().filter(|_| is_single).map(PathBuf::as_path);
        let claim = EvidenceFolder::claim(self.options.trial.artifacts.as_deref(), only);
        let evidence = interrupt.cuts(claim).await?;
        let folder = &evidence.artifacts;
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
        Ok((report, evidence))
    }

    /// Removes the container, unless it is to be kept.
    pub async fn close(self) -> Result<()> {
        self.dock.close().await
    }
}
