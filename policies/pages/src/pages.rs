use std::collections::BTreeSet;

use a0kit_sdk::live::{
    AFTER_PAGES, AUTOMATIC_USE, Failure, ON_TOUR_PAGE, Result, behaviour, browser, lifecycle,
    network,
};
use a0kit_sdk::{Outcome, Repo, Rule, Stage, Stop, skip};

use crate::errors::Situation;
use crate::fault::{self, Fault, Verdict};
use crate::modals::{self, Modal};
use crate::page_errors::Reported;
use crate::page_freezes::{self, is_freeze};
use crate::probe::Seen;
use crate::settings;
use crate::sources::{File, Sources};
use crate::visit::{SETTINGS_PAGE, Visit};

pub const RULE: Rule = Rule {
    id: "use/pages",
    summary: "The settings page or another page of the plugin does not work when it is used",
    explanation: "\
a0kit opens `webui/config.html`, `webui/main.html` and each page that the plugin passes to \
`openModal`. A page fails if it throws an error, stays blank, freezes, or asks for a script, a \
component or a handler that does not exist. It also fails if a handler answers it with a \
programming error, such as a `NameError`.

On the settings page, a0kit edits every field, presses Save and opens the page again. Each edit must \
still be there. If the plugin has settings per agent profile or per project, a0kit then chooses one \
and edits again. Afterwards it puts back every file that the saves wrote.

The network is cut meanwhile, so the rule does not run under `--url`. A missing key, a script from \
another host, a value that the plugin refuses, and state that the opener of a page would have set \
are no faults. If one of them is in the way and nothing else is wrong, the rule is skipped and says \
why. An error that ends once the page has its data, or that comes from a hidden element, is a warning.

A page counts as broken only if it breaks again after A0's web UI has been loaded anew.",
    bad: &[(SETTINGS_PAGE, "<label x-data>Size <input x-model=\"settings.size\" /></label>\n")],
    good: &[(SETTINGS_PAGE, "<label x-data>Size <input x-model=\"config.size\" /></label>\n")],
    stage: Stage::VerifyInstalled,
    attributes: &[AFTER_PAGES, AUTOMATIC_USE, ON_TOUR_PAGE],
    check,
    ..Rule::STATIC
};

/// Chromium drops its open requests whenever a container starts or ends on the machine.
const ROUNDS: usize = 8;

fn check(repo: &Repo) -> Outcome {
    let sources = Sources::of(repo, lifecycle::plugin_name())?;
    let modals = modals::find(&sources);
    if modals.is_empty() && sources.file(SETTINGS_PAGE).is_none() {
        return skip("the plugin has no page of its own");
    }
    if behaviour::page_errors(true).iter().flatten().any(is_freeze) {
        return skip("the web UI freezes");
    }
    // Of all that an update leaves as it was, a page shows only the saved config.
    let is_of_config = match lifecycle::stage().as_str() {
        "update" => Some(has_new_defaults()),
        "partial-config" => Some(true),
        _ => None,
    };
    if let Some(lacks_keys) = is_of_config
        && !(lacks_keys && config_keys::may_fail_in_pages(repo)?)
    {
        return skip("no page counts on a key that the saved config lacks");
    }
    network::cut()?;
    let mut faults = match confirmed_faults(&sources, &modals) {
        Ok(faults) => faults,
        Err(Failure::Skipped(why)) => return skip(why),
        Err(Failure::Failed(why) | Failure::Other(why)) => return Err(Stop::Other(why)),
    };
    let reported = repo.memo("", Reported::default);
    let count = faults.len();
    faults.retain(|fault| !reported.has(fault));
    match faults.is_empty() && count > 0 {
        true => skip("`install/page-errors` has reported the same error"),
        false => fault::report(repo, &faults),
    }
}

fn has_new_defaults() -> bool {
    let changed = lifecycle::earlier_release().map(|it| it.changed_files).unwrap_or_default();
    changed.iter().any(|path| path == "default_config.yaml")
}

