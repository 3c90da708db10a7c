//! Scenarios as they run: with their backgrounds, inherited tags and examples filled in.

use crate::ast::{DocString, Document, Feature, Row, Rule, Scenario, Step, StepKind, Text};

/// The tags that keep a scenario from running.
pub const SKIP_TAGS: [&str; 2] = ["@skip", "@fixme"];

/// One run of a scenario.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pickle {
    pub name: String,
    /// Of the scenario, or of its row of examples.
    pub line: u32,
    /// Each with its `@`.
    pub tags: Vec<String>,
    /// Empty, backgrounds or not, when the scenario has no step of its own.
    pub steps: Vec<PickleStep>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PickleStep {
    /// Without the space after it.
    pub keyword: String,
    pub kind: StepKind,
    pub text: String,
    pub line: u32,
    pub table: Option<Vec<Vec<String>>>,
    pub doc_string: Option<DocString>,
}

impl Pickle {
    pub fn is_skipped(&self) -> bool {
        self.tags.iter().any(|tag| SKIP_TAGS.contains(&tag.as_str()))
    }
}

impl Document {
    pub fn pickles(&self) -> Vec<Pickle> {
        let mut pickles = Vec::new();
        let Some(feature) = &self.feature else { return pickles };
        for (rule, scenario) in feature.all_scenarios() {
            if scenario.examples.is_empty() {
                pickles.push(pickle(feature, rule, scenario, &[], Values::default()));
            }
            for examples in &scenario.examples {
                let Some((names, rows)) = examples.table.split_first() else { continue };
                let values = rows.iter().map(|row| Values { names: &names.cells, row: Some(row) });
                pickles.extend(
                    values.map(|values| pickle(feature, rule, scenario, &examples.tags, values)),
                );
            }
        }
        pickles
    }
}

/// A row of examples under the names of its columns.
#[derive(Clone, Copy, Default)]
struct Values<'a> {
    names: &'a [Text],
    row: Option<&'a Row>,
}

impl Values<'_> {
    /// Replaces each `<name>`.
    fn fill(self, template: &str) -> String {
        let cells = self.row.map_or(&[][..], |row| &row.cells);
        let (mut filled, mut rest) = (String::new(), template);
        while let Some((before, after)) = rest.split_once('<') {
            let known = self.names.iter().zip(cells).find_map(|(name, cell)| {
                Some((cell.text.as_str(), after.strip_prefix(&name.text)?.strip_prefix('>')?))
            });
            let (value, after) = known.unwrap_or(("<", after));
            filled.extend([before, value]);
            rest = after;
        }
        filled + rest
    }

    fn step(self, step: &Step, kind: StepKind) -> PickleStep {
        let row = |row: &Row| row.cells.iter().map(|cell| self.fill(&cell.text)).collect();
        PickleStep {
            keyword: step.keyword.trim_end().to_owned(),
            kind,
            text: self.fill(&step.text.text),
            line: step.text.line,
            table: (!step.table.is_empty()).then(|| step.table.iter().map(row).collect()),
            doc_string: step.doc_string.as_ref().map(|doc| DocString {
                media_type: doc.media_type.as_deref().map(|name| self.fill(name)),
                content: self.fill(&doc.content),
                span: doc.span.clone(),
            }),
        }
    }
}

fn pickle(
    feature: &Feature,
    rule: Option<&Rule>,
    scenario: &Scenario,
    own_tags: &[Text],
    values: Values,
) -> Pickle {
    let rule_tags = rule.into_iter().flat_map(|rule| &rule.tags);
    let tags = feature.tags.iter().chain(rule_tags).chain(&scenario.tags).chain(own_tags);
    let background =
        feature.background.iter().chain(rule.into_iter().flat_map(|rule| &rule.background));
    let background = background.filter(|_| !scenario.steps.is_empty());
    let steps = background.map(|step| (step, Values::default()));
    let steps = steps.chain(scenario.steps.iter().map(|step| (step, values)));
    let mut kind = StepKind::Unknown;
    let steps = steps.map(|(step, values)| {
        kind = step.kind.unwrap_or(kind);
        values.step(step, kind)
    });
    Pickle {
        name: values.fill(&scenario.name),
        line: values.row.map_or(scenario.header.line, |row| row.line),
        tags: tags.map(|tag| tag.text.clone()).collect(),
        steps: steps.collect(),
    }
}
