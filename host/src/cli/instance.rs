//! `a0kit up`, `down`, `enable` and `disable`: the A0 that stays for a repository.

use std::path::PathBuf;

use super::flags;
use crate::check::{Checker, Options};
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
    /// Refuse to run the `build` of a `--with` plugin on this machine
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
    engine: flags::Engine,
}

impl Up {
    pub(super) async fn run(self) -> Result<Exit> {
        let boot = BootOptions::from(self.boot);
        if boot.images.len() > 1 {
            return Err(Error::usage("`up` boots one image").help("give `--image` once"));
        }
        let mut rules = Options::default();
        rules.bundles.locked = self.locked;
        let subject = Checker::new(rules)?.open(&self.path).await?;
        let dependencies = Dependency::all(&boot.with, flags::host_code(self.no_host_code)).await?;
        let (mut pool, progress) = (Pool::new(boot.engine, Some(&self.path))?, Progress::default());
        let chosen = boot.images.first().map(String::as_str);
        let image = pool.image(chosen, &subject, boot.pull, &progress).await?;
        let case = self.case.map(|name| Case::named(subject.repo(), &name)).transpose()?;
        let needs =
            Requirements::new(&subject, &dependencies, &boot)?.for_case(&case.unwrap_or_default());
        let environment = pool.acquire(&image, &needs, &progress).await?;
        output::print(&directions(&environment, subject.repo()))?;
        Ok(Exit::Pass)
    }
}

fn directions(environment: &Environment, repo: &Repo) -> String {
    let mut text = match environment.instance.as_ref().is_some_and(|instance| instance.is_relayed())
    {
        true => "A0 is up. It has no published port, so only a0kit's commands reach it.\n".into(),
        false => format!("A0 is up at {}\n", environment.client.url()),
    };
    if let Some(login) = environment.client.credentials() {
        // The one that a0kit made up opens only this A0, and is of no use unless it is shown.
        let variables = repo.config().e2e_pod_env.as_ref();
        let password = match variables.is_some_and(|it| it.0.contains_key("AUTH_PASSWORD")) {
            true => "that `e2e_pod_env` sets",
            false => &login.password,
        };
        text += &format!("Log in as {} with the password {password}\n", login.username);
    }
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
