//! `--help`, for every command.

use crate::support::{Output, Sandbox, transcript};

/// The help of a command, then that of each command which it lists.
fn help(sandbox: &Sandbox, command: &str) -> Vec<Output> {
    let mut a0kit = sandbox.command(&format!("{command} --help"));
    // The help shows the values of the variables that it names.
    let own = Output::of(a0kit.env_clear()).exits(0);
    let names = (own.stdout.lines())
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| name.starts_with(char::is_lowercase) && *name != "help");
    let nested = Vec::from_iter(names.flat_map(|it| help(sandbox, &format!("{command} {it}"))));
    [own].into_iter().chain(nested).collect()
}

#[test]
fn every_command_explains_itself() {
    let all = transcript(help(&Sandbox::empty(), ""));
    assert!(!all.contains("Other commands:"), "give each command a group in `cli/overview.rs`");
    insta::assert_snapshot!(all);
}
