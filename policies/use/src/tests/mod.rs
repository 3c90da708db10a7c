mod causes;
mod examples;
mod waiting;

use a0kit_sdk::testing::{self, Fixture};

use crate::source::Source;

const FACTS: &str = "release\t2.6\nimport\ttorch\t\t1\ntool\tcode_execution_tool\t\t1\n";

fn fixture(files: &[(&str, &str)]) -> Fixture {
    Fixture::new().facts(FACTS).file("plugin.yaml", "name: demo\n").files(files)
}

fn source(files: &[(&str, &str)]) -> Source {
    Source::read(&fixture(files).repo(), "demo".into()).unwrap()
}

#[test]
fn every_rule_has_its_manual() {
    testing::assert_catalogue(crate::RULES);
}

#[test]
fn a_call_that_may_restart_a0_is_known_also_through_a_helper() {
    let source = source(&[
        ("helpers/admin.py", "def restart():\n    process.reload()\n"),
        ("api/restart.py", "from usr.plugins.demo.helpers import admin\n"),
        ("api/status.py", "import admin_tools\nclient.reload()\n"),
    ]);
    assert!(source.may_end_a0("api/restart.py") && !source.may_end_a0("api/status.py"));
}

#[test]
fn fuzz() {
    fuzzing::run(crate::RULES, |files| {
        let (repo, source) = (fixture(files).repo(), source(files));
        for tool in crate::tools::of(&source, repo.a0()) {
            assert!(!tool.calls.is_empty(), "`{}` would not be called", tool.name);
        }
    });
}
