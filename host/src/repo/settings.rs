//! Finds a repository's configuration files and joins them.

use serde_json::{Map, Value};

use super::store::Store;
use super::{Config, Limits};
use crate::error::{Context, Error, Help, Result};
use crate::finding::Finding;
use crate::place::Place;
use crate::rule::Profile;
use crate::util::yaml::{self, Document};

/// The configuration in force, and where each key stands.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub config: Config,
    /// Unknown keys.
    pub warnings: Vec<Finding>,
    /// Each file with its keys. A later one wins, key by key.
    files: Vec<(Document, Map<String, Value>)>,
}

impl Settings {
    pub(super) fn load(store: &Store) -> Result<Self> {
        let names = store.root_names().or_usage(|| "cannot list the repository")?;
        let mut settings = Self::default();
        let mut joined = Map::new();
        for (stem, implied) in [(".devkit", Some(Profile::Devkit)), ("a0kit", None)] {
            let Some(name) = find(&names, stem)? else { continue };
            let bytes = store
                .read(name.as_ref(), yaml::DEFAULT_BYTES)
                .or_usage(|| format!("cannot read `{name}`"))
                .help("make it a regular file of at most 1 MiB")?;
            let document = Document::new(name, bytes, yaml::DEFAULT_DEPTH)?;
            let (mut config, unknown_keys) = document.parse::<Config>()?;
            let warnings = unknown_keys.into_iter().map(Finding::warning_of);
            config.profile = config.profile.or(implied);
            let keys = config.to_json();
            joined.extend(keys.clone());
            settings.warnings.extend(warnings);
            settings.files.push((document, keys));
        }
        settings.config =
            serde_json::from_value(joined.into()).or_usage(|| "the configuration is wrong")?;
        settings.require_reasons()?;
        Ok(settings)
    }

    pub(crate) fn limits(&self) -> Limits {
        self.config.limits.unwrap_or_default()
    }

    /// Where a setting such as `["waivers", "0"]` is written.
    pub(crate) fn locate(&self, path: &[&str]) -> Place {
        let holds = |keys: &Map<_, _>| path.first().is_some_and(|&key| keys.contains_key(key));
        let file = self.files.iter().rev().find(|(_, keys)| holds(keys));
        file.map(|(document, _)| document.locate(path)).unwrap_or_default()
    }

    /// The file in which to write `key`, which may not exist yet.
    pub(crate) fn file_for(&self, key: &str) -> String {
        let mut names = self.files.iter().map(|(document, _)| document.path());
        let own = names.find(|name| !name.starts_with('.')).unwrap_or("a0kit.yml");
        self.locate(&[key]).path.unwrap_or_else(|| own.into())
    }

    fn require_reasons(&self) -> Result<()> {
        let Config { waivers, keeps, .. } = &self.config;
        let fault = |key, index: Option<usize>, message: &str, next_step: &str| match index {
            Some(index) => Err(Error::usage(message)
                .at(self.locate(&[key, &index.to_string()]))
                .help(next_step)),
            None => Ok(()),
        };
        let blank = waivers.iter().position(|waiver| waiver.reason.trim().is_empty());
        fault("waivers", blank, "a waiver has no reason", "say why its findings are accepted")?;
        let blank = keeps.iter().position(|keep| keep.reason.trim().is_empty());
        fault("keeps", blank, "an entry of `keeps` has no reason", "say why it stays")?;
        let vague = keeps.iter().position(|keep| keep.path.is_some() == keep.package.is_some());
        fault("keeps", vague, "an entry of `keeps` must name one thing", "give `path` or `package`")
    }
}

/// The file called `stem.yml`, in any letter case and with either extension.
fn find<'a>(names: &'a [String], stem: &str) -> Result<Option<&'a str>> {
    let spellings = [format!("{stem}.yml"), format!("{stem}.yaml")];
    let mut found = names.iter().filter(|name| spellings.contains(&name.to_ascii_lowercase()));
    match (found.next(), found.next()) {
        (Some(one), Some(other)) => Err(Error::usage(format!("`{one}` and `{other}` both exist"))
            .at(Place::file(other))
            .help(format!("join them into `{stem}.yml`"))),
        (one, _) => Ok(one.map(String::as_str)),
    }
}
