//! What one plugin needs of the A0 that it is tried in.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::Value;

use super::{BootOptions, Companion, Package, Site, environment};
use crate::check::Subject;
use crate::container::{Boot, Image};
use crate::error::{Error, Result};
use crate::repo::Repo;
use crate::util::digest::Digest;
use crate::wasm::live::Listed;

pub struct Order<'a> {
    pub plugin: String,
    pub repo: PathBuf,
    /// None under `--url`.
    pub image: Option<Image>,
    pub boot: Boot,
    companions: Vec<&'a Companion>,
}

impl<'a> Order<'a> {
    pub fn new(
        subject: &Subject,
        image: Option<Image>,
        companions: &'a [Companion],
        options: &BootOptions,
    ) -> Result<Self> {
        let plugin = Package::name_of(subject.repo());
        // In a fleet, a plugin that others need is under test itself too.
        let companions: Vec<_> = companions.iter().filter(|it| it.package.name != plugin).collect();
        let mut env = BTreeMap::new();
        for repo in companions.iter().map(|it| &*it.repo).chain([subject.repo()]) {
            env.extend(environment::of(repo, &subject.view.secrets)?);
        }
        let boot = Boot { env, network: options.network(), time_limit: options.time_limit() };
        Ok(Self { plugin, repo: subject.repo().path.clone(), image, boot, companions })
    }

    pub(super) fn packages(&self) -> impl Iterator<Item = &'a Package> {
        self.companions.iter().map(|companion| &companion.package)
    }

    pub(super) fn digests(&self) -> Vec<Digest> {
        self.packages().map(|package| package.digest).collect()
    }
}

impl Site {
    /// Fails unless this A0 has each plugin that `depends_on` names, and not the plugin itself.
    pub fn demand_ready_for(&self, repo: &Repo) -> Result<()> {
        let name = Package::name_of(repo);
        if self.baseline.plugins.contains(&Listed { name: name.clone(), built_in: false }) {
            return Err(Error::usage(format!("the image already has the plugin `{name}`"))
                .help("name one without it with `--image`"));
        }
        let place = || repo.settings.locate(&["depends_on"]);
        let needed = match repo.config().depends_on.clone() {
            Some(Value::String(only)) => vec![only],
            Some(list) => serde_json::from_value(list).map_err(|_| {
                let error = Error::usage("`depends_on` is not a list of names").at(place());
                error.help("write it as `depends_on: [one, another]`")
            })?,
            None => Vec::new(),
        };
        match needed.iter().find(|needed| !self.baseline.lists(needed)) {
            Some(missing) => Err(Error::usage(format!(
                "the plugin depends on `{missing}`, which A0 does not have"
            ))
            .at(place())
            .help("give its repository or its zip with `--with PATH`")),
            None => Ok(()),
        }
    }
}
