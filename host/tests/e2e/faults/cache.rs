//! A cache that is damaged, shared or cannot be written to changes no verdict.

use std::fs;

use super::disk::Disk;
use super::paused::{self, Defect};
use crate::support::{Output, Sandbox, persistent_dir};

#[test]
fn a_whole_run_needs_to_write_nothing_to_a_cache_that_has_all() {
    let (plugin, cache) = (paused::plugin(), Disk::read_only_view(&persistent_dir("cache")));
    let mut command = plugin.booting("run --only behaviour --trace off --format json");
    command.env("PAUSE_DIR", plugin.path("tests/pause"));
    Output::of(&mut command).exits(1);
    command.env("A0KIT_CACHE", cache.path());
    assert_eq!(
        Output::of(&mut cache.enter(&command)).exits(1).rules_that("fail"),
        [Defect::HollowScenario.rule()]
    );
}

#[test]
fn an_entry_that_is_contended_damaged_or_out_of_reach_is_compiled_again() {
    let (plugin, cache) = (
        Sandbox::plugin().with_bundle("faulty.zip", "faulty 1.0.0", "faulty"),
        Sandbox::empty().with("a-file", ""),
    );
    let command = |dir: &str, compiler: &str| {
        let mut command = plugin.command("check --bundle faulty.zip --only sound");
        command.env("A0KIT_CACHE", cache.path(dir)).env("A0KIT_COMPILER", compiler);
        command
    };
    std::thread::scope(|scope| {
        (0..4).for_each(|_| {
            drop(scope.spawn(|| Output::of(&mut command("shared", "quick")).exits(0)))
        });
    });
    let entry = cache.path(cache.sh("find shared -name '*.cwasm'").stdout.trim());
    let sound = fs::read(&entry).unwrap();
    let mut flipped = sound.clone();
    flipped[sound.len() / 4..sound.len() / 2].fill(0xcc);
    for damaged in [flipped, sound[..100].to_vec(), Vec::new()] {
        fs::write(&entry, damaged).unwrap();
        Output::of(&mut command("shared", "quick")).exits(0);
        assert!(fs::read(&entry).unwrap() == sound, "the entry was not repaired");
    }
    Output::of(&mut command("a-file/below", "optimised")).exits(0);
}
