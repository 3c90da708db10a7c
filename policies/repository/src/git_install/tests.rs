use a0kit_sdk::testing::Fixture;

use super::{missing_file, switched_off};
use crate::layout::runtime_state;
use crate::testing::{assert_fires, assert_passes, plugin};

fn lacking(built: &[&str], uncommitted: &[&str], files: &[(&str, &str)]) -> Fixture {
    let setting = format!(r#"{{ "built": {built:?}, "uncommitted": {uncommitted:?} }}"#);
    let empty: Vec<_> = built.iter().chain(uncommitted).map(|&path| (path, "")).collect();
    plugin(&empty).files(files).setting("a0kit:not-in-git", &setting)
}

#[test]
fn a_switch_is_an_error_only_once_it_is_committed() {
    let (committed, own) = (plugin(&[(".toggle-0", "")]), lacking(&[], &[".toggle-0"], &[]));
    assert_fires(&switched_off::RULE, &committed, ".toggle-0:1", "switched off");
    assert_passes(&runtime_state::RULE, &committed);
    assert_passes(&switched_off::RULE, &own);
    assert_fires(&runtime_state::RULE, &own, ".toggle-0:1", "switched off");
}

#[test]
fn a_build_output_is_an_error_only_where_the_plugin_cannot_do_without_it() {
    let import = "from usr.plugins.demo.helpers.core import X\n";
    let guarded = format!("try:\n    {import}except ImportError:\n    X = 1\n");
    for (built, user, text, expected) in [
        ("tools/made.py", "README.md", "", Some(true)),
        ("helpers/core.py", "tools/t.py", import, Some(true)),
        ("helpers/core/__init__.py", "helpers/b.py", "from .core import X\n", Some(true)),
        ("helpers/core.py", "tools/t.py", &guarded, Some(false)),
        ("helpers/files.py", "tools/t.py", "from helpers import files\n", None),
        ("webui/dist/app.js", "webui/main.html", "<script src=\"dist/app.js\">", Some(true)),
        ("webui/dist/index.js", "webui/a.js", "import \"/index.js\";\n", None),
        ("webui/dist/app.js", "webui/a.js", "// import \"./dist/app.js\";\n", None),
        ("data/words.json", "api/a.py", "open(HERE / \"words.json\")\n", Some(false)),
        ("tools/made.py", "hooks.py", "import subprocess\n", Some(false)),
    ] {
        let findings = lacking(&[built], &[], &[(user, text)]).check(&missing_file::RULE).findings;
        assert_eq!(findings.first().map(|it| it.lowered.is_none()), expected, "{built}: {text}");
    }
}

#[test]
fn a_file_that_is_not_committed_warns_only_if_it_is_needed() {
    let tool = [("tools/t.py", "from usr.plugins.demo.helpers.core import X\n")];
    let fixture = lacking(&[], &["helpers/core.py", "notes.txt"], &tool);
    assert_fires(&missing_file::RULE, &fixture, "tools/t.py:1", "is not committed");
    assert!(fixture.check(&missing_file::RULE).findings[0].lowered.is_some());
}
