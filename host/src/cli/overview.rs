//! `a0kit --help`: the commands in groups, which clap has no setting for.

use clap::Command;

/// Each heading with its commands, in the order in which they are shown.
const GROUPS: &[(&str, &[&str])] = &[
    ("Start here", &["new", "init", "check", "run", "explain"]),
    ("Write and test a plugin", &["steps", "test", "rules", "lsp"]),
    ("Try it in an A0 that keeps running", &["up", "logs", "enable", "disable", "doctor", "down"]),
    (
        "Run one stage in that A0",
        &["install", "execute", "verify-installed", "uninstall", "verify-uninstalled"],
    ),
    ("Run a later stage there", &["git-install", "update", "partial-config", "recreate"]),
    ("Publish a plugin", &["build", "package", "media", "docs", "badges"]),
    ("Read a saved report", &["audit", "report", "schema"]),
    ("Pin rules, or write your own", &["bundle", "component", "facts"]),
    ("Set up a0kit", &["check-machine", "sync", "completions", "warm"]),
];

/// Takes the commands that are in no group, so that none is ever hidden. A test keeps it empty.
const OTHERS: &str = "Other commands";

pub(super) fn with_groups(a0kit: Command) -> Command {
    let is_grouped = |name| GROUPS.iter().any(|(_, names)| names.contains(&name));
    let names = a0kit.get_subcommands().map(Command::get_name);
    let others = Vec::from_iter(names.filter(|&name| !is_grouped(name)));
    let groups = GROUPS.iter().copied().chain([(OTHERS, &others[..])]);
    let lists = String::from_iter(groups.map(|(heading, names)| list(&a0kit, heading, names)));
    let header = *a0kit.get_styles().get_header();
    a0kit.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{lists}\
         {header}Options:{header:#}\n{{options}}{{after-help}}"
    ))
}

fn list(a0kit: &Command, heading: &str, names: &[&str]) -> String {
    let styles = a0kit.get_styles();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let width = a0kit.get_subcommands().map(|it| it.get_name().len()).max().unwrap_or_default();
    let lines = names.iter().filter_map(|name| {
        let about = a0kit.find_subcommand(name)?.get_about().cloned().unwrap_or_default();
        Some(format!("  {literal}{name:width$}{literal:#}  {about}\n"))
    });
    match String::from_iter(lines) {
        lines if lines.is_empty() => lines,
        lines => format!("{header}{heading}:{header:#}\n{lines}\n"),
    }
}
