use a0kit_sdk::live::{SELF_CONTAINED, json, lifecycle, plugin};
use a0kit_sdk::{Finding, Outcome, Repo, Rule};

use crate::script;

pub const RULE: Rule = Rule {
    id: "install/files",
    summary: "A packaged file did not land, or the plugin is not listed",
    explanation: "\
After the install, A0 must list the plugin, and each file of the package must be in \
`/a0/usr/plugins/<name>/`. A file goes missing when the install hook moves or deletes it, and an \
update then finds a plugin that differs from its repository.",
    enforces: &["REQ-VER-002", "DEC-013"],
    bad: &[(
        "hooks.py",
        "import os, shutil\n\ndef install():\n    shutil.rmtree(os.path.dirname(__file__) + \"/webui\")\n",
    )],
    good: &[("hooks.py", "def install():\n    pass\n")],
    attributes: &[SELF_CONTAINED],
    check,
    ..super::VERIFY
};

const MISSING: &str = "\
import json, os, sys
folder, names = json.load(sys.stdin)
print(json.dumps([name for name in names if not os.path.isfile(os.path.join(folder, name))]))";

fn check(repo: &Repo) -> Outcome {
    if !super::is_listed()? {
        let message = format!("A0 does not list the plugin `{}`", lifecycle::plugin_name());
        let finding = Finding::new(message).in_file(repo.plugin_path("plugin.yaml")?);
        repo.report(finding.help("install it, and keep its manifest in place and valid"));
        return Ok(());
    }
    let folder = plugin::folder();
    for name in script::run::<Vec<String>>(MISSING, &json!([folder, lifecycle::packaged_files()]))?
    {
        let finding = Finding::new(format!("`{name}` is in the package, but not in `{folder}`"));
        let finding = finding.in_file(repo.plugin_path(&name)?);
        repo.report(finding.help("see whether `install` in `hooks.py` moves or deletes it"));
    }
    Ok(())
}
