//! What one plugin needs of the A0 that it is tried in.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{BootOptions, Dependency, variables};
use crate::a0::Boot;
use crate::check::{Selected, Subject};
use crate::error::Result;
use crate::package::Package;
use crate::report;
use crate::rule::After;
use crate::util::digest::Digest;

pub(crate) struct Requirements<'a> {
    pub(super) plugin: String,
    pub(super) repo: PathBuf,
    pub(super) boot: Boot,
    pub(super) dependencies: Vec<&'a Dependency>,
    /// Whether A0 needs the scripted model.
    pub(super) model: bool,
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
        let boot = Boot { env, network: options.network, time_limit: options.time_limit, traced };
        let (repo, model) = (subject.repo().path.clone(), needs_model(subject));
        Ok(Self { plugin, repo, boot, dependencies, model })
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
