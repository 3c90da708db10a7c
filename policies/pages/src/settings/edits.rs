//! Judges what became of each edit.

use a0kit_sdk::live::Value;
use a0kit_text::nearest;

use crate::fault::Fault;
use crate::fault::Verdict::{Doubt, Error};
use crate::probe::{Edit, Form};
use crate::sources::{File, Place, Sources, matches};

/// One save of the settings page.
pub struct Saved<'a, 'b> {
    pub sources: &'a Sources,
    pub page: &'a File,
    pub edits: &'b [Edit],
    /// The config at first, as the page sent it, and as A0 read it back.
    pub before: &'b Value,
    pub sent: &'b Value,
    pub stored: &'b Value,
    pub reopened: &'b Form,
    /// Whether a request failed or was declined during the save.
    pub was_refused: bool,
}

/// A JSON pointer as the author writes it.
pub fn dotted(key: &str) -> String {
    key.trim_start_matches('/').replace('/', ".")
}

fn last_name(key: &str) -> &str {
    key.rsplit(['/', '.']).next().unwrap_or_default()
}

/// Each value that is no mapping, under its JSON pointer.
fn leaves(value: &Value) -> Vec<(String, &Value)> {
    let Some(map) = value.as_object() else { return vec![(String::new(), value)] };
    let below = map.iter().flat_map(|(name, inner)| {
        leaves(inner).into_iter().map(move |(key, leaf)| (format!("/{name}{key}"), leaf))
    });
    below.collect()
}

