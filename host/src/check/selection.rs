//! Which rules run on a repository, at which level and with which options.

use strum::VariantArray;

use super::Options;
use crate::bundle::{Catalogue, Member};
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::repo::{Repo, RuleSetting};
use crate::rule::{self, Grant, Level, Profile, Rule};

/// The next step when no rule is selected.
pub(crate) const SELECT_OTHERS: &str =
    "`a0kit rules` shows which are on; choose another `--profile` or `--only`";

/// A rule as it applies to one repository.
#[derive(Clone)]
pub(crate) struct Selected {
    pub member: Member,
    index: usize,
    pub level: Level,
    /// The level of a finding that the rule is unsure of.
    pub lowered_level: Level,
    /// A JSON object.
    pub options: String,
}

impl Selected {
    pub(crate) fn rule(&self) -> &Rule {
        &self.member.component().rules[self.index]
    }

    /// The network can be cut only where the tracer tells when it may come back.
    pub(crate) fn needs_tracer(&self) -> bool {
        self.member.grants().iter().any(|grant| matches!(grant, Grant::Tracer | Grant::Network))
    }
}

pub(super) struct Selection {
    /// Those that are off too.
    pub rules: Vec<Selected>,
    pub warnings: Vec<Finding>,
}

pub(super) fn profile(repo: &Repo, options: &Options) -> Profile {
    options.profile.or(repo.config().profile).unwrap_or(Profile::Plugin)
}

pub(super) fn select(catalogue: &Catalogue, repo: &Repo, options: &Options) -> Result<Selection> {
    let is_known = |name: &str| catalogue.rules().any(|rule| rule.is_named_by(name));
    if let Some(name) = options.only.iter().find(|name| !is_known(name)) {
        return Err(Error::usage(format!(
            "`--only {name}` matches no rule and no family of rules"
        ))
        .help(rule::suggest(name, catalogue.rules())));
    }
    let mut selection = Selection { rules: Vec::new(), warnings: Vec::new() };
    // With `--bundle`, the configuration may well speak of rules that are not loaded.
    if options.bundles.bundles.is_empty() {
        let unknown = repo.config().rules.keys().filter(|name| !is_known(name));
        selection.warnings.extend(unknown.map(|name| {
            Finding::warning(format!("`{name}` matches no rule and no family of rules"))
                .at(repo.settings.locate(&["rules", name]))
                .help(rule::suggest(name, catalogue.rules()))
        }));
    }
    for member in catalogue.members() {
        for (index, rule) in member.component().rules.iter().enumerate() {
            if options.only.is_empty() || options.only.iter().any(|name| rule.is_named_by(name)) {
                selection.add(member.clone(), index, repo, options);
            }
        }
    }
    Ok(selection)
}

impl Selection {
    fn add(&mut self, member: Member, index: usize, repo: &Repo, options: &Options) {
        let rule = &member.component().rules[index];
        let profile = profile(repo, options);
        let least = match (rule.is_mandatory(), options.profile) {
            (false, _) => Level::Off,
            (true, Some(profile)) => rule.level(profile),
            // The repository chooses the profile, so that must not be a way out either.
            (true, None) => gravest_level(rule),
        };
        let (mut level, mut rule_options) = (None, None);
        for (name, setting) in settings_for(rule, repo) {
            let weakens =
                setting.level().is_some_and(|it| it < least) || setting.options().is_some();
            if rule.is_mandatory() && weakens {
                let message =
                    format!("`{}` is mandatory, so this setting does not apply to it", rule.id);
                let place = repo.settings.locate(&["rules", name]);
                self.warnings.push(Finding::warning(message).at(place).help("remove the setting"));
                continue;
            }
            level = setting.level().or(level);
            rule_options = setting.options().or(rule_options);
        }
        let level = level.unwrap_or_else(|| rule.level(profile).max(least));
        let lowered_level = if profile == Profile::Strict { level } else { Level::Warn };
        let options =
            serde_json::Value::from(rule_options.cloned().unwrap_or_default()).to_string();
        self.rules.push(Selected { member, index, level, lowered_level, options });
    }
}

/// The settings that name the rule: those for its family, then its own.
pub(super) fn settings_for<'a>(rule: &Rule, repo: &'a Repo) -> Vec<(&'a str, &'a RuleSetting)> {
    let named = repo.config().rules.iter().filter(|(name, _)| rule.is_named_by(name));
    let mut settings: Vec<_> = named.map(|(name, setting)| (name.as_str(), setting)).collect();
    settings.sort_by_key(|(name, _)| name.eq_ignore_ascii_case(&rule.id));
    settings
}

/// `strict` is left out, since it makes every rule an error.
fn gravest_level(rule: &Rule) -> Level {
    let profiles = Profile::VARIANTS.iter().filter(|&&profile| profile != Profile::Strict);
    profiles.map(|&profile| rule.level(profile)).max().unwrap_or(Level::Error)
}
