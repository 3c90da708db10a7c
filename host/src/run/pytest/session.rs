//! One run of pytest in A0's container, and what its ending means.

use regex::{Captures, Regex};
use serde::Deserialize;
use serde_json::json;

use crate::a0::layout::PLUGINS_FOLDER;
use crate::container::{Command, Container, STATE_DIR};
use crate::error::{Context, Error, Exit, Result};
use crate::repo::{Kind, Repo};
use crate::util::escape::plain;
use crate::util::secrets;

/// The scripts in these run in a0kit's sandbox.
const NOT_FOR_PYTEST: [&str; 2] = ["tests/e2e/hooks", "tests/e2e/steps"];

/// Gets what pytest prints as it comes, ready to be shown.
pub(crate) type Show = fn(&str);

pub(crate) struct Tested {
    /// What pytest printed, which has been shown.
    pub output: String,
    pub exit: Exit,
    /// Why the tests did not pass, where the output does not say.
    pub error: Option<Error>,
}

/// What `session.py` leaves in `result.json`.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reached {
    Started,
    Ended { code: i32, conftest_failed: bool, all_skipped: bool },
}

pub(super) struct Session<'a> {
    pub container: &'a Container,
    pub repo: &'a Repo,
    pub plugin: &'a str,
    pub show: Show,
}

impl Tested {
    pub(super) fn plugins_fault(error: Error) -> Self {
        Self { output: String::new(), exit: Exit::Fail, error: Some(error) }
    }
}

fn work_folder() -> String {
    format!("{STATE_DIR}/pytest")
}

impl Session<'_> {
    fn installed(&self) -> String {
        format!("{PLUGINS_FOLDER}/{}", self.plugin)
    }

    fn plugin_dir(&self) -> &str {
        self.repo.plugin_dir.as_deref().unwrap_or_default()
    }

    /// Where the repository's root is. Tests find the plugin by paths relative to their own, so
    /// a plugin in a subfolder is a link there.
    fn root(&self) -> String {
        match self.plugin_dir() {
            "" => self.installed(),
            _ => format!("{}/repo", work_folder()),
        }
    }

    pub(super) async fn add_files(&self, archive: Vec<u8>) -> Result<()> {
        let session = format!("{}/session.py", work_folder());
        self.container.write_file(&session, include_bytes!("session.py")).await?;
        self.unpack(&[&self.root(), self.plugin_dir(), &self.installed()], archive).await
    }

    pub(super) async fn remove_files(&self) -> Result<()> {
        self.unpack(&[], Vec::new()).await
    }

    async fn unpack(&self, arguments: &[&str], stdin: Vec<u8>) -> Result<()> {
        let python = self.container.python().await?;
        let script = [&python, "-I", "-S", "-B", "-c", include_str!("unpack.py"), &work_folder()];
        let command = Command { stdin, ..Command::new([&script, arguments].concat()) };
        let output = self.container.exec(&command).await?;
        if output.succeeded() {
            return Ok(());
        }
        Err(Error::no_verdict("cannot move the tests in or out of A0's container")
            .detail(String::from_utf8_lossy(&output.stderr)))
    }

    pub(super) async fn run(&self, arguments: &[String]) -> Result<Tested> {
        let submodules = self.repo.entries().iter().filter(|it| it.kind == Kind::Submodule);
        let ignored: Vec<_> = submodules.map(|it| &*it.path).chain(NOT_FOR_PYTEST).collect();
        let request =
            json!({ "arguments": arguments, "installed": self.installed(), "ignored": ignored });
        let (work, limits) = (work_folder(), self.repo.limits());
        let python = self.container.python().await?;
        let command = Command {
            cwd: self.root(),
            stdin: request.to_string().into(),
            time_limit: limits.hook_time(),
            output_limit: limits.output_bytes,
            ..Command::new([&python, "-B", "-P", "-u", &format!("{work}/session.py")])
        };
        let (source_file, mut output, mut pending) =
            (self.source_file()?, String::new(), Vec::new());
        let mut show = |printed: &str| {
            let text = self.shown(&source_file, printed);
            (self.show)(&text);
            output += &text;
        };
        let mut on_output = |bytes: &[u8]| {
            pending.extend(bytes);
            // The bytes after the last line may end in half a character.
            let lines = pending.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
            let text = String::from_utf8_lossy(&pending[..lines]).into_owned();
            let (ready, held) = text.split_at(secrets::maskable_end(&text));
            show(ready);
            pending.splice(..lines, held.bytes());
        };
        let ran = self.container.exec_streaming(&command, &mut on_output).await?;
        show(&String::from_utf8_lossy(&pending));
        if ran.truncated {
            show("\nThe rest is left out, as it is longer than `limits.output_bytes`.\n");
        }
        let result = self.container.read_file(&format!("{work}/result.json")).await?;
        let Some(reached) = result.and_then(|json| serde_json::from_slice(&json).ok()) else {
            let error = Error::no_verdict("pytest does not start in A0's interpreter");
            return Err(error.help("try another image"));
        };
        let (exit, error) = match (reached, ran.exit_code) {
            (Reached::Started, None) => failed(
                format!("pytest was stopped: {}", limits.hook_overran()),
                "add `-v` to see which test waits",
            ),
            (Reached::Started, Some(code)) => failed(
                format!("pytest's process ended with {code} before the tests were done"),
                "look for a test, or code of the plugin, that exits or crashes Python",
            ),
            (Reached::Ended { code, conftest_failed, all_skipped }, _) => {
                verdict(code, conftest_failed, all_skipped)
            }
        };
        Ok(Tested { output, exit, error })
    }

    /// Only the paths of source files are rewritten, since any other may be a test's own value.
    fn source_file(&self) -> Result<Regex> {
        let [installed, root] = [self.installed(), self.root()].map(|it| regex::escape(&it));
        Regex::new(&format!(r"(?:\.\./)*(?:\.\.)?(?:({installed})|{root})/(\S+\.py\b)"))
            .or_no_verdict(|| "cannot search pytest's output")
    }

    fn shown(&self, source_file: &Regex, printed: &str) -> String {
        let in_repo = |found: &Captures<'_>| {
            let in_plugin = found.get(1).and_then(|_| self.repo.plugin_path(&found[2]));
            in_plugin.unwrap_or_else(|| found[2].into())
        };
        plain(&source_file.replace_all(&secrets::mask(printed), in_repo))
    }
}

fn failed(message: String, help: &str) -> (Exit, Option<Error>) {
    (Exit::Fail, Some(Error::no_verdict(message).help(help)))
}

/// pytest also has codes for an interruption and for an internal error. Both come from the
/// repository's code here, such as an import that fails or exits.
fn verdict(code: i32, conftest_failed: bool, all_skipped: bool) -> (Exit, Option<Error>) {
    const WRONG_USAGE: i32 = 4;
    const NOTHING_COLLECTED: i32 = 5;
    let usage = |message, help| (Exit::Usage, Some(Error::usage(message).help(help)));
    match code {
        0 | NOTHING_COLLECTED if all_skipped => {
            usage("no test ran, as each was skipped", "add `-rs` to see why")
        }
        0 => (Exit::Pass, None),
        NOTHING_COLLECTED => usage(
            "pytest found no test to run",
            "write a function `test_…` in a file `tests/test_….py` that Git does not ignore, or select other tests",
        ),
        WRONG_USAGE if !conftest_failed => (Exit::Usage, None),
        _ => (Exit::Fail, None),
    }
}
