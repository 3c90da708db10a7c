//! The thin workflows that call a shared one.

use a0kit_templates::devkit;

use super::template::{File, PROJECT, RELEASE, reference};
use super::{Plan, released, workflow};
use crate::error::Result;

/// Moves a caller of the devkit to a0kit, whose workflows take the same inputs and secrets.
pub(super) fn migrate(plan: &mut Plan, caller: &File) -> Result<()> {
    let mut file = caller.open(plan)?;
    let name = caller.0.rsplit('/').next().unwrap_or_default();
    let call = format!("{}.github/workflows/{name}@", devkit::PROJECT);
    let Some(release) = reference(file.text(), &call) else { return Ok(()) };
    let unpinned = [&file.text()[..release.start], &file.text()[release.end..]].concat();
    match released::is_released(&unpinned) || says_only_the_devkits(file.text()) {
        true => file.overwrite(&caller.at(RELEASE)),
        false => {
            let ours = format!("{PROJECT}/.github/workflows/{name}@{RELEASE}");
            file.splice(release.start - call.len()..release.end, &ours);
        }
    }
    plan.save(file);
    Ok(())
}

/// A comment may be the author's, so only a caller without any is sure to hold nothing of theirs.
fn says_only_the_devkits(text: &str) -> bool {
    let said = workflow::meaning(text);
    let is_same = |known: &&[&str]| {
        known.len() == said.len() && said.iter().all(|it| known.contains(&it.as_str()))
    };
    !text.contains('#') && [devkit::E2E_CALLER, devkit::SYNC_CALLER].iter().any(is_same)
}
