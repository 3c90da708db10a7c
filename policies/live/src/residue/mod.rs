//! Checks that the uninstall left A0 as it was before the install.

mod expected;
pub mod files;
mod globs;
mod keeps;
mod lines;
pub mod listing;
pub mod packages;
pub mod processes;
pub mod settings;

use std::rc::Rc;

use a0kit_sdk::live::snapshots::{self, ContainerChanges};
use a0kit_sdk::{Outcome, Repo, Rule, Stage};

const RESIDUE: Rule = Rule { stage: Stage::VerifyUninstalled, ..Rule::STATIC };

/// The container is compared once for all rules.
fn changes(repo: &Repo) -> Outcome<Rc<ContainerChanges>> {
    Outcome::clone(&repo.memo("", || Ok(Rc::new(snapshots::container()?))))
}
