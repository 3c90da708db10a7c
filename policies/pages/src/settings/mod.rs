//! Opens the settings page, edits every field, saves, and opens it again.

mod api;
pub mod edits;
mod scope;

use a0kit_sdk::live::{Result, Value, plugin};

use self::api::Scope;
use self::edits::Saved;
use crate::errors::Situation;
use crate::fault::{Fault, Verdict};
use crate::probe::{Form, Seen};
use crate::requests;
use crate::rollback::Checkpoint;
use crate::sources::File;
use crate::visit::Visit;

/// The page is open, and works so far. Afterwards the config is as it was.
pub fn edit_and_save<'a>(visit: &Visit<'a>, page: &'a File) -> Result {
    let (checkpoint, before) = (Checkpoint::take()?, plugin::config()?);
    let tried = try_out(visit, page, &before);
    // A hook may have started something for the made-up values, which only it can stop.
    let undone = Scope::Global.save(&before);
    checkpoint.restore().and(tried).and(undone.map(drop))
}

fn try_out<'a>(visit: &Visit<'a>, page: &'a File, before: &Value) -> Result {
    let (probe, sources) = (&visit.probe, visit.sources);
    let opened = probe.form()?;
    let (edits, seen) = probe.edit()?;
    if !visit.judge(&seen, Some(page), Situation::Edited)? {
        return Ok(());
    }
    let sent = probe.form()?.config;
    let (has_saved, seen) = probe.save(&edits)?;
    if !has_saved {
        return judge_failed_save(visit, page, &seen, &opened);
    }
    if !visit.judge(&seen, Some(page), Situation::Edited)? {
        return Ok(());
    }
    let stored = Scope::Global.read()?;
    let scope = match &opened.profile {
        Some(profile) => Some(Scope::Profile(profile)),
        None if opened.is_per_project => api::create_project().map(|()| Some(Scope::Project))?,
        None => None,
    };
    if !visit.judge(&probe.open_settings()?, Some(page), Situation::Edited)? {
        return Ok(());
    }
    let was_refused = seen.requests.iter().any(|it| it.is_refusal(sources));
    let reopened = probe.form()?;
    let saved = Saved {
        sources,
        page,
        edits: &edits,
        before,
        sent: &sent,
        stored: &stored,
        reopened: &reopened,
        was_refused,
    };
    // A hook may refuse all the values for the sake of one.
    let mut kept_alone = Vec::new();
    for (edit, key) in saved.changed_by_hook() {
        let mut config = opened.config.clone();
        if let Some((slot, value)) = config.pointer_mut(key).zip(sent.pointer(key)) {
            *slot = value.clone();
            Scope::Global.save(&config)?;
            kept_alone.extend(
                (Scope::Global.read()?.pointer(key) == Some(value)).then_some(edit.id.as_str()),
            );
        }
    }
    if visit.note(saved.faults(&kept_alone))
        && let Some(scope) = scope.filter(|_| !edits.is_empty())
    {
        scope::try_out(visit, scope, &opened.config, &saved)?;
    }
    Ok(())
}

/// A save that fails with the made-up values counts if it fails without them too.
fn judge_failed_save<'a>(visit: &Visit<'a>, page: &'a File, seen: &Seen, opened: &Form) -> Result {
    let unedited = Scope::Global.save(&opened.config)?;
    let failure = requests::exception(api::URL, &unedited.text(), visit.sources, true);
    match failure.filter(|it| unedited.status == 500 && !matches!(it.verdict, Verdict::Unjudged(_)))
    {
        Some(fault) => visit.note([fault]),
        None => {
            visit.judge(seen, Some(page), Situation::Edited)?;
            visit.note([Fault::unjudged(
                "a0kit edited the settings",
                "the page did not save the made-up values",
            )])
        }
    };
    Ok(())
}