/// An error must show in two rounds, so that no accident of timing fails a plugin.
fn confirmed_faults<'a>(sources: &'a Sources, modals: &[Modal<'a>]) -> Result<Vec<Fault<'a>>> {
    let mut suspected: Option<Vec<Fault>> = None;
    for round in 0..ROUNDS {
        if round > 0 {
            browser::visit("/")?;
        }
        let visit = Visit::begin(sources)?;
        let freeze = Round { visit: &visit, modals, seen: BTreeSet::new() }.run()?;
        if visit.is_unreliable.get() && freeze.is_none() {
            continue;
        }
        let mut faults = visit.into_faults();
        match (freeze, &suspected) {
            // The page is closed by now.
            (Some(freeze), _) => faults.push(freeze),
            (None, Some(earlier)) => faults.retain(|fault| {
                !fault.is_error() || earlier.iter().any(|it| it.position() == fault.position())
            }),
            (None, None) if faults.iter().any(Fault::is_error) => {
                suspected = Some(faults);
                continue;
            }
            (None, None) => {}
        }
        return Ok(faults);
    }
    let why = "the browser keeps losing its requests to A0".into();
    Err(if suspected.is_some() { Failure::Other(why) } else { Failure::Skipped(why) })
}

struct Round<'a, 'b> {
    visit: &'b Visit<'a>,
    modals: &'b [Modal<'a>],
    /// The URLs of those that have been opened.
    seen: BTreeSet<&'b str>,
}

impl<'a, 'b> Round<'a, 'b> {
    /// Opens every page. Ends early with the fault of one that freezes.
    fn run(mut self) -> Result<Option<Fault<'a>>> {
        let Self { visit, modals, .. } = self;
        let settings = visit.sources.file(SETTINGS_PAGE).map(|_| None);
        let is_linked =
            |it: &Modal| it.opener.is_none() || visit.surroundings.links.contains(&it.url);
        let (linked, others): (Vec<_>, Vec<_>) = modals.iter().partition(|it| is_linked(it));
        // The last of them may need a store that an earlier one creates.
        for modal in
            linked.into_iter().map(Some).chain(settings).chain(others.into_iter().map(Some))
        {
            let page = modal.map_or(visit.sources.file(SETTINGS_PAGE), |it| it.file);
            let opened = match modal {
                Some(modal) if is_linked(modal) => self.open(modal, Situation::AsUser, 0),
                Some(modal) => self.open(modal, Situation::WithoutOpener, 0),
                None => self.use_settings(page),
            };
            match opened.and_then(|()| visit.probe.close_all_but(0)) {
                Err(Failure::Failed(why)) => match why.find("the page froze") {
                    Some(start) => return Ok(Some(froze(&why[start..], visit.sources, page))),
                    None => self.start_over(page, &why)?,
                },
                other => other?,
            }
        }
        Ok(None)
    }

    /// `below` is the number of dialogs that it opens over.
    fn open(&mut self, modal: &'b Modal<'a>, situation: Situation, below: usize) -> Result {
        if !self.seen.insert(&modal.url) {
            return Ok(());
        }
        let seen = self.visit.probe.open_modal(&modal.url)?;
        let page = modal.file.or(modal.opener.map(|it| it.file));
        if self.visit.judge(&seen, page, situation)? {
            self.follow_links(&seen, situation, below + 1)?;
        }
        Ok(())
    }

    fn follow_links(&mut self, seen: &Seen, situation: Situation, open: usize) -> Result {
        for modal in self.modals.iter().filter(|it| seen.links.contains(&it.url)) {
            self.open(modal, situation, open)?;
            self.visit.probe.close_all_but(open)?;
        }
        Ok(())
    }

    fn use_settings(&mut self, page: Option<&'a File>) -> Result {
        let seen = self.visit.probe.open_settings()?;
        match page {
            Some(page) if self.visit.judge(&seen, Some(page), Situation::AsUser)? => {
                self.follow_links(&seen, Situation::AsUser, 1)?;
                match lifecycle::stage().as_str() {
                    "update" | "partial-config" => Ok(()),
                    _ => settings::edit_and_save(self.visit, page),
                }
            }
            _ => Ok(()),
        }
    }

    /// A page may send the browser elsewhere, as to a login, which also ends the probe.
    fn start_over(&self, page: Option<&File>, why: &str) -> Result {
        let name = page.map_or("a page", |file| &file.name);
        self.visit.note([Fault::unjudged(
            format!("a0kit opened {name} ({why})"),
            "could not go on there",
        )]);
        browser::visit("/")?;
        Visit::begin(self.visit.sources).map(drop)
    }
}

fn froze<'a>(how: &str, sources: &'a Sources, page: Option<&'a File>) -> Fault<'a> {
    let (cause, stack) = how.split_once('\n').unwrap_or((how, ""));
    let place = page_freezes::place(how, sources).or(page.map(|file| file.at(0)));
    Fault::new(Verdict::Error, place, cause.into()).details(stack).help(page_freezes::HELP)
}
