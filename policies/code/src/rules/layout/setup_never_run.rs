//! `layout/setup-never-run`

use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule};
use python::span;
use syntax::paths;

use crate::plugin::{Execution, File, Plugin, commands};

pub const RULE: Rule = Rule {
    id: "layout/setup-never-run",
    summary: "Set-up lives in `initialize.py`, or nothing installs `requirements.txt`",
    explanation: "\
A0 neither runs a plugin's `initialize.py` nor reads its `requirements.txt`. What they would have \
installed is missing for every user. Install from `install()` in `hooks.py`, which runs on \
installation and on update, or from `execute.py`, which the user starts.

Both files are fine when code that A0 does run starts the script or calls pip. So are requirements \
that A0 already has.",
    levels: Levels::all(Level::Warn),
    bad: &[("requirements.txt", "pyfiglet\n")],
    good: &[
        ("requirements.txt", "pyfiglet\n"),
        (
            "hooks.py",
            "import subprocess, sys\nfrom pathlib import Path\n\ndef install():\n    \
             wanted = Path(__file__).with_name(\"requirements.txt\")\n    \
             subprocess.run([sys.executable, \"-m\", \"pip\", \"install\", \"-r\", wanted], check=True)\n",
        ),
    ],
    check,
    ..Rule::STATIC
};

const HELP: &str =
    "do it in `install()` of `hooks.py`, which A0 runs on installation and on update";

fn check(repo: &Repo) -> Outcome {
    let plugin = Plugin::load(repo)?;
    let may_install = |file: &File| file.execution <= Execution::Started && file.module().is_none();
    if plugin.dependencies.installers.iter().any(|it| runs(&plugin, it))
        || plugin.files.iter().any(may_install)
    {
        return Ok(());
    }
    if let Some(script) =
        plugin.file("initialize.py").filter(|it| it.execution > Execution::Started)
    {
        let first_command = script.module().and_then(|module| commands::spawns(module).next());
        let finding = Finding::new("A0 never runs `initialize.py`, so users lack what it sets up");
        let place = first_command
            .and_then(|(call, _)| call.argument("args", 0))
            .map(span)
            .unwrap_or_default();
        repo.report(finding.span(&script.path, place).help(HELP));
        return Ok(());
    }
    let is_in_a0 = |name: &str| {
        repo.a0().lookup("distribution", name).iter().any(|it| it.on_target)
            || python::distributions::modules(name)
                .iter()
                .any(|module| repo.a0().lookup("import", module).iter().any(|it| it.on_target))
    };
    if let Some(listed) =
        plugin.dependencies.required.iter().find(|it| !is_in_a0(&it.requirement.name))
    {
        let name = &listed.requirement.name;
        let finding =
            Finding::new(format!("nothing installs `requirements.txt`, so users lack `{name}`"));
        repo.report(finding.span(&listed.path, listed.span.clone()).help(HELP));
    }
    Ok(())
}

/// Whether A0 comes to run a Python or shell file.
fn runs(plugin: &Plugin, path: &str) -> bool {
    if let Some(file) = plugin.file(path) {
        return file.execution <= Execution::Started;
    }
    let running = plugin.parsed().filter(|(file, _)| file.execution <= Execution::Started);
    running
        .flat_map(|(_, module)| &module.strings)
        .any(|(text, _)| text.ends_with(paths::file_name(path)))
}
