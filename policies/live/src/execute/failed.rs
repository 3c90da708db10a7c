use a0kit_sdk::live::PREPARES;
use a0kit_sdk::live::lifecycle::{self, Step};
use a0kit_sdk::{Outcome, Repo, Rule, Stage, skip};

use super::SCRIPT;
use crate::{excerpt, install};

pub const RULE: Rule = Rule {
    id: "execute/failed",
    summary: "`execute.py` fails when the user presses Execute",
    explanation: "\
A0 shows an Execute button for a plugin that has an `execute.py`, and runs that script in a process \
of its own, in the plugin's folder, for at most two minutes. a0kit presses the button after each \
install, so that what the script installs is there when the plugin is judged.

The rule fails if the script ends in a programming error, such as a `NameError`. A0's own modules \
are not on the script's path, so `from helpers import files` is one too. If the script fails in \
another way, that is a warning, because it may want a key or a program that users have. If it cannot \
download something, the rule is skipped.

a0kit does not run a script that may restart A0, and none under `--url`.",
    bad: &[(SCRIPT, "from helpers import files\n\nprint(files.get_abs_path(\"usr\"))\n")],
    good: &[(SCRIPT, "from pathlib import Path\n\nprint(Path(\"/a0/usr\").resolve())\n")],
    stage: Stage::Execute,
    attributes: &[PREPARES],
    check,
    ..Rule::STATIC
};

/// How a script restarts A0.
const RESTARTS: &[&str] = &["run_ui", "/api/restart", "os.getppid()", "os.kill(1,", "restart all"];

/// How the last line of a traceback starts when no key, program or download would have helped.
const MISTAKES: &[&str] = &[
    "ImportError: attempted relative import",
    "IndentationError",
    "ModuleNotFoundError: No module named 'agent'",
    "ModuleNotFoundError: No module named 'helpers",
    "ModuleNotFoundError: No module named 'plugins",
    "ModuleNotFoundError: No module named 'python",
    "ModuleNotFoundError: No module named 'usr",
    "NameError",
    "SyntaxError",
    "TabError",
];

/// These are mistakes too, unless a missing value explains them.
const WRONG_TYPES: &[&str] = &["AttributeError", "TypeError"];

fn check(repo: &Repo) -> Outcome {
    let Some(source) = super::source(repo) else { return skip("the plugin has no `execute.py`") };
    let runs_commands = source.contains("subprocess") || source.contains("os.");
    if runs_commands && RESTARTS.iter().any(|it| source.contains(it)) {
        return skip("`execute.py` may restart A0, so a0kit does not run it");
    }
    // What the script writes for the user is no residue, so the record covers its run.
    match lifecycle::next_step() {
        Some(Step::Action) => return user_files::record(&[]),
        Some(_) => return skip("the plugin is used in `verify-installed`"),
        None => user_files::record(&[])?,
    }
    let Some(output) = lifecycle::refusal("execute") else { return Ok(()) };
    let is_mistake = is_mistake(&output);
    if !is_mistake && super::lacks_network(repo, &output) {
        return skip("`execute.py` failed, and it needs a download that it cannot get here");
    }
    let mut finding =
        excerpt::traceback("`execute.py` fails", &output, |file| install::in_repo(repo, file));
    finding.path.get_or_insert(repo.plugin_path(SCRIPT)?);
    repo.report(match is_mistake {
        true => {
            finding.help("fix this line; to import A0's modules, first add `/a0` to `sys.path`")
        }
        false => finding
            .help("let it install what it needs, or waive this if users have to provide that")
            .lower("it may need a key, a program or an answer that users have"),
    });
    Ok(())
}

fn is_mistake(output: &str) -> bool {
    let last = output.lines().last().unwrap_or_default();
    let is_any = |starts: &[&str]| starts.iter().any(|it| last.starts_with(it));
    is_any(MISTAKES) || (is_any(WRONG_TYPES) && !last.contains("NoneType"))
}

#[test]
fn only_an_error_that_every_user_meets_is_a_mistake() {
    for (last_line, expected) in [
        ("NameError: name 'sy' is not defined", true),
        ("ModuleNotFoundError: No module named 'helpers.files'", true),
        ("AttributeError: 'str' object has no attribute 'trim'", true),
        ("AttributeError: 'NoneType' object has no attribute 'strip'", false),
        ("ModuleNotFoundError: No module named 'cowsay'", false),
        ("FileNotFoundError: [Errno 2] No such file or directory: 'npm'", false),
        ("Set your key first.", false),
    ] {
        assert_eq!(is_mistake(&format!("Traceback\n{last_line}\n")), expected, "{last_line}");
    }
}
