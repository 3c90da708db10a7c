//! `--help`, for every command.

use crate::support::{Output, Sandbox, transcript};

/// The help of a command, then that of each command which it lists.
fn help(sandbox: &Sandbox, command: &str) -> Vec<Output> {
    let mut a0kit = sandbox.command(&format!("{command} --help"));
    // The help shows the values of the variables that it names.
    let own = Output::of(a0kit.env_clear()).exits(0);
    let listed = own.stdout.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed
        .take_while(|line| !line.is_empty())
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name));
    let nested = Vec::from_iter(names.flat_map(|it| help(sandbox, &format!("{command} {it}"))));
    [own].into_iter().chain(nested).collect()
}

#[test]
fn every_command_explains_itself() {
    insta::assert_snapshot!(transcript(help(&Sandbox::empty(), "")));
}
