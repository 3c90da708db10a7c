//! What a component says of a rule, and the words that select one.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::stage::CHECK;
use crate::util::choice::choice;
use crate::util::suggest::did_you_mean;

/// A rule's manual and levels, as its bundle's manifest holds them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Rule {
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
    pub(crate) fn family(&self) -> &str {
        self.id.split('/').next().unwrap_or_default()
    }

    /// Whether `name` is its id, its family, or `family/*`.
    pub(crate) fn is_named_by(&self, name: &str) -> bool {
        names(name, &self.id)
    }

    pub(crate) fn level(&self, profile: Profile) -> Level {
        let profile = profile.to_string();
        let named = self.levels.iter().find(|(name, _)| *name == profile);
        let level = named.or(self.levels.first()).map_or(Level::Error, |&(_, level)| level);
        if self.is_report_only() { level.min(Level::Warn) } else { level }
    }

    pub(crate) fn is_static(&self) -> bool {
        self.stage == CHECK
    }

    /// The stage that it names, and those that its attribute `also-in` adds.
    pub(crate) fn runs_in(&self, stage: &str) -> bool {
        let others = self.attributes.get("also-in").filter(|_| !self.is_static());
        self.stage == stage
            || (stage != CHECK
                && others.is_some_and(|it| it.split(',').any(|it| it.trim() == stage)))
    }

    pub(crate) fn after(&self) -> After {
        match self.attributes.get("after").map(String::as_str) {
            None => After::Nothing,
            Some("hooks") => After::Hooks,
            Some("pages") => After::Pages,
            Some("scenarios") => After::Scenarios,
            Some("use") => After::Use,
            Some(_) => After::Everything,
        }
    }

    /// Whether a repository is barred from waiving or lowering it.
    pub(crate) fn is_mandatory(&self) -> bool {
        self.has("mandatory")
    }

    /// Whether it only warns, in every profile, until a repository raises it.
    pub(crate) fn is_report_only(&self) -> bool {
        self.has("report-only")
    }

    /// Whether its findings are what `keeps` hid, which are listed and never counted.
    pub(crate) fn lists_kept(&self) -> bool {
        self.has("kept")
    }

    /// Whether it judges a web UI that freezes. Unless some rule does, that gives no verdict.
    pub(crate) fn judges_freezes(&self) -> bool {
        self.has("judges-freezes")
    }

    /// Whether the red-proof is to go on after a failed `Given` or `When`, until a `Then` fails.
    pub(crate) fn judges_outcomes(&self) -> bool {
        self.has("judges-outcomes")
    }

    /// Whether it judges the steps that have no definition, and so can run before A0 is up.
    pub(crate) fn judges_steps(&self) -> bool {
        self.has("judges-steps")
    }

    /// Whether a scenario is to get its page only once a step uses it.
    pub(crate) fn opens_pages_on_demand(&self) -> bool {
        self.has("pages-on-demand")
    }

    /// Whether it, or what it is `after`, may chat with A0's agent.
    pub(crate) fn uses_agent(&self) -> bool {
        self.has("uses-agent")
    }

    /// Whether it goes on with the page that has taken the tour, in place of a fresh one.
    pub(crate) fn is_on_tour_page(&self) -> bool {
        self.has("on-tour-page")
    }

    /// Whether it is part of the automatic use, which later stages repeat.
    pub(crate) fn is_automatic_use(&self) -> bool {
        self.has("automatic-use")
    }

    /// Whether it is also called before each step of its stage, and says if it needs that step.
    pub(crate) fn prepares(&self) -> bool {
        self.has("prepares")
    }

    /// Whether A0 is to hold a user's data before the plugin comes.
    pub(crate) fn uses_user_data(&self) -> bool {
        self.has("uses-user-data")
    }

    /// Whether a finding with this message cannot be the doing of a plugin that was in A0 earlier.
    pub(crate) fn is_self_contained(&self, message: &str) -> bool {
        let texts = self.attributes.get("self-contained");
        texts.is_some_and(|it| it == "true" || it.split(',').any(|it| message.contains(it.trim())))
    }

    fn has(&self, attribute: &str) -> bool {
        self.attributes.get(attribute).is_some_and(|value| value == "true")
    }
}

/// What must have happened in its stage before a rule runs. Rules run in this order. For a static
/// rule only `Everything` makes a difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum After {
    Nothing,
    /// The plugin's own hooks have run.
    Hooks,
    /// The web UI has been opened, and the scenarios have run if another rule wants them.
    Pages,
    Scenarios,
    /// The automatic use has been repeated.
    Use,
    Everything,
}

impl After {
    pub(crate) fn needs_browser(self) -> bool {
        matches!(self, Self::Pages | Self::Scenarios)
    }
}

/// Whether `name` is the rule id `id`, its family, or `family/*`.
pub(crate) fn names(name: &str, id: &str) -> bool {
    let family = id.split('/').next().unwrap_or_default();
    name.eq_ignore_ascii_case(id) || name.trim_end_matches(['/', '*']).eq_ignore_ascii_case(family)
}

/// The next step when `typed` names none of `rules`.
pub(crate) fn suggest<'a>(typed: &str, rules: impl Iterator<Item = &'a Rule>) -> String {
    did_you_mean(
        typed,
        rules.flat_map(|rule| [&rule.id, rule.family()]),
        "`a0kit rules` lists them",
    )
}

/// Declares a choice that files hold too, in any letter case.
macro_rules! stored_choice {
    ($(#[$doc:meta])* $name:ident { $($variants:tt)* }) => {
        choice! {
            $(#[$doc])*
            #[derive(PartialOrd, Ord, Hash, Serialize, JsonSchema)]
            #[serde(rename_all = "kebab-case")]
            $name { $($variants)* }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                let word = String::deserialize(input)?;
                word.parse().map_err(|_| {
                    let known: Vec<_> = Self::VARIANTS.iter().map(Self::to_string).collect();
                    serde::de::Error::custom(format!("`{word}` is none of {}", known.join(", ")))
                })
            }
        }
    };
}

stored_choice! {
    /// What a finding of a rule does to the verdict.
    Level {
        Off,
        #[strum(to_string = "warn", serialize = "warning")]
        Warn,
        Error,
    }
}

stored_choice! {
    /// A choice of rules and levels.
    Profile {
        /// What breaks a plugin for its users
        Plugin,
        /// Also what the plugin hub requires for a listing
        Hub,
        /// Also the devkit's rules for scenarios; the rest of its standard only warns
        Devkit,
        /// The devkit's whole standard, with warnings as errors
        Strict,
    }
}

stored_choice! {
    /// An interface of the `hook` world that a component may use only when it is granted.
    Grant {
        /// Requests to the A0 under test
        Http,
        /// Commands in its container
        Exec,
        /// Switching the plugin on and off, and changing its config
        Plugin,
        /// What changed in the container
        Snapshots,
        /// A logged-in page
        Browser,
        /// The run's artifact folder
        Artifacts,
        /// Chats with A0's agent, as its model
        Agent,
        /// What the plugin's code does in A0's process
        Tracer,
        /// Cutting the container off from the network
        Network,
    }
}

impl Grant {
    pub fn all() -> BTreeSet<Self> {
        Self::VARIANTS.iter().copied().collect()
    }
}

stored_choice! {
    /// The WIT world of a component.
    World {
        Policy,
        Hook,
        Extractor,
    }
}
