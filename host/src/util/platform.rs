//! All that differs between Linux and macOS, and between Linux distributions.
//!
//! It branches on a constant and not on `#[cfg]`, so that each system compiles the other's code.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use rustix::process::geteuid;

const IS_MAC: bool = cfg!(target_os = "macos");

/// On a Mac, podman's service runs in a virtual machine.
pub(crate) const CAN_START_PODMAN_SERVICE: bool = !IS_MAC;

/// Programs that bring a container engine, each with the command that starts it.
pub(crate) const ENGINE_STARTERS: &[(&str, &str)] = if IS_MAC {
    &[
        ("colima", "colima start"),
        ("orb", "orb start"),
        ("rdctl", "rdctl start"),
        ("podman", "podman machine start"),
        ("docker", "open -a Docker"),
    ]
} else {
    &[
        ("colima", "colima start"),
        ("rdctl", "rdctl start"),
        ("dockerd", "sudo systemctl start docker"),
    ]
};

/// Without it, Chrome on a Mac asks for the password of the keychain.
pub(crate) const BROWSER_FLAGS: &[&str] = if IS_MAC { &["--use-mock-keychain"] } else { &[] };

/// Shell code that prints the id of each process that has the variable `$mark`.
pub(crate) const LIST_MARKED_PROCESSES: &str = if IS_MAC {
    r#"ps -AEww -o pid= -o command= | awk -v mark="$mark" 'index($0, " " mark "=") { print $1 }'"#
} else {
    r#"grep -lsF -- "$mark=" /proc/[0-9]*/environ | cut -d/ -f3"#
};

/// What a run needs on this machine.
#[derive(Clone, Copy)]
pub(crate) enum Software {
    Engine,
    Browser,
    Node,
}

impl Software {
    pub(crate) fn install_command(self) -> &'static str {
        let release = fs::read_to_string("/etc/os-release").unwrap_or_default();
        let is_like = |name| release.lines().any(|it| it.starts_with("ID") && it.contains(name));
        let commands = if IS_MAC {
            [
                "brew install colima docker && colima start --memory 4",
                "brew install --cask google-chrome",
                "brew install node",
            ]
        } else if is_like("ubuntu") {
            [
                "sudo apt install podman",
                "sudo snap install chromium",
                "sudo snap install --classic node",
            ]
        } else if is_like("fedora") {
            ["sudo dnf install podman", "sudo dnf install chromium", "sudo dnf install nodejs npm"]
        } else if is_like("arch") {
            ["sudo pacman -S podman", "sudo pacman -S chromium", "sudo pacman -S nodejs npm"]
        } else {
            ["sudo apt install podman", "sudo apt install chromium", "sudo apt install nodejs npm"]
        };
        commands[self as usize]
    }
}

/// A path below the folder that an environment variable names.
pub(crate) fn under(variable: &str, path: &str) -> Option<PathBuf> {
    Some(PathBuf::from(env::var_os(variable)?).join(path)).filter(|path| path.is_absolute())
}

/// Root and each user have their own images, so only the socket that `podman` itself would mean is
/// right.
pub(crate) fn podman_sockets() -> Vec<PathBuf> {
    let sockets = if IS_MAC {
        vec![
            under("TMPDIR", "podman/podman-machine-default-api.sock"),
            under("HOME", ".local/share/containers/podman/machine/podman.sock"),
        ]
    } else if geteuid().is_root() {
        vec![Some("/run/podman/podman.sock".into())]
    } else {
        vec![under("XDG_RUNTIME_DIR", "podman/podman.sock")]
    };
    sockets.into_iter().flatten().collect()
}

/// Where Chromium or Chrome may be, as paths or as names on `PATH`.
pub(crate) fn browsers() -> Vec<PathBuf> {
    let names = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
    let installed = if IS_MAC {
        let folders = [Some("/Applications".into()), under("HOME", "Applications")];
        let apps = |folder: PathBuf| {
            ["Google Chrome", "Chromium", "Google Chrome for Testing"]
                .map(|name| folder.join(format!("{name}.app/Contents/MacOS/{name}")))
        };
        folders.into_iter().flatten().flat_map(apps).collect()
    } else {
        vec![PathBuf::from("/snap/bin/chromium")]
    };
    names.map(PathBuf::from).into_iter().chain(installed).collect()
}

/// Whether a program could open a window.
pub(crate) fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    IS_MAC || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// The snap of Chromium has a `/tmp` of its own, and may not open hidden folders. This one it shares.
pub(crate) fn chromium_snap_folder() -> Option<PathBuf> {
    under("HOME", "snap/chromium/common")
}

/// A folder for temporary folders that hold sockets. The path of a socket has room for 104 bytes on
/// a Mac and 108 on Linux, and a Mac's `TMPDIR` alone takes 49.
pub(crate) fn short_temp_dir() -> PathBuf {
    Some(env::temp_dir()).filter(|path| path.as_os_str().len() <= 40).unwrap_or("/tmp".into())
}

/// Whether this process was started to outlive its terminal, as by `nohup`.
pub(crate) fn ignores_hangup() -> bool {
    if IS_MAC {
        // Only unsafe code could ask the kernel, but a child inherits the answer.
        let child = Command::new("/bin/sh").args(["-c", "kill -s HUP $$"]).output();
        return child.is_ok_and(|ended| ended.status.success());
    }
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    // The lowest bit is that of SIGHUP.
    mask.and_then(|digits| u64::from_str_radix(digits.trim(), 16).ok())
        .is_some_and(|it| it & 1 == 1)
}

/// None on a Mac, as are the next two.
pub(crate) fn boot_id() -> Option<String> {
    Some(fs::read_to_string("/proc/sys/kernel/random/boot_id").ok()?.trim().into())
}

pub(crate) fn pid_namespace() -> Option<String> {
    Some(Path::new("/proc/self/ns/pid").read_link().ok()?.display().to_string())
}

pub(crate) struct ProcessStatus {
    pub zombie: bool,
    /// Clock ticks from boot to its start.
    pub started: u64,
}

pub(crate) fn process_status(pid: i32) -> Option<ProcessStatus> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    // The program's name comes in brackets, and may itself hold brackets and spaces.
    let mut fields = stat.rsplit_once(')')?.1.split_whitespace();
    Some(ProcessStatus { zombie: fields.next()? == "Z", started: fields.nth(18)?.parse().ok()? })
}
