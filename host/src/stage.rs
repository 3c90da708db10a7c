//! The stages that a plugin goes through. A stage is a row here, and `run/case.rs` does what the row
//! says.

/// The name of the stage of every static rule. It belongs to no case.
pub(crate) const CHECK: &str = "check";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stage {
    /// Also the name of its command, and of the plugin's hook for it.
    pub name: &'static str,
    pub action: Action,
    pub scenarios: Scenarios,
    /// Whether it looks at the package's files, so that its command must run `build` first.
    pub needs_build: bool,
    /// Whether it always runs, and `audit --package` asks for it. Any other stage runs only for a
    /// rule that names it as its own, so older bundles and stored reports lack it.
    pub is_required: bool,
}

/// What the host asks of A0 before the stage's rules run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    None,
    /// Install the package, save the case's config, and restart if the case wants that.
    Install,
    /// Run `execute.py`.
    Execute,
    Uninstall,
    /// Like `Install`, from the files that a clone would hold.
    GitInstall,
    /// Update the previous release to the work tree, and the work tree to itself.
    Update,
    /// Leave it to the rules to save a config.
    Configure,
    /// Replace the container, and keep only the user's folder.
    Recreate,
}

impl Action {
    /// Whether it installs the plugin by itself.
    pub(crate) fn installs(self) -> bool {
        matches!(self, Self::Install | Self::GitInstall | Self::Update)
    }

    /// Whether it is left out, with its stage, unless a rule needs it.
    pub(crate) fn is_on_demand(self) -> bool {
        matches!(self, Self::Execute | Self::Configure | Self::Recreate)
    }
}

/// What becomes of the scenarios when a rule of the stage is `after` them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scenarios {
    /// The rule gets the results that the case has so far.
    NotRun,
    WithPlugin,
    /// Those that passed run again, and must now fail.
    RedProof,
}

pub(crate) const INSTALL: Stage = Stage {
    name: "install",
    action: Action::Install,
    scenarios: Scenarios::NotRun,
    needs_build: true,
    is_required: true,
};

pub(crate) const VERIFY_INSTALLED: Stage = Stage {
    name: "verify-installed",
    action: Action::None,
    scenarios: Scenarios::WithPlugin,
    needs_build: true,
    is_required: true,
};

pub(crate) const UNINSTALL: Stage = Stage {
    name: "uninstall",
    action: Action::Uninstall,
    scenarios: Scenarios::NotRun,
    needs_build: false,
    is_required: true,
};

pub(crate) const VERIFY_UNINSTALLED: Stage = Stage {
    name: "verify-uninstalled",
    action: Action::None,
    scenarios: Scenarios::RedProof,
    needs_build: false,
    is_required: true,
};

pub(crate) const EXECUTE: Stage = optional("execute", Action::Execute);
pub(crate) const GIT_INSTALL: Stage = optional("git-install", Action::GitInstall);
pub(crate) const UPDATE: Stage = optional("update", Action::Update);
pub(crate) const PARTIAL_CONFIG: Stage = optional("partial-config", Action::Configure);
pub(crate) const RECREATE: Stage = optional("recreate", Action::Recreate);

const fn optional(name: &'static str, action: Action) -> Stage {
    Stage { name, action, scenarios: Scenarios::NotRun, needs_build: true, is_required: false }
}

/// In the order that they run.
pub(crate) const EACH_CASE: &[Stage] =
    &[INSTALL, EXECUTE, VERIFY_INSTALLED, UNINSTALL, VERIFY_UNINSTALLED];

/// These follow the last case, with the settings of one case.
pub(crate) const ONCE: &[Stage] = &[GIT_INSTALL, UPDATE, PARTIAL_CONFIG, RECREATE];

pub(crate) fn all() -> impl Iterator<Item = &'static Stage> {
    EACH_CASE.iter().chain(ONCE)
}

pub(crate) fn names() -> Vec<&'static str> {
    all().map(|stage| stage.name).collect()
}
