use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule};

pub const RULE: Rule = Rule {
    id: "license/missing",
    summary: "There is no licence text",
    explanation: "\
Without a licence nobody may copy or change the plugin, and the community index asks for one. Put \
the full text in a file named `LICENSE`, at the root or in the plugin's folder. A file that only \
names a licence grants nothing.",
    levels: Levels::all(Level::Warn),
    enforces: &["REQ-LIC-001"],
    bad: &[("LICENSE", "MIT\n")],
    good: &[(
        "LICENSE",
        "Copyright 2026 the authors of Demo.\n\nYou may use, copy, change and share this software \
         for any purpose. It comes with no warranty.\n",
    )],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let files = super::files(repo);
    if files.iter().any(|path| super::text(repo, path).is_some()) {
        return Ok(());
    }
    let fault = |what: &str| {
        Finding::new(format!("{what}, so nobody may copy or change the plugin"))
            .help("put the full text of a licence in `LICENSE`")
    };
    repo.report(match files.first().map(|&path| (path, repo.bytes(path))) {
        None => fault("there is no licence").in_file("LICENSE"),
        Some((path, Ok(_))) => fault("this is not the text of a licence").at(path, 1, 1),
        Some((path, Err(error))) => Finding::unreadable(path, &error),
    });
    Ok(())
}
