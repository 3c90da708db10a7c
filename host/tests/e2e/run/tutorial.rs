//! Follows `docs/tutorial.md` as a reader would, in one A0.

use std::fs;

use regex::Regex;

use crate::support::{Output, Sandbox, checkout};

struct Reader {
    sandbox: Sandbox,
    folder: String,
}

impl Reader {
    /// `shown` is the output that the page prints under the command.
    fn enter(&mut self, command: &str, shown: &str) {
        if let Some(folder) = command.strip_prefix("cd ") {
            self.folder = folder.into();
        } else if let Some(args) = command.strip_prefix("a0kit ") {
            let fails = shown.lines().any(|line| line.trim().starts_with("FAIL"));
            let output = self.a0kit(args).exits(fails.into());
            // Counts and times differ on the stand-in, but what is wrong and where does not.
            let is_finding = |line: &&str| line.starts_with("error") || line.starts_with("-->");
            shown.lines().map(str::trim).filter(is_finding).fold(output, Output::says);
        } else {
            let git =
                "git() { command git -c user.name=Ada -c user.email=ada@example.com \"$@\"; }";
            self.sandbox.sh(&format!("{git}; cd {}; {command}", self.folder));
        }
    }

    fn a0kit(&self, args: &str) -> Output {
        let mut command = match args.starts_with("run") {
            true => self.sandbox.booting_in_full(args),
            false => self.sandbox.command(args),
        };
        command.env("A0KIT_ENGINE", "podman").env("A0KIT_CHROMIUM", "chromium-headless-shell");
        Output::of(command.current_dir(self.sandbox.path(&self.folder)))
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.a0kit("down");
    }
}

#[test]
fn the_tutorial_does_what_it_says() {
    let page = fs::read_to_string(checkout("docs/tutorial.md")).unwrap();
    let block = Regex::new(r"(?s)(?:`([^`\n]+)`:\n\n)?```(\w+)\n(.*?)```").unwrap();
    let mut reader = Reader { sandbox: Sandbox::empty(), folder: ".".into() };
    for found in block.captures_iter(&page) {
        let path = found.get(1).map(|path| format!("{}/{}", reader.folder, path.as_str()));
        match (path, &found[2], &found[3]) {
            // It installs a0kit, which `make test-wheel` tries.
            (None, "sh", _) => {}
            (None, "console", session) => {
                for turn in format!("\n{session}\n").split("\n$ ").skip(1) {
                    let (command, shown) = turn.split_once('\n').unwrap_or((turn, ""));
                    reader.enter(command, shown);
                }
            }
            (Some(path), "diff", change) => {
                let (old, new) = change.trim_end().split_once("\n+").unwrap();
                reader.sandbox.edit(&path, old.strip_prefix('-').unwrap(), new);
            }
            (Some(path), _, text) => reader.sandbox.write(&path, text),
            (None, _, text) => panic!("the tutorial names no file for:\n{text}"),
        }
    }
    assert!(reader.sandbox.path("word_tools/dist/word_tools.zip").is_file());
}
