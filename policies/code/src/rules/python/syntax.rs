//! `python/syntax`

use a0kit_sdk::{Outcome, Repo, Rule};

use crate::plugin::Plugin;
use crate::releases::lower_if_facts_are_inexact;

pub const RULE: Rule = Rule {
    id: "python/syntax",
    summary: "A shipped file does not parse as A0's Python",
    explanation: "\
A0 installs such a plugin without complaint and fails when it first loads the file. A broken \
extension can stop every chat; a broken tool is reported to the model as unknown.

The grammar is that of the Python in the target A0, so newer syntax is an error too. So is what \
parses but does not compile, such as `await` in a plain function, and a file that cannot be \
read or is nested too deeply. A file must be UTF-8, unless a comment such as `# coding: latin-1` \
names its encoding. The other Python rules judge the files that parse.",
    bad: &[("tools/greet.py", "def greet(:\n    pass\n")],
    good: &[("tools/greet.py", "def greet(who):\n    return f\"Hello, {who[\"name\"]}\"\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    for file in &Plugin::load(repo)?.files {
        let Err(fault) = &*file.source else { continue };
        let finding = fault.finding.clone();
        file.exclude_all_releases(repo, &finding);
        repo.report(if fault.too_new {
            lower_if_facts_are_inexact(repo.a0(), finding)
        } else {
            finding
        });
    }
    Ok(())
}
