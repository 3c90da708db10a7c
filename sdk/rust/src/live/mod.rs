//! What a hook can do with a running Agent Zero.
//!
//! A plugin's own hook is one function, built to `tests/e2e/hooks/verify-installed.wasm`:
//!
//! ```no_run
//! use a0kit_sdk::live::{self, expect_eq, json, plugin};
//!
//! fn verify() -> live::Result {
//!     let reply = plugin::call("greet", &json!({ "name": "Ada" }))?;
//!     expect_eq("the greeting", &reply["text"], "Hello, Ada")
//! }
//!
//! a0kit_sdk::export_hook!(verify);
//! # fn main() {}
//! ```
//!
//! A live rule of a bundle is a [`Rule`] with a live [`Stage`](crate::Stage), exported by
//! [`export_policy!`](crate::export_policy). It calls the same modules.

pub mod agent;
pub mod browser;
pub mod exec;
mod failure;
pub mod http;
mod output;
pub mod plugin;
pub mod steps;
pub mod tracer;

pub use bindings::a0kit::hook::errors::CallError;
pub use bindings::a0kit::hook::{artifacts, behaviour, lifecycle, network, snapshots};
pub use failure::{Failure, Result, expect, expect_contains, expect_eq};
#[doc(hidden)]
pub use output::demand_all_read;
pub use serde_json::{Value, json};

use crate::component::bindings::exports::a0kit::policy::rules;
use crate::{Finding, Outcome, Repo, Rule, Stop};

#[doc(hidden)]
pub mod bindings {
    wit_bindgen::generate!({
        path: "wit/hook",
        world: "live",
        additional_derives: [PartialEq, Eq],
        with: {
            "a0kit:policy/repo@0.1.1": crate::component::bindings::a0kit::policy::repo,
            "a0kit:policy/findings@0.1.1": crate::component::bindings::a0kit::policy::findings,
            "a0kit:policy/settings@0.1.1": crate::component::bindings::a0kit::policy::settings,
            "a0kit:policy/a0@0.1.1": crate::component::bindings::a0kit::policy::a0,
        },
    });
}

/// The attribute of a rule that judges the plugin's own hooks, which a0kit then runs first.
pub const AFTER_HOOKS: (&str, &str) = ("after", "hooks");

/// The attribute of a rule that judges the web UI's errors, and needs no scenario for that.
pub const AFTER_PAGES: (&str, &str) = ("after", "pages");

/// The attribute of a rule that is [`AFTER_PAGES`] and goes on with the page that has taken the
/// tour, which spares it the seconds that a fresh one takes to load.
pub const ON_TOUR_PAGE: (&str, &str) = ("on-tour-page", "true");

/// The attribute of a rule that judges the plugin's scenarios, which a0kit then runs first.
pub const AFTER_SCENARIOS: (&str, &str) = ("after", "scenarios");

/// The attribute of a rule that judges [`lifecycle::uses`], for which a0kit first uses the plugin again.
pub const AFTER_USE: (&str, &str) = ("after", "use");

/// The attribute of a rule that is part of the automatic use, which later stages repeat.
pub const AUTOMATIC_USE: (&str, &str) = ("automatic-use", "true");

/// The attribute of a rule that a0kit also calls before each [`lifecycle::next_step`]. It skips if it
/// does not need that step.
pub const PREPARES: (&str, &str) = ("prepares", "true");

/// The attribute of a rule that calls [`snapshots::user_data`]. a0kit then gives A0 a user's data.
pub const USES_USER_DATA: (&str, &str) = ("uses-user-data", "true");

/// The attribute of a rule whose findings no earlier plugin in the same A0 can cause, so that a0kit
/// need not try the plugin again in a fresh one.
pub const SELF_CONTAINED: (&str, &str) = ("self-contained", "true");

/// [`SELF_CONTAINED`] for only those findings that report a missing name or bad syntax. a0kit has
/// compared the files and the modules with those of a fresh A0.
pub const SELF_CONTAINED_IF_MISSING: (&str, &str) =
    ("self-contained", "NameError, SyntaxError, No module named, cannot import name");

/// The attribute of a rule that runs last in its stage.
pub const AFTER_EVERYTHING: (&str, &str) = ("after", "everything");

/// The attribute of a rule that calls [`agent`]. a0kit then sets up the scripted model.
pub const USES_AGENT: (&str, &str) = ("uses-agent", "true");

/// The attribute of a rule whose findings are what `keeps` hid. a0kit lists them in the summary,
/// and never counts them. [`Finding::lower`] gives the reason of each.
pub const KEPT: (&str, &str) = ("kept", "true");

/// The running case's `config`, without the plugin's defaults.
pub fn case_config() -> Value {
    parse(&lifecycle::case_config())
}

/// JSON from a0kit itself is well formed.
fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_default()
}

/// Makes this crate a plugin's own hook, from a `fn() -> live::Result`.
#[macro_export]
macro_rules! export_hook {
    ($verify:path) => {
        const _: () = {
            use $crate::component::bindings::exports::a0kit::policy::rules;

            pub struct Component;

            impl rules::Guest for Component {
                fn describe() -> Vec<rules::Rule> {
                    vec![$crate::live::describe_hook()]
                }

                fn check(_: String) -> $crate::Outcome {
                    $crate::component::with_repo(|repo| {
                        let result = $verify().and_then(|()| $crate::live::demand_all_read());
                        $crate::live::conclude(repo, result)
                    })
                }
            }

            #[cfg(target_family = "wasm")]
            $crate::component::bindings::export_rules!(
                Component with_types_in $crate::component::bindings
            );
            #[cfg(not(target_family = "wasm"))]
            let _ = Component;
        };
    };
}

/// A rule without a stage runs in whichever its file is named after.
#[doc(hidden)]
pub fn describe_hook() -> rules::Rule {
    let rule = Rule { id: "own/verify", summary: "The plugin's own hook fails", ..Rule::STATIC };
    rules::Rule { stage: String::new(), ..crate::component::describe(&rule) }
}

/// Ends a rule that is written with assertions: a failed one becomes its finding.
pub fn conclude(repo: &Repo, result: Result) -> Outcome {
    match result {
        Ok(()) => {}
        Err(Failure::Failed(message)) => repo.report(Finding::new(message)),
        Err(Failure::Skipped(why)) => return Err(Stop::Skipped(why)),
        Err(Failure::Other(why)) => return Err(Stop::Other(why)),
    }
    Ok(())
}
