use std::cell::RefCell;
use std::collections::BTreeSet;

use a0kit_sdk::live::behaviour::{self, PageError};
use a0kit_sdk::live::{AFTER_PAGES, Failure, ON_TOUR_PAGE, Result, lifecycle};
use a0kit_sdk::{Outcome, Repo, Rule, Stage, Stop, skip};

use crate::errors::{self, Circumstances, Situation};
use crate::fault::{self, Fault, Verdict};
use crate::page_freezes::is_freeze;
use crate::probe::Probe;
use crate::sources::{Sources, matches};
use crate::{requests, stack};

pub const RULE: Rule = Rule {
    id: "install/page-errors",
    summary: "The web UI throws an error that it does not throw without the plugin",
    explanation: "\
A0 carries on when a plugin's script throws, so the user just finds part of the plugin dead. a0kit \
opens the web UI, a chat and the list of plugins before the install and again after it, and also \
listens during every scenario.

An uncaught exception or rejection counts if it is new. A `console.error` counts if it is new and \
comes from one of the plugin's files, which is how A0 reports an extension that failed.

The rule fails for what breaks the plugin for everybody: a script that does not parse or load, a \
name or a store that does not exist, and, if the plugin makes no requests, an Alpine expression that \
goes on throwing. It warns of an error that may depend on the data or on timing. One that comes \
from a missing key or network does not count.",
    bad: &[("extensions/webui/sidebar-end/greeting.html", "<script>greet();</script>\n")],
    good: &[(
        "extensions/webui/sidebar-end/greeting.html",
        "<script>globalThis.greet?.();</script>\n",
    )],
    stage: Stage::VerifyInstalled,
    attributes: &[AFTER_PAGES, ON_TOUR_PAGE],
    check,
    ..Rule::STATIC
};

/// The files and lines of this rule's errors, which `use/pages` need not report again.
#[derive(Default)]
pub struct Reported(RefCell<BTreeSet<(String, usize)>>);

impl Reported {
    pub fn has(&self, fault: &Fault) -> bool {
        fault.position().is_some_and(|(path, line)| self.0.borrow().contains(&(path.into(), line)))
    }
}

fn check(repo: &Repo) -> Outcome {
    let Some(errors) = behaviour::page_errors(true) else { return skip("no page was opened") };
    let Some(baseline) = behaviour::page_errors(false) else {
        return skip("the plugin has no web UI, or no page was opened before its install");
    };
    let known: BTreeSet<_> = baseline.iter().map(identity).collect();
    let new: Vec<_> =
        errors.iter().filter(|it| !is_freeze(it) && !known.contains(&identity(it))).collect();
    if new.is_empty() {
        return Ok(());
    }
    if errors.iter().any(is_freeze) {
        return skip("the web UI freezes");
    }
    let sources = Sources::of(repo, lifecycle::plugin_name())?;
    let faults = match judge(&new, &sources) {
        Ok(faults) => faults,
        Err(Failure::Skipped(why)) => return skip(why),
        Err(Failure::Failed(why) | Failure::Other(why)) => return Err(Stop::Other(why)),
    };
    let positions = faults.iter().filter(|it| it.is_error()).filter_map(Fault::position);
    let reported = repo.memo("", Reported::default);
    reported.0.borrow_mut().extend(positions.map(|(path, line)| (path.to_owned(), line)));
    fault::report(repo, &faults)
}

fn judge<'a>(errors: &[&PageError], sources: &'a Sources) -> Result<Vec<Fault<'a>>> {
    let probe = Probe::install(&sources.plugin)?;
    let a0_scripts = &probe.surroundings()?.scripts;
    let circumstances =
        Circumstances { sources, situation: Situation::Tour, was_refused: false, a0_scripts };
    let mut faults = Vec::new();
    for PageError { message, script, thrown, scenario } in errors {
        let mut error = probe.inspect(message)?;
        error.is_handled = !thrown
            && !matches("^(Error (importing|loading|calling)|Failed to load inline)", message);
        let unparsed = stack::place_of_syntax(&error, sources, &probe)?;
        let logger = sources.served(script).map(|file| file.at(0));
        // `callJsonApi` throws the traceback with which A0 has answered.
        let in_python = requests::raised_at(message, sources);
        let place = in_python.or(unparsed).or(stack::place(&error, sources, None)).or(logger);
        let verdict = match circumstances.judge(&error) {
            _ if place.is_none() && !thrown => continue,
            Verdict::Error if place.is_none() => Verdict::Doubt("it names no line of the plugin"),
            verdict => verdict,
        };
        let raised = in_python.and(requests::raised(message.trim_start_matches("Error: ")));
        let (cause, help) = match raised {
            Some(raised) => (
                format!("a handler fails when the page calls it: {raised}"),
                "fix this line; `a0kit logs` has the traceback".into(),
            ),
            None => (
                format!("with the plugin, the web UI throws an error: {}", errors::cause(&error)),
                errors::help(&error, sources),
            ),
        };
        let during = scenario.as_ref().map(|name| format!("in the scenario \"{name}\""));
        let fault = Fault::new(verdict, place, cause).help(help);
        faults.push(fault.details(during.unwrap_or_default()));
    }
    Ok(faults)
}

/// The first line, without the words that differ from load to load, such as ids and times.
fn identity(error: &PageError) -> String {
    let words = error.message.lines().next().unwrap_or_default().split([' ', '/']);
    words.filter(|word| word.matches(|it: char| it.is_ascii_digit()).count() < 4).collect()
}
