//! Machines and images that are not like the one on which a0kit was written.

mod browsers;
mod engines;
mod images;
mod server;

use std::process::Command;

use crate::support::{Output, Sandbox};

/// `check-machine` for a user whose home is this folder, and whose only programs are in its `bin`.
fn check_machine(home: &Sandbox, flags: &str) -> Command {
    let mut command = home.command(&format!("check-machine {flags}"));
    command.env_clear().env("HOME", home.path("")).env("PATH", home.path("bin"));
    command.env("A0KIT_CHROME_FOR_TESTING", "file:///no-downloads");
    command.env("CONTAINER_HOST", format!("unix://{}", home.path("none.sock").display()));
    command
}

fn add_script(home: &Sandbox, path: &str, body: &str) {
    home.write(path, format!("#!/bin/sh\n{body}\n"));
    home.sh(&format!("chmod +x '{path}'"));
}

/// What the output says about one need, with single spaces.
#[track_caller]
fn row(output: &Output, need: &str) -> String {
    let mut lines = output.stdout.lines().skip_while(|line| !line.starts_with(need));
    let first = lines.next().unwrap_or_else(|| panic!("{}{}", output.stdout, output.stderr));
    let lines = [first].into_iter().chain(lines.take_while(|line| line.starts_with(' ')));
    lines.flat_map(str::split_whitespace).skip(1).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_row(output: &Output, need: &str, parts: &[&str]) {
    let row = row(output, need);
    assert!(parts.iter().all(|part| row.contains(part)), "{parts:?} are not all in: {row}");
}

#[test]
fn each_thing_that_a_bare_machine_lacks_comes_with_its_fix() {
    let home = Sandbox::empty();
    add_script(&home, "bin/node", "echo v18.19.1");
    let output = Output::of(&mut check_machine(&home, "--chromium nowhere")).exits(3);
    insta::with_settings!({ snapshot_path => "../snapshots" }, {
        let text = crate::support::transcript([output]);
        let any_system = regex::Regex::new(r"sudo [^`]*").unwrap().replace(&text, "INSTALL");
        insta::assert_snapshot!(any_system);
    });
}
