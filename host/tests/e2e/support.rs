//! A scratch repository, and a0kit run in it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

pub const MANIFEST: &str =
    "name: demo\ntitle: Demo\ndescription: Greets the user.\nversion: 1.0.0\n";

/// A path in this checkout.
pub fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// A folder that outlives the tests, so that compiled components and built guests are reused.
pub fn lasting(name: &str) -> PathBuf {
    let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::create_dir_all(&dir).unwrap();
    dir
}

/// Waits for something that another process brings about. The deadline only ends a hang.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(300);
    while !holds() {
        assert!(Instant::now() < deadline, "never happened: {what}");
        sleep(Duration::from_millis(100));
    }
}

/// A temporary folder.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn empty() -> Self {
        Self(TempDir::with_prefix("a0kit-test-").unwrap())
    }

    /// The plugin `demo` at the root, on which no rule of the default profile fails.
    pub fn plugin() -> Self {
        Self::empty()
            .with("plugin.yaml", MANIFEST)
            .with("README.md", "# Demo\n\nGreets the user.\n")
            .with("extensions/webui/sidebar-end/greeting.html", "<p>Hello from Demo</p>\n")
    }

    pub fn with(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(path, content);
        self
    }

    /// Copies a file or a folder of this checkout, without what building it left there.
    pub fn with_copy(self, from: &str, to: &str) -> Self {
        let from = checkout(from);
        if from.is_file() {
            return self.with(to, fs::read(from).unwrap());
        }
        let litter = "--exclude=.a0kit --exclude=target --exclude=dist --exclude=artifacts";
        self.sh(&format!("mkdir -p {to}; tar -chC '{}' {litter} . | tar -xC {to}", from.display()));
        self
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    /// a0kit in this folder. `args` is split as a shell would.
    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_a0kit"));
        command.args(shlex::split(args).unwrap()).current_dir(self.0.path()).stdin(Stdio::null());
        let cache = env::var_os("A0KIT_CACHE").map_or_else(|| lasting("cache"), PathBuf::from);
        command.env("A0KIT_CACHE", cache).env("A0KIT_COMPILER", "quick");
        // All Rust guests share their compiled dependencies.
        let guests =
            env::var_os("A0KIT_GUEST_TARGET").map_or_else(|| lasting("guests"), PathBuf::from);
        command.env("CARGO_TARGET_DIR", guests);
        command.env_remove("A0KIT_KEY").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn a0kit(&self, args: &str) -> Ran {
        Ran::of(&mut self.command(args))
    }

    /// Another program in this folder, which must succeed.
    #[track_caller]
    pub fn sh(&self, script: &str) -> Ran {
        Ran::of(Command::new("sh").args(["-ec", script]).current_dir(self.0.path())).exits(0)
    }
}

/// A finished process.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}")).into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Demands the text on either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let said = format!("{}\n{}", self.stdout, self.stderr);
        assert!(said.contains(text), "`{text}` is not in:\n{said}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        let json = serde_json::from_str(&self.stdout);
        json.unwrap_or_else(|error| panic!("{error}:\n{}\n{}", self.stdout, self.stderr))
    }

    /// The first plugin's first result for a rule, from `--format json`.
    #[track_caller]
    pub fn result(&self, rule: &str) -> Value {
        let results = self.json()["plugins"][0]["results"].take();
        let found = results.as_array().unwrap().iter().find(|result| result["rule"] == rule);
        found.unwrap_or_else(|| panic!("`{rule}` is not in the report:\n{}", self.stdout)).clone()
    }

    /// The first plugin's rules with this status, from `--format json`.
    #[track_caller]
    pub fn rules_that(&self, status: &str) -> Vec<String> {
        let results = self.json()["plugins"][0]["results"].take();
        let matching =
            results.as_array().unwrap().iter().filter(|result| result["status"] == status);
        matching.map(|result| result["rule"].as_str().unwrap().to_owned()).collect()
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}
