//! The scenarios of a repository, in the order of its files.

use std::collections::HashSet;

use a0kit_gherkin::{Document, Feature, Pickle, PickleStep, SKIP_TAGS, StepKind};

use super::model::{Fault, Location};
use crate::error::{Error, Result};
use crate::repo::Repo;
use crate::util::suggest::did_you_mean;

const FEATURES: &str = "tests/e2e/features/";
const SPECS: &str = "tests/e2e/specs/";
const BEHAVIOUR: &str = "tests/e2e/behaviour.mjs";

/// How far below a `@skip` its comment may stand.
const REASON_LINES: u32 = 7;
const ID_CHARACTERS: usize = 100;

pub(crate) struct Scenario {
    /// Unique in the repository, and fit for a file name.
    pub id: String,
    pub feature: String,
    pub name: String,
    pub at: Location,
    pub tags: Vec<String>,
    pub steps: Vec<Step>,
    /// Why a tag keeps it from running.
    pub skipped: Option<String>,
    /// Whether its file is a script such as `behaviour.mjs`, and is its one step.
    pub is_script: bool,
}

pub(crate) struct Step {
    pub gherkin: PickleStep,
    pub at: Location,
}

#[derive(Default)]
pub(crate) struct Features {
    pub scenarios: Vec<Scenario>,
    pub faults: Vec<Fault>,
}

impl Step {
    /// With its keyword.
    pub(crate) fn written(&self) -> String {
        format!("{} {}", self.gherkin.keyword, self.gherkin.text)
    }
}

pub(crate) fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, it)| extensions.contains(&&*it.to_ascii_lowercase()))
}

/// A scenario's title, and the ids that follow it as in `Title  # BEH-1, BEH-2`.
pub(crate) fn split_name(name: &str) -> (&str, Option<&str>) {
    let begins_tail = |&(at, _): &(usize, &str)| {
        let tail = &name[at + 1..];
        name[..at].ends_with(char::is_whitespace)
            && (tail.starts_with(' ') || tail.starts_with("BEH-"))
    };
    match name.match_indices('#').find(begins_tail) {
        Some((at, _)) => (name[..at].trim(), Some(name[at + 1..].trim())),
        None => (name, None),
    }
}

fn slug(title: &str) -> String {
    let title = title.to_lowercase();
    let words: Vec<_> =
        title.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let slug = if words.is_empty() { "scenario".into() } else { words.join("-") };
    slug[..slug.floor_char_boundary(ID_CHARACTERS)].into()
}

impl Features {
    pub(crate) fn of(repo: &Repo) -> Self {
        let files = |folder: &'static str, extension: &'static str| {
            let paths = repo.entries().iter().map(|entry| entry.path.as_str());
            paths.filter(move |path| path.starts_with(folder) && has_extension(path, &[extension]))
        };
        let mut features = Self::default();
        for path in files(FEATURES, "feature") {
            match repo.read_text(path) {
                Ok(text) => features.add_file(path, &text),
                Err(error) => features
                    .faults
                    .push(Fault::in_file(path, format!("it cannot be read: {error}"))),
            }
        }
        let mut scripts: Vec<_> =
            files(SPECS, "mjs").filter(|it| !it[SPECS.len()..].contains('/')).collect();
        if scripts.is_empty() && repo.entry(BEHAVIOUR).is_some() {
            scripts.push(BEHAVIOUR);
        }
        features.scenarios.extend(scripts.into_iter().map(Scenario::of_script));
        let mut taken = HashSet::new();
        for scenario in &mut features.scenarios {
            let slug = slug(split_name(&scenario.name).0);
            let mut ids =
                [slug.clone()].into_iter().chain((2..).map(|number| format!("{slug}-{number}")));
            scenario.id = ids.find(|id| taken.insert(id.clone())).unwrap_or_default();
        }
        features
    }

    fn add_file(&mut self, path: &str, text: &str) {
        let lines: Vec<_> = text.lines().collect();
        let locate = |line: u32| {
            let written = lines.get(line as usize - 1).copied().unwrap_or_default();
            let indent = written.chars().take_while(|it| it.is_whitespace()).count();
            Location { path: path.into(), line, column: indent as u32 + 1 }
        };
        let document = match a0kit_gherkin::parse(text) {
            Ok(document) => document,
            Err(a0kit_gherkin::Error { line, column, message, .. }) => {
                let at = Location { path: path.into(), line, column };
                return self.faults.push(Fault { at, step: String::new(), message });
            }
        };
        let Some(feature) = &document.feature else { return };
        self.scenarios.extend(document.pickles().into_iter().map(|pickle| {
            Scenario {
                id: String::new(),
                feature: feature.name.clone(),
                skipped: pickle.is_skipped().then(|| skip_reason(&document, feature, &pickle)),
                at: locate(pickle.line),
                name: pickle.name,
                tags: pickle.tags,
                steps: pickle
                    .steps
                    .into_iter()
                    .map(|gherkin| Step { at: locate(gherkin.line), gherkin })
                    .collect(),
                is_script: false,
            }
        }));
    }

