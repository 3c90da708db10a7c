//! The glue between rules and the `policy` world. Only the export macros use it.

use std::cell::RefCell;
use std::rc::Rc;

use bindings::a0kit::policy::{a0, findings, repo, settings};
use bindings::exports::a0kit::policy::rules;

use crate::host::Host;
use crate::{
    Entry, Example, Fact, Finding, Outcome, Place, ReadError, Releases, Repo, Rule, Stop,
    TargetInfo,
};

pub mod bindings {
    wit_bindgen::generate!({
        path: "wit/policy",
        world: "policy",
        pub_export_macro: true,
        export_macro_name: "export_rules",
        additional_derives: [PartialEq, Eq],
    });
}

/// Makes this crate a `policy` component with these rules, a `&[Rule]`.
#[macro_export]
macro_rules! export_policy {
    ($rules:expr) => {
        const _: () = {
            use $crate::component::bindings::exports::a0kit::policy::rules;

            pub struct Component;

            impl rules::Guest for Component {
                fn describe() -> Vec<rules::Rule> {
                    $rules.iter().map($crate::component::describe).collect()
                }

                fn check(id: String) -> $crate::Outcome {
                    $crate::component::check($rules, &id)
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

pub fn describe(rule: &Rule) -> rules::Rule {
    let files = |example: Example| {
        example.iter().map(|&(path, text)| (path.to_owned(), text.to_owned())).collect()
    };
    let levels = [
        ("plugin", rule.levels.plugin),
        ("hub", rule.levels.hub),
        ("devkit", rule.levels.devkit),
        ("strict", rule.levels.strict),
    ];
    let flags = [("mandatory", rule.mandatory), ("report-only", rule.report_only)];
    let set = flags.into_iter().filter(|&(_, is_set)| is_set).map(|(name, _)| (name, "true"));
    let attributes = set.chain(rule.attributes.iter().copied());
    rules::Rule {
        id: rule.id.into(),
        summary: rule.summary.into(),
        explanation: rule.explanation.into(),
        bad_example: files(rule.bad),
        good_example: files(rule.good),
        levels: levels.map(|(profile, level)| (profile.to_owned(), level)).into(),
        enforces: rule.enforces.iter().map(|&clause| clause.to_owned()).collect(),
        stage: rule.stage.name().into(),
        attributes: attributes.map(|(name, value)| (name.into(), value.into())).collect(),
    }
}

pub fn check(rules: &[Rule], id: &str) -> Outcome {
    // An editor keeps the instance of a component that asks this, and names what was edited since.
    if let Some(json) = settings::get("a0kit:changed") {
        let changed: Vec<String> =
            serde_json::from_str(&json).map_err(|error| Stop::Other(error.to_string()))?;
        REPO.with_borrow_mut(|repo| repo.forget(&changed));
    }
    match rules.iter().find(|rule| rule.id == id) {
        Some(rule) => with_repo(rule.check),
        None => Err(Stop::Other(format!("this component has no rule `{id}`"))),
    }
}

thread_local! {
    static REPO: RefCell<Repo> = {
        // A panic is only a trap to the host, so its message has to be sent first.
        std::panic::set_hook(Box::new(|panic| repo::log(&panic.to_string())));
        RefCell::new(Repo::new(Rc::new(Imports)))
    };
}

/// Lends the one [`Repo`] of this instance, whose memos outlive a single rule.
pub fn with_repo<T>(use_repo: impl FnOnce(&Repo) -> T) -> T {
    REPO.with_borrow(use_repo)
}

struct Imports;

fn offset(bytes: usize) -> u32 {
    u32::try_from(bytes).unwrap_or(u32::MAX)
}

fn fact(a0::FullFact { name, detail, on_target, releases }: a0::FullFact) -> Fact {
    Fact { name, detail, on_target, releases: Releases::from_words(&releases) }
}

impl Host for Imports {
    fn entries(&self) -> Vec<Entry> {
        repo::entries()
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        repo::read(path)
    }

    fn read_text(&self, path: &str) -> Result<String, ReadError> {
        repo::read_text(path)
    }

    fn plugin_dir(&self) -> Option<String> {
        repo::plugin_dir()
    }

    fn report(&self, finding: Finding) {
        let reported = findings::Finding::new(&finding.message);
        if let Some(path) = &finding.path {
            match finding.place {
                Place::WholeFile => reported.in_file(path),
                Place::Position { line, column } => reported.at(path, line, column),
                Place::Span(range) => reported.span(path, offset(range.start), offset(range.end)),
            }
        }
        if let Some(help) = &finding.help {
            reported.help(help);
        }
        if let Some(reason) = &finding.lowered {
            reported.lower(reason);
        }
        if finding.concealed {
            reported.conceal();
        }
        for edit in &finding.edits {
            let (start, end) = (offset(edit.range.start), offset(edit.range.end));
            reported.edit(&edit.path, start, end, &edit.replacement);
        }
    }

    fn needs_releases(&self, releases: &[String], reason: &str, path: &str, at: usize) {
        findings::needs_releases(releases, reason, path, offset(at));
    }

    fn profile(&self) -> String {
        settings::profile()
    }

    fn options(&self) -> String {
        settings::options()
    }

    fn setting(&self, key: &str) -> Option<String> {
        settings::get(key)
    }

    fn releases(&self) -> Vec<String> {
        a0::all_releases()
    }

    fn target(&self) -> TargetInfo {
        a0::target()
    }

    fn lookup(&self, kind: &str, name: &str) -> Vec<Fact> {
        a0::lookup_full(kind, name).into_iter().map(fact).collect()
    }

    fn search(&self, kind: &str, prefix: &str) -> Vec<Fact> {
        a0::search_full(kind, prefix).into_iter().map(fact).collect()
    }
}
