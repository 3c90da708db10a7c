//! A disk that is really full: nothing passes for it, nothing is half written, no plugin is blamed.

use std::process::Command;

use crate::a0::stand_in;
use crate::podman::Service;
use crate::support::{MANIFEST, Ran, Sandbox};

/// A small file system on a sandbox's folder, where podman sees it too.
struct Disk(Sandbox);

impl Disk {
    fn new() -> Self {
        let disk = Self(Sandbox::empty());
        Ran::of(disk.as_root("mount -t tmpfs -o size=1m tmpfs").arg(disk.0.path(""))).exits(0);
        disk
    }

    /// Only podman's own namespace lets a user mount.
    fn as_root(&self, words: &str) -> Command {
        let become_root =
            if rustix::process::geteuid().is_root() { "env" } else { "podman unshare" };
        let mut command = Command::new("sh");
        command.args(["-ec", &format!(r#"exec {become_root} {words} "$@""#), "sh"]);
        command
    }

    /// Runs a script at the top of the disk, in which `a0kit` is the one under test.
    fn sh(&self, script: &str) -> Ran {
        let a0kit = self.0.command("");
        let script = format!(
            "cd '{}'; a0kit() {{ '{}' \"$@\"; }}; fill() {{ cat /dev/zero > filler || :; }}; {script}",
            self.0.path("").display(),
            a0kit.get_program().display(),
        );
        let variables = a0kit.get_envs().filter_map(|(name, value)| Some((name, value?)));
        Ran::of(self.as_root("sh -ec").arg(script).envs(variables))
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        let _ = self.as_root("umount --lazy").arg(self.0.path("")).status();
    }
}

#[test]
fn a_command_that_cannot_write_says_so_and_leaves_every_file_as_it_was() {
    let manifest = MANIFEST.replace("1.0.0", "1.0");
    let (plugin, disk) = (Sandbox::plugin().with("plugin.yaml", manifest), Disk::new());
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
        "report convert ../report.json --format sarif -o ../report.json",
    ] {
        disk.sh(&format!("cd demo; a0kit {command}")).exits(3).says("No space left on device");
        assert_eq!(files(), before, "after `{command}`");
    }
}

#[test]
fn a_full_cache_changes_no_verdict() {
    let (plugin, disk) = (Sandbox::plugin().with("plugin.yaml", "title: [\n"), Disk::new());
    let check =
        format!("A0KIT_CACHE=cache a0kit check --only manifest '{}'", plugin.path("").display());
    disk.sh(&format!("fill; {check}")).exits(1).says("manifest/invalid");
    disk.sh("test -z \"$(find cache -type f)\"").exits(0);
}

#[test]
fn a_run_that_cannot_save_its_evidence_is_no_pass() {
    let (plugin, disk) = (Sandbox::plugin(), Disk::new());
    let run = format!(
        "a0kit run '{}' --no-check --offline --image {} --pull never --artifacts evidence",
        plugin.path("").display(),
        stand_in()
    );
    disk.sh(&format!("mkdir evidence; : > evidence/mine; fill; {run}"))
        .exits(3)
        .says("No space left on device");
    assert_eq!(disk.sh("find evidence -type f").stdout, "evidence/mine\n");
}

#[test]
fn a_full_disk_in_the_container_is_not_the_plugins_fault() {
    let hooks = "def install():\n    open('/tmp/model', 'wb').write(bytes(2 << 20))\n";
    let (plugin, disk) = (Sandbox::plugin().with("hooks.py", hooks), Disk::new());
    let service = Service::with("", &format!("volumes = ['{}:/tmp']", disk.0.path("").display()));
    let mut run = plugin.command(&format!(
        "run --no-check --no-browser --format json --pull never --image {}",
        stand_in()
    ));
    let ran = Ran::of(run.env("CONTAINER_HOST", &service.address)).exits(3);
    assert_eq!(
        ran.says("the disk under `/tmp` in A0's container is full").rules_that("fail"),
        [""; 0]
    );
}
