//! What one plugin needs of the A0 that it is tried in.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{BootOptions, Case, Dependency, variables};
use crate::a0::Boot;
use crate::browser::Preload;
use crate::check::{Selected, Subject};
use crate::error::Result;
use crate::package::Package;
use crate::report;
use crate::rule::After;
use crate::util::digest::Digest;

#[derive(Clone)]
pub(crate) struct Requirements<'a> {
    pub(super) plugin: String,
    pub(super) repo: PathBuf,
    pub(super) boot: Boot,
    pub(super) dependencies: Vec<&'a Dependency>,
    /// Whether A0 needs the scripted model.
    pub(super) model: bool,
    /// Whether A0 is to hold a user's data before the plugin comes.
    pub(super) user_data: bool,
    pub(super) preload: Preload,
}

impl<'a> Requirements<'a> {
    pub(crate) fn new(
        subject: &Subject,
        dependencies: &'a [Dependency],
        options: &BootOptions,
    ) -> Result<Self> {
        let plugin = Package::name_of(subject.repo());
        // In a fleet, a plugin that others need is under test itself too.
        let dependencies: Vec<_> =
            dependencies.iter().filter(|it| it.package.name != plugin).collect();
        let mut env = BTreeMap::new();
        for repo in dependencies.iter().map(|it| &*it.repo).chain([subject.repo()]) {
            env.extend(variables::of(repo)?);
        }
        let traced = subject.rules.iter().any(Selected::needs_tracer);
        let (repo, model) = (subject.repo().path.clone(), needs_model(subject));
        let BootOptions { network, time_limit, .. } = *options;
        let boot = Boot { env, network, time_limit, traced, repo: Some(repo.clone()) };
        let user_data = subject.rules.iter().any(|it| it.rule().uses_user_data());
        Ok(Self { plugin, repo, boot, dependencies, model, user_data, preload: Preload::default() })
    }

    /// The same, with the variables that a case sets.
    pub(crate) fn for_case(&self, case: &Case) -> Self {
        let mut needs = self.clone();
        needs.boot.env.extend(case.variables().map(|(name, value)| (name.clone(), value.clone())));
        needs
    }

    /// The dependencies, as a report lists them.
    pub(super) fn reported_dependencies(&self) -> Vec<report::Dependency> {
        let packages = self.dependencies.iter().map(|it| &it.package);
        packages.map(|it| report::Dependency { name: it.name.clone(), digest: it.digest }).collect()
    }

    pub(super) fn dependency_digests(&self) -> Vec<Digest> {
        self.dependencies.iter().map(|it| it.package.digest).collect()
    }
}

fn needs_model(subject: &Subject) -> bool {
    let has_tests = subject.repo().dir().is_ok_and(|dir| dir.is_dir("tests/e2e"));
    let mut users = subject.rules.iter().map(|it| it.rule()).filter(|rule| rule.uses_agent());
    users.any(|rule| has_tests || !matches!(rule.after(), After::Hooks | After::Scenarios))
}
