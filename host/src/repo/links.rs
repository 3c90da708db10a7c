//! A0 would unpack a link as a text file, so the package gets the files that the link leads to.

use super::layout::is_within;
use super::{Entry, Kind, Repo};
use crate::error::Result;

/// As many links as Linux follows in one path.
const MAX_DEPTH: usize = 40;

/// The entries, with each link that ships replaced by the listed files behind it. A link stays if
/// it leads to none, out of the repository, or in a circle.
pub(super) fn follow(repo: &Repo) -> Result<Vec<Entry>> {
    let local_state = repo.packing.local_state();
    let is_local =
        |it: &Entry| local_state.covers(repo.inside_plugin(&it.path).unwrap_or(&it.path));
    // Each entry with the links that led to it.
    let mut pending: Vec<_> = repo.entries.iter().map(|it| (it.clone(), Vec::new())).collect();
    let (mut found, mut links) = (Vec::new(), 0);
    while let Some((entry, mut route)) = pending.pop() {
        if entry.kind != Kind::Link || !entry.ships {
            found.push(entry);
            continue;
        }
        route.push(entry.location().to_string_lossy().into_owned());
        let target = repo.resolve(entry.location()).filter(|target| {
            route.len() <= MAX_DEPTH && !route.iter().any(|link| is_within(target, link))
        });
        let before = pending.len();
        if let Some(target) = target {
            let behind = repo.entries_at(&target).filter(|it| !is_local(it));
            let behind = behind.filter(|it| !repo.packing.has_litter(&it.path[target.len()..]));
            let renamed = behind.map(|it| Entry {
                path: format!("{}{}", entry.path, &it.path[target.len()..]),
                ships: it.kind != Kind::Submodule,
                is_output: it.is_output || entry.is_output,
                is_linked: true,
                location: Some(it.location().into()),
                ..it.clone()
            });
            pending.extend(renamed.map(|it| (it, route.clone())));
        }
        match pending.len() == before {
            true => found.push(entry),
            false => links += 1,
        }
        // A few links to folders of links make any number of files.
        repo.require_few_files(links.max(found.len() + pending.len()))?;
    }
    found.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(found)
}
