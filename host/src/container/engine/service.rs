//! A podman API service of our own, for machines where none is listening.

use std::fs::File;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use super::backend::BackendResult;
use crate::util::platform;

/// The shell waits on a pipe that only a0kit can write to, so the service ends however a0kit does.
const SCRIPT: &str = r#"
{ podman system service --time=0 "unix://$1/podman.sock" & echo $! >"$1/pid"; wait $!; : >"$1/ended"; } &
read -r _
[ -e "$1/ended" ] || kill "$(cat "$1/pid")"
rm -rf "$1"
"#;

pub(super) struct Service {
    shell: Child,
    folder: TempDir,
}

impl Service {
    /// Returns once the service listens.
    pub(super) async fn start() -> BackendResult<Self> {
        let folder = TempDir::with_prefix_in("a0kit-podman-", platform::short_temp_dir())?;
        let log = folder.path().join("log");
        #[expect(clippy::disallowed_methods, reason = "the script ends podman gently by itself")]
        let shell = Command::new("/bin/sh")
            .args(["-c", SCRIPT, "sh"])
            .arg(folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(File::create(&log)?)
            // Ctrl-C must not reach it: a0kit still needs it to clean up.
            .process_group(0)
            .spawn()?;
        let service = Self { shell, folder };
        let folder = service.folder.path();
        while tokio::net::UnixStream::connect(folder.join("podman.sock")).await.is_err() {
            if folder.join("ended").exists() {
                return Err(std::fs::read_to_string(log)?.trim().into());
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        Ok(service)
    }

    pub(super) fn address(&self) -> String {
        format!("unix://{}/podman.sock", self.folder.path().display())
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        // Waiting closes the pipe first.
        let _ = self.shell.wait();
    }
}
