use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule};

pub const RULE: Rule = Rule {
    id: "residue/threads",
    summary: "A thread or task of the plugin runs on after the uninstall",
    explanation: "\
A0 deletes a plugin's files, but it does not stop the threads and asyncio tasks that the plugin \
started. They run the old code until A0 restarts, and each new install adds another one.

Stop them in `uninstall` in `hooks.py`, or let them end when the plugin's folder has gone. One that \
ends within two seconds does not count. A0 loads `hooks.py` again before it calls `uninstall`, so a \
variable of that file no longer holds what `install` put there.",
    levels: Levels::all(Level::Warn),
    bad: &[(
        "hooks.py",
        "import threading\n\nstop = threading.Event()\n\ndef poll():\n    while not stop.wait(1):\n        pass\n\n\
         def install():\n    threading.Thread(target=poll, daemon=True).start()\n",
    )],
    good: &[(
        "hooks.py",
        "import os\nimport threading\nimport time\n\ndef poll():\n    while os.path.exists(__file__):\n        time.sleep(0.2)\n\n\
         def install():\n    threading.Thread(target=poll, daemon=True).start()\n",
    )],
    report_only: true,
    check,
    ..super::RESIDUE
};

fn check(repo: &Repo) -> Outcome {
    super::memory::report(repo, &["thread", "task"], |kind, name, others| {
        let message = match others.len() {
            0 => format!("the {kind} `{name}` is still running"),
            more => format!("the {kind} `{name}` and {more} more from this line are still running"),
        };
        Finding::new(message).help("stop it in `uninstall` in `hooks.py`")
    })
}
