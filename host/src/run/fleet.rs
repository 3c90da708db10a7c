//! The whole run, for each plugin on each image.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use futures_util::future::{join_all, try_join_all};

use super::backlog::Backlog;
use super::plugin::{PluginOutcome, PluginRun};
use super::{Dependency, EvidenceFolder, Options, Pool, Progress, Save};
use crate::check::Checker;
use crate::container::Network;
use crate::error::{Error, Kind, Result};
use crate::report::{Report, Request};
use crate::util::interrupt::Interrupt;

/// Keeps A0 from one plugin to the next, and from one call of [`Self::run`] to the next.
pub(crate) struct Fleet {
    checker: Arc<Checker>,
    options: Options,
    /// One for each job.
    pools: Vec<Pool>,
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
        if options.jobs.get() > 1 && options.boot.network == Network::Host {
            return Err(Error::usage("on the host's network, only one A0 can run at a time")
                .help("drop `--jobs`, or choose another `--network`"));
        }
        let kept_for = paths.first().filter(|_| options.keep).map(PathBuf::as_path);
        let pools = (0..options.jobs.get()).map(|_| Pool::new(options.boot.engine, kept_for));
        let (pools, (progress, backlogs)) = (pools.collect::<Result<_>>()?, Default::default());
        Ok(Self { checker, options, pools, progress, backlogs })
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
        let Self { checker, options, pools, progress, backlogs } = self;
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

        let work = images.iter().flat_map(|&image| paths.iter().map(move |path| (path, image)));
        let key = |(path, image): (&PathBuf, Option<&str>)| (path.clone(), image.map(String::from));
        for item in work.clone().filter(|_| options.watch) {
            backlogs.entry(key(item)).or_default();
        }
        let runs = work.zip(1..).map(|((path, image), number)| {
            let backlog = backlogs.get(&key((path, image)));
            let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
            let (artifacts, progress) = match is_single {
                true => (evidence.artifacts.clone(), progress.clone()),
                false => {
                    (evidence.artifacts.nested(&format!("{number}-{name}"))?, progress.about(&name))
                }
            };
            Ok(PluginRun {
                checker,
                options,
                path,
                image,
                dependencies,
                artifacts,
                progress,
                backlog,
            })
        });
        let outcomes = run_all(runs, pools, interrupt).await?;

        let mut report = Report::new(request);
        for outcome in outcomes {
            match outcome.report.error {
                Some(error) if is_single && error.kind == Kind::Usage => return Err(error),
                _ => report.add(outcome.report, outcome.bundles),
            }
        }
        Ok((report, evidence))
    }

    /// Uses the time until the next run to shorten it.
    pub(crate) async fn get_ready(&mut self) {
        join_all(self.pools.iter_mut().map(Pool::compare_process)).await;
    }

    /// Removes the containers, unless they are to be kept.
    pub(crate) async fn close(self) -> Result<()> {
        join_all(self.pools.into_iter().map(Pool::close)).await.into_iter().collect()
    }
}

/// Each pool takes the next run as soon as it is free. The outcomes are in the order of the runs.
async fn run_all<'a>(
    runs: impl Iterator<Item = Result<PluginRun<'a>>>,
    pools: &mut [Pool],
    interrupt: &Interrupt,
) -> Result<Vec<PluginOutcome>> {
    let (queue, outcomes) = (RefCell::new(runs.enumerate()), RefCell::new(BTreeMap::new()));
    let next = || queue.borrow_mut().next();
    let jobs = pools.iter_mut().map(async |pool| {
        while let Some((position, run)) = next() {
            let outcome = run?.run(pool, interrupt).await;
            outcomes.borrow_mut().insert(position, outcome);
        }
        Ok::<_, Error>(())
    });
    try_join_all(jobs).await?;
    Ok(outcomes.into_inner().into_values().collect())
}
