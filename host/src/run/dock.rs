//! Finds the image, and hands out an A0 at its baseline: a fresh one, one that is proved restored,
//! or the one at `--url`.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::site::install_companion;
use super::{BootOptions, EngineOptions, Order, Progress, Site};
use crate::check::Subject;
use crate::container::{Client, Credentials, Engine, Image, Pull};
use crate::error::{Context, Error, Result};
use crate::report::Status;
use crate::util::digest::Digest;
use crate::wasm::live::Listed;

const UPSTREAM: &str = "docker.io/agent0ai/agent-zero:latest";

pub struct Dock {
    options: EngineOptions,
    engine: Option<Engine>,
    images: BTreeMap<String, Result<Image>>,
    /// The key under which A0 outlives this process.
    kept_as: Option<String>,
    site: Option<Site>,
    /// The plugins that this process has had in it.
    tenants: BTreeSet<PathBuf>,
    /// What a0kit put into somebody's A0, and must take out again.
    added: Vec<(Client, String)>,
}

impl Dock {
    /// With `kept_for`, A0 stays for later commands on that repository.
    pub fn new(options: &EngineOptions, kept_for: Option<&Path>) -> Result<Self> {
        let key = |path: &Path| {
            let exact =
                path.canonicalize().or_usage(|| format!("cannot open `{}`", path.display()))?;
            Ok::<_, Error>(Digest::of(exact.as_os_str().as_bytes()).hex())
        };
        let (engine, images, site, tenants, added) = Default::default();
        let kept_as = kept_for.map(key).transpose()?;
        Ok(Self { options: options.clone(), engine, images, kept_as, site, tenants, added })
    }

    pub async fn engine(&mut self) -> Result<Engine> {
        if let Some(engine) = &self.engine {
            return Ok(engine.clone());
        }
        Ok(self.engine.insert(Engine::connect(self.options.engine).await?).clone())
    }

    /// The image that `chosen` names, else the one that the repository wants.
    pub async fn image(
        &mut self,
        chosen: Option<&str>,
        subject: &Subject,
        pull: Pull,
        progress: &Progress,
    ) -> Result<Image> {
        let Some(pin) = subject.catalogue.image.as_ref().filter(|_| chosen.is_none()) else {
            return self.resolve(&Self::reference(chosen, subject), pull, progress).await;
        };
        // An image that was built here has no digest that an engine can look up.
        let at_hand = self.engine().await?.image(&pin.reference, Pull::Never, &drop).await;
        if let Some(image) = at_hand.ok().filter(|image| image.digest == pin.digest.to_string()) {
            return Ok(image);
        }
        let name = pin.reference.split('@').next().unwrap_or_default();
        let pinned = self.resolve(&format!("{name}@{}", pin.digest), pull, progress).await;
        pinned.map_err(|error| error.context("the image that `a0kit.lock` pins"))
    }

    /// The name of that image.
    pub fn reference(chosen: Option<&str>, subject: &Subject) -> String {
        (chosen.map(String::from))
            .or_else(|| Some(subject.catalogue.image.as_ref()?.reference.clone()))
            .or_else(|| subject.repo().config().a0_image.clone())
            .or_else(|| variable("A0KIT_DEFAULT_IMAGE"))
            .unwrap_or_else(|| UPSTREAM.into())
    }

    /// The images that the user chose; a single none leaves the choice to each repository.
    pub fn choices(options: &BootOptions) -> Vec<Option<String>> {
        match options.images.as_slice() {
            [] => vec![variable("A0_IMAGE")],
            images => images.iter().cloned().map(Some).collect(),
        }
    }

    async fn resolve(&mut self, reference: &str, pull: Pull, progress: &Progress) -> Result<Image> {
        if let Some(known) = self.images.get(reference) {
            return known.clone();
        }
        let (engine, step) = (self.engine().await?, progress.step(&format!("find {reference}")));
        let image = engine.image(reference, pull, &|news| step.tell(news)).await;
        self.images.entry(reference.into()).or_insert(image).clone()
    }

