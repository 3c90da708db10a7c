//! Flags that several commands share, and the plain options that they stand for.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use crate::a0::Boot;
use crate::container::{EngineKind, Network, Pull};
use crate::process::HostCode;
use crate::rule::{Grant, Profile};
use crate::scenario::Trace;
use crate::wasm::Compiler;
use crate::{bundle, check, run, scenario};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Rules")]
pub(super) struct Rules {
    /// Which rules run, and at which level [default: the repository's, else `plugin`]
    #[arg(long, ignore_case = true)]
    profile: Option<Profile>,
    /// Run only this rule, such as `manifest/name`, or this family, such as `manifest`
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    pub only: Vec<String>,
    /// Check against this A0 release [default: the image's, `a0_version`, or the newest known]
    #[arg(long, value_name = "X.Y")]
    a0_version: Option<String>,
    /// Check against the A0 checkout or fork in this folder
    #[arg(long, value_name = "DIR", conflicts_with = "a0_version")]
    a0_source: Option<PathBuf>,
    /// How to compile rules that are not in the cache yet
    #[arg(long, env = "A0KIT_COMPILER", value_enum, default_value_t, hide_short_help = true)]
    compiler: Compiler,
    #[command(flatten)]
    bundles: Bundles,
}

impl Rules {
    pub(super) fn options(self, host_code: HostCode) -> check::Options {
        let Self { profile, only, a0_version, a0_source, compiler, bundles } = self;
        let bundles = bundles.into();
        check::Options { profile, only, a0_version, a0_source, compiler, bundles, host_code }
    }
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Bundles")]
pub(crate) struct Bundles {
    /// Use the rules of this bundle only: a file, a folder, an OCI reference or `builtin`
    #[arg(long = "bundle", value_name = "REF")]
    bundles: Vec<String>,
    /// Give the hooks of a `--bundle` this permission
    #[arg(long = "grant", value_name = "GRANT", value_delimiter = ',', ignore_case = true)]
    grants: Vec<Grant>,
    /// Require a signature by this minisign public key or key file
    #[arg(long = "key", value_name = "KEY", env = "A0KIT_KEY", value_delimiter = ',')]
    keys: Vec<String>,
    /// Fail unless `a0kit.lock` pins every bundle in use
    #[arg(long)]
    locked: bool,
}

impl From<Bundles> for bundle::Choice {
    fn from(Bundles { bundles, grants, keys, locked }: Bundles) -> Self {
        Self { bundles, grants, keys, locked }
    }
}

pub(super) fn host_code(no_host_code: bool) -> HostCode {
    if no_host_code { HostCode::Refused } else { HostCode::Allowed }
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Agent Zero")]
pub(super) struct Engine {
    /// The container engine [default: the one that has the image]
    #[arg(long, env = "A0KIT_ENGINE", ignore_case = true)]
    pub engine: Option<EngineKind>,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Agent Zero")]
pub(crate) struct Booting {
    /// A0's image; `run` takes several [default: $A0_IMAGE, the lock's, `a0_image`, or upstream's]
    #[arg(long = "image", value_name = "IMAGE")]
    pub images: Vec<String>,
    /// When to fetch the image
    #[arg(long, env = "A0KIT_PULL", value_enum, default_value_t, ignore_case = true)]
    pull: Pull,
    /// Cut A0 and the browser off from the internet
    #[arg(long)]
    offline: bool,
    /// The container's network
    #[arg(long, env = "A0KIT_NETWORK", value_enum, default_value_t, ignore_case = true)]
    network: Network,
    /// How long A0 may take to start; a0kit tries twice
    #[arg(long, env = "A0KIT_BOOT_TIMEOUT", value_name = "SECONDS")]
    #[arg(default_value_t = Boot::default().time_limit.as_secs())]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=86_400))]
    boot_timeout: u64,
    /// First install this plugin, which yours depends on; repeat the flag for several
    #[arg(long, value_name = "PATH")]
    pub with: Vec<PathBuf>,
    #[command(flatten)]
    engine: Engine,
}

impl From<Booting> for run::BootOptions {
    fn from(flags: Booting) -> Self {
        let Booting { mut images, pull, offline, network, boot_timeout, with, engine } = flags;
        if images.is_empty() {
            images.extend(env::var("A0_IMAGE").ok().filter(|name| !name.is_empty()));
        }
        Self {
            images,
            pull,
            network: if offline { Network::Offline } else { network },
            time_limit: Duration::from_secs(boot_timeout),
            with,
            engine: engine.engine,
        }
    }
}

/// Of `run`, and of each stage that is a command of its own.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Lifecycle")]
pub(crate) struct Cases {
    /// Run only this case of `tests/e2e/cases.yaml`
    #[arg(long = "case", value_name = "NAME")]
    cases: Vec<String>,
    /// Run none of the repository's code on this machine, such as `build` or Playwright steps
    #[arg(long)]
    pub no_host_code: bool,
    /// Where to save the report, logs and screenshots [default: `artifacts` in the repository]
    #[arg(long, value_name = "DIR")]
    pub artifacts: Option<PathBuf>,
    /// Stop at each failure with A0 still up, and show its address and login
    #[arg(long)]
    pause: bool,
    #[command(flatten)]
    pub browser: Browser,
}

impl Cases {
    /// The flags that leave part of a full run out.
    pub(crate) fn narrowing(&self) -> impl Iterator<Item = String> {
        self.cases.iter().map(|case| format!("--case {case}")).chain(self.browser.narrowing())
    }
}

impl From<Cases> for run::CaseOptions {
    fn from(Cases { cases, artifacts, pause, browser, .. }: Cases) -> Self {
        Self { names: cases, artifacts, from: None, pause, scenarios: browser.into() }
    }
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Lifecycle")]
pub(super) struct Release {
    /// Update from this tag, branch or commit [default: the newest earlier tag]
    #[arg(long, value_name = "REF")]
    pub from: Option<String>,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Browser")]
pub(crate) struct Browser {
    /// Run only the scenarios with this text in their name, this @tag, or at this FILE[:LINE]
    #[arg(long = "scenario", value_name = "WHICH")]
    scenarios: Vec<String>,
    /// Start no browser, and skip what needs one
    #[arg(long)]
    no_browser: bool,
    /// Show the browser's window
    #[arg(long, conflicts_with = "no_browser")]
    headed: bool,
    /// Answer the page's requests under URL from the folder DIR, in place of a CDN
    #[arg(long, value_name = "URL=DIR", value_parser = parse_served)]
    serve: Vec<(String, PathBuf)>,
    /// Which scenarios with Playwright steps leave a trace
    #[arg(long, env = "BDD_TRACE", value_enum, default_value_t, ignore_case = true)]
    trace: Trace,
    /// The browser [default: Chrome or Chromium, wherever it is installed]
    #[arg(long, env = "A0KIT_CHROMIUM", value_name = "PROGRAM", hide_short_help = true)]
    chromium: Option<PathBuf>,
    /// Its driver [default: the one that matches it, fetched if need be]
    #[arg(long, env = "A0KIT_CHROMEDRIVER", value_name = "PROGRAM", hide_short_help = true)]
    chromedriver: Option<PathBuf>,
    #[arg(skip)]
    pub for_pictures: bool,
}

impl Browser {
    /// The flags that leave part of a full run out.
    pub(crate) fn narrowing(&self) -> impl Iterator<Item = String> {
        let picks = self.scenarios.iter().map(|which| format!("--scenario {which}"));
        picks.chain(self.no_browser.then(|| "--no-browser".into()))
    }
}

impl From<Browser> for scenario::Options {
    fn from(flags: Browser) -> Self {
        let Browser {
            scenarios,
            no_browser,
            headed,
            serve,
            trace,
            chromium,
            chromedriver,
            for_pictures,
        } = flags;
        Self {
            scenarios,
            features: None,
            no_browser,
            headed,
            serve,
            trace,
            chromium,
            chromedriver,
            for_pictures,
        }
    }
}

fn parse_served(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (prefix, folder) = text.split_once('=').ok_or("write it as URL=DIR")?;
    Ok((prefix.into(), folder.into()))
}
