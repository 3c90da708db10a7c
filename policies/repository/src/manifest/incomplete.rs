use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule};
use syntax::Manifest;

pub const RULE: Rule = Rule {
    id: "manifest/incomplete",
    summary: "The manifest has no title, description or version",
    explanation: "\
The plugin's card in A0 shows these three fields. Without them a user cannot tell what the plugin \
does or which release is installed. Fill them in.",
    levels: Levels::new(Level::Warn, Level::Error),
    enforces: &["REQ-DOC-005"],
    bad: &[("plugin.yaml", "name: demo\ntitle: Demo\nversion: 1.0.0\n")],
    good: &[(
        "plugin.yaml",
        "name: demo\ntitle: Demo\ndescription: Shares a chat.\nversion: 1.0.0\n",
    )],
    check,
    ..Rule::STATIC
};

/// Each field, what its lack costs, and an example.
const FIELDS: [(&str, &str, &str); 3] = [
    ("title", "its card shows the folder's name", "My Plugin"),
    ("description", "its card does not say what it does", "What it does, in one sentence."),
    ("version", "users cannot tell which release they have", "0.1.0"),
];

fn check(repo: &Repo) -> Outcome {
    let manifest = Manifest::load(repo)?;
    for (field, harm, example) in FIELDS {
        let message = format!("the manifest has no `{field}`, so {harm}");
        let finding = match manifest.root.get(field) {
            None => Finding::new(message).at(&manifest.path, 1, 1),
            Some(node) if node.as_str().is_some_and(|text| text.trim().is_empty()) => {
                manifest.finding(node, message)
            }
            Some(_) => continue,
        };
        repo.report(finding.help(format!("add one, such as `{field}: {example}`")));
    }
    Ok(())
}
