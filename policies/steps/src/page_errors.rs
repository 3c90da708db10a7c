use std::collections::BTreeSet;

use a0kit_sdk::live::behaviour::{self, PageError};
use a0kit_sdk::live::{AFTER_PAGES, lifecycle};
use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule, Stage, skip};

use crate::page_freezes::is_freeze;

pub const RULE: Rule = Rule {
    id: "install/page-errors",
    summary: "The web UI throws an error that it does not throw without the plugin",
    explanation: "\
A0 carries on when a plugin's script throws, so the user just finds part of the plugin dead. a0kit \
opens the web UI, a chat and the list of plugins before the install and again after it, and also \
listens during every scenario.

An uncaught exception or rejection counts if it is new. A `console.error` counts if it is new and \
names one of the plugin's files, which is how A0 reports an extension that failed. A request that \
fails does not count by itself; `console.log` among the evidence lists those.",
    levels: Levels::all(Level::Warn),
    bad: &[("extensions/webui/sidebar-end/greeting.html", "<script>greet();</script>\n")],
    good: &[(
        "extensions/webui/sidebar-end/greeting.html",
        "<script>globalThis.greet?.();</script>\n",
    )],
    stage: Stage::VerifyInstalled,
    attributes: &[AFTER_PAGES],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let Some(errors) = behaviour::page_errors(true) else { return skip("no page was opened") };
    let Some(baseline) = behaviour::page_errors(false) else {
        return skip("the plugin has no web UI, or no page was opened before its install");
    };
    let mut known: BTreeSet<_> = baseline.iter().map(identity).collect();
    let folder = format!("/plugins/{}/", lifecycle::plugin_name());
    for error in errors.iter().filter(|error| !is_freeze(error)) {
        let file = own_file(error, &folder);
        if (error.thrown || file.is_some()) && known.insert(identity(error)) {
            let verb = if error.thrown { "throws" } else { "logs the error" };
            let during = error
                .scenario
                .as_ref()
                .map(|name| format!("\nin the scenario \"{name}\""))
                .unwrap_or_default();
            let finding = Finding::new(format!(
                "with the plugin, the web UI {verb} {}{during}",
                error.message
            ))
            .help("fix the script; `console.log` among the evidence shows what led to it");
            repo.report(
                match file.and_then(|file| repo.plugin_path(file).ok()).filter(|it| repo.exists(it))
                {
                    Some(path) => finding.in_file(path),
                    None => finding,
                },
            );
        }
    }
    Ok(())
}

/// The first line, without the words that differ from load to load, such as ids and times.
fn identity(error: &PageError) -> String {
    let words = error.message.lines().next().unwrap_or_default().split([' ', '/']);
    words.filter(|word| word.matches(|it: char| it.is_ascii_digit()).count() < 4).collect()
}

/// The file of the plugin that an error comes from, or speaks of.
fn own_file<'a>(error: &'a PageError, folder: &str) -> Option<&'a str> {
    let (_, rest) = error.script.split_once(folder).or_else(|| error.message.split_once(folder))?;
    rest.split([' ', '\n', ':', '?', ')', '"', '\'']).next()
}
