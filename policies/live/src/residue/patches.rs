use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule};

pub const RULE: Rule = Rule {
    id: "residue/patches",
    summary: "A patch to A0's code stays in memory after the uninstall",
    explanation: "\
The plugin has replaced a function or a value in a module or class of A0 or of a library, or has added a \
callback to one of their lists. The uninstall does not undo that, so A0 behaves as if the plugin were \
there until it restarts.

Put the original back in `uninstall` in `hooks.py`. A0 loads that file again before it calls `uninstall`, \
so keep the original in an attribute of your patch. An extension under `extensions/python/_functions/` can often do the same job, and needs no clean-up.",
    levels: Levels::all(Level::Warn),
    bad: &[("hooks.py", "from helpers import files\n\ndef install():\n    files.read_file_base64 = lambda path: \"\"\n")],
    good: &[(
        "hooks.py",
        "from helpers import files\n\ndef install():\n    files.my_reader = lambda path: \"\"\n\n\
         def uninstall():\n    del files.my_reader\n",
    )],
    report_only: true,
    check,
    ..super::RESIDUE
};

fn check(repo: &Repo) -> Outcome {
    super::memory::report(repo, &["patch"], |_, name, others| {
        let names = [&[name], others].concat().join("`, `");
        let verb = if others.is_empty() { "is" } else { "are" };
        Finding::new(format!("`{names}` {verb} still patched"))
            .help("put the original back in `uninstall` in `hooks.py`")
    })
}
