//! `a0kit rules` and `a0kit explain`.

use std::path::Path;

use super::flags;
use crate::check::{Checker, Selected};
use crate::error::{Error, Exit, Result};
use crate::output::{self, catalogue};
use crate::process::HostCode;
use crate::repo::Repo;
use crate::util::suggest::did_you_mean;

#[derive(clap::Args)]
pub(super) struct List {
    /// How to print it
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: catalogue::Format,
    #[command(flatten)]
    rules: flags::Rules,
}

#[derive(clap::Args)]
pub(super) struct Explain {
    /// A rule's id, such as `manifest/name`, or a family
    rule: String,
    /// How to print it
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: catalogue::Format,
    #[command(flatten)]
    rules: flags::Rules,
}

impl List {
    pub(super) async fn run(self) -> Result<Exit> {
        output::print(&catalogue::list(&rules_here(self.rules).await?, self.format))?;
        Ok(Exit::Pass)
    }
}

impl Explain {
    pub(super) async fn run(self) -> Result<Exit> {
        let all = rules_here(self.rules).await?;
        let named: Vec<_> =
            all.iter().filter(|it| it.rule().is_named_by(&self.rule)).cloned().collect();
        if named.is_empty() {
            let ids = all.iter().map(|selected| selected.rule().id.as_str());
            return Err(Error::usage(format!("there is no rule `{}`", self.rule))
                .help(did_you_mean(&self.rule, ids, "`a0kit rules` lists them")));
        }
        output::print(&catalogue::explain(&named, self.format))?;
        Ok(Exit::Pass)
    }
}

/// The rules as the working folder's configuration and lock set them.
async fn rules_here(rules: flags::Rules) -> Result<Vec<Selected>> {
    let checker = Checker::new(rules.options(HostCode::Refused))?;
    let repo = Repo::open_unlisted(Path::new("."))?;
    let mut rules = checker.levels(&repo, &checker.loader.catalogue(&repo).await?)?;
    rules.sort_by_key(|it| (!it.rule().is_static(), it.rule().family().to_owned()));
    Ok(rules)
}
