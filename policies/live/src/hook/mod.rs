//! What the plugin's own hooks made of it. a0kit runs them; these rules judge how they ended.

pub mod verify_installed;
pub mod verify_uninstalled;

use a0kit_sdk::live::lifecycle::{self, HookEnding, HookFinding, HookRun};
use a0kit_sdk::live::{AFTER_HOOKS, USES_AGENT};
use a0kit_sdk::{Finding, Outcome, Place, Repo, Rule, Stop, skip};

use crate::excerpt;

const OWN_HOOK: Rule = Rule { attributes: &[AFTER_HOOKS, USES_AGENT], check, ..Rule::STATIC };

/// For a stage that most plugins have no hook for. One reason keeps their skips on one line.
pub const OPTIONAL_HOOK: Rule = Rule {
    check: |repo| match lifecycle::hook_runs().is_empty() {
        true => skip("the plugin has no hook for that stage"),
        false => check(repo),
    },
    ..OWN_HOOK
};

const HELP: &str = "fix the plugin, or the hook if it expects the wrong thing";

fn check(repo: &Repo) -> Outcome {
    let runs = lifecycle::hook_runs();
    if runs.is_empty() {
        return skip(format!("the plugin has no `{}` hook", lifecycle::stage()));
    }
    let (mut outcome, mut faults) = (Ok(()), Vec::new());
    for HookRun { path, ending, findings, output } in runs {
        faults.extend(findings.into_iter().map(|own| {
            let mut finding = to_finding(own);
            finding.help.get_or_insert(HELP.into());
            finding.path.get_or_insert(path.clone());
            finding
        }));
        let (headline, words) = match ending {
            HookEnding::Returned | HookEnding::Exited(0) => continue,
            HookEnding::Skipped(why) => {
                outcome = outcome.and(skip(format!("`{path}`: {why}")));
                continue;
            }
            HookEnding::GaveUp(why) => {
                outcome = Err(Stop::Other(format!("`{path}` gave up: {why}")));
                continue;
            }
            HookEnding::Exited(code) => (format!("the hook exits with {code}"), output),
            HookEnding::Other(how) => {
                let (cause, last_words) = how.split_once('\n').unwrap_or((&how, &output));
                (format!("the hook did not finish: {cause}"), last_words.to_owned())
            }
        };
        faults.push(Finding::new(excerpt::with_tail(&headline, &words)).in_file(path).help(HELP));
    }
    offline::report(repo, faults).and(outcome)
}

pub fn to_finding(HookFinding { message, help, path, position, lowered }: HookFinding) -> Finding {
    let place =
        position.map_or(Place::WholeFile, |(line, column)| Place::Position { line, column });
    Finding { help, path, place, lowered, ..Finding::new(message) }
}
