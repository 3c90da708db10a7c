//! `a0kit up`, `down`, `enable` and `disable`: the A0 that stays for a repository.

use std::path::{Path, PathBuf};

use super::flags;
use crate::check::{Checker, Options, Subject};
use crate::error::{Context, Error, Exit, Help, Result};
use crate::output;
use crate::package::Package;
use crate::repo::Repo;
use crate::run::{BootOptions, Case, Dependency, Environment, Pool, Progress, Requirements};
use crate::util::console;

#[derive(clap::Args)]
pub(super) struct Up {
    /// The plugin's repository
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Boot with the variables that this case of `tests/e2e/cases.yaml` sets
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    #[command(flatten)]
    setup: Setup,
}

/// The flags of a command that boots one A0 and runs no rule.
#[derive(clap::Args)]
pub(super) struct Setup {
    /// Refuse to run any `build` on this machine
    #[arg(long)]
    no_host_code: bool,
    /// Fail unless `a0kit.lock` pins every bundle in use
    #[arg(long)]
    locked: bool,
    #[command(flatten)]
    boot: flags::Booting,
}

/// The A0 that `up` left running.
#[derive(clap::Args)]
pub(super) struct Kept {
    /// The plugin's repository
    #[arg(default_value = ".")]
    pub path: PathBuf,
    #[command(flatten)]
    pub engine: flags::Engine,
}

impl Setup {
    /// The repository, the `--with` plugins, and how `command` is to boot A0.
    pub(super) async fn open(
        self,
        command: &str,
        path: &Path,
    ) -> Result<(Subject, Vec<Dependency>, BootOptions)> {
        let (boot, host_code) = (BootOptions::from(self.boot), flags::host_code(self.no_host_code));
        if boot.images.len() > 1 {
            let message = format!("`{command}` boots one image");
            return Err(Error::usage(message).help("give `--image` once"));
        }
        let mut rules = Options { host_code, ..Options::default() };
        rules.bundles.locked = self.locked;
        let subject = Checker::new(rules)?.open(path).await?;
        Ok((subject, Dependency::all(&boot.with, host_code).await?, boot))
    }
}

impl Up {
    pub(super) async fn run(self) -> Result<Exit> {
        let (subject, dependencies, boot) = self.setup.open("up", &self.path).await?;
        let (mut pool, progress) = (Pool::new(boot.engine, Some(&self.path))?, Progress::default());
        let chosen = boot.images.first().map(String::as_str);
        let image = pool.image(chosen, &subject, boot.pull, &progress).await?;
        let case = self.case.map(|name| Case::named(subject.repo(), &name)).transpose()?;
        let needs =
            Requirements::new(&subject, &dependencies, &boot)?.for_case(&case.unwrap_or_default());
        let environment = pool.acquire(&image, &needs, &progress).await?;
        output::print(&directions(&environment))?;
        Ok(Exit::Pass)
    }
}

fn directions(environment: &Environment) -> String {
    let mut text = match environment.instance.as_ref().is_some_and(|instance| instance.is_relayed())
    {
        true => "A0 is up. It has no published port, so only a0kit's commands reach it.\n".into(),
        false => format!("A0 is up at {}\n", environment.client.url()),
    };
    text.extend(environment.login().map(|line| line + "\n"));
    if environment.has_model {
        text += "Its models are scripted, so the agent answers every message with `Done.`\n";
    }
    text + "`a0kit install` puts the plugin in, and `a0kit down` removes A0.\n"
}

impl Kept {
    pub(super) fn pool(&self) -> Result<Pool> {
        Pool::new(self.engine.engine, Some(&self.path))
    }

    pub(super) async fn down(self) -> Result<Exit> {
        console::note(if self.pool()?.remove_kept().await? {
            "A0 is removed"
        } else {
            "no A0 was running"
        });
        Ok(Exit::Pass)
    }

    pub(super) async fn set_enabled(self, enabled: bool) -> Result<Exit> {
        let name = Package::name_of(&Repo::open(&self.path)?);
        let toggled =
            self.pool()?.require_running().await?.client.set_enabled(&name, enabled).await?;
        toggled
            .or_usage(|| "cannot switch the plugin on or off")
            .help("run `a0kit install` first")?;
        console::note(&format!("`{name}` is {}", if enabled { "enabled" } else { "disabled" }));
        Ok(Exit::Pass)
    }
}
