//! Which process a container belongs to.

use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process};
use serde::{Deserialize, Serialize};

use super::engine::backend::{OWNER_LABEL, Summary};
use crate::util::digest::Digest;
use crate::util::platform::{self, process_status};

/// Labels cannot change, so a container is marked as kept by renaming it.
const KEPT_PREFIX: &str = "a0kit-kept-";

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
            boot: platform::boot_id(),
            pid_namespace: platform::pid_namespace(),
            pid,
            started: process_status(pid).map(|status| status.started),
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
            || process_status(self.pid)
                .is_some_and(|now| now.zombie || Some(now.started) != self.started)
    }
}

pub(super) fn kept_name(key: &str) -> String {
    format!("{KEPT_PREFIX}{}", &Digest::of(key).hex()[..16])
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
