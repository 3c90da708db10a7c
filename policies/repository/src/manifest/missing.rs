use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use syntax::{Manifest, paths};

use crate::text::listed;

pub const RULE: Rule = Rule {
    id: "manifest/missing",
    summary: "There is no `plugin.yaml`, or there are several and none is chosen",
    explanation: "\
A0 knows a plugin by its `plugin.yaml`, spelt exactly so, and refuses to install a folder that \
has none.

a0kit looks at the root of the repository and in `usr/plugins/<name>/`. For any other layout, or \
to choose among several plugins, set `plugin_dir` in `a0kit.yml`.",
    bad: &[("plugin.yml", "name: demo\n")],
    good: &[("plugin.yaml", "name: demo\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let expected = repo.plugin_path(Manifest::FILE).unwrap_or_else(|_| Manifest::FILE.into());
    if repo.plugin_dir().is_ok() && repo.exists(&expected) {
        return Ok(());
    }
    let all = || repo.entries().iter().map(|entry| entry.path.as_str());
    let manifests: Vec<_> = all().filter(|path| paths::file_name(path) == Manifest::FILE).collect();
    let misspelt = all().find(|path| {
        let name = paths::file_name(path).to_ascii_lowercase();
        name != paths::file_name(path) && name == Manifest::FILE || name == "plugin.yml"
    });
    let absent =
        Finding::new(format!("there is no `{expected}`, so A0 finds no plugin to install"));
    let finding = match (&manifests[..], misspelt) {
        ([], Some(path)) => absent.in_file(path).help("rename this file to `plugin.yaml`"),
        ([], None) => absent
            .in_file(&expected)
            .help("add one with a `name`, a `title`, a `description` and a `version`"),
        ([only], _) => absent.in_file(*only).help(format!(
            "if this is the plugin, set `plugin_dir: {}` in `a0kit.yml`",
            Some(paths::parent(only)).filter(|dir| !dir.is_empty()).unwrap_or(".")
        )),
        ([first, ..], _) => Finding::new(format!(
            "several plugins are here and none is chosen: {}",
            listed(&manifests)
        ))
        .in_file(*first)
        .help("set `plugin_dir` in `a0kit.yml`, or name one plugin's folder on the command line"),
    };
    super::refuse(repo, finding);
    Ok(())
}
