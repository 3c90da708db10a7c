//! What the plugin left in A0's process.

use std::collections::BTreeMap;
use std::rc::Rc;

use a0kit_sdk::live::lifecycle;
use a0kit_sdk::live::tracer::{self, Leftover};
use a0kit_sdk::{Finding, Outcome, Repo};

/// Makes one finding for each line that left something of these kinds. `describe` gets the kind and
/// the name of the first, and the names of the others.
pub fn report(
    repo: &Repo,
    kinds: &[&str],
    describe: fn(&str, &str, &[&str]) -> Finding,
) -> Outcome {
    let ask = || -> Outcome<Rc<Vec<Leftover>>> { Ok(Rc::new(tracer::leftovers()?)) };
    let (leftovers, mut by_line) = (Outcome::clone(&repo.memo("", ask))?, BTreeMap::new());
    for Leftover { kind, name, at } in leftovers.iter().filter(|it| kinds.contains(&&*it.kind)) {
        let line = at.as_ref().map(|frame| (&frame.path, frame.line));
        let (.., names) = by_line.entry((line, kind)).or_insert_with(|| (at, Vec::new()));
        names.push(name.as_str());
    }
    for ((_, kind), (at, names)) in by_line {
        let finding = describe(kind, names[0], &names[1..]);
        repo.report(match at {
            Some(frame) => frame.place(finding, repo, &lifecycle::plugin_name()),
            None => finding,
        });
    }
    Ok(())
}
