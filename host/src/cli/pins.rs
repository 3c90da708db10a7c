//! `a0kit bundle diff`, `pin` and `update`: the commands that move a repository between bundles.

use std::path::PathBuf;

use serde_json::json;

use super::bundle_flags::{Data, Trust};
use crate::bundle::{ImagePin, Loaded, Lock, Pin, Update as Found, rule_changes};
use crate::check::{Checker, Options};
use crate::container::{Content, Engine, EngineKind, Pull};
use crate::error::{Context, Error, Result};
use crate::output::{self, bundle as show};
use crate::repo::Repo;
use crate::rule::{Grant, Profile};
use crate::util::console;
use crate::util::digest::Digest;
use crate::util::escape::plain;

#[derive(clap::Args)]
pub(super) struct Diff {
    /// A file, a folder, an OCI reference or `builtin`
    old: String,
    /// The bundle to compare it with
    new: String,
    /// Check these plugins with both bundles
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Check them with this profile in place of their own
    #[arg(long, ignore_case = true)]
    profile: Option<Profile>,
    /// How to print the differences
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Data,
    #[command(flatten)]
    trust: Trust,
}

#[derive(clap::Args)]
pub(super) struct PinArgs {
    /// Files, OCI references or `builtin`. The other bundles in use are pinned too
    #[arg(value_name = "REF")]
    references: Vec<String>,
    /// Give their hooks this permission
    #[arg(long = "grant", value_name = "GRANT", value_delimiter = ',', ignore_case = true)]
    grants: Vec<Grant>,
    /// Pin this A0 image to the digest that it has in the container engine
    #[arg(long, value_name = "IMAGE")]
    image: Option<String>,
    /// When to pull that image first
    #[arg(long, value_enum, default_value_t, requires = "image")]
    pull: Pull,
    /// The container engine to ask
    #[arg(long, env = "A0KIT_ENGINE")]
    engine: Option<EngineKind>,
    /// Drop the pin of the bundle with this name
    #[arg(long, value_name = "NAME")]
    remove: Vec<String>,
    /// The plugin's repository
    #[arg(long, short = 'C', value_name = "DIR", default_value = ".")]
    dir: PathBuf,
    #[command(flatten)]
    trust: Trust,
}

#[derive(clap::Args)]
pub(super) struct Update {
    /// The plugin's repository
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Also move to a new major version, whose rules may fail a plugin that passes now
    #[arg(long)]
    major: bool,
    /// Show what would change, and leave the lock as it is
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    trust: Trust,
}

impl Diff {
    pub(super) async fn run(self) -> Result<()> {
        let checker = Checker::new(Options { profile: self.profile, ..self.trust.options() })?;
        let old = self.trust.fetch(&checker, &self.old).await?;
        let new = self.trust.fetch(&checker, &self.new).await?;
        output::print(&diff(&checker, &old, &new, &self.paths, self.format).await?)
    }
}

impl PinArgs {
    pub(super) async fn run(self) -> Result<()> {
        let repo = Repo::open_unlisted(&self.dir)?;
        let mut lock = Lock::read(&repo)?.unwrap_or_default();
        if let Some(name) = self.remove.iter().find(|name| lock.pin_named(name).is_none()) {
            return Err(Error::usage(format!("the lock pins no bundle called `{name}`"))
                .help("give the `name` that `a0kit.lock` has for it"));
        }
        lock.bundles.retain(|pin| !self.remove.contains(&pin.name));
        let loader = &Checker::new(self.trust.options())?.loader;
        let bundles = loader.pin(&repo, &mut lock, &self.references, &self.grants).await?;
        if let Some(reference) = self.image {
            let engine =
                Engine::connect_preferring(self.engine, &[Content::Image(&reference)]).await?;
            let image = engine.image(&reference, self.pull, &|_| ()).await?;
            let digest = engine.portable_digest(&image).await?;
            let digest = digest.parse::<Digest>().or_no_verdict(|| "the image cannot be pinned")?;
            output::print(&format!("pinned {reference} {digest}\n"))?;
            lock.image = Some(ImagePin { reference, digest });
        }
        lock.write(&repo)?;
        for Loaded { bundle, grants, source, .. } in &bundles {
            output::print(&format!("pinned {} {}\n", bundle.title(), bundle.digest))?;
            let withheld = show::grants(&(&bundle.manifest.requested_grants() - grants));
            if !withheld.is_empty() {
                console::note(&format!(
                    "its hooks ask for more; to allow that, run `a0kit bundle pin {source} --grant {withheld}`"
                ));
            }
        }
        Ok(())
    }
}

impl Update {
    pub(super) async fn run(self) -> Result<()> {
        let repo = Repo::open_unlisted(&self.path)?;
        let pinned = Lock::read(&repo)?.ok_or_else(|| {
            Error::usage("there is no `a0kit.lock` to update")
                .help("make one with `a0kit bundle pin`")
        })?;
        let checker = Checker::new(self.trust.options())?;
        let mut lock = pinned.clone();
        for pin in &pinned.bundles {
            let Pin { name, version, .. } = pin;
            let found = checker.loader.update(&repo, pin, self.major).await?;
            output::print(&match &found {
                None if self.major => plain(&format!("{name} {version} is the newest\n")),
                None => plain(&format!(
                    "{name} {version} is the newest of its major version; `--major` looks for a later one\n"
                )),
                Some(Found { old: None, new }) => plain(&format!(
                    "{name} {version} -> {}; the old file is gone, so they cannot be compared\n",
                    new.bundle.title()
                )),
                Some(Found { old: Some(old), new }) => {
                    diff(&checker, old, new, std::slice::from_ref(&self.path), Data::Human).await?
                }
            })?;
            found.into_iter().for_each(|found| lock.set(Pin::of(&found.new)));
        }
        if lock != pinned && !self.dry_run {
            checker.loader.prove(&repo, &lock).await?;
            lock.write(&repo)?;
            console::note("wrote a0kit.lock");
        }
        Ok(())
    }
}

async fn diff(
    checker: &Checker,
    old: &Loaded,
    new: &Loaded,
    paths: &[PathBuf],
    format: Data,
) -> Result<String> {
    let rules = rule_changes(&old.bundle, &new.bundle);
    let mut plugins = Vec::new();
    for path in paths {
        plugins.push(checker.compare(path, old, new).await?);
    }
    let side = |Loaded { bundle, .. }: &Loaded| json!({ "name": bundle.manifest.name, "version": bundle.manifest.version, "digest": bundle.digest });
    Ok(match format {
        Data::Human => show::diff(&old.bundle, &new.bundle, &rules, &plugins),
        Data::Json => format!(
            "{:#}\n",
            json!({ "format": 1, "old": side(old), "new": side(new), "rules": rules, "plugins": plugins })
        ),
    })
}
