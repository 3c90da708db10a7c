//! The keys of `a0kit.yml` and `.devkit.yml`. Their comments are published in the JSON Schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::de::{self, Deserializer, IntoDeserializer};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use serde_untagged::UntaggedEnumVisitor;

use super::Limits;
use crate::rule::{Level, Profile};

/// A repository's settings. Every key is optional.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Config {
    /// Which rules run, and at which level.
    pub profile: Option<Profile>,
    /// The folder that holds `plugin.yaml`; `.` for the root.
    pub plugin_dir: Option<String>,
    /// The title on the plugin's card. The default is the manifest's `title`, then its `name`.
    pub display_name: Option<String>,
    /// The major version of the standard that the repository follows.
    pub devkit_major: Option<u32>,
    /// The A0 image to run against.
    pub a0_image: Option<String>,
    /// The release of A0 that `check` judges against, such as `"2.6"`.
    pub a0_version: Option<String>,
    /// `upstream` or `fork-required`.
    pub a0_compat: Option<Value>,
    /// Environment variables for A0.
    pub e2e_pod_env: Option<PodEnv>,
    /// A shell command that runs at the repository's root before packaging.
    pub build: Option<String>,
    /// Files, folders or globs that ship although Git ignores them. The default is what `build` creates or changes.
    pub build_outputs: Vec<String>,
    /// Other plugins that this one needs.
    pub depends_on: Option<Value>,
    /// A level, or a level and options, per rule or family.
    #[serde(deserialize_with = "or_empty")]
    pub rules: BTreeMap<String, RuleSetting>,
    /// Findings that are accepted.
    #[serde(deserialize_with = "or_empty")]
    pub waivers: Vec<Waiver>,
    /// Rule bundles to run beside the built-in one, or in its place.
    #[serde(deserialize_with = "or_empty")]
    pub bundles: Vec<String>,
    /// Minisign public keys. When there is one, every bundle must be signed with one of them.
    #[serde(deserialize_with = "or_empty")]
    pub keys: Vec<String>,
    /// What the plugin leaves behind on purpose.
    #[serde(deserialize_with = "or_empty")]
    pub keeps: Vec<Keep>,
    pub browser: Option<BrowserConfig>,
    pub limits: Option<Limits>,
}

/// For scenarios, and for hooks that use the browser.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct BrowserConfig {
    /// How long an action or an assertion of a Wasm step waits.
    pub wait_seconds: u32,
    /// URL prefixes, each with the folder of the repository that answers for it in place of a CDN.
    pub serve: BTreeMap<String, String>,
}

impl Default for BrowserConfig {
    fn default() -> Self {
        Self { wait_seconds: 15, serve: BTreeMap::new() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Waiver {
    /// A rule's id, or a family.
    pub rule: String,
    pub reason: String,
    /// A file, a folder or a glob. Without it the waiver covers the whole repository.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The last day, in UTC, on which it holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "day")]
    #[schemars(with = "Option<String>")]
    pub expires: Option<jiff::civil::Date>,
}

fn day<'de, D: Deserializer<'de>>(input: D) -> Result<Option<jiff::civil::Date>, D::Error> {
    let wrong =
        |text: &str| de::Error::custom(format!("`{text}` is not a date written as YYYY-MM-DD"));
    let text = Option::<String>::deserialize(input)?;
    text.map(|text| text.parse().map_err(|_| wrong(&text))).transpose()
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Keep {
    /// A file, a folder or a glob in the container.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// A Python or system package.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub package: Option<String>,
    pub reason: String,
}

/// Written as `rule: warn`, or as a mapping.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum RuleSetting {
    Level(Level),
    Full(LevelAndOptions),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct LevelAndOptions {
    pub level: Option<Level>,
    /// What `a0kit explain` lists for the rule.
    #[serde(deserialize_with = "or_empty")]
    pub options: Map<String, Value>,
}

impl RuleSetting {
    pub(crate) fn level(&self) -> Option<Level> {
        match self {
            Self::Level(level) => Some(*level),
            Self::Full(setting) => setting.level,
        }
    }

    pub(crate) fn options(&self) -> Option<&Map<String, Value>> {
        match self {
            Self::Full(setting) if !setting.options.is_empty() => Some(&setting.options),
            _ => None,
        }
    }
}

/// Written as a mapping, or as one string of `NAME=value` words.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[schemars(extend("type" = ["object", "string"], "additionalProperties" = true))]
pub(crate) struct PodEnv(pub BTreeMap<String, String>);

/// A key stays behind with no value when its last entry is commented out.
fn or_empty<'de, T: Deserialize<'de> + Default, D: Deserializer<'de>>(
    input: D,
) -> Result<T, D::Error> {
    Ok(Option::deserialize(input)?.unwrap_or_default())
}

impl<'de> Deserialize<'de> for RuleSetting {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("`off`, `warn`, `error`, or a mapping of `level` and `options`")
            .string(|word| Level::deserialize(word.into_deserializer()).map(Self::Level))
            .map(|map| map.deserialize().map(Self::Full))
            .deserialize(input)
    }
}

impl<'de> Deserialize<'de> for PodEnv {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        const EXPECTED: &str = "a mapping, or `NAME=value` words";
        let wrong = || de::Error::custom(format!("expected {EXPECTED}"));
        UntaggedEnumVisitor::new()
            .expecting(EXPECTED)
            .string(|words| Self::from_words(words).ok_or_else(wrong))
            .map(|map| map.deserialize().map(Self))
            .deserialize(input)
    }
}

impl PodEnv {
    fn from_words(words: &str) -> Option<Self> {
        let pair = |word: &String| word.split_once('=').map(|(k, v)| (k.to_owned(), v.to_owned()));
        shlex::split(words)?.iter().map(pair).collect::<Option<_>>().map(Self)
    }
}

impl Config {
    /// The keys that are set, as JSON.
    pub(crate) fn to_json(&self) -> Map<String, Value> {
        let Ok(Value::Object(mut keys)) = serde_json::to_value(self) else { return Map::new() };
        keys.retain(|_, value| match value {
            Value::Null => false,
            Value::Array(items) => !items.is_empty(),
            Value::Object(members) => !members.is_empty(),
            _ => true,
        });
        keys
    }
}
