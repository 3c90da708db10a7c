//! Checks that the uninstall left A0 as it was before the install.

mod entries;
mod expected;
pub mod files;
mod globs;
mod keeps;
pub mod kept;
mod leftovers;
mod lines;
pub mod listing;
mod memory;
mod origins;
pub mod packages;
pub mod patches;
pub mod processes;
pub mod settings;
pub mod threads;

use std::rc::Rc;

use a0kit_sdk::live::snapshots::{self, ContainerChanges};
use a0kit_sdk::{Outcome, Repo, Rule, Stage};

use self::leftovers::Leftovers;
use self::origins::Origins;

const RESIDUE: Rule = Rule { stage: Stage::VerifyUninstalled, ..Rule::STATIC };

/// The container is compared once for all rules.
fn changes(repo: &Repo) -> Outcome<Rc<ContainerChanges>> {
    let compare = || {
        let mut changes = snapshots::container()?;
        changes.files.iter_mut().try_for_each(entries::load_text)?;
        Ok(Rc::new(changes))
    };
    Outcome::clone(&repo.memo("", compare))
}

fn leftovers(repo: &Repo) -> Outcome<Rc<Leftovers>> {
    let changes = changes(repo)?;
    let sort_out = || {
        let origins = Origins::ask(&changes.files)?;
        Ok(Rc::new(Leftovers::of(&changes, &origins, &user_files::written()?)))
    };
    Outcome::clone(&repo.memo("", sort_out))
}
