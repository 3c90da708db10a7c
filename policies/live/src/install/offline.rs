//! A download that fails in a container without a network is only a warning.

use a0kit_sdk::live::exec;
use a0kit_sdk::{Finding, Outcome, Repo};

/// Whether this error is that of a call to pip.
pub fn is_pip_error(error: &str) -> bool {
    error.contains("'pip'") || error.contains("pip install")
}

/// Whether a file that A0 runs by itself could call pip.
pub fn calls_pip(repo: &Repo) -> Outcome<bool> {
    let is_run =
        |name: &str| name.ends_with(".py") && !["execute.py", "initialize.py"].contains(&name);
    let mut sources = repo.shipped()?.filter(|(name, _)| is_run(name));
    let names_pip = |text: String| is_pip_error(&text.replace('"', "'"));
    Ok(sources.any(|(_, entry)| repo.text(&entry.path).is_ok_and(names_pip)))
}

/// Makes a finding that a failed download would explain a warning, if there is no network.
pub fn lower_if_offline(finding: Finding, needs_download: bool) -> Finding {
    match needs_download && has_no_route() {
        true => finding.lower("pip could download nothing, as the container is offline"),
        false => finding,
    }
}

fn has_no_route() -> bool {
    let table = exec::read_file("/proc/net/route").ok().flatten();
    // Its first line names the columns.
    table.is_some_and(|table| String::from_utf8_lossy(&table).lines().count() <= 1)
}
