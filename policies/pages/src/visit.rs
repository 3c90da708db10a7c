//! Judges what the probe saw on one of the plugin's pages.

use std::cell::{Cell, RefCell};

use a0kit_sdk::live::{Result, behaviour};
use a0kit_text::nearest;

use crate::errors::{self, Circumstances, REFUSED, Situation};
use crate::fault::Fault;
use crate::fault::Verdict::{Doubt, Error, Unjudged};
use crate::probe::{Probe, Seen, Surroundings};
use crate::sources::{File, Sources};
use crate::{requests, stack};

pub const SETTINGS_PAGE: &str = "webui/config.html";

/// One round of all pages, in one load of A0's web UI.
pub struct Visit<'a> {
    pub sources: &'a Sources,
    pub probe: Probe,
    pub surroundings: Surroundings,
    faults: RefCell<Vec<Fault<'a>>>,
    /// Whether the browser dropped a request to A0, after which a failure means nothing.
    pub is_unreliable: Cell<bool>,
}

impl<'a> Visit<'a> {
    pub fn begin(sources: &'a Sources) -> Result<Self> {
        let probe = Probe::install(&sources.plugin)?;
        probe.close_all_but(0)?;
        let surroundings = probe.surroundings()?;
        Ok(Self {
            sources,
            probe,
            surroundings,
            faults: RefCell::default(),
            is_unreliable: Cell::new(false),
        })
    }

    pub fn into_faults(self) -> Vec<Fault<'a>> {
        self.faults.into_inner()
    }

    /// Says whether none of them is an error.
    pub fn note(&self, faults: impl IntoIterator<Item = Fault<'a>>) -> bool {
        let mut all = self.faults.borrow_mut();
        let known = all.len();
        all.extend(faults);
        !all[known..].iter().any(Fault::is_error)
    }

    /// Notes the faults, and says whether the page is fit to go on with.
    pub fn judge(&self, seen: &Seen, page: Option<&'a File>, situation: Situation) -> Result<bool> {
        if seen.requests.iter().any(|it| it.is_on_a0() && it.status == 0) {
            self.is_unreliable.set(true);
            return Ok(false);
        }
        let name = page.map_or("the page".into(), |file| format!("`{}`", file.name));
        let mut faults = requests::judge(seen, self.sources, page, situation == Situation::AsUser);
        let was_refused = seen.requests.iter().any(|it| it.is_refusal(self.sources));
        // What follows from a failed request, or from a script that does not load, is no second fault.
        if !faults.iter().any(Fault::is_error) {
            let a0_scripts = &self.surroundings.scripts;
            let circumstances =
                Circumstances { sources: self.sources, situation, was_refused, a0_scripts };
            faults.extend(self.errors(seen, page, &circumstances)?);
        }
        if !seen.has_settled {
            faults.push(Fault::unjudged(
                format!("a0kit waited for {name}"),
                "it did not come to rest",
            ));
        } else if let Some(page) =
            page.filter(|_| seen.errors.is_empty() && !faults.iter().any(Fault::is_error))
        {
            faults.extend(missing_content(seen, page, self.sources, situation, was_refused));
        }
        Ok(self.note(faults) && seen.has_settled)
    }

    fn errors(
        &self,
        seen: &Seen,
        page: Option<&'a File>,
        circumstances: &Circumstances,
    ) -> Result<Vec<Fault<'a>>> {
        let mut faults = Vec::new();
        for error in &seen.errors {
            let unparsed = stack::place_of_syntax(error, self.sources, &self.probe)?;
            // These are the words with which A0 logs a component that does not load.
            let is_loader = error.text.starts_with("Error importing")
                || error.text.contains("Failed to execute 'append");
            let loading =
                page.filter(|_| is_loader).map(|file| file.find("<script").unwrap_or(file.at(0)));
            // Without a place in the plugin, it is A0's own.
            let Some(place) = unparsed.or(stack::place(error, self.sources, page)).or(loading)
            else {
                continue;
            };
            // An extension that throws in every dialog is for `install/page-errors` to judge.
            let is_elsewhere = !is_loader && page.is_some_and(|it| it.name != place.file.name);
            if is_elsewhere && came_on_tour(&error.text) {
                continue;
            }
            let cause = format!("the page throws an error: {}", errors::cause(error));
            let fault = Fault::new(circumstances.judge(error), place, cause)
                .help(errors::help(error, self.sources));
            if unparsed.is_some() {
                return Ok(vec![fault]);
            }
            faults.push(fault);
        }
        Ok(faults)
    }
}

fn came_on_tour(text: &str) -> bool {
    let mut errors = behaviour::page_errors(true).into_iter().flatten();
    errors.any(|it| it.scenario.is_none() && stack::headline(&it.message) == stack::headline(text))
}

/// What a page that throws nothing fails to show.
fn missing_content<'a>(
    seen: &Seen,
    page: &'a File,
    sources: &'a Sources,
    situation: Situation,
    was_refused: bool,
) -> Option<Fault<'a>> {
    let stores = sources.stores();
    let is_own = |store: &str| stores.iter().any(|it| it.0 == store);
    let is_meant_as_own = |store: &str| nearest(store, stores.iter().map(|it| it.0)).is_some();
    // A page may have a part for another plugin's store.
    let lacked = seen.missing_stores.iter().find(|it| seen.is_blank || is_meant_as_own(it));
    let is_opened_as_user = situation == Situation::AsUser;
    if let Some(store) = lacked {
        let verdict = match is_own(store) {
            true if !sources.outside_scripts().is_empty() => Unjudged(errors::NO_NETWORK),
            true if !is_opened_as_user => Unjudged("the code that opens it may create that store"),
            true if !seen.is_blank => {
                Doubt("another page of the plugin may create that store first")
            }
            false if !is_opened_as_user && sources.defines(store) => {
                Unjudged("the code that opens it may create that store")
            }
            _ => Error,
        };
        let what =
            if seen.is_blank { "the page stays blank" } else { "part of the page stays blank" };
        let cause = format!("{what}: there is no Alpine store `{store}`");
        let place = page.find(&format!("$store.{store}")).unwrap_or(page.at(0));
        return Some(
            Fault::new(verdict, place, cause).help(errors::help_with_store(store, sources)),
        );
    }
    let condition = ["x-if", "x-show", "x-for"].into_iter().find_map(|it| page.find(it));
    let verdict = match condition {
        _ if !seen.is_blank => return None,
        _ if was_refused => Unjudged(REFUSED),
        _ if !is_opened_as_user => Unjudged("the code that opens it may first set what it shows"),
        _ if page.name == SETTINGS_PAGE => Error,
        None if page.find("<script").is_none() && page.find("x-data").is_none() => Error,
        _ => Doubt("it may have nothing to show yet"),
    };
    let cause = format!("`{}` shows nothing when it is opened", page.name);
    let fault = Fault::new(verdict, condition.unwrap_or(page.at(0)), cause);
    Some(
        fault.help(
            "look for an `x-if` or `x-show` that is never true, or a `<template>` without one",
        ),
    )
}
