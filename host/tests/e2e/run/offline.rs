//! A download that fails offline leaves a run without a verdict, however the plugin reports it.

use super::*;

const HOOKS: &str = "\
import subprocess, sys

def pip():
    command = [sys.executable, '-m', 'pip', 'install', '-i', 'http://127.0.0.1:9', 'top']
    return subprocess.run(command, capture_output=True, text=True)

def install():
";

fn run(install: &str, files: &[(&str, &str)]) -> Output {
    let sandbox = plugin().with("hooks.py", format!("{HOOKS}    {install}\n"));
    files.iter().for_each(|(path, text)| sandbox.write(path, text));
    sandbox.run("--only install --offline")
}

#[test]
fn a_hook_that_tells_nothing_of_pips_failure_is_not_blamed() {
    let output = run("sys.exit(pip().returncode)", &[]).exits(3).says("A0 is offline");
    assert_eq!(output.rules_that("error"), ["install/refused"]);
}

#[test]
fn pip_gives_up_at_once_and_still_names_the_cause() {
    let count = "raise OSError(f'{pip().stderr.count(\"Retrying\")} more attempt')";
    run(count, &[]).exits(3).says("failed: 1 more attempt");
}

#[test]
fn what_is_missing_after_a_swallowed_failure_is_no_pass_and_no_fault() {
    let files = [
        ("requirements.txt", "top\n"),
        ("tools/search.py", "import top\n"),
        ("scripts/doctor.py", "raise SystemExit('FAIL search does not work')\n"),
    ];
    assert_eq!(
        run("pip()", &files).exits(3).rules_that("error"),
        ["install/loads", "install/doctor", "install/dependencies"]
    );
}

#[test]
fn a_hook_that_gives_up_before_its_download_fails_with_its_own_message() {
    let output = run("sys.exit('a key is missing'); pip()", &[]).exits(1);
    let finding = &output.result("install/refused")["findings"][0];
    assert_eq!(
        finding["message"],
        "A0 refused to install the plugin: SystemExit: a key is missing"
    );
    assert_eq!((text(&finding["path"]), &finding["line"]), ("hooks.py", &8.into()));
}
