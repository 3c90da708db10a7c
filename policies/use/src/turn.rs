//! Plays the model in one turn of the agent, and reports what goes wrong in it.

use std::time::Duration;

use a0kit_sdk::live::CallError;
use a0kit_sdk::live::agent::{Chat, Reply, State};
use a0kit_sdk::live::tracer::{self, Events, Exception, Frame};
use a0kit_sdk::{Finding, Outcome};
use serde_json::Value;

use crate::cause::{self, Cause};
use crate::findings::describe;
use crate::input::{Example, Input};
use crate::session::Session;
use crate::waiting::{LONG_WAIT, SHORT_WAIT, Unfinished};

/// How often a0kit looks at what a busy A0 is doing.
const INTERVAL: Duration = Duration::from_secs(5);

/// How long A0 may be busy with code of its own.
const PATIENCE: Duration = Duration::from_secs(90);

/// A plugin may send the model back to work a few times.
const MAX_ANSWERS: usize = 25;

/// How a step of the turn has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// A0 asks the model again.
    Asking,
    /// The turn is over, or the cause of its failure has been judged.
    Ended,
    /// It did not end, which has been reported. a0kit has stopped it.
    Stopped,
    /// A0's own code has raised this, so it got something that it cannot use.
    Rejected(String),
}

pub struct Turn<'a> {
    session: &'a Session<'a>,
    chat: Chat,
    /// What the plugin has done in the last step.
    pub events: Events,
}

impl<'a> Turn<'a> {
    /// Opens a chat and sends a message. None unless A0 then asks the model.
    pub fn start(session: &'a Session, profile: Option<&str>, text: &str) -> Outcome<Option<Self>> {
        let events = Events { exceptions: Vec::new(), returns: Vec::new() };
        let chat = match Chat::new() {
            Err(CallError::Refused(why)) => {
                let exceptions = tracer::take()?.exceptions;
                let finding = Finding::new(format!("a new chat does not open: {why}"));
                let at = exceptions.last().and_then(|it| it.frame_in(&session.source.name));
                session.findings.report(finding.help("fix the extension that raises"), at);
                return Ok(None);
            }
            chat => chat?.time_limit(INTERVAL),
        };
        if let Some(profile) = profile {
            chat.set_profile(profile)?;
        }
        let mut turn = Self { session, chat, events };
        session.findings.note(format!("user: {text}"));
        let step = turn.judge(turn.chat.send(text)?, Input::Message)?;
        Ok((turn.blame_extension(step)? == Step::Asking).then_some(turn))
    }

    pub fn call(&mut self, call: &Example, input: Input) -> Outcome<Step> {
        self.session.findings.note(format!("model: {call}"));
        let reply = Reply::call(&call.name, &Value::Object(call.arguments.clone()));
        self.judge(self.chat.respond(&reply)?, input)
    }

    /// Whether A0 has found each tool that was called.
    pub fn has_found_tools(&self) -> Outcome<bool> {
        Ok(self.chat.read()?.tool_results.iter().all(|result| result.found))
    }

    /// Gives the final answer, as often as A0 asks for one.
    pub fn finish(&mut self, input: Input) -> Outcome {
        self.session.findings.note("model: Done.".into());
        for _ in 0..MAX_ANSWERS {
            let step = self.judge(self.chat.respond(&Reply::Answer("Done.".into()))?, input)?;
            if self.blame_extension(step)? != Step::Asking {
                return Ok(());
            }
        }
        self.chat.stop()?;
        let refusal = self.events.exceptions.last();
        let why = refusal.map(|it| format!(", because {} raises {it}", describe(&it.entry_point)));
        let message = format!(
            "the turn never ends: A0 asks the model again after {MAX_ANSWERS} final answers{}",
            why.unwrap_or_default()
        );
        let at = match refusal {
            Some(refusal) => refusal.frame_in(&self.session.source.name).cloned(),
            None => self.suspect(&["tool_execute_", "message_loop_"])?,
        };
        let finding = Finding::new(message).help("let the tool `response` run and end the turn");
        self.session.findings.report(finding, at.as_ref());
        Ok(())
    }

