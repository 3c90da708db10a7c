//! Chooses an agent profile or a project on the open settings page, and edits and saves there.

use a0kit_sdk::live::{Result, Value};

use super::api::{PROJECT, Scope};
use super::edits::{Saved, dotted};
use crate::errors::Situation;
use crate::fault::Fault;
use crate::fault::Verdict::{Doubt, Error};
use crate::probe::{Edit, Form};
use crate::visit::Visit;

const HELP: &str = "A0 replaces `config` when the scope changes, so bind to `config.…` itself and \
                    keep no copy of it";

/// The page shows the `global` edits, and the scope gets the `unedited` config, so the two differ.
pub fn try_out<'a>(
    visit: &Visit<'a>,
    scope: Scope,
    unedited: &Value,
    global: &Saved<'a, '_>,
) -> Result {
    let (probe, page) = (&visit.probe, Some(global.page));
    let (kind, property, key) = match scope {
        Scope::Profile(profile) => ("an agent profile", "agentProfileKey", profile),
        _ => ("a project", "projectName", PROJECT),
    };
    if scope.save(unedited)?.status != 200 {
        return Ok(());
    }
    let (own, globally) = (scope.read()?, Scope::Global.read()?);
    if !visit.judge(&probe.choose_scope(property, key)?, page, Situation::Edited)? {
        return Ok(());
    }
    let chosen = probe.form()?;
    let (edits, seen) = probe.edit()?;
    if !visit.judge(&seen, page, Situation::Edited)? {
        return Ok(());
    }
    let stale = edits.iter().filter_map(|edit| stale(edit, global, &own, &chosen, kind));
    if !visit.note(stale) || !visit.judge(&probe.save(&edits)?.1, page, Situation::Edited)? {
        return Ok(());
    }
    let now = Scope::Global.read()?;
    let keys: Vec<_> = edits.iter().flat_map(|edit| &edit.keys).collect();
    if keys.iter().any(|key| now.pointer(key) != globally.pointer(key))
        || (keys.is_empty() && now != globally)
    {
        let (verdict, place) = match global.save_hook() {
            Some(hook) => (Doubt("the hook may keep some settings global on purpose"), hook),
            None => (Error, global.page.at(0)),
        };
        let fault =
            Fault::new(verdict, place, format!("saving for {kind} changes the global settings"));
        visit.note([fault.help("pass the project and the agent profile on when you save")]);
    }
    Ok(())
}

/// A field that has not followed the change of scope.
fn stale<'a>(
    edit: &Edit,
    global: &Saved<'a, '_>,
    own: &Value,
    chosen: &Form,
    kind: &str,
) -> Option<Fault<'a>> {
    let earlier = global.edits.iter().find(|it| it.id == edit.id && !it.is_secret)?;
    let key = earlier.keys.first()?;
    let (title, global_value) = (&edit.title, global.reopened.config.pointer(key));
    let (verdict, problem) = if own.pointer(key) == global_value
        || edit.old != earlier.new
        || earlier.new == earlier.old
    {
        return None;
    } else if edit.keys.is_empty() {
        (Error, format!("an edit of the field \"{title}\" is not saved"))
    } else if own.pointer(key).is_none() {
        // Alpine leaves a checkbox as it is when its value becomes undefined.
        return None;
    } else if chosen.config.pointer(key) == global_value {
        (Error, format!("the page overwrites `{}` with the global value", dotted(key)))
    } else {
        (
            Doubt("an edit is still saved in the right place"),
            "a field goes on showing the global value".into(),
        )
    };
    Some(
        Fault::new(verdict, global.place(edit), format!("once {kind} is chosen, {problem}"))
            .help(HELP),
    )
}
