use a0kit_sdk::{Finding, Levels, Outcome, Repo, Rule, skip};
use syntax::Manifest;

pub const RULE: Rule = Rule {
    id: "hub/root-manifest",
    summary: "The manifest is not at the root, so installs from Git and the hub fail",
    explanation: "\
A0 clones the repository and takes its root for the plugin; only a zip may hold the plugin \
deeper. The index refuses a repository without a root `plugin.yaml` for the same reason.

Move the plugin's files to the root. a0kit leaves tests and workflows out of the package.",
    levels: Levels::HUB,
    enforces: &["DEC-083"],
    bad: &[("usr/plugins/demo/plugin.yaml", "name: demo\n")],
    good: &[("plugin.yaml", "name: demo\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let path = repo.plugin_path(Manifest::FILE)?;
    if !repo.exists(&path) {
        return skip("there is no manifest");
    }
    if path != Manifest::FILE {
        let finding =
            Finding::new("the manifest is not at the root, so installs from Git and the hub fail");
        let help = format!("move the contents of `{}` to the root", repo.plugin_dir()?);
        repo.report(finding.at(path, 1, 1).help(help));
    }
    Ok(())
}
