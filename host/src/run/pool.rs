//! Hands out an A0 at its baseline: a fresh one, one that is proved restored, or the one at `--url`.

use std::collections::BTreeSet;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::attached::Attached;
use super::images::{self, Images};
use super::{Environment, Progress, Requirements};
use crate::a0::{Instance, Kept, Recreated};
use crate::check::Subject;
use crate::container::{Container, Content, Engine, EngineKind, Image, Pull};
use crate::error::{Context, Error, Help, Result};
use crate::report::Status;
use crate::util::digest::Digest;

#[derive(Default)]
pub(crate) struct Pool {
    engine_kind: Option<EngineKind>,
    engine: Option<Engine>,
    images: Images,
    /// The key under which A0 outlives this process.
    kept_as: Option<String>,
    /// The A0 in a container, once there is one.
    current: Option<Environment>,
    /// The repositories whose plugins this process has had in it.
    used_by: BTreeSet<PathBuf>,
    /// Whether its process has been found clean, and has had no plugin since.
    is_process_clean: bool,
    pub(super) attached: Attached,
    /// The log of a container that [`Self::recreate`] has removed.
    pub(super) earlier_log: String,
}

impl Pool {
    /// With `kept_for`, A0 stays for later commands on that repository.
    pub(crate) fn new(engine_kind: Option<EngineKind>, kept_for: Option<&Path>) -> Result<Self> {
        let key = |path: &Path| {
            let exact =
                path.canonicalize().or_usage(|| format!("cannot open `{}`", path.display()));
            exact.map(|exact| Digest::of(exact.as_os_str().as_bytes()).hex())
        };
        Ok(Self { engine_kind, kept_as: kept_for.map(key).transpose()?, ..Self::default() })
    }

    pub(crate) async fn engine(&mut self) -> Result<Engine> {
        self.engine_with(&[]).await
    }

    /// The first call chooses: the engine that has the kept A0, or else one of these images.
    async fn engine_with(&mut self, images: &[String]) -> Result<Engine> {
        if let Some(engine) = &self.engine {
            return Ok(engine.clone());
        }
        let kept = self.kept_as.as_deref().map(Content::Kept);
        let images = images.iter().map(|name| Content::Image(name));
        let preferred: Vec<_> = kept.into_iter().chain(images).collect();
        let engine = Engine::connect_preferring(self.engine_kind, &preferred).await?;
        Ok(self.engine.insert(engine).clone())
    }

    /// The image that `chosen` names, or else the one that the repository wants.
    pub(crate) async fn image(
        &mut self,
        chosen: Option<&str>,
        subject: &Subject,
        pull: Pull,
        progress: &Progress,
    ) -> Result<Image> {
        let engine = self.engine_with(&images::names(chosen, subject)).await?;
        self.images.find(&engine, chosen, subject, pull, progress).await
    }

    /// An A0 in a container, at its baseline.
    pub(crate) async fn acquire(
        &mut self,
        image: &Image,
        needs: &Requirements<'_>,
        progress: &Progress,
    ) -> Result<Environment> {
        let environment = match self.restore(image, needs, progress).await? {
            Some(restored) => restored,
            None => self.replace(image, needs, progress).await?,
        };
        self.used_by.insert(needs.repo.clone());
        Ok(environment)
    }

    /// The A0 that is running, if it fits and can be brought back to its baseline.
    async fn restore(
        &mut self,
        image: &Image,
        needs: &Requirements<'_>,
        progress: &Progress,
    ) -> Result<Option<Environment>> {
        let is_process_clean = std::mem::take(&mut self.is_process_clean);
        if let Some(error) = self.resume().await? {
            progress.note(&format!("booting a fresh A0, as the kept one is broken: {error}"));
            return self.remove_kept().await.map(|_| None);
        }
        let Some(running) = self.current.clone().filter(|it| it.fits(image, needs)) else {
            return Ok(None);
        };
        let task = progress.task("restore A0");
        let difference = running.restore(is_process_clean).await;
        if let Some(why) = difference.unwrap_or_else(|it| Some(it.to_string())) {
            progress.note(&format!("booting a fresh A0, as this one is not clean: {why}"));
            return Ok(None);
        }
        task.finish(Status::Pass);
        Ok(Some(running))
    }

