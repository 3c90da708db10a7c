//! The releases of the built-in bundle in the binary, and the way from one to the next.

use crate::support::{Output, Sandbox, checkout};

const LOCK: &str = "host/tests/frozen/lock-1.0.1.json";

#[test]
fn together_they_stay_under_7_mb() {
    let files = checkout("host/bundles").read_dir().unwrap();
    let size: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
    assert!(size < 7_000_000, "{size}");
}

#[test]
fn the_files_of_1_0_1_make_the_very_zip_that_locks_pin() {
    let folder = Sandbox::empty().with_copy(LOCK, "lock.json");
    folder.a0kit("bundle export builtin@1.0.1 -o old.zip").exits(0);
    let digest = format!("\"sha256:{}\"", &folder.sh("sha256sum old.zip").stdout[..64]);
    assert!(folder.read("lock.json").contains(&digest), "{digest}");
    folder.a0kit("bundle inspect builtin@1.0.0").exits(2).says("it has 1.0.1, 2.");
}

#[test]
fn a_lock_on_1_0_1_needs_no_cache_and_moves_on_in_one_command() {
    let plugin = Sandbox::plugin().with_copy(LOCK, "a0kit.lock");
    let mut rules = plugin.command("rules");
    Output::of(rules.env("A0KIT_CACHE", "/dev/null/cache")).exits(0).says("python/syntax");

    plugin.write("hooks.py", "from helpers import of_the_future\n");
    let pinned = plugin.a0kit("check --locked --only python").exits(1);
    assert_eq!(pinned.stderr.matches("`a0kit bundle update --major` moves").count(), 1);
    plugin.untouched_by("bundle update").exits(0).says("--major");

    let shown = plugin.a0kit("bundle update --major").exits(0).stdout;
    let (verdicts, _rules) = shown.split_once("\nRules\n").unwrap();
    assert!(verdicts.contains("python/unresolved-import: fail -> warn"), "{shown}");
    let moved = plugin.a0kit("check --locked --only python").exits(0);
    assert!(!moved.stderr.contains("newer rules"), "{}", moved.stderr);
}

#[test]
fn embedding_keeps_earlier_versions_and_gives_the_same_bytes_again() {
    let folder = Sandbox::empty()
        .with_bundle("1.zip", "builtin 1.0.0", "custom-rules-1")
        .with_bundle("draft.zip", "builtin 1.1.0", "custom-rules-1")
        .with_bundle("2.zip", "builtin 1.1.0", "custom-rules-2");
    for args in ["1.zip a", "draft.zip a", "2.zip a", "1.zip b", "2.zip b", "2.zip c"] {
        folder.a0kit(&format!("bundle embed {args}")).exits(0);
    }
    folder.sh("cmp a b && ! cmp -s a c");
    folder.untouched_by("bundle embed 1.zip a").exits(2).says("is older than builtin 1.1.0");
}
