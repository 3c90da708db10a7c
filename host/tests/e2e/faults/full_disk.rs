//! A disk that is really full: nothing passes for it, nothing is half written, no plugin is blamed.

use super::disk::Disk;
use crate::support::podman::Service;
use crate::support::{MANIFEST, Output, Sandbox};

#[test]
fn a_command_that_cannot_write_says_so_and_leaves_every_file_as_it_was() {
    let manifest = MANIFEST.replace("1.0.0", "1.0");
    let (plugin, disk) = (Sandbox::plugin().with("plugin.yaml", manifest), Disk::of_mebibytes(1));
    plugin.sh("git init -q");
    let copy =
        format!("cp -R '{}' demo; cd demo; a0kit bundle pin builtin", plugin.path("").display());
    disk.sh(&format!("{copy}; a0kit check --format json > ../report.json || :; cd ..; fill"))
        .exits(0);
    let files = || disk.sh("find . -type f -exec cksum {} + | sort").exits(0).stdout;
    let before = files();
    for command in [
        "check --fix",
        "check --write-baseline",
        "package",
        "init --profile devkit",
        "bundle export -o rules.zip",
        "bundle pin builtin",
        "new hook hook --lang python",
        "check --format html >> ../filler",
        "report convert ../report.json --format json -o ../report.json",
    ] {
        disk.sh(&format!("cd demo; a0kit {command}")).exits(3).says("No space left on device");
        assert_eq!(files(), before, "after `{command}`");
    }
}

#[test]
fn a_full_cache_changes_no_verdict() {
    let (plugin, disk) =
        (Sandbox::plugin().with("plugin.yaml", "title: [\n"), Disk::of_mebibytes(1));
    let check =
        format!("A0KIT_CACHE=cache a0kit check --only manifest '{}'", plugin.path("").display());
    disk.sh(&format!("fill; {check}")).exits(1).says("manifest/invalid");
    disk.sh("test -z \"$(find cache -type f)\"").exits(0);
}

#[test]
fn a_full_disk_in_the_container_is_not_the_plugins_fault() {
    let hooks = "def install():\n    open('/tmp/model', 'wb').write(bytes(2 << 20))\n";
    let (plugin, disk) = (Sandbox::plugin().with("hooks.py", hooks), Disk::of_mebibytes(1));
    let service = Service::with("", &format!("volumes = ['{}:/tmp']", disk.path().display()));
    let mut run = plugin.booting("run --no-check --no-browser --format json");
    let output = Output::of(run.env("CONTAINER_HOST", &service.address)).exits(3);
    assert_eq!(
        output.says("the disk under `/tmp` in A0's container is full").rules_that("fail"),
        [""; 0]
    );
}