    /// Keeps the scenarios that some `--scenario` names, or all if there is none.
    pub(crate) fn pick(&mut self, picks: &[String]) -> Result<()> {
        let is_unknown = |pick: &&String| !self.scenarios.iter().any(|it| it.is_named_by(pick));
        if let Some(pick) = picks.iter().find(is_unknown) {
            let titles = self.scenarios.iter().map(|scenario| split_name(&scenario.name).0);
            let otherwise = format!("give part of a name in `{FEATURES}`, a @tag, or FILE:LINE");
            return Err(Error::usage(format!("`--scenario {pick}` matches no scenario"))
                .help(did_you_mean(pick, titles, &otherwise)));
        }
        self.scenarios
            .retain(|it| picks.is_empty() || picks.iter().any(|pick| it.is_named_by(pick)));
        Ok(())
    }
}

impl Scenario {
    fn of_script(path: &str) -> Self {
        let name = path.rsplit('/').next().unwrap_or(path).to_owned();
        let at = Location::start_of(path);
        let gherkin = PickleStep {
            keyword: "*".into(),
            kind: StepKind::Unknown,
            text: name.clone(),
            line: 1,
            table: None,
            doc_string: None,
        };
        Self {
            id: String::new(),
            feature: name.clone(),
            name,
            at: at.clone(),
            tags: Vec::new(),
            steps: vec![Step { gherkin, at }],
            skipped: None,
            is_script: true,
        }
    }

    fn is_named_by(&self, pick: &str) -> bool {
        let Location { path, line, .. } = &self.at;
        let is_place =
            |place: String| place.ends_with(&format!("/{}", pick.trim_start_matches("./")));
        self.name.to_lowercase().contains(&pick.to_lowercase())
            || self.tags.iter().any(|tag| tag.eq_ignore_ascii_case(pick))
            || is_place(format!("/{path}"))
            || is_place(format!("/{path}:{line}"))
    }
}

/// The comment beside the innermost tag that skips the scenario.
fn skip_reason(document: &Document, feature: &Feature, pickle: &Pickle) -> String {
    let mut tags: Vec<_> = feature.tags.iter().collect();
    if let Some((rule, scenario)) =
        feature.all_scenarios().filter(|it| it.1.header.line <= pickle.line).last()
    {
        let examples =
            scenario.examples.iter().rfind(|examples| examples.header.line < pickle.line);
        tags.extend(rule.into_iter().flat_map(|rule| &rule.tags).chain(&scenario.tags));
        tags.extend(examples.into_iter().flat_map(|examples| &examples.tags));
    }
    let Some(tag) = tags.into_iter().rfind(|tag| SKIP_TAGS.contains(&&*tag.text)) else {
        return String::new();
    };
    let near = tag.line.saturating_sub(1)..=tag.line + REASON_LINES;
    let comments = document.comments.iter().filter(|comment| near.contains(&comment.line));
    let Some(nearest) = comments.min_by_key(|comment| comment.line.abs_diff(tag.line)) else {
        return format!("tagged {}", tag.text);
    };
    let mut blocks = document.comments.chunk_by(|above, below| above.line + 1 == below.line);
    let block = blocks.find(|block| block.contains(nearest)).unwrap_or_default();
    block.iter().map(|it| it.text.trim_start_matches('#').trim()).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_free_standing_hash_begins_the_ids() {
        assert_eq!(split_name("C# code   # BEH-1, BEH-2"), ("C# code", Some("BEH-1, BEH-2")));
        assert_eq!(split_name("Chat #1 is shown #BEH-3"), ("Chat #1 is shown", Some("BEH-3")));
        assert_eq!(split_name("C# code is coloured"), ("C# code is coloured", None));
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_name_gives_a_safe_file_name(name in "[\\PC #./]{0,200}") {
            let slug = slug(split_name(&name).0);
            assert!((1..=ID_CHARACTERS).contains(&slug.len()));
            assert!(slug.chars().all(|it| it.is_alphanumeric() || it == '-'));
        }
    }
}
