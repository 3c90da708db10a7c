//! The stages that each case goes through. A stage is a row here, and `run/case.rs` does what the
//! row says.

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
    /// Whether `audit --package` asks for it. Stored reports lack any stage that is added later, so
    /// such a stage must say no.
    pub is_required: bool,
}

/// What the host asks of A0 before the stage's rules run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    None,
    /// Install the package, save the case's config, and restart if the case wants that.
    Install,
    Uninstall,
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

/// In the order that they run.
pub(crate) const ALL: &[Stage] = &[INSTALL, VERIFY_INSTALLED, UNINSTALL, VERIFY_UNINSTALLED];

pub(crate) fn names() -> Vec<&'static str> {
    ALL.iter().map(|stage| stage.name).collect()
}
