//! The whole run, for each plugin on each image.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::backlog::Backlog;
use super::plugin::PluginRun;
use super::{Dependency, EvidenceFolder, Options, Pool, Progress, Save};
use crate::check::Checker;
use crate::error::{Error, Kind, Result};
use crate::report::{Report, Request};
use crate::util::interrupt::Interrupt;

/// Keeps A0 from one plugin to the next, and from one call of [`Self::run`] to the next.
pub(crate) struct Fleet {
    checker: Arc<Checker>,
    options: Options,
    pool: Pool,
    progress: Progress,
    /// Under `--watch`, for each plugin and image.
    backlogs: BTreeMap<(PathBuf, Option<String>), Backlog>,
}

impl Fleet {
    pub(crate) fn new(checker: Arc<Checker>, options: Options, paths: &[PathBuf]) -> Result<Self> {
        if options.keep && (paths.len() != 1 || options.boot.images.len() > 1) {
            return Err(Error::usage("`--keep` keeps one A0, for one plugin")
                .help("give one plugin and one image, or drop the flag"));
        }
        let kept_for = paths.first().filter(|_| options.keep).map(PathBuf::as_path);
        let pool = Pool::new(options.boot.engine, kept_for)?;
        Ok(Self {
            checker,
            options,
            pool,
            progress: Progress::default(),
            backlogs: BTreeMap::new(),
        })
    }

    /// Tells the next run what has changed.
    pub(crate) fn note(&mut self, Save { repo, files }: &Save) {
        if self.options.boot.with.contains(repo) {
            self.backlogs.clear();
        }
        let own = self.backlogs.iter().filter(|((path, _), _)| path == repo);
        own.for_each(|(_, backlog)| backlog.add(files));
    }

    /// With one plugin and one image, a wrong configuration is an error. With more, it is that
    /// plugin's verdict.
    pub(crate) async fn run(
        &mut self,
        paths: &[PathBuf],
        request: Request,
        interrupt: &Interrupt,
    ) -> Result<(Report, EvidenceFolder)> {
        let Self { checker, options, pool, progress, backlogs } = self;
        let images: Vec<_> = match &options.boot.images[..] {
            [] => vec![None],
            images => images.iter().map(|image| Some(image.as_str())).collect(),
        };
        let is_single = paths.len() == 1 && images.len() == 1 && request.shard.is_none();
        let only = paths.first().filter(|_| is_single).map(PathBuf::as_path);
        let evidence = EvidenceFolder::claim(options.case.artifacts.as_deref(), only);
        let evidence = interrupt.cancellable(evidence).await?;
        let dependencies = Dependency::all(&options.boot.with, checker.options.host_code);
        let dependencies = &interrupt.cancellable(dependencies).await?;

        let mut report = Report::new(request);
        let work = images.iter().flat_map(|&image| paths.iter().map(move |path| (path, image)));
        for (number, (path, image)) in (1..).zip(work) {
            let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
            let (artifacts, progress) = match is_single {
                true => (evidence.artifacts.clone(), progress.clone()),
                false => {
                    (evidence.artifacts.nested(&format!("{number}-{name}"))?, progress.about(&name))
                }
            };
            let key = (path.clone(), image.map(String::from));
            let backlog = options.watch.then_some(&*backlogs.entry(key).or_default());
            let run = PluginRun {
                checker,
                options,
                path,
                image,
                dependencies,
                artifacts,
                progress,
                backlog,
            };
            let outcome = run.run(pool, interrupt).await;
            match outcome.report.error {
                Some(error) if is_single && error.kind == Kind::Usage => return Err(error),
                _ => report.add(outcome.report, outcome.bundles),
            }
        }
        Ok((report, evidence))
    }

    /// Removes the container, unless it is to be kept.
    pub(crate) async fn close(self) -> Result<()> {
        self.pool.close().await
    }
}
