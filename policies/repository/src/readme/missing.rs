use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule};

pub const RULE: Rule = Rule {
    id: "readme/missing",
    summary: "There is no README",
    explanation: "\
The README is what people read before they install a plugin. Say what it does, how to install it \
and how to set it up.

It may stand at the root, in the plugin's folder or in `.github/`. An empty one does not count.",
    levels: Levels::new(Level::Warn, Level::Error),
    enforces: &["REQ-DOC-002"],
    bad: &[("plugin.yaml", "name: demo\n")],
    good: &[("plugin.yaml", "name: demo\n"), ("README.md", "# Demo\n\nShares a chat.\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let fault = |what: &str| {
        Finding::new(format!("{what}, so users cannot learn what the plugin does"))
            .help("write a `README.md`: what it does, how to install it, how to set it up")
    };
    match super::find(repo).as_deref().map(|path| (path, repo.text(path))) {
        None => repo.report(fault("there is no README").in_file("README.md")),
        Some((path, Err(error))) => repo.report(Finding::unreadable(path, &error)),
        Some((path, Ok(text))) if text.trim().is_empty() => {
            repo.report(fault("the README is empty").in_file(path));
        }
        Some(_) => {}
    }
    Ok(())
}