    /// The A0 that `a0kit up` or `--keep` left running, as it is.
    async fn kept(&mut self) -> Result<Option<Site>> {
        if let (None, Some(key)) = (&self.site, self.kept_as.clone())
            && let Some(instance) = self.engine().await?.find(&key).await?
        {
            self.site = Some(Site::resume(instance).await?);
        }
        Ok(self.site.clone())
    }

    pub async fn demand_kept(&mut self) -> Result<Site> {
        self.kept().await?.ok_or_else(|| {
            Error::usage("no A0 is running for this repository").help("run `a0kit up` first")
        })
    }

    /// An A0 in a container, at its baseline.
    pub async fn site(&mut self, order: &Order<'_>, progress: &Progress) -> Result<Site> {
        let image =
            order.image.as_ref().ok_or_else(|| Error::no_verdict("there is no image to boot"))?;
        if let Some(site) = self.kept().await?.filter(|site| site.fits(order)) {
            let step = progress.step("restore A0");
            if site.restore().await.unwrap_or(false) {
                step.finish(Status::Pass);
                self.tenants.insert(order.repo.clone());
                return Ok(site);
            }
        }
        self.scrap().await?;
        let (engine, step) =
            (self.engine().await?, progress.long_step(&format!("boot {}", image.reference)));
        let instance = engine.boot(image, &order.boot, &|news| step.tell(news)).await?;
        let site = Site::furnish(instance, order).await?;
        if let Some((instance, key)) = site.instance.as_ref().zip(self.kept_as.as_ref()) {
            instance.keep(key).await?;
        }
        step.finish(Status::Pass);
        self.tenants.insert(order.repo.clone());
        Ok(self.site.insert(site).clone())
    }

    /// Somebody's A0, with the companions that it lacks. [`Self::release`] takes them out again.
    pub async fn attach(&mut self, url: &str, order: &Order<'_>) -> Result<Site> {
        let login = variable("A0_USERNAME").zip(variable("A0_PASSWORD"));
        let login = login.map(|(username, password)| Credentials { username, password });
        let client = Client::attach(url, login).await?;
        let present = Listed::all(&client).await?;
        let has = |name: &str| present.iter().any(|plugin| plugin.name == name);
        if has(&order.plugin) {
            let message = format!("`{}` is already installed at {}", order.plugin, client.url());
            return Err(Error::usage(message)
                .help("a0kit would have to delete it; remove it there, or run without `--url`"));
        }
        for package in order.packages().filter(|package| !has(&package.name)) {
            self.added.push((client.clone(), package.name.clone()));
            install_companion(&client, package).await?;
        }
        self.added.push((client.clone(), order.plugin.clone()));
        Site::attached(client).await
    }

    /// Whether another plugin has been in this A0, whose process may still bear its marks.
    pub fn is_shared(&self) -> bool {
        self.tenants.len() > 1
    }

    /// Removes A0's container, kept or not.
    pub async fn scrap(&mut self) -> Result<()> {
        self.tenants.clear();
        match self.site.take().and_then(|site| site.instance) {
            Some(instance) => instance.remove().await,
            None => Ok(()),
        }
    }

    /// Removes the kept A0 without talking to it, and says whether there was one.
    pub async fn down(&mut self) -> Result<bool> {
        match self.kept_as.clone() {
            Some(key) => self.engine().await?.discard(&key).await,
            None => Ok(false),
        }
    }

    /// Takes out of somebody's A0 what a0kit put in.
    pub async fn release(&mut self) -> Result<()> {
        let mut released = Ok(());
        while let Some((client, name)) = self.added.pop() {
            let removing = async {
                if Listed::all(&client).await?.iter().any(|plugin| plugin.name == name) {
                    client.uninstall(&name).await?.map_err(|it| Error::no_verdict(it.message))?;
                }
                Ok::<_, Error>(())
            };
            released = released.and(removing.await.map_err(|cause| {
                Error::no_verdict(format!("`{name}` may still be installed at {}", client.url()))
                    .detail(cause.to_string())
                    .help(format!("delete `/a0/usr/plugins/{name}` there"))
            }));
        }
        released
    }

    /// Leaves nothing behind, but an A0 that is to be kept.
    pub async fn close(mut self) -> Result<()> {
        if self.kept_as.is_none() {
            self.scrap().await?;
        }
        self.release().await
    }
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}
