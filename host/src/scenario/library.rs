//! All step definitions, and which of them a step means.

use std::collections::BTreeSet;
use std::sync::Arc;

use a0kit_gherkin::StepKind;

use super::features::{Scenario, Step, has_extension};
use super::model::{Fault, UnboundStep};
use super::pattern::{Argument, Pattern};
use crate::bundle::Catalogue;
use crate::error::{Error, Result};
use crate::place::Place;
use crate::repo::Repo;
use crate::rule::Grant;
use crate::toolchain::own;
use crate::wasm::{Program, Runtime, View};

pub(crate) const STEPS: &str = "tests/e2e/steps";

/// A Wasm component that defines steps.
#[derive(Clone)]
pub(crate) struct StepComponent {
    pub program: Program,
    pub grants: BTreeSet<Grant>,
    /// Whether it is the plugin's, and not a bundle's.
    pub own: bool,
}

/// The plugin's own step components, then those of its bundles.
pub(crate) async fn step_components(
    repo: &Repo,
    catalogue: &Catalogue,
) -> Result<Vec<StepComponent>> {
    // Git often ignores what is built.
    let on_disk =
        repo.dir().ok().and_then(|dir| dir.read_dir(STEPS).ok()).into_iter().flatten().flatten();
    let on_disk = on_disk.map(|entry| format!("{STEPS}/{}", entry.file_name().to_string_lossy()));
    let listed = repo.entries().iter().map(|entry| entry.path.clone());
    let mut paths: Vec<_> =
        listed.filter(|path| path.starts_with(&format!("{STEPS}/"))).chain(on_disk).collect();
    paths.retain(|path| has_extension(path, &["wasm"]));
    paths.sort();
    paths.dedup();
    let mut programs = own::steps(repo, STEPS).await?;
    for path in paths {
        let Some((program, shape)) = own::component(repo, &path)? else { continue };
        if !shape.has_steps {
            return Err(Error::usage(format!("`{path}` exports no steps"))
                .at(Place::file(&path))
                .help(
                    "build it for the world `a0kit:hook/step-library`, as `export_steps!` does",
                ));
        }
        programs.push(program);
    }
    let own = programs.into_iter().map(|program| StepComponent {
        program,
        grants: Grant::all(),
        own: true,
    });
    Ok(own.chain(bundled_steps(catalogue)).collect())
}

pub(crate) fn bundled_steps(catalogue: &Catalogue) -> impl Iterator<Item = StepComponent> {
    let bundled = catalogue.members().filter(|member| member.component().steps);
    bundled.map(|it| StepComponent { program: it.program(), grants: it.grants(), own: false })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Body {
    Wasm {
        component: usize,
        index: u32,
    },
    Playwright {
        index: usize,
    },
    /// The scenario's own file.
    Script,
}

pub(crate) struct Definition {
    pub written: String,
    pub summary: String,
    /// The component, or the file and line.
    pub source: String,
    pub(super) pattern: Pattern,
    pub(super) own: bool,
    pub(super) body: Body,
    /// The tags of the scenarios that its own tag expression rules out.
    pub(super) not_for: Vec<Vec<String>>,
}

#[derive(Clone)]
pub(crate) struct Binding {
    pub body: Body,
    pub arguments: Vec<Argument>,
    pub is_bundled: bool,
    /// Whether the page is opened before the step, and not only if the step uses it.
    pub needs_page: bool,
}

#[derive(Default)]
pub(crate) struct Library {
    pub definitions: Vec<Definition>,
    /// The plugin's step files that do not load.
    pub faults: Vec<Fault>,
    /// The tags of the scenarios to which a Playwright hook applies.
    pub(super) hooked: Vec<Vec<String>>,
}

impl Library {
    pub(crate) async fn of(
        runtime: &Arc<Runtime>,
        view: &Arc<View>,
        components: &[StepComponent],
    ) -> Result<Self> {
        let mut library = Self::default();
        for (position, StepComponent { program, own, .. }) in components.iter().enumerate() {
            let defined = match runtime.guest(program, view.clone()).await {
                Ok(mut guest) => guest.step_definitions().await,
                Err(error) => Err(error.to_string()),
            };
            let added = defined.and_then(|defined| {
                defined.into_iter().zip(0..).try_for_each(|(definition, index)| {
                    library.definitions.push(Definition {
                        pattern: Pattern::parse(&definition.pattern)
                            .map_err(|why| bad_pattern(&definition.pattern, &why))?,
                        written: definition.pattern,
                        summary: definition.summary,
                        source: program.name.clone(),
                        own: *own,
                        body: Body::Wasm { component: position, index },
                        not_for: Vec::new(),
                    });
                    Ok(())
                })
            });
            match added {
                Ok(()) => {}
                Err(why) if *own => library.faults.push(Fault::in_file(&program.name, why)),
                Err(why) => {
                    return Err(Error::no_verdict(format!(
                        "the steps of `{}` do not load: {why}",
                        program.name
                    )));
                }
            }
        }
        Ok(library)
    }

    /// The plugin's own definitions hide a bundle's, so a new bundled step breaks no repository.
    fn matches(&self, text: &str, tags: &[String]) -> Vec<(&Definition, Binding)> {
        let applying = self.definitions.iter().filter(|it| it.not_for.iter().all(|it| it != tags));
        let mut matches: Vec<_> = applying.filter_map(|it| Some((it, it.bind(text)?))).collect();
        if matches.iter().any(|(definition, _)| definition.own) {
            matches.retain(|(definition, _)| definition.own);
        }
        matches
    }

    pub(crate) fn bundled(&self, text: &str) -> Option<Binding> {
        self.definitions.iter().filter(|definition| !definition.own).find_map(|it| it.bind(text))
    }

    /// One binding for each step, or else all the steps that have none.
    pub(crate) fn bind(&self, scenario: &Scenario) -> Result<Vec<Binding>, Vec<UnboundStep>> {
        if scenario.is_script {
            return Ok(vec![Binding {
                body: Body::Script,
                arguments: Vec::new(),
                is_bundled: false,
                needs_page: true,
            }]);
        }
        let (mut bindings, mut unbound) = (Vec::new(), Vec::new());
        for Step { gherkin, at } in &scenario.steps {
            match &self.matches(&gherkin.text, &scenario.tags)[..] {
                [(_, binding)] => bindings.push(binding.clone()),
                matches => unbound.push(UnboundStep {
                    at: at.clone(),
                    keyword: match gherkin.kind {
                        StepKind::Context => "Given",
                        StepKind::Action | StepKind::Unknown => "When",
                        StepKind::Outcome => "Then",
                    },
                    text: gherkin.text.clone(),
                    matches: matches
                        .iter()
                        .map(|(it, _)| (it.written.clone(), it.source.clone()))
                        .collect(),
                }),
            }
        }
        if unbound.is_empty() { Ok(bindings) } else { Err(unbound) }
    }
}

impl Definition {
    fn bind(&self, text: &str) -> Option<Binding> {
        Some(Binding {
            body: self.body,
            arguments: self.pattern.arguments(text)?,
            is_bundled: !self.own,
            needs_page: false,
        })
    }
}

impl Binding {
    /// The position of its Wasm component.
    pub(crate) fn component(&self) -> Option<usize> {
        let Body::Wasm { component, .. } = self.body else { return None };
        Some(component)
    }

    pub(crate) fn is_wasm(&self) -> bool {
        matches!(self.body, Body::Wasm { .. })
    }
}

pub(super) fn bad_pattern(pattern: &str, why: &str) -> String {
    format!("the pattern `{pattern}` is not valid: {why}")
}
