//! What a component says of a rule, and the words that select one.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The stage of every static rule.
pub const CHECK: &str = "check";

/// The stages of a case, in order.
pub const LIVE_STAGES: [&str; 4] =
    ["install", "verify-installed", "uninstall", "verify-uninstalled"];

/// A rule's manual and levels, as its bundle's manifest holds them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rule {
    pub id: String,
    pub summary: String,
    /// Markdown.
    pub explanation: String,
    /// Files, as path and text, on which it fires.
    pub bad_example: Vec<(String, String)>,
    pub good_example: Vec<(String, String)>,
    /// A profile that is not named takes the first one's level.
    pub levels: Vec<(String, Level)>,
    pub enforces: Vec<String>,
    pub stage: String,
    pub attributes: BTreeMap<String, String>,
}

impl Rule {
    pub fn family(&self) -> &str {
        self.id.split('/').next().unwrap_or_default()
    }

    /// Whether `name` is its id, its family, or `family/*`.
    pub fn is_named_by(&self, name: &str) -> bool {
        names(name, &self.id)
    }

    pub fn level(&self, profile: Profile) -> Level {
        let profile = profile.to_string();
        let named = self.levels.iter().find(|(name, _)| *name == profile);
        let level = named.or(self.levels.first()).map_or(Level::Error, |&(_, level)| level);
        if self.is_report_only() { level.min(Level::Warn) } else { level }
    }

    pub fn is_static(&self) -> bool {
        self.stage == CHECK
    }

    /// Whether a repository is barred from waiving or lowering it.
    pub fn is_mandatory(&self) -> bool {
        self.has("mandatory")
    }

    /// Whether it only warns, in every profile, until a repository raises it.
    pub fn is_report_only(&self) -> bool {
        self.has("report-only")
    }

    fn has(&self, attribute: &str) -> bool {
        self.attributes.get(attribute).is_some_and(|value| value == "true")
    }
}

/// Whether `name` is the rule id `id`, its family, or `family/*`.
pub fn names(name: &str, id: &str) -> bool {
    let family = id.split('/').next().unwrap_or_default();
    name.eq_ignore_ascii_case(id) || name.trim_end_matches(['/', '*']).eq_ignore_ascii_case(family)
}

/// Declares an enum of lower-case words that flags and files accept in any letter case.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($variants:tt)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(ValueEnum, Serialize, JsonSchema)]
        #[serde(rename_all = "kebab-case")]
        pub enum $name { $($variants)* }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.to_possible_value().map_or(Ok(()), |word| f.pad(word.get_name()))
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                let word = String::deserialize(input)?;
                ValueEnum::from_str(&word, true).map_err(|_| {
                    let known: Vec<_> = Self::value_variants().iter().map(Self::to_string).collect();
                    serde::de::Error::custom(format!("`{word}` is none of {}", known.join(", ")))
                })
            }
        }
    };
}

words! {
    /// What a finding of a rule does to the verdict.
    Level {
        Off,
        #[value(alias = "warning")]
        Warn,
        Error,
    }
}

words! {
    /// A choice of rules and levels.
    Profile {
        /// What breaks a plugin for its users
        Plugin,
        /// That, and the rules of the community index
        Hub,
        /// That, and the standard's BDD gates; the rest of the standard warns
        Devkit,
        /// The standard in full, with warnings as errors
        Strict,
    }
}

words! {
    /// An interface of the `hook` world that a component may use only when it is granted.
    Grant {
        /// Requests to the A0 under test
        Http,
        /// Commands in its container
        Exec,
        /// The plugin's switch and configuration
        Plugin,
        /// What changed in the container
        Snapshots,
        /// A logged-in page
        Browser,
        /// The run's artifact folder
        Artifacts,
    }
}

impl Grant {
    pub fn all() -> BTreeSet<Self> {
        Self::value_variants().iter().copied().collect()
    }
}

words! {
    /// The WIT world of a component.
    World {
        Policy,
        Hook,
        Extractor,
    }
}
