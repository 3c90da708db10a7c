use a0kit_sdk::{Finding, Outcome, Repo, Rule, skip};
use syntax::{Manifest, paths};

pub const RULE: Rule = Rule {
    id: "manifest/name",
    summary: "The plugin's `name` is absent, malformed, or unlike its folder under `usr/plugins/`",
    explanation: "\
A0 installs a plugin into `usr/plugins/<name>/`, and its code is imported as \
`usr.plugins.<name>`. Without a name the installer refuses it. Any name but lower-case letters, \
digits and `_` breaks those imports, and a leading `_` is kept for A0's own plugins.

In a repository laid out as `usr/plugins/<folder>/`, the folder must bear the same name. The name \
of the repository itself does not matter.",
    bad: &[("plugin.yaml", "name: Share-Chat\n")],
    good: &[("plugin.yaml", "name: share_chat\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let manifest = Manifest::load(repo)?;
    let absent = "the manifest has no `name`, so A0's installer refuses the plugin";
    let add = |title: &str| format!("add `name: {}`", well_formed(title));
    let Some(node) = manifest.root.get("name") else {
        let help = add(manifest.string("title").unwrap_or_default());
        super::refuse(repo, Finding::new(absent).at(&manifest.path, 1, 1).help(help));
        return Ok(());
    };
    let Some(name) = node.as_str() else { return skip("`name` is not a string") };
    let dir = repo.plugin_dir()?;
    let folder = paths::file_name(dir);
    if name.trim().is_empty() {
        super::refuse(repo, manifest.finding(node, absent).help(add("")));
    } else if !is_well_formed(name) {
        let harm = match name.starts_with('_') {
            true => "starts with `_`, which marks A0's own plugins: removing it may delete one",
            false => {
                "may hold only lower-case letters, digits and `_`: A0 imports the plugin by it"
            }
        };
        let finding = manifest.finding(node, format!("the name `{name}` {harm}"));
        repo.report(finding.help(format!("use `{}`", well_formed(name))));
    } else if paths::parent(dir) == "usr/plugins" && folder != name {
        let message =
            format!("A0 installs the plugin as `{name}`, but here its folder is `{folder}`");
        repo.report(manifest.finding(node, message).help("give both the same name"));
    }
    Ok(())
}

fn is_well_formed(name: &str) -> bool {
    !name.starts_with('_') && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_'))
}

fn well_formed(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("_").to_ascii_lowercase();
    if name.is_empty() { "my_plugin".into() } else { name }
}
