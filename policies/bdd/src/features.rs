//! The repository's feature files, parsed once.

use std::ops::Range;
use std::rc::Rc;

use a0kit_gherkin::{Examples, Feature, Rule, SKIP_TAGS, Scenario, Step, StepKind, Text};
use a0kit_sdk::{Finding, Outcome, Repo, skip};

use crate::ignored_lines::{self, Ignored};

pub const FOLDER: &str = "tests/e2e/features/";

#[derive(Default)]
pub struct Features {
    /// Those that hold a feature.
    pub files: Vec<FeatureFile>,
    /// One for each file that is not Gherkin, or that has steps which Gherkin ignores.
    pub faults: Vec<Finding>,
}

pub struct FeatureFile {
    pub path: String,
    pub text: String,
    pub feature: Feature,
    pub comments: Vec<Text>,
}

/// A feature, a rule, a scenario or its examples, with all that is written about it.
pub struct Block<'a> {
    pub header: &'a Text,
    pub tags: &'a [Text],
    /// From the comments right above its tags to where the next block starts.
    pub span: Range<usize>,
    /// Whether a run executes any of it.
    pub runs: bool,
}

pub fn paths(repo: &Repo) -> impl Iterator<Item = &str> {
    let all = repo.under(FOLDER).iter().map(|entry| entry.path.as_str());
    all.filter(|path| syntax::paths::extension(path) == "feature")
}

pub fn load(repo: &Repo) -> Rc<Features> {
    repo.memo(FOLDER, || {
        let mut features = Features::default();
        for path in paths(repo) {
            match read(repo, path) {
                Ok(file) => features.files.extend(file),
                Err(finding) => features.faults.push(*finding),
            }
        }
        features
    })
}

/// For a rule that judges each file by itself. Skips it when there is none to judge.
pub fn any(repo: &Repo) -> Outcome<Rc<Features>> {
    let features = load(repo);
    if features.files.is_empty() { skip("there is no feature to read") } else { Ok(features) }
}

/// For a rule that concludes from what no file says. Skips it when one could not be read.
pub fn all(repo: &Repo) -> Outcome<Rc<Features>> {
    let features = load(repo);
    if features.faults.is_empty() { Ok(features) } else { skip("a feature file does not parse") }
}

fn read(repo: &Repo, path: &str) -> Result<Option<FeatureFile>, Box<Finding>> {
    let text = repo.text(path).map_err(|error| Finding::unreadable(path, &error))?;
    let not_gherkin = |error: a0kit_gherkin::Error| {
        let message = format!("{}, so no scenario of this file can run", error.message);
        Finding::new(message).at(path, error.line, error.column).help(error.help)
    };
    let a0kit_gherkin::Document { feature, comments, descriptions } =
        a0kit_gherkin::parse(&text).map_err(not_gherkin)?;
    let dialect = a0kit_gherkin::dialect_of(&text).map_err(not_gherkin)?;
    if let Some(Ignored { line, message, help }) =
        descriptions.iter().find_map(|description| ignored_lines::find(&dialect, description))
    {
        return Err(Finding::new(message).span(path, line.span.clone()).help(help).into());
    }
    Ok(feature.map(|feature| FeatureFile { path: path.to_owned(), text, feature, comments }))
}

pub fn is_skip(tag: &Text) -> bool {
    SKIP_TAGS.contains(&tag.text.as_str())
}

/// Whether they have a row below the names, and no tag that skips them.
fn has_rows_to_run(examples: &Examples) -> bool {
    examples.table.len() > 1 && !examples.tags.iter().any(is_skip)
}

impl FeatureFile {
    pub fn finding(&self, place: &Text, message: impl Into<String>) -> Finding {
        Finding::new(message).span(&self.path, place.span.clone())
    }

    pub fn is_skipped(&self, rule: Option<&Rule>, scenario: &Scenario) -> bool {
        let inherited =
            self.feature.tags.iter().chain(rule.into_iter().flat_map(|rule| &rule.tags));
        inherited.chain(&scenario.tags).any(is_skip)
    }

    pub fn runs(&self, rule: Option<&Rule>, scenario: &Scenario) -> bool {
        let examples = &scenario.examples;
        !self.is_skipped(rule, scenario)
            && (examples.is_empty() || examples.iter().any(has_rows_to_run))
    }

    /// In the order of the file.
    pub fn blocks(&self) -> Vec<Block<'_>> {
        let feature = &self.feature;
        let any_runs = feature.all_scenarios().any(|(rule, scenario)| self.runs(rule, scenario));
        let mut blocks = vec![self.block(&feature.header, &feature.tags, any_runs)];
        for rule in &feature.rules {
            let runs = rule.scenarios.iter().any(|scenario| self.runs(Some(rule), scenario));
            blocks.push(self.block(&rule.header, &rule.tags, runs));
        }
        for (rule, scenario) in feature.all_scenarios() {
            let runs = self.runs(rule, scenario);
            blocks.push(self.block(&scenario.header, &scenario.tags, runs));
            let examples = scenario.examples.iter();
            blocks.extend(
                examples.map(|each| {
                    self.block(&each.header, &each.tags, runs && has_rows_to_run(each))
                }),
            );
        }
        blocks.sort_by_key(|block| block.span.start);
        let mut end = self.text.len();
        for block in blocks.iter_mut().rev() {
            block.span.end = std::mem::replace(&mut end, block.span.start);
        }
        blocks
    }

    /// A block whose end is not known yet.
    fn block<'a>(&self, header: &'a Text, tags: &'a [Text], runs: bool) -> Block<'a> {
        let mut first = tags.first().unwrap_or(header);
        let above =
            &self.comments[..self.comments.partition_point(|comment| comment.line < first.line)];
        for comment in above.iter().rev() {
            if comment.line + 1 != first.line {
                break;
            }
            first = comment;
        }
        Block { header, tags, span: first.span.start..first.span.start, runs }
    }
}

/// Each step with the kind that it has, or that an "And" takes from the step before it.
pub fn with_kinds(steps: &[Step]) -> impl Iterator<Item = (&Step, StepKind)> {
    steps.iter().scan(StepKind::Context, |kind, step| {
        *kind = step.kind.unwrap_or(*kind);
        Some((step, *kind))
    })
}
