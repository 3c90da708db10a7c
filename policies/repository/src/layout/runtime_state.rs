use a0_files::written::State;
use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule};

use crate::git_install::switched_off;

pub const RULE: Rule = Rule {
    id: "layout/runtime-state",
    summary: "`config.json`, `.toggle-*`, `execute_record.json` or bytecode would ship",
    explanation: "\
A0 writes these files into a plugin's folder as it is used. When they are committed, an install \
from Git gives every user the author's state: a `config.json` replaces all of \
`default_config.yaml`, and a `.toggle-0` switches the plugin off. Once a user changes a tracked \
file, updates conflict with it.

Remove them with `git rm --cached` and add them to `.gitignore`.",
    levels: Levels::all(Level::Warn),
    bad: &[("config.json", "{\"debug\": true}\n")],
    good: &[("default_config.yaml", "debug: false\n"), ("webui/config.json", "{}\n")],
    check,
    ..Rule::STATIC
};

const UNTRACK: &str = "remove it from Git and add it to `.gitignore`";

fn check(repo: &Repo) -> Outcome {
    for (inner, entry) in repo.shipped()? {
        let Some(harm) = harm(inner) else { continue };
        if switched_off::is_reported(repo, &entry.path) {
            continue;
        }
        // Saved settings often hold keys, so the excerpt must not show them.
        let first_line =
            repo.text(&entry.path).map_or(0, |text| text.lines().next().map_or(0, str::len));
        let finding = Finding::new(format!("`{inner}` would ship: {harm}")).help(UNTRACK);
        repo.report(match inner {
            "config.json" if first_line > 2 => finding.span(&entry.path, 0..first_line).conceal(),
            _ => finding.at(&entry.path, 1, 1),
        });
    }
    let mut bytecode =
        repo.shipped()?.filter(|(inner, _)| State::of(inner) == Some(State::Bytecode));
    if let Some((_, first)) = bytecode.next() {
        let more = match bytecode.count() {
            0 => String::new(),
            count => format!(" ({count} more files like this one)"),
        };
        let message =
            format!("bytecode would ship{more}: Python rewrites it, and updates then conflict");
        repo.report(Finding::new(message).in_file(&first.path).help(UNTRACK));
    }
    Ok(())
}

fn harm(inner: &str) -> Option<&'static str> {
    match State::of(inner)? {
        State::Config => Some("it replaces all the defaults for every user"),
        State::SetupRecord => Some("A0 tells users that set-up has run when it has not"),
        State::SwitchedOff => Some("the plugin arrives switched off"),
        State::OtherSwitch => Some("it is the state of the author's own switch"),
        State::Bytecode => None,
    }
}
