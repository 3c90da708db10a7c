//! A folder that can be really full, or read-only even to root.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Output, Sandbox, through};

/// Fails unless it ends because the disk is full.
const FILL: &str = "fill() { LC_ALL=C cat /dev/zero 2>&1 > filler | grep -q 'No space left'; }";

pub struct Disk {
    folder: Sandbox,
    is_mounted: bool,
}

impl Disk {
    /// A folder like any other.
    pub fn ordinary() -> Self {
        Self { folder: Sandbox::empty(), is_mounted: false }
    }

    pub fn of_mebibytes(size: u32) -> Self {
        Self::mount(&["-t", "tmpfs", "-o", &format!("size={size}m"), "tmpfs"])
    }

    pub fn read_only_view(of: &Path) -> Self {
        let disk = Self::mount(&["-o", "bind,ro", of.to_str().unwrap()]);
        disk.sh("LC_ALL=C touch probe").exits(1).says("Read-only file system");
        disk
    }

    fn mount(what: &[&str]) -> Self {
        let disk = Self { folder: Sandbox::empty(), is_mounted: true };
        Output::of(disk.program("mount").args(what).arg(disk.path())).exits(0);
        disk
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path("")
    }

    /// A user can mount only in podman's own namespace, so whoever is to see the disk runs there.
    fn program(&self, name: &str) -> Command {
        if !self.is_mounted || rustix::process::geteuid().is_root() {
            return Command::new(name);
        }
        let mut command = Command::new("podman");
        command.args(["unshare", name]);
        command
    }

    /// The same command, where it sees the disk.
    pub fn enter(&self, command: &Command) -> Command {
        through(self.program("env"), command)
    }

    /// Runs a script at the top of the disk. It can call `a0kit`, and `fill` to use up all room.
    pub fn sh(&self, script: &str) -> Output {
        let a0kit = self.folder.command("");
        let script = format!(
            "cd '{}'; a0kit() {{ '{}' \"$@\"; }}; {FILL}; {script}",
            self.path().display(),
            a0kit.get_program().display(),
        );
        let variables = a0kit.get_envs().filter_map(|(name, value)| Some((name, value?)));
        Output::of(self.program("sh").args(["-ec", &script]).envs(variables))
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        if self.is_mounted {
            let _ = self.program("umount").arg("--lazy").arg(self.path()).status();
        }
    }
}
