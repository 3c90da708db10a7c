//! The parsers that ship with the SDKs.

use std::process::Command;
use std::{env, fs};

use super::*;

const THE_OTHER_PARSERS: &str = r#"
#[test]
fn the_other_parsers_link() {
    use a0kit_javascript::{Allocator, Script, SourceType};

    assert!(Script::parse(&Allocator::default(), "let a, a", SourceType::mjs()).is_err());
    assert!(a0kit_yaml::parse("a: [", Default::default()).is_err());
    assert!(a0kit_gherkin::parse("Feature: A\n").is_ok());
}
"#;

/// It is built natively, because `make test-guests` has compiled the dependencies that way.
#[test]
fn a_new_rust_project_can_use_every_parser() {
    let sandbox = Sandbox::empty();
    sandbox.a0kit("new policy . --lang rust").exits(0);
    assert!(sandbox.path(".a0kit/rust/Cargo.toml").is_file(), "`new` wrote no SDK");
    sandbox.add_rust_sdk(".");
    sandbox.write("Cargo.lock", fs::read(checkout("policies/Cargo.lock")).unwrap());
    let example = fs::read_to_string(checkout("examples/policies/parsers.rs")).unwrap();
    sandbox.write("src/lib.rs", example + THE_OTHER_PARSERS);

    let mut shell = Command::new("sh");
    let a0kit = sandbox.command("");
    for (name, value) in a0kit.get_envs() {
        match value {
            Some(value) => shell.env(name, value),
            None => shell.env_remove(name),
        };
    }
    if let Some(toolchain) = env::var("A0KIT_GUEST_RUST").ok().filter(|it| !it.is_empty()) {
        shell.env("PATH", format!("{toolchain}/bin:{}", env::var("PATH").unwrap()));
    }
    let script = "for crate in python javascript yaml gherkin; do cargo add --path .a0kit/rust/$crate; done; \
        cargo test --lib --config profile.dev.debug=false";
    Output::of(shell.args(["-ec", script]).current_dir(sandbox.path(""))).exits(0).says("2 passed");
}

#[test]
fn a_python_rule_reads_yaml_as_a0_does() {
    let source = "\
from a0kit import rule

@rule('a/b', bad={'x.yaml': 'a: on'}, good={'x.yaml': 'a: \"on\"'})
def b(repo):
    if repo.yaml('x.yaml')['a'] is True:
        repo.report('a is on', path='x.yaml')
";
    Sandbox::project("policy.py", source, "findings: [{ message: a is on }]\n")
        .with("cases/only/repo/x.yaml", "\u{feff}base: &base { a: yes }\r\n<<: *base\r\n")
        .with("cases/broken/repo/x.yaml", "a: [")
        .with("cases/broken/case.yml", "skipped: [a/b]\n")
        .a0kit("component test")
        .exits(0)
        .says("4 passed, 0 failed");
}