    /// Reports a step that A0 has rejected, for which no tool is to blame.
    pub fn blame_extension(&self, step: Step) -> Outcome<Step> {
        let Step::Rejected(error) = step else { return Ok(step) };
        let mut finding = Finding::new(format!("the turn fails in A0's own code, with {error}"))
            .help(
                "look at what the plugin hands to A0 or changes in it; without it the turn works",
            );
        if let Some(Cause::Lack(what)) = cause::lack(&error) {
            finding = finding.lower(format!("it may happen only without {what}"));
        }
        let points: &[_] = if error.contains("sequence item") { &["prompt"] } else { &[] };
        self.session.findings.report(finding, self.suspect(points)?.as_ref());
        Ok(Step::Ended)
    }

    /// The only extension that has run, or else the only one at such points.
    fn suspect(&self, points: &[&str]) -> Outcome<Option<Frame>> {
        let mut ran = tracer::entry_points()?;
        ran.retain(|it| it.kind == "extension" && it.calls > 0);
        if ran.len() > 1 {
            ran.retain(|it| points.iter().any(|point| it.path.contains(point)));
        }
        Ok(match &ran[..] {
            [only] => Some(self.session.source.definition(&only.path, "execute")),
            _ => None,
        })
    }

    fn judge(&mut self, state: State, input: Input) -> Outcome<Step> {
        let state = self.wait_out(state)?;
        self.events = tracer::take()?;
        let error = match &state {
            Some(State::Failed(text)) => text.lines().next(),
            _ => None,
        };
        let is_fatal = |it: &Exception| {
            error.zip(it.classes.first()).is_some_and(|(error, class)| error.contains(class))
        };
        for exception in &self.events.exceptions {
            let breaks_chat = is_fatal(exception) && matches!(input, Input::Message);
            let cause = self.session.cause(exception, input);
            self.session.findings.exception(exception, cause, breaks_chat);
        }
        Ok(match (&state, error) {
            (None, _) => Step::Stopped,
            (Some(State::Asking), _) => Step::Asking,
            (_, Some(error)) if !self.events.exceptions.iter().any(is_fatal) => {
                Step::Rejected(error.into())
            }
            _ => Step::Ended,
        })
    }

    /// Waits while A0 is busy. None if it has stayed so, which is then reported.
    fn wait_out(&self, mut state: State) -> Outcome<Option<State>> {
        let (findings, mut in_a0, mut in_plugin) =
            (&self.session.findings, Duration::ZERO, Duration::ZERO);
        while let State::Busy(with) = &state {
            let call = Unfinished::among(&tracer::unfinished()?, self.session.source);
            *if call.is_some() { &mut in_plugin } else { &mut in_a0 } += INTERVAL;
            match call {
                Some(call) if call.is_on_purpose && in_plugin >= SHORT_WAIT => {
                    findings.waits(&call.at)
                }
                Some(call) if in_plugin >= LONG_WAIT => {
                    let seconds = LONG_WAIT.as_secs();
                    let message =
                        format!("the turn never ends: it is still here after {seconds} s");
                    let help = "make the loop end, or move the waiting to a task of its own";
                    findings.report(Finding::new(message).help(help), Some(&call.at));
                }
                None if in_a0 >= PATIENCE => {
                    let finding =
                        Finding::new(format!("the turn does not end; A0 is busy with {with}"))
                            .help("see whether the plugin makes A0 wait, or use another model")
                            .lower("none of the plugin's code is running");
                    findings.report(finding, None);
                }
                _ => {
                    state = self.chat.wait()?;
                    continue;
                }
            }
            self.chat.stop()?;
            return Ok(None);
        }
        Ok(Some(state))
    }
}
