use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule};
use syntax::yaml;

pub const RULE: Rule = Rule {
    id: "config/empty-defaults",
    summary: "`default_config.yaml` holds only comments, which makes A0's config call fail",
    explanation: "\
A file without values loads as null, and A0 then answers every request for the plugin's settings \
with an error, until the user saves some.

Delete the file, or add `{}` to it; `a0kit check --fix` does the latter.",
    levels: Levels::all(Level::Warn),
    bad: &[("default_config.yaml", "# No options.\n")],
    good: &[("default_config.yaml", "# No options.\n{}\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let Some(defaults) = super::defaults(repo)?.filter(|defaults| defaults.root.is_null()) else {
        return Ok(());
    };
    let (path, text) = (&defaults.path, &defaults.text);
    let finding = Finding::new("the defaults hold no value, so A0's call for the settings fails")
        .at(path, 1, 1)
        .help("add a line `{}`, or delete the file");
    let addition = if text.is_empty() || text.ends_with('\n') { "{}\n" } else { "\n{}\n" };
    let fixes = yaml::parse(&format!("{text}{addition}"), yaml::Limits::of(repo))
        .is_ok_and(|root| root.entries().is_some());
    repo.report(if fixes { finding.edit(path, text.len()..text.len(), addition) } else { finding });
    Ok(())
}
