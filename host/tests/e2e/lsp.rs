//! `a0kit lsp` with a real client. The tests themselves are in `tests/lsp`, for pytest-lsp.

use std::process::Command;

use crate::support::{Output, Sandbox, checkout};

fn pytest(selection: &[&str]) {
    let folder = Sandbox::empty();
    let a0kit = folder.command("");
    let mut pytest = Command::new("pytest-lsp");
    pytest.args(selection).current_dir(checkout("tests/lsp"));
    pytest.arg("--basetemp").arg(folder.path("tests"));
    pytest.envs(a0kit.get_envs().filter_map(|(name, value)| Some((name, value?))));
    pytest.env("A0KIT", a0kit.get_program()).env("PYTHONDONTWRITEBYTECODE", "1");
    Output::of(&mut pytest).exits(0);
}

#[test]
fn an_editor_gets_findings_actions_and_steps() {
    pytest(&["-k", "not sandbox"]);
}

#[test]
fn it_tells_a_person_in_a_terminal_what_to_use() {
    Sandbox::empty().a0kit("lsp").exits(2).says("use `a0kit check`");
}

mod guests {
    #[test]
    fn an_editor_knows_the_steps_of_a_script() {
        super::pytest(&["-k", "sandbox"]);
    }
}
