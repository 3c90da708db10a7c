//! A plugin is not blamed for what a failed download may explain. The run then has no verdict.

mod installers;

use a0kit_sdk::live::{exec, lifecycle};
use a0kit_sdk::{Finding, Outcome, Repo, Stop};

use self::installers::Installer;

/// How a finding says that a requirement is missing.
pub const NOT_INSTALLED: &str = "is not installed in A0";

/// How programs say that they cannot reach a host.
pub const NO_NETWORK: &[&str] = &[
    "Cannot connect to proxy",
    "Could not resolve",
    "EAI_AGAIN",
    "ENETUNREACH",
    "ENOTFOUND",
    "Name or service not known",
    "Network is unreachable",
    "Temporary failure in name resolution",
    "Temporary failure resolving",
    "dns error",
];

/// How package managers say that they did not get a package.
const NO_PACKAGE: &[&str] = &[
    "Could not find a version that satisfies",
    "Failed to fetch",
    "No matching distribution found",
    "Unable to locate package",
    "has no installation candidate",
    "npm ERR!",
    "npm error",
];

/// What follows from a package that is not there.
const MISSING: &[&str] = &[NOT_INSTALLED, "No module named", "No package metadata was found"];

/// Faults that no download would have cured.
const OWN_FAULTS: &[&str] = &[
    "Could not open requirements file",
    "IndentationError",
    "Invalid requirement",
    "No module named 'helpers.",
    "No module named 'plugins.",
    "No module named 'python'",
    "No module named 'usr.",
    "SyntaxError",
    "invalid syntax",
    "is not defined",
];

/// Reports the findings, but for those that a failed download may explain. These leave the rule
/// without a verdict.
pub fn report(repo: &Repo, findings: impl IntoIterator<Item = Finding>) -> Outcome {
    let is_explained = |finding: &Finding| {
        let situation = repo.memo("", || Situation::of(repo));
        finding.lowered.is_none() && situation.explains(&finding.message)
    };
    let (explained, faults): (Vec<_>, Vec<_>) = findings.into_iter().partition(is_explained);
    faults.into_iter().for_each(|finding| repo.report(finding));
    if explained.is_empty() {
        return Ok(());
    }
    let messages: Vec<_> = explained.into_iter().map(|finding| finding.message).collect();
    Err(Stop::Other(format!(
        "A0 is offline, and the plugin needs a download; run it with a network\n{}",
        messages.join("\n")
    )))
}

/// Whether a program's output says that it could not reach a host.
pub fn says_offline(output: &str) -> bool {
    NO_NETWORK.iter().any(|phrase| output.contains(phrase))
}

/// Whether a file of Python or shell runs a package manager that downloads.
pub fn downloads(name: &str, source: &str) -> bool {
    !installers::called_in(name, source).is_empty()
}

pub fn is_offline() -> bool {
    let routes = exec::read_file("/proc/net/route").ok().flatten();
    // The first line names the columns.
    routes.is_some_and(|it| String::from_utf8_lossy(&it).lines().count() <= 1)
}

#[derive(Clone, Copy, Default)]
struct Situation {
    is_offline: bool,
    /// Whether a connection failed while the install hook ran.
    install_was_cut_off: bool,
    /// Whether the plugin's code runs a package manager.
    calls_installer: bool,
    /// Without its lists apt fails before it tries to connect.
    hooks_call_apt: bool,
}

impl Situation {
    fn of(repo: &Repo) -> Self {
        let execute_was_cut_off = lifecycle::refusal("execute").is_some_and(|it| says_offline(&it));
        let mut situation = Self {
            is_offline: is_offline() || execute_was_cut_off,
            install_was_cut_off: lifecycle::refusal("download").is_some(),
            ..Self::default()
        };
        // In a new container nothing has tried to install anything.
        if lifecycle::stage() == "recreate" {
            return situation;
        }
        for (name, entry) in repo.shipped().into_iter().flatten() {
            // A0 runs neither of these.
            let is_run = !["initialize.py", "scripts/doctor.py"].contains(&name);
            if is_run && (name.ends_with(".py") || name.ends_with(".sh")) {
                let called =
                    installers::called_in(name, &repo.text(&entry.path).unwrap_or_default());
                let serves_hooks =
                    name == "hooks.py" || name.starts_with("helpers/") || name.ends_with(".sh");
                situation.calls_installer |= !called.is_empty();
                situation.hooks_call_apt |= serves_hooks && called.contains(&Installer::Apt);
            }
        }
        situation
    }

    fn explains(self, message: &str) -> bool {
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
        if !self.is_offline {
            // The machine itself may have no network.
            return says(NO_NETWORK) && says(NO_PACKAGE);
        }
        // This is how `subprocess` words a failure.
        let command_failed =
            message.contains("Command '") && !installers::named_in(message).is_empty();
        let lacks_package = self.install_was_cut_off || says(NO_PACKAGE) || says(MISSING);
        !says(OWN_FAULTS)
            && (says(NO_NETWORK)
                || command_failed
                || self.hooks_call_apt
                || (self.calls_installer && lacks_package))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_download_that_was_needed_explains_a_failure() {
        let online = Situation { calls_installer: true, ..Situation::default() };
        let offline = Situation { is_offline: true, ..Situation::default() };
        let calls_pip = Situation { calls_installer: true, ..offline };
        let cut_off = Situation { install_was_cut_off: true, ..calls_pip };
        for (message, explained_by) in [
            ("no key", [false, false, false, true]),
            ("run `pip install x` first", [false, false, false, true]),
            ("SystemExit: 1", [false, false, false, true]),
            ("No module named 'cowsay'", [false, false, true, true]),
            ("ERROR: No matching distribution found for x", [false, false, true, true]),
            ("Command '['uv', 'pip', 'install', 'x']' returned 2", [false, true, true, true]),
            ("Command '['pip', 'install', '--no-index']' returned 1", [false, false, false, true]),
            ("<urlopen error Temporary failure in name resolution>", [false, true, true, true]),
            ("Failed to fetch the index\n  Caused by: dns error", [true; 4]),
            ("name 'sy' is not defined", [false; 4]),
            ("No module named 'usr.plugins.typo'", [false; 4]),
        ] {
            let found = [online, offline, calls_pip, cut_off].map(|it| it.explains(message));
            assert_eq!(found, explained_by, "{message}");
        }
    }
}
