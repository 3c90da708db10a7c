//! `extension/shadows-builtin`

use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule};

use crate::plugin::Plugin;

pub const RULE: Rule = Rule {
    id: "extension/shadows-builtin",
    summary: "An extension's file name hides one of A0's own",
    explanation: "\
Of the extensions at one point that share a file name, A0 runs only one. The plugin thereby turns \
off a part of A0, or is turned off by another plugin that does the same. Rename the file, or waive \
this rule if replacing the built-in is the purpose.

An extension inside an agent profile overrides for that profile only, and is not reported.",
    levels: Levels::all(Level::Warn),
    bad: &[("extensions/python/system_prompt/_11_tools_prompt.py", "# Adds a hint.\n")],
    good: &[("extensions/python/system_prompt/_11_demo_hint.py", "# Adds a hint.\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let plugin = Plugin::load(repo)?;
    for file in plugin.extensions().map(|extension| extension.file) {
        let Some(name) = file.inner.strip_prefix("extensions/python/") else { continue };
        let mut facts = repo.a0().lookup("extension", name).into_iter();
        let Some(hidden) =
            facts.find(|it| it.on_target && Some(&it.detail) != plugin.name.as_ref())
        else {
            continue;
        };
        let owner = match hidden.detail.as_str() {
            "" => "A0".to_owned(),
            built_in => format!("A0's plugin `{built_in}`"),
        };
        let message =
            format!("{owner} has an extension `{name}` too, and only one of the two runs");
        repo.report(
            Finding::new(message).at(&file.path, 1, 1).help("give the file a name of its own"),
        );
    }
    Ok(())
}