    /// Does now the slow part of the next restore, which changes nothing.
    pub(super) async fn compare_process(&mut self) {
        if let Some(running) = self.current.as_ref().filter(|_| !self.is_process_clean) {
            self.is_process_clean = matches!(running.leftover().await, Ok(None));
        }
    }

    /// Boots a new container in place of the one that is running.
    pub(crate) async fn replace(
        &mut self,
        image: &Image,
        needs: &Requirements<'_>,
        progress: &Progress,
    ) -> Result<Environment> {
        self.tear_down().await?;
        let engine = self.engine().await?;
        let task = progress.long_task(&format!("boot {}", image.reference));
        let instance = Instance::boot(&engine, image, &needs.boot, &|it| task.show(it)).await?;
        let environment = Environment::set_up(instance, needs, &|it| task.show(it)).await?;
        task.finish(Status::Pass);
        self.adopt(environment).await
    }

    /// Boots a new container that has only the user's folder of the one that is running.
    pub(super) async fn recreate(
        &mut self,
        old: &Instance,
        plugin: &str,
        progress: &Progress,
    ) -> Result<Recreated<Environment>> {
        self.earlier_log += &old.container().log().await?;
        let task = progress.long_task("boot a new container");
        let instance = match old.recreate(plugin, &|it| task.show(it)).await? {
            Recreated::Running(instance) => instance,
            Recreated::Crashed(crash) => return Ok(Recreated::Crashed(crash)),
        };
        // The automatic use compares the container with itself, to undo what it has saved.
        instance.container().take_snapshot().await?;
        self.adopt(Environment::resume(instance).await?).await.map(Recreated::Running)
    }

    async fn adopt(&mut self, environment: Environment) -> Result<Environment> {
        if let Some((instance, key)) = environment.instance.as_ref().zip(self.kept_as.as_ref()) {
            instance.keep(key).await?;
        }
        Ok(self.current.insert(environment).clone())
    }

    /// Takes over the A0 that `a0kit up` or `--keep` left running, or says how that one is broken.
    async fn resume(&mut self) -> Result<Option<Error>> {
        let (None, Some(key)) = (&self.current, self.kept_as.clone()) else { return Ok(None) };
        let resumed = match Instance::find_kept(&self.engine().await?, &key).await? {
            Kept::None => return Ok(None),
            Kept::Running(instance) => Environment::resume(*instance).await,
            Kept::Broken(error) => Err(error),
        };
        Ok(resumed.map(|environment| self.current = Some(environment)).err())
    }

    /// The kept A0, as it is.
    pub(super) async fn running(&mut self) -> Result<Option<Environment>> {
        self.resume().await?.map_or(Ok(()), Err).help("run `a0kit up` for a fresh one")?;
        Ok(self.current.clone())
    }

    pub(crate) async fn require_running(&mut self) -> Result<Environment> {
        self.running().await?.ok_or_else(|| {
            Error::usage("no A0 is running for this repository").help("run `a0kit up` first")
        })
    }

    /// Whether another plugin has been in this A0, and may have changed its process.
    pub(crate) fn is_shared(&self) -> bool {
        self.used_by.len() > 1
    }

    /// Removes A0's container, kept or not.
    pub(crate) async fn tear_down(&mut self) -> Result<()> {
        self.used_by.clear();
        match self.current.take().and_then(|environment| environment.instance) {
            Some(instance) => instance.container().remove().await,
            None => Ok(()),
        }
    }

    /// Removes the kept A0 without talking to it, and says whether there was one.
    pub(crate) async fn remove_kept(&mut self) -> Result<bool> {
        match self.kept_as.clone() {
            Some(key) => Container::remove_kept(&self.engine().await?, &key).await,
            None => Ok(false),
        }
    }

    /// Leaves nothing behind, but an A0 that is to be kept.
    pub(crate) async fn close(mut self) -> Result<()> {
        if self.kept_as.is_none() {
            self.tear_down().await?;
        }
        if let Some(kept) = &self.current {
            kept.require_network(&Progress::default()).await?;
        }
        self.attached.clean_up().await
    }
}