impl<'a, 'b> Saved<'a, 'b> {
    /// `kept_alone` has the ids of the fields whose value A0 keeps if nothing else is edited.
    pub fn faults(&self, kept_alone: &[&str]) -> Vec<Fault<'a>> {
        let mut faults = Vec::new();
        for edit in self.edits {
            faults.extend(self.misspelt(edit).or_else(|| self.number_as_text(edit)));
            match edit.keys.first() {
                _ if !self.is_lost(edit) => {}
                None => faults.extend(self.unbound(edit)),
                Some(key) if self.stored.pointer(key) == self.sent.pointer(key) => {
                    faults.extend(self.not_shown(edit, key));
                }
                Some(_) if kept_alone.contains(&edit.id.as_str()) => {}
                Some(key) => faults.extend(self.not_stored(edit, key, kept_alone.is_empty())),
            }
        }
        faults
    }

    /// The edits that the page sent and A0 did not keep, each with its setting.
    pub fn changed_by_hook(&self) -> impl Iterator<Item = (&'b Edit, &'b str)> {
        let lost = self.edits.iter().filter(|edit| self.is_lost(edit));
        let bound = lost.filter_map(|edit| Some((edit, edit.keys.first()?.as_str())));
        bound.filter(|(_, key)| self.stored.pointer(key) != self.sent.pointer(key))
    }

    /// Any third value is the plugin's own way of writing the new one.
    fn is_lost(&self, edit: &Edit) -> bool {
        let shown =
            self.reopened.fields.get(&edit.id).filter(|_| !edit.is_secret && edit.new != edit.old);
        shown.is_some_and(|it| *it != edit.new && (*it == edit.old || it.is_empty()))
    }

    pub fn place(&self, edit: &Edit) -> Place<'a> {
        let file = self.sources.served(&edit.component).unwrap_or(self.page);
        let attribute = |value: &str| {
            file.places(value).find(|it| {
                ["=\"", "='"].iter().any(|start| it.before().ends_with(start))
                    && it.after()[value.len()..].starts_with(['"', '\''])
            })
        };
        let by_attribute = attribute(&edit.binding).or_else(|| attribute(&edit.name));
        by_attribute.or_else(|| file.find(&edit.title)).unwrap_or(file.at(0))
    }

    pub fn save_hook(&self) -> Option<Place<'a>> {
        self.sources.file("hooks.py")?.find("save_plugin_config")
    }

    /// A field that writes a setting which nothing reads.
    fn misspelt(&self, edit: &Edit) -> Option<Fault<'a>> {
        let [key] = &edit.keys[..] else { return None };
        let (parent, name) = key.rsplit_once('/')?;
        let place = self.place(edit);
        let is_read = self.before.pointer(key).is_some()
            || self.sources.is_mentioned_beside(place.file, name);
        if is_read || !edit.binding.ends_with(&format!(".{name}")) {
            return None;
        }
        let siblings = self.before.pointer(parent)?.as_object()?.keys().map(String::as_str);
        let without_field: Vec<_> =
            siblings.filter(|it| place.file.find(&format!(".{it}")).is_none()).collect();
        let cause = format!(
            "the field \"{}\" is saved as `{}`, which nothing else in the plugin names",
            edit.title,
            dotted(key)
        );
        Some(match (nearest(name, without_field.iter().copied()), &without_field[..]) {
            (Some(near), _) => {
                Fault::new(Error, place, cause).help(format!("did you mean `{near}`?"))
            }
            (None, []) => return None,
            (None, others) => {
                Fault::new(Doubt("the plugin may pass its config on as a whole"), place, cause)
                    .help(format!("these settings have no field: {}", others.join(", ")))
            }
        })
    }

    fn number_as_text(&self, edit: &Edit) -> Option<Fault<'a>> {
        let key = edit.keys.first().filter(|_| edit.is_number)?;
        (self.before.pointer(key)?.is_number() && self.stored.pointer(key)?.is_string()).then(
            || {
                let cause = "a field for a number saves it as text".into();
                Fault::new(
                    Doubt("the plugin may convert it when it reads it"),
                    self.place(edit),
                    cause,
                )
                .help("bind it with `x-model.number`")
            },
        )
    }

    /// A field whose edit never reached the config. It may be no setting at all, such as a filter.
    fn unbound(&self, edit: &Edit) -> Option<Fault<'a>> {
        let fold = |name: &str| name.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
        let names = [last_name(&edit.binding), &edit.name, &edit.title].map(fold);
        let has_other_field = |key: &str| {
            self.edits
                .iter()
                .flat_map(|it| &it.keys)
                .any(|it| format!("{it}/").starts_with(&format!("{key}/")))
        };
        let (key, _) = leaves(self.before).into_iter().find(|(key, value)| {
            let is_shown =
                !edit.old.is_empty() && edit.is_made_up && value.as_str() == Some(&edit.old);
            let is_named = !key.is_empty()
                && (names.contains(&fold(last_name(key)))
                    || edit.binding.contains(&format!("config.{}", dotted(key))));
            (is_shown || is_named)
                && !has_other_field(key)
                && self.stored.pointer(key) == Some(value)
        })?;
        let verdict = match edit.has_handler || (self.reopened.has_buttons && edit.is_readable) {
            _ if self.was_refused => return None,
            // Its own handler has turned the made-up value down.
            _ if edit.is_made_up && edit.has_listener => return None,
            true => Doubt("one of the page's own buttons or keys may save it"),
            false => Error,
        };
        let cause = format!("an edit of the field \"{}\" is not saved", edit.title);
        let help = format!(
            "Save stores `config`, so bind the field with `x-model=\"config.{}\"`",
            dotted(&key)
        );
        Some(Fault::new(verdict, self.place(edit), cause).help(help))
    }

    /// A value that A0 kept, and that the page does not show when it is opened again.
    fn not_shown(&self, edit: &Edit, key: &str) -> Option<Fault<'a>> {
        if self.reopened.config.pointer(key) == self.stored.pointer(key) {
            let cause = format!("the field \"{}\" does not show the saved value", edit.title);
            let fault = Fault::new(Doubt("the value stays saved"), self.place(edit), cause);
            return Some(fault.help(
                "bind the field with `x-model`; options from an `x-for` also need `:selected`",
            ));
        }
        let target = format!("config.{}", dotted(key));
        let mut assignments = self.sources.web().flat_map(|file| file.places(&target));
        let assignment = assignments.find(|it| matches(r"^\s*=[^=]", &it.after()[target.len()..]));
        let is_forced = assignment.is_some_and(|it| {
            let code = it.after().split([';', '\n']).next().unwrap_or_default();
            let is_unconditional = matches(r#"^[\w.]+\s*=\s*(["'\d]|true|false)"#, code)
                && !matches(r"\bif\s*\([^;}]*$", it.before());
            // These take `false` and 0 for no value.
            let tests_truth =
                code.contains("||") || it.line_start().contains(&format!("!{target}"));
            is_unconditional || (tests_truth && !edit.is_made_up)
        });
        let verdict = match (is_forced, edit.is_made_up) {
            (true, _) => Error,
            (false, true) => return None,
            (false, false) => Doubt("the page may undo it on purpose"),
        };
        let cause = format!("opening the page overwrites the saved value of `{}`", dotted(key));
        let fault = Fault::new(verdict, assignment.unwrap_or(self.place(edit)), cause);
        Some(fault.help(format!("set a default only where there is no value: `{target} ??= …`")))
    }

    /// A value that the page sent and A0 did not keep, which a hook may do to one that it refuses.
    fn not_stored(&self, edit: &Edit, key: &str, is_none_kept_alone: bool) -> Option<Fault<'a>> {
        let hook = self.save_hook()?;
        let names = |key: &str| hook.file.find(last_name(key)).is_some();
        let lacks_secret =
            |it: &Edit| it.is_secret && it.old.is_empty() && it.keys.iter().any(|key| names(key));
        let edited: Vec<_> =
            self.edits.iter().filter(|it| !it.keys.is_empty() && it.new != it.old).collect();
        let is_all_lost = is_none_kept_alone && self.changed_by_hook().count() == edited.len();
        let is_dropped = self.before.pointer(key).is_some() && self.stored.pointer(key).is_none();
        let body = hook.after().split("\ndef ").next().unwrap_or_default();
        let stores_nothing =
            !matches(r"return [^N]", body) && hook.file.find("get_plugin_config").is_none();
        let refuses_valid =
            edited.len() > 1 && edited.iter().any(|it| !it.is_made_up || it.is_number);
        let may_check = names(key) || hook.file.text.contains("usr.plugins");
        let is_sure = (is_all_lost && refuses_valid) || ((is_all_lost || is_dropped) && !may_check);
        let verdict = if stores_nothing || (is_sure && !self.edits.iter().any(lacks_secret)) {
            Error
        } else if is_dropped || (!names(key) && !edit.is_made_up) {
            Doubt("the hook may refuse it on purpose")
        } else {
            return None;
        };
        let cause = match is_all_lost {
            true => "Save keeps none of the edits".into(),
            false => format!("Save does not keep the edit of `{}`", dotted(key)),
        };
        Some(
            Fault::new(verdict, hook, cause)
                .help("A0 stores what `save_plugin_config` returns, so return the new settings"),
        )
    }
}
