//! What the command line says about a run.

use std::path::PathBuf;
use std::time::Duration;

use crate::container::{Boot, EngineKind, Network, Pull};
use crate::scenario;

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Agent Zero")]
pub struct EngineOptions {
    /// The container engine [default: the first that answers]
    #[arg(long, env = "A0KIT_ENGINE", ignore_case = true)]
    pub engine: Option<EngineKind>,
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Agent Zero")]
pub struct BootOptions {
    /// A0's image; `run` takes several [default: $A0_IMAGE, the lock's, `a0_image`, or upstream's]
    #[arg(long = "image", value_name = "IMAGE")]
    pub images: Vec<String>,
    /// When to fetch the image
    #[arg(long, env = "A0KIT_PULL", value_enum, default_value_t, ignore_case = true)]
    pub pull: Pull,
    /// Leave the container and the browser no way out
    #[arg(long)]
    pub offline: bool,
    /// The container's network
    #[arg(long, env = "A0KIT_NETWORK", value_enum, default_value_t, ignore_case = true)]
    network: Network,
    /// How long each of two attempts to boot may take
    #[arg(long, env = "A0KIT_BOOT_TIMEOUT", value_name = "SECONDS")]
    #[arg(default_value_t = Boot::default().time_limit.as_secs())]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=86_400))]
    boot_timeout: u64,
    /// Install this plugin first, for `depends_on`; repeat it in the order that they need
    #[arg(long, value_name = "PATH")]
    pub with: Vec<PathBuf>,
    #[command(flatten)]
    pub engine: EngineOptions,
}

impl BootOptions {
    pub fn network(&self) -> Network {
        if self.offline { Network::Offline } else { self.network }
    }

    pub fn time_limit(&self) -> Duration {
        Duration::from_secs(self.boot_timeout)
    }
}

/// Of `run`, and of each stage that is a command of its own.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Lifecycle")]
pub struct TrialOptions {
    /// Only this case of `tests/e2e/cases.yaml`
    #[arg(long = "case", value_name = "NAME")]
    pub cases: Vec<String>,
    /// Refuse whatever would run outside the sandbox and the container
    #[arg(long)]
    pub no_host_code: bool,
    /// The folder for the report and the evidence [default: `artifacts` in the repository]
    #[arg(long, value_name = "DIR")]
    pub artifacts: Option<PathBuf>,
    #[command(flatten)]
    pub browser: scenario::Options,
}

impl TrialOptions {
    /// The flags that leave part of a full run out.
    pub fn narrowed_by(&self) -> Vec<String> {
        self.cases
            .iter()
            .map(|case| format!("--case {case}"))
            .chain(self.browser.narrowing())
            .collect()
    }
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Lifecycle")]
pub struct RunOptions {
    /// Go on after a failed check or case
    #[arg(long)]
    pub keep_going: bool,
    /// Leave out the static rules
    #[arg(long)]
    pub no_check: bool,
    /// Leave A0 running, and use it again next time; `a0kit down` removes it
    #[arg(long)]
    pub keep: bool,
    /// Use this running A0, logging in as $A0_USERNAME with $A0_PASSWORD
    #[arg(long, conflicts_with_all = ["images", "keep"])]
    pub url: Option<String>,
    #[command(flatten)]
    pub trial: TrialOptions,
    #[command(flatten)]
    pub boot: BootOptions,
}

impl RunOptions {
    /// The flags that leave part of a full run out.
    pub fn narrowed_by(&self) -> Vec<String> {
        let flags = [
            ("--no-check", self.no_check),
            ("--no-host-code", self.trial.no_host_code),
            ("--url", self.url.is_some()),
        ];
        let given = flags.into_iter().filter(|&(_, is_given)| is_given);
        given.map(|(flag, _)| flag.into()).chain(self.trial.narrowed_by()).collect()
    }
}
