//! A shell that cleans up when its owner drops it, or dies.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::{env, io};

use crate::util::platform::LIST_MARKED_PROCESSES;

/// It waits until its input closes, which the kernel sees to however a0kit ends. A process that is
/// dying may still write to the folder, hence the second try.
const SCRIPT: &str = r#"
group=$1 mark=$2 folder=$3
read -r _
[ -z "$group" ] || kill -s KILL -- "-$group"
[ -z "$mark" ] || kill -s KILL $(list_marked)
[ -z "$folder" ] || rm -rf -- "$folder" || { sleep 1; rm -rf -- "$folder"; }
"#;

/// What a guard is to end or remove.
#[derive(Default)]
pub(crate) struct Cleanup<'a> {
    /// The id of a process that leads a group.
    pub group: Option<u32>,
    pub marker: Option<&'a Marker>,
    /// An absolute path.
    pub folder: Option<&'a Path>,
}

/// A variable for a program's environment. Its descendants inherit it, so it identifies even those
/// that have left their process group.
pub(crate) struct Marker(String);

pub(crate) struct CleanupGuard(Child);

impl Marker {
    /// The name differs, not the value, so that an a0kit which a hook runs keeps both marks.
    pub(crate) fn new() -> io::Result<Self> {
        let number = getrandom::u64().map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self(format!("A0KIT_MARK_{number:016X}")))
    }

    pub(crate) fn variable(&self) -> (&str, &str) {
        (&self.0, "1")
    }
}

impl CleanupGuard {
    pub(crate) fn spawn(Cleanup { group, marker, folder }: Cleanup<'_>) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        let script = format!("list_marked() {{ {LIST_MARKED_PROCESSES}; }}{SCRIPT}");
        shell.args(["-c", &script, "a0kit-cleanup"]);
        shell.arg(group.map(|id| id.to_string()).unwrap_or_default());
        shell.arg(marker.map_or("", |mark| &mark.0)).arg(folder.unwrap_or(Path::new("")));
        let paths = [OsString::from("/usr/bin:/bin"), env::var_os("PATH").unwrap_or_default()];
        // Away from the repository, whose programs a relative entry of `PATH` would run.
        shell.env("PATH", paths.join(":".as_ref())).current_dir("/");
        // In a group of its own it survives a signal to a0kit's.
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
        #[expect(clippy::disallowed_methods, reason = "it is what makes `spawn` safe")]
        shell.spawn().map(Self)
    }
}

impl Drop for CleanupGuard {
    fn drop(&mut self) {
        // Waiting closes its input first.
        let _ = self.0.wait();
    }
}
