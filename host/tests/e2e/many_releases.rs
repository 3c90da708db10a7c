//! Adding a release of A0 to a table of facts, and tables of more than 64.

use serde_json::Value;

use crate::support::{Sandbox, checkout};

#[test]
fn a_release_is_added_without_the_checkouts_of_the_others() {
    let folder =
        Sandbox::empty().with_copy("tests/frozen/0.1.0/extractor.wasm", "b/extractor.wasm");
    folder.sh("mkdir old new; touch old/both old/gone new/both new/added");
    let facts = |args: &str| folder.a0kit(&format!("facts --bundle b {args}"));
    let old: String = (0..69).map(|minor| format!("1.{minor}=old ")).collect();
    facts(&format!("{old} 2.0=new -o whole.tsv")).exits(0);

    facts(&format!("{} 2.0=old -o added.tsv", old.replace("1.9=old", ""))).exits(0);
    folder
        .write("added.tsv", format!("\u{feff}{}", folder.read("added.tsv").replace('\n', "\r\n")));
    facts("v2.0=new 1.9=old --add -o added.tsv").exits(0);
    assert_eq!(folder.read("added.tsv"), folder.read("whole.tsv"));
    assert!(folder.read("whole.tsv").contains("added\tfrozen\t200000000000000000\n"));

    folder.write("added.tsv", "release\t1.0\nfile\ta\t\t1\n<<<<<<< HEAD\n");
    facts("2.0=new --add -o added.tsv").exits(2).says("added.tsv:3");
    facts("2.0=new --add -o absent.tsv").exits(2).says("leave out `--add`");
}

/// A plugin that imports `helpers.late`, and the component `code` of `bundle` with facts of the
/// releases 1.0 to 1.99. That module came with 1.80, and `helpers.early` left after 1.9.
fn with_100_releases(bundle: &str) -> Sandbox {
    let plugin = Sandbox::plugin().with("hooks.py", "import helpers.late\n");
    let header: String = (0..100).map(|minor| format!("\t1.{minor}")).collect();
    let all = (1u128 << 100) - 1;
    let modules = [("helpers", all), ("helpers.early", 0x3ff), ("helpers.late", all >> 80 << 80)];
    let rows = modules.map(|(name, mask)| format!("symbol\t{name}\tmodule\t{mask:x}\n"));
    plugin.write("tests/b/facts.tsv", format!("release{header}\n{}", rows.concat()));
    plugin.a0kit(&format!("bundle export {bundle} -o tests/all.zip")).exits(0);
    plugin.sh("unzip -qj tests/all.zip components/code.wasm -d tests/b");
    let frozen = checkout("tests/frozen/0.1.1/policy.wasm");
    plugin.sh(&format!("cp '{}' tests/b/frozen.wasm", frozen.display()));
    plugin.a0kit("bundle pack tests/b -o tests/b.zip").exits(0);
    plugin
}

#[test]
fn todays_rules_and_those_of_the_first_contract_judge_by_100_releases() {
    // 1.0.1 only warns of a name that another release has, if it is shown that release.
    for (bundle, lacks) in [("builtin", "fail"), ("builtin@1.0.1", "warn")] {
        let plugin = with_100_releases(bundle);
        let check =
            |args: &str| plugin.a0kit(&format!("check --bundle tests/b.zip --format json {args}"));
        let status = |release: &str| {
            let output = check(&format!("--only python/unresolved-import --a0-version {release}"));
            output.result("python/unresolved-import")["status"].take()
        };
        let loads_on =
            || -> Value { check("").json()["plugins"][0]["a0"]["loads_on"]["summary"].take() };
        assert_eq!(["1.5", "1.79", "1.80"].map(status), [lacks, lacks, "pass"], "{bundle}");
        assert_eq!(loads_on(), "1.80 to 1.99", "{bundle}");
        assert_eq!(check("--only frozen").result("frozen/oldest")["findings"][0]["message"], "1.0");

        plugin.write("hooks.py", "import helpers.early\n");
        assert_eq!(["1.5", "1.99"].map(status), ["pass", "fail"], "{bundle}");
        if bundle == "builtin" {
            assert_eq!(loads_on(), "1.0 to 1.9");
        }
    }
}
