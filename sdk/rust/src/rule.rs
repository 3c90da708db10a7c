//! What a rule is: its manual, its levels and its check.

use crate::{Level, ReadError, Repo, Stop};

/// How a check ends. Faults are not errors: they go to [`Repo::report`].
pub type Outcome<T = ()> = Result<T, Stop>;

/// Files as path and text.
pub type Example = &'static [(&'static str, &'static str)];

/// One rule. Fill the fields that matter and end with `..Rule::STATIC`.
#[derive(Clone, Copy)]
pub struct Rule {
    /// `family/name`, in lower case with hyphens.
    pub id: &'static str,
    /// One line: when it fires.
    pub summary: &'static str,
    /// Markdown: what a user would suffer, how to mend it, the options and the known limits.
    pub explanation: &'static str,
    pub levels: Levels,
    /// The requirements and decisions of the standard that it holds.
    pub enforces: &'static [&'static str],
    /// Files on which it fires. [`crate::testing::assert_catalogue`] proves that.
    pub bad: Example,
    /// A near miss: files on which it does not fire.
    pub good: Example,
    pub stage: Stage,
    /// Whether a repository is barred from waiving or lowering it.
    pub mandatory: bool,
    /// Whether it warns at most, even under `strict`. That suits a new rule.
    pub report_only: bool,
    /// Further attributes, as name and value, such as [`crate::live::AFTER_HOOKS`].
    pub attributes: &'static [(&'static str, &'static str)],
    pub check: fn(&Repo) -> Outcome,
}

impl Rule {
    /// The defaults of a static rule that fails the run in every profile.
    pub const STATIC: Self = Self {
        id: "",
        summary: "",
        explanation: "",
        levels: Levels::all(Level::Error),
        enforces: &[],
        bad: &[],
        good: &[],
        stage: Stage::Check,
        mandatory: false,
        report_only: false,
        attributes: &[],
        check: |_| Err(Stop::Other("the rule has no `check` function".into())),
    };
}

/// When a rule runs. All but `Check` need the `hook` world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Check,
    Install,
    VerifyInstalled,
    Uninstall,
    VerifyUninstalled,
    Execute,
    GitInstall,
    Update,
    PartialConfig,
    Recreate,
}

impl Stage {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Check => "check",
            Self::Install => "install",
            Self::VerifyInstalled => "verify-installed",
            Self::Uninstall => "uninstall",
            Self::VerifyUninstalled => "verify-uninstalled",
            Self::Execute => "execute",
            Self::GitInstall => "git-install",
            Self::Update => "update",
            Self::PartialConfig => "partial-config",
            Self::Recreate => "recreate",
        }
    }
}

/// A rule's level in each profile.
#[derive(Clone, Copy)]
pub struct Levels {
    pub plugin: Level,
    pub hub: Level,
    pub devkit: Level,
    pub strict: Level,
}

impl Levels {
    /// Only a listing in the community index asks for this.
    pub const HUB: Self =
        Self { plugin: Level::Off, hub: Level::Error, devkit: Level::Off, strict: Level::Off };

    /// The usual pair: `hub` follows `plugin`, and `strict` makes it an error.
    pub const fn new(plugin: Level, devkit: Level) -> Self {
        Self { plugin, hub: plugin, devkit, strict: Level::Error }
    }

    /// One level in every profile but `strict`, which makes it an error.
    pub const fn all(level: Level) -> Self {
        Self::new(level, level)
    }
}

/// Ends a rule that lacks its input, so that one fault gives one finding and not a cascade.
pub fn skip<T>(reason: impl Into<String>) -> Outcome<T> {
    Err(Stop::Skipped(reason.into()))
}

/// `?` on a file that does not exist skips the rule. If the file exists and cannot be read, a0kit
/// runs the rule again for the other files, and the check does not pass.
impl From<ReadError> for Stop {
    fn from(error: ReadError) -> Self {
        match error {
            ReadError::Other(why) => Self::Other(why),
            _ => Self::Skipped(format!("a file that it reads {}", error.predicate())),
        }
    }
}
