//! The thin workflows that call a shared one, and which home they call.

use a0kit_templates::{OLD_HOME, devkit, revision};

use super::address::Address;
use super::draft::Draft;
use super::home::Home;
use super::template::{CALLERS, DEVCONTAINER, E2E_CALLER, File};
use super::{Plan, released, workflow};
use crate::error::Result;

/// Decides the plan's home, and moves to it whatever names another that cannot stay.
///
/// `given` comes first, then the repository's own choice, then where this a0kit came from.
pub(super) fn settle_home(plan: &mut Plan, given: Option<Home>) -> Result<()> {
    let chosen = chosen_home(plan)?;
    plan.home = given.clone().or(chosen.clone()).or(plan.own_home.clone());
    let replaced = chosen.filter(|_| given.is_some()).map(|home| home.repository);
    for repository in [OLD_HOME.to_owned()].into_iter().chain(replaced) {
        leave(plan, &repository)?;
    }
    let Some(given) = given else { return Ok(()) };
    for caller in &CALLERS {
        let mut file = caller.open(plan)?;
        if let Some(call) = caller.address(file.text()).filter(|call| !is_devkits(call)) {
            file.splice(call.range.clone(), &call.at(&given));
            plan.save(file);
        }
    }
    Ok(())
}

/// The home that a caller of a0kit's names.
fn chosen_home(plan: &Plan) -> Result<Option<Home>> {
    for caller in &CALLERS {
        let file = caller.open(plan)?;
        let home = revision(file.text()).and(caller.address(file.text())).map(|call| call.home);
        if let Some(home) = home.filter(|home| home.repository != OLD_HOME) {
            return Ok(Some(home));
        }
    }
    Ok(None)
}

/// Moves every workflow, and the devcontainer, from `repository` to the plan's home.
fn leave(plan: &mut Plan, repository: &str) -> Result<()> {
    let paths = plan.repo.entries().iter().map(|entry| &entry.path);
    let paths = paths.filter(|path| path.starts_with(".github/workflows/"));
    // A file that cannot be edited is the author's own, and no reason to stop.
    let workflows: Vec<_> = paths.filter_map(|path| plan.open(path).ok()).collect();
    for file in workflows {
        let addresses = Address::all_of(file.text(), repository);
        move_addresses(plan, file, &addresses, Home::clone);
    }
    let Ok(file) = DEVCONTAINER.open(plan) else { return Ok(()) };
    let images = Home { repository: repository.into(), ..Home::default() }.of_images();
    let image = DEVCONTAINER.address(file.text());
    let image = image.filter(|image| image.home.repository == images.repository);
    move_addresses(plan, file, image.as_slice(), Home::of_images);
    Ok(())
}

fn move_addresses(plan: &mut Plan, mut file: Draft, all: &[Address], to: fn(&Home) -> Home) {
    match &plan.home {
        _ if all.is_empty() => {}
        None => plan.lacks_home = true,
        Some(home) => {
            all.iter().rev().for_each(|it| file.splice(it.range.clone(), &it.at(&to(home))));
            plan.save(file);
        }
    }
}

/// Moves a caller of the devkit to a0kit, whose workflows take the same inputs and secrets.
pub(super) fn migrate(plan: &mut Plan, caller: &File) -> Result<()> {
    let mut file = caller.open(plan)?;
    let Some(call) = caller.address(file.text()).filter(is_devkits) else { return Ok(()) };
    let Some(home) = &plan.home else {
        plan.lacks_home = true;
        return Ok(());
    };
    let mut unpinned = file.text().to_owned();
    unpinned.replace_range(call.range.end - call.home.reference.len()..call.range.end, "");
    match released::is_released(&unpinned) || says_only_the_devkits(file.text()) {
        true => file.overwrite(&caller.at(home)),
        false => file.splice(call.range.clone(), &call.at(home)),
    }
    plan.save(file);
    Ok(())
}

/// Whether the devkit still runs the repository's CI.
pub(super) fn calls_the_devkit(plan: &Plan) -> Result<bool> {
    Ok(E2E_CALLER.address(E2E_CALLER.open(plan)?.text()).as_ref().is_some_and(is_devkits))
}

/// Says so if a caller that the plan changes still grants what only an input would use.
pub(super) fn note_unused_permissions(plan: &mut Plan) -> Result<()> {
    let file = E2E_CALLER.open(plan)?;
    let said = workflow::meaning(file.text());
    let has = |part: &str| said.iter().any(|statement| statement.contains(part));
    for (permission, input, feature) in [
        ("pull-requests", "merge-guard: true", "the merge guard"),
        ("actions", "artifact-keep: 5", "the deletion of old evidence"),
    ] {
        let name = input.split(' ').next().unwrap_or_default();
        if plan.changes(&file) && has(&format!("permissions: {permission}: write")) && !has(name) {
            let path = &file.path;
            plan.notes.push(format!(
                "{feature} is off; in {path}, pass `{input}` or drop `{permission}: write`"
            ));
        }
    }
    Ok(())
}

fn is_devkits(call: &Address) -> bool {
    call.home.repository == devkit::PROJECT.trim_end_matches('/')
}

/// A comment may be the author's, so only a caller without any is sure to hold nothing of theirs.
fn says_only_the_devkits(text: &str) -> bool {
    let said = workflow::meaning(text);
    let is_same = |known: &&[&str]| {
        known.len() == said.len() && said.iter().all(|it| known.contains(&it.as_str()))
    };
    !text.contains('#') && [devkit::E2E_CALLER, devkit::SYNC_CALLER].iter().any(is_same)
}
