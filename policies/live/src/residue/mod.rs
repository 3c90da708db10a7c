//! Checks that the uninstall left A0 as it was before the install.

mod entries;
mod expected;
pub mod files;
pub mod globs;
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
use crate::user_data;

const RESIDUE: Rule = Rule { stage: Stage::VerifyUninstalled, ..Rule::STATIC };

/// The container is compared once for all rules.
pub fn changes(repo: &Repo) -> Outcome<Rc<ContainerChanges>> {
    let compare = || {
        let mut changes = snapshots::container()?;
        changes.files.iter_mut().try_for_each(entries::load_text)?;
        Ok(Rc::new(changes))
    };
    Outcome::clone(&repo.memo("", compare))
}

/// The paths of the changes that are not A0's own, a package's or the user's.
pub fn plugins_paths(repo: &Repo) -> Outcome<Vec<String>> {
    Ok(leftovers(repo)?.among(|_| true).into_iter().map(|it| it.path).collect())
}

fn leftovers(repo: &Repo) -> Outcome<Rc<Leftovers>> {
    let changes = changes(repo)?;
    let sort_out = || {
        let origins = Origins::ask(&changes.files)?;
        let mut excused = user_files::written()?;
        excused.extend(user_data::reported()?);
        Ok(Rc::new(Leftovers::of(&changes, &origins, &excused)))
    };
    Outcome::clone(&repo.memo("", sort_out))
}
