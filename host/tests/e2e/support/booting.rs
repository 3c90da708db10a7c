//! a0kit on the stand-in. By default it leaves out what costs much and few tests are about.

use std::process::Command;
use std::sync::LazyLock;

use super::a0::stand_in;
use super::podman::shared_service;
use super::{Output, Sandbox};

/// The rules and families that use the plugin, visit its pages or add a stage.
const COSTLY_RULES: [&str; 9] = [
    "use",
    "install/page-errors",
    "install/page-freezes",
    "execute",
    "git-install",
    "update",
    "partial-config",
    "recreate",
    "user-data",
];

/// All other built-in rules, as a value for `--only`.
fn basic_rules() -> &'static str {
    static IDS: LazyLock<String> = LazyLock::new(|| {
        let catalogue = Sandbox::empty().a0kit("rules --format json").exits(0).json();
        let rules = catalogue["rules"].as_array().unwrap();
        let ids = rules.iter().map(|rule| rule["id"].as_str().unwrap());
        let is_basic = |id: &&str| {
            let family = id.split('/').next().unwrap();
            !COSTLY_RULES.contains(id) && !COSTLY_RULES.contains(&family)
        };
        Vec::from_iter(ids.filter(is_basic)).join(",")
    });
    &IDS
}

impl Sandbox {
    /// A command that boots the stand-in. A `run` has only the basic rules, unless it selects its
    /// own with `--only` or `--bundle`. Its browser is Chromium's headless shell, which needs 40%
    /// less CPU time, and podman's service is running already.
    pub fn booting(&self, args: &str) -> Command {
        let mut command = self.booting_in_full(args);
        if command.get_args().next().is_some_and(|name| name == "run")
            && !command.get_args().any(|flag| flag == "--only" || flag == "--bundle")
        {
            command.args(["--only", basic_rules()]);
        }
        command.env("A0KIT_CHROMIUM", "chromium-headless-shell");
        command.env("CONTAINER_HOST", shared_service());
        command
    }

    /// The same with every rule, the usual browser and a service that a0kit starts. Both are
    /// offline without `--network private`, because a new network makes each Chromium on the
    /// machine drop its requests.
    pub fn booting_in_full(&self, args: &str) -> Command {
        let mut command = self.command(&format!("{args} --image {} --pull never", stand_in()));
        command.env("A0KIT_ENGINE", "podman").env("A0KIT_NETWORK", "offline");
        command
    }

    /// `a0kit run` through [`Self::booting`], with the report as JSON.
    pub fn run(&self, args: &str) -> Output {
        Output::of(&mut self.booting(&format!("run --format json {args}")))
    }

    /// The same through [`Self::booting_in_full`].
    pub fn run_in_full(&self, args: &str) -> Output {
        Output::of(&mut self.booting_in_full(&format!("run --format json {args}")))
    }
}
