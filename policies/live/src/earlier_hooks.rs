//! A0 updates a plugin with the hooks of the release that it updates from.

use a0kit_sdk::live::lifecycle;
use a0kit_sdk::{Finding, Repo};

const HOOKS: &str = "hooks.py";

/// Puts a finding in `hooks.py`. If the hooks that ran are not the work tree's, the author can no
/// longer change what they do, so it is a warning.
pub fn blame(repo: &Repo, finding: Finding) -> Finding {
    match lifecycle::earlier_release() {
        Some(release) if release.changed_files.iter().any(|path| path == HOOKS) => {
            let name = release.name;
            Finding::new(format!("for the users of {name}, {}", finding.message))
                .help("tell them how to get to this release safely")
                .lower(format!("A0 runs the hooks of {name} for this update, not your new ones"))
        }
        _ if finding.path.is_none() && repo.exists(HOOKS) => finding.in_file(HOOKS),
        _ => finding,
    }
}
