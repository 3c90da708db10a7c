//! Runs a repository's pytest files in A0's own interpreter, with the plugin installed.

mod archive;
mod session;
mod wheels;

use std::path::Path;
use std::sync::Arc;

use self::session::{Session, Show, Tested};
use super::installation::{self, Installation};
use super::{BootOptions, Dependency, Environment, Pool, Progress, Requirements};
use crate::a0::Instance;
use crate::check::Subject;
use crate::container::Network;
use crate::error::{Context, Error, Exit, Help, Result};
use crate::package::{Package, build};
use crate::report::Status;
use crate::util::digest::Digest;
use crate::util::interrupt::Interrupt;

pub(crate) struct Pytest<'a> {
    pub path: &'a Path,
    pub subject: Subject,
    pub dependencies: &'a [Dependency],
    pub boot: &'a BootOptions,
    /// For pytest.
    pub arguments: &'a [String],
    pub show: Show,
    pub progress: Progress,
}

/// An A0, and all that is to go into it.
struct Prepared {
    environment: Environment,
    instance: Arc<Instance>,
    is_kept: bool,
    /// Whether `a0kit install` has put the plugin in.
    was_installed: bool,
    package: Package,
    archive: Vec<u8>,
}

impl Pytest<'_> {
    pub(crate) async fn run(mut self, interrupt: &Interrupt) -> Result<Tested> {
        // No rule runs, so A0 need not be set up for one.
        self.subject.rules.clear();
        let sources = installation::sources(self.subject.repo())?;
        match interrupt.cancellable(build::run(self.subject.repo())).await? {
            build::Outcome::NothingToBuild => {}
            build::Outcome::Built(repo) => {
                self.subject.view = self.subject.view.with_repo(Arc::from(repo));
            }
            build::Outcome::Failed(error) => return Ok(Tested::plugins_fault(error)),
        }
        let prepared = interrupt.cancellable(Box::pin(self.prepare(sources))).await?;
        let (container, repo) = (prepared.instance.container(), self.subject.repo());
        let session = Session { container, repo, plugin: &prepared.package.name, show: self.show };
        let tested = interrupt.cancellable(self.test(&prepared, &session)).await;
        // The verdict stands either way.
        if let Err(error) = prepared.clean_up(&session).await {
            tracing::warn!("{error}");
        }
        tested
    }

    async fn prepare(&self, sources: Option<Digest>) -> Result<Prepared> {
        let repo = self.subject.repo();
        let package = Package::of(repo)?;
        let archive = archive::of(repo, &wheels::all().await?)?;
        let kept = self.kept().await?;
        let is_kept = kept.is_some();
        let environment = match kept {
            Some(kept) => kept,
            None => self.fresh().await?,
        };
        environment.require_ready_for(repo)?;
        let was_installed = environment.is_installed(&package.name).await?;
        if let Some(last) = Installation::last(&environment).await?.filter(|_| was_installed) {
            last.require_current(package.digest, sources)?;
        }
        let instance = environment.instance.clone().ok_or("it has no container");
        let instance = instance.or_no_verdict(|| "cannot run pytest in this A0")?;
        Ok(Prepared { environment, instance, is_kept, was_installed, package, archive })
    }

    /// The A0 that stays for this repository, unless a flag asks for what it is not.
    async fn kept(&self) -> Result<Option<Environment>> {
        let mut pool = Pool::new(self.boot.engine, Some(self.path))?;
        let Some(kept) = pool.running().await? else { return Ok(None) };
        let Some(instance) = &kept.instance else { return Ok(None) };
        let BootOptions { images, pull, network, .. } = self.boot;
        let image = match images.first() {
            Some(name) => &pool.image(Some(name), &self.subject, *pull, &self.progress).await?,
            None => instance.image(),
        };
        let fits = image.id == instance.image().id
            && [Network::default(), instance.network()].contains(network)
            && self.dependencies.iter().all(|it| kept.baseline().lists(&it.package.name));
        self.progress.note(match fits {
            true => "using the A0 that is running for this repository",
            false => {
                "booting another A0, as the running one has another image, network or `--with`"
            }
        });
        Ok(fits.then_some(kept))
    }

    async fn fresh(&self) -> Result<Environment> {
        let (mut pool, chosen) = (Pool::new(self.boot.engine, None)?, self.boot.images.first());
        let needs = Requirements::new(&self.subject, self.dependencies, self.boot)?;
        let image =
            pool.image(chosen.map(String::as_str), &self.subject, self.boot.pull, &self.progress);
        let image = image.await?;
        pool.acquire(&image, &needs, &self.progress).await
    }

    async fn test(&self, prepared: &Prepared, session: &Session<'_>) -> Result<Tested> {
        let Prepared { environment, instance, package, .. } = prepared;
        let failed_before = environment.failed_connections().await?;
        let refusal = match prepared.was_installed {
            true => None,
            false => self.install(environment, package).await?,
        };
        let lacks_download = environment.failed_connections().await? > failed_before;
        let mut tested = match refusal {
            Some(error) => Tested::plugins_fault(error),
            None => {
                session.add_files(prepared.archive.clone()).await?;
                session.run(self.arguments).await?
            }
        };
        if tested.exit == Exit::Fail {
            instance.check_room().await?;
            if lacks_download
                && (tested.output.is_empty() || tested.output.contains("No module named"))
            {
                let error = Error::no_verdict("A0 is offline, and the plugin needs a download");
                let detail = tested.error.and_then(|refused| refused.detail.clone());
                let error = detail.into_iter().fold(error, Error::detail);
                (tested.exit, tested.error) =
                    (error.exit(), Some(error.help("run it with a network")));
            }
        }
        Ok(tested)
    }

    /// Gives A0's refusal.
    async fn install(&self, environment: &Environment, package: &Package) -> Result<Option<Error>> {
        let task = self.progress.task("install");
        let client = environment.client.with_time_limit(self.subject.repo().limits().hook_time());
        let Err(refusal) = client.install(&package.name, &package.zip).await? else {
            task.finish(Status::Pass);
            return Ok(None);
        };
        let refusal = environment.with_hook_exit(refusal, &package.name).await;
        let error = Error::no_verdict("A0 refused to install the plugin").detail(refusal.message);
        Ok(Some(error.help("fix the error that A0 reported; `a0kit run` says more")))
    }
}

impl Prepared {
    async fn clean_up(&self, session: &Session<'_>) -> Result<()> {
        if !self.is_kept {
            return self.instance.container().remove().await;
        }
        session.remove_files().await?;
        if self.was_installed || !self.environment.is_installed(&self.package.name).await? {
            return Ok(());
        }
        let removed = self.environment.client.uninstall(&self.package.name).await?;
        removed.or_no_verdict(|| "the plugin stays in the running A0").help("run `a0kit up`")
    }
}
