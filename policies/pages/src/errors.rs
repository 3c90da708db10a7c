//! Decides whether an error in the browser is certain to hit the plugin's users.

use a0kit_text::nearest;

use crate::fault::Verdict::{self, Doubt, Error, Unjudged};
use crate::probe::{PageError, State};
use crate::sources::{Sources, groups, matches};
use crate::stack;

pub const NO_NETWORK: &str = "a0kit lets it reach no other host";
pub const REFUSED: &str = "that may come from a missing key or network";
const NEEDS_STATE: &str = "the code that opens it may first set what it lacks";

/// How well a0kit knows that the page was in a state that users meet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Situation {
    /// It was opened just as a user opens it.
    AsUser,
    /// It was opened without the code that usually runs first.
    WithoutOpener,
    /// It holds made-up values.
    Edited,
    /// It is A0's own page, whose parts load in any order.
    Tour,
}

pub struct Circumstances<'a> {
    pub sources: &'a Sources,
    pub situation: Situation,
    /// Whether a request failed or was declined.
    pub was_refused: bool,
    /// The scripts that A0's page takes from other hosts.
    pub a0_scripts: &'a [String],
}

impl Circumstances<'_> {
    pub fn judge(&self, error: &PageError) -> Verdict {
        match self.verdict(error) {
            Doubt(_) if self.situation == Situation::WithoutOpener => Unjudged(NEEDS_STATE),
            verdict => verdict,
        }
    }

    fn verdict(&self, error: &PageError) -> Verdict {
        let headline = stack::headline(&error.text);
        let (class, message) = headline.split_once(": ").unwrap_or(("Error", headline));
        let libraries = self.sources.outside_scripts();
        if message.contains("dynamically imported module") {
            let is_sure = libraries.is_empty() && !error.is_handled && !message.contains("://");
            return if is_sure { Error } else { Unjudged(NO_NETWORK) };
        }
        if class == "SyntaxError" && !matches("JSON|regular expression", message) {
            return Error;
        }
        if class == "ReferenceError" {
            return self.undefined_name(stack::subject(headline), error, &libraries);
        }
        if let Some(store) = &error.missing_store {
            let is_own = self.sources.stores().iter().any(|(name, _)| name == store);
            return match (is_own, self.situation) {
                (true, _) if !libraries.is_empty() => Unjudged(NO_NETWORK),
                (true, Situation::AsUser) => Error,
                (false, _)
                    if !self.sources.defines(store) || self.situation == Situation::AsUser =>
                {
                    Error
                }
                _ => Doubt("another page of the plugin may create that store first"),
            };
        }
        if error.state != State::Over && self.names_nothing(message, error) {
            return Error;
        }
        let wants_setup = "(?i)failed to fetch|network|socket|connect|offline|time.?out|api.?key|\
                           token|credential|configur|authori[sz]|authentic|(log|sign)(ged|ned)?.?in";
        let is_slip = matches("Cannot (read|set|destructure)|is not (a |iterable)", message);
        if self.was_refused || (!is_slip && matches(wants_setup, message)) {
            return Unjudged(REFUSED);
        }
        match (error.state, self.situation) {
            _ if error.is_handled && !is_slip => Unjudged(REFUSED),
            _ if error.is_handled => Doubt("the plugin catches it, and may do without"),
            (State::Over, _) => Doubt("it throws only until the page has its data"),
            (State::Hidden, _) => Doubt("the element is hidden, and may work once it is shown"),
            (_, Situation::Edited) if !is_slip => Unjudged("a0kit made the values up"),
            _ if !["Error", "TypeError", "RangeError", "SyntaxError"].contains(&class) => {
                Doubt("a0kit's browser has no devices and no permissions")
            }
            (_, Situation::AsUser) => Error,
            // Nobody has seen the answers on the tour.
            (_, Situation::Tour) if self.sources.makes_requests() => Doubt(REFUSED),
            (State::Shown, Situation::Tour) => Error,
            (_, Situation::Tour) if class == "Error" && self.is_thrown_by_plugin(error) => Error,
            _ => Doubt("it may depend on the data, or on what has loaded by then"),
        }
    }

    fn undefined_name(&self, name: &str, error: &PageError, libraries: &[&str]) -> Verdict {
        let mut urls = libraries.iter().copied().chain(self.a0_scripts.iter().map(String::as_str));
        if urls.any(|url| url.to_lowercase().contains(&name.to_lowercase())) {
            Unjudged(NO_NETWORK)
        } else if error.state == State::Over {
            Doubt("the name is defined a moment later")
        } else if !libraries.is_empty() && !self.sources.defines_global(name) {
            Doubt("a script from another host may define it")
        } else if self.situation != Situation::AsUser && self.sources.defines_global(name) {
            Doubt("another script of the plugin may define it first")
        } else {
            Error
        }
    }

    /// Whether the code uses a member of one of the plugin's stores that no file gives it.
    fn names_nothing(&self, message: &str, error: &PageError) -> bool {
        let called = groups(r"^\$store\.([\w$]+)\.([\w$]+) is not a function", message);
        let read = || {
            let [property] = groups(r"of undefined \(reading '(\w+)'", message)?;
            groups(
                &format!(r"\$store\.([\w$]+)\.([\w$]+)\.{property}\b"),
                error.expression.as_deref()?,
            )
        };
        called.or_else(read).is_some_and(|[store, member]| {
            self.sources.stores().iter().any(|&(own, _)| own == store)
                && !self.sources.defines(member)
        })
    }

    /// As opposed to one that A0's `callJsonApi` throws for an answer.
    fn is_thrown_by_plugin(&self, error: &PageError) -> bool {
        let innermost = stack::frames(&error.text).next();
        innermost.is_some_and(|(url, _)| url.is_empty() || url.contains(&self.sources.plugin))
    }
}

/// The message for an error, which is the same whichever rule meets it.
pub fn cause(error: &PageError) -> String {
    match &error.missing_store {
        Some(store) => format!("there is no Alpine store `{store}`"),
        None => stack::headline(&error.text).into(),
    }
}

pub fn help(error: &PageError, sources: &Sources) -> String {
    let headline = stack::headline(&error.text);
    match &error.missing_store {
        Some(store) => help_with_store(store, sources),
        None if headline == "ReferenceError: settings is not defined" => SETTINGS.into(),
        None if headline.contains("imported module") => "check the paths that it imports".into(),
        None => "fix the script; your browser's console shows the same error".into(),
    }
}

const SETTINGS: &str =
    "a settings page has its values in `config`, as in `x-model=\"config.city\"`";

pub fn help_with_store(store: &str, sources: &Sources) -> String {
    let own = sources.stores();
    match (own.iter().find(|it| it.0 == store), nearest(store, own.iter().map(|it| it.0))) {
        (Some((_, file)), _) => format!("import `{}` in a module script of this page", file.name),
        (None, Some(near)) => format!("did you mean `{near}`?"),
        _ if store.starts_with("pluginSettings") => SETTINGS.into(),
        _ => "create it with `createStore`, or use one that exists".into(),
    }
}
