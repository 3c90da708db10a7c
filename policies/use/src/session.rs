//! What each rule does before and after it calls the plugin.

use std::rc::Rc;

use a0kit_sdk::live::exec::{self, Command};
use a0kit_sdk::live::tracer::{self, Exception};
use a0kit_sdk::live::{lifecycle, network, plugin};
use a0kit_sdk::{Outcome, Repo, skip};

use crate::cause::{Cause, Judge};
use crate::findings::Findings;
use crate::input::Input;
use crate::source::Source;

pub struct Session<'a> {
    pub source: &'a Source,
    pub findings: Findings<'a>,
    judge: Judge<'a>,
    /// The plugin's `config.json`, as it was at the start.
    config: Option<Vec<u8>>,
}

/// What the first rule of a stage finds out for all.
struct Start {
    was_offline: bool,
    /// What the plugin has raised before.
    exceptions: Vec<Exception>,
}

pub fn source(repo: &Repo) -> Outcome<Rc<Source>> {
    Outcome::clone(&repo.memo("", || Source::read(repo, lifecycle::plugin_name()).map(Rc::new)))
}

/// Lets `calls` use the plugin, switched on and without a network. Its switch and its
/// configuration are put back afterwards.
pub fn with(repo: &Repo, calls: impl FnOnce(&Session) -> Outcome) -> Outcome {
    if read("plugin.yaml")?.is_none() {
        return skip("A0 does not list the plugin");
    }
    if lifecycle::stage() == "partial-config" && !config_keys::may_fail_in_python(repo)? {
        return skip("the code has a fallback for each key");
    }
    let (source, start) = (source(repo)?, Outcome::clone(&repo.memo("", Start::new))?);
    network::cut()?;
    let judge = Judge { source: &source, a0: repo.a0(), was_offline: start.was_offline };
    let (findings, config) = (Findings::new(repo, &source), read("config.json")?);
    let session = Session { source: &source, findings, judge, config };
    let (loading, others): (Vec<_>, Vec<_>) =
        start.exceptions.iter().partition(|it| is_of_loading(it));
    loading.into_iter().for_each(|exception| session.findings.ignore(exception));

    let was_off = is_off()?;
    session.reset()?;
    let outcome = calls(&session);
    session.reset()?;
    if was_off {
        plugin::set_enabled(false)?;
    }
    user_files::record(&[])?;
    session.judge_earlier(&others);
    outcome.and_then(|()| session.findings.conclude())
}

impl Session<'_> {
    pub fn cause(&self, exception: &Exception, input: Input) -> Cause {
        self.judge.cause(exception, input)
    }

    /// Switches the plugin on and undoes what a call has saved, such as an empty configuration.
    pub fn reset(&self) -> Outcome {
        if is_off()? {
            plugin::set_enabled(true)?;
        }
        if read("config.json")? != self.config {
            let path = format!("{}/config.json", plugin::folder());
            match &self.config {
                Some(config) => Command::new(&["tee", &path]).input(config.clone()).run()?,
                None => Command::new(&["rm", "-f", &path]).run()?,
            };
        }
        Ok(())
    }

    /// An extension or a thread that runs only once may have done so already. A tool or a handler
    /// may have got bad input from a test.
    fn judge_earlier(&self, exceptions: &[&Exception]) {
        self.findings.start_conversation();
        for exception in exceptions {
            let was_called = ["api", "tools"].iter().any(|folder| {
                exception.frames.iter().any(|frame| {
                    let path = frame.path_in(&self.source.name).unwrap_or_default();
                    path.rsplit('/').nth(1) == Some(folder)
                })
            });
            if !was_called && self.cause(exception, Input::EmptyRequest) == Cause::Code {
                self.findings.exception(exception, Cause::Code, false);
            }
        }
    }
}

impl Start {
    fn new() -> Outcome<Rc<Self>> {
        let (was_offline, exceptions) = (offline::is_offline(), tracer::take()?.exceptions);
        user_files::record(&[])?;
        Ok(Rc::new(Self { was_offline, exceptions }))
    }
}

/// Whether the rules `install/*` report it: it came from an import, a hook or a new chat.
fn is_of_loading(exception: &Exception) -> bool {
    let entry = exception.frames.iter().find(|frame| frame.path.ends_with(&exception.entry_point));
    let opens_chat = ["/agent_init/", "/hist_add_before/"];
    exception.is("SyntaxError")
        || exception.entry_point == "hooks.py"
        || entry.is_some_and(|frame| frame.function == "<module>")
        || (opens_chat.iter().any(|point| exception.entry_point.contains(point))
            && entry.is_some_and(|frame| frame.function == "execute"))
}

fn is_off() -> Outcome<bool> {
    Ok(read(".toggle-0")?.is_some())
}

fn read(name: &str) -> Outcome<Option<Vec<u8>>> {
    Ok(exec::read_file(&format!("{}/{name}", plugin::folder()))?)
}
