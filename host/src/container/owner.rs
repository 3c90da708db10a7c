//! Which process a container belongs to.

use std::fs;

use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process};
use serde::{Deserialize, Serialize};

use super::engine::backend::{OWNER_LABEL, Summary};

/// Labels cannot change, so a container is marked as kept by renaming it.
pub(super) const KEPT_PREFIX: &str = "a0kit-kept-";

/// A process, named so that no later one can be taken for it. Parts that a system does not offer
/// are `None`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Owner {
    format: u32,
    host: String,
    boot: Option<String>,
    pid_namespace: Option<String>,
    pid: i32,
    /// Clock ticks from boot to the start of the process.
    started: Option<u64>,
}

impl Owner {
    pub(super) fn this_process() -> Self {
        let pid = rustix::process::getpid().as_raw_nonzero().get();
        Self {
            format: 1,
            host: rustix::system::uname().nodename().to_string_lossy().into_owned(),
            boot: fs::read_to_string("/proc/sys/kernel/random/boot_id")
                .ok()
                .map(|id| id.trim().into()),
            pid_namespace: fs::read_link("/proc/self/ns/pid")
                .ok()
                .map(|link| link.display().to_string()),
            pid,
            started: status(pid).map(|status| status.started),
        }
    }

    /// Whether `other` has certainly ended. One on another machine, or in another container, may be
    /// alive.
    fn has_outlived(&self, other: &Self, container_runs: bool) -> bool {
        if (self.format, &self.host) != (other.format, &other.host) {
            return false;
        }
        if self.boot != other.boot {
            // A reboot would have stopped the container; if it runs, two machines share a name and
            // an engine.
            return !container_runs;
        }
        self.pid_namespace == other.pid_namespace && other.is_gone()
    }

    fn is_gone(&self) -> bool {
        let absent = Pid::from_raw(self.pid.max(0))
            .is_some_and(|pid| test_kill_process(pid) == Err(Errno::SRCH));
        absent
            || status(self.pid).is_some_and(|now| now.zombie || Some(now.started) != self.started)
    }
}

struct Status {
    zombie: bool,
    started: u64,
}

fn status(pid: i32) -> Option<Status> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    // The program's name comes in brackets, and may itself hold brackets and spaces.
    let mut fields = stat.rsplit_once(')')?.1.split_whitespace();
    Some(Status { zombie: fields.next()? == "Z", started: fields.nth(18)?.parse().ok()? })
}

pub(super) fn is_orphan(container: &Summary, us: &Owner) -> bool {
    let owner =
        container.labels.get(OWNER_LABEL).and_then(|label| serde_json::from_str(label).ok());
    !container.name.starts_with(KEPT_PREFIX)
        && owner.is_some_and(|owner| us.has_outlived(&owner, container.running))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_process_is_dead_only_when_that_is_certain() {
        let us = Owner::this_process();
        let before_us = Owner { started: Some(1), ..us.clone() };
        let other_boot = Owner { boot: Some("other".into()), ..us.clone() };

        assert!(!us.has_outlived(&us, true));
        assert!(us.has_outlived(&before_us, true), "its pid was used again");
        assert!(us.has_outlived(&Owner { pid: i32::MAX, ..us.clone() }, true));
        assert!(us.has_outlived(&other_boot, false));
        assert!(!us.has_outlived(&other_boot, true));
        assert!(!us.has_outlived(&Owner { host: "elsewhere".into(), ..before_us.clone() }, false));
        assert!(!us.has_outlived(
            &Owner { pid_namespace: Some("pid:[1]".into()), ..before_us.clone() },
            true
        ));
        assert!(!us.has_outlived(&Owner { format: 2, ..before_us }, true));
    }
}
