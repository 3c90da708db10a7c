//! The syntax tree of a feature file.

use std::fmt;
use std::ops::Range;

/// One feature file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Document {
    /// None for a file that is empty or holds only comments.
    pub feature: Option<Feature>,
    /// From the `#` on: whole lines, and the ends of lines of tags.
    pub comments: Vec<Text>,
    /// The prose under each header that has any.
    pub descriptions: Vec<Description>,
}

/// The kinds of line that end in a colon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Header {
    Feature,
    Rule,
    Background,
    Scenario,
    Examples,
}

/// The lines under a header that the grammar has no use for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Description {
    pub under: Header,
    pub lines: Vec<Text>,
}

/// A piece of the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    pub text: String,
    /// Counted from 1.
    pub line: u32,
    /// In bytes.
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Feature {
    pub name: String,
    /// The whole `Feature:` line.
    pub header: Text,
    pub tags: Vec<Text>,
    pub background: Vec<Step>,
    /// Those before the first rule.
    pub scenarios: Vec<Scenario>,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    pub name: String,
    pub header: Text,
    pub tags: Vec<Text>,
    pub background: Vec<Step>,
    pub scenarios: Vec<Scenario>,
}

/// A scenario or an outline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scenario {
    pub name: String,
    pub header: Text,
    pub tags: Vec<Text>,
    pub steps: Vec<Step>,
    pub examples: Vec<Examples>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Examples {
    pub header: Text,
    pub tags: Vec<Text>,
    /// The first row names the columns.
    pub table: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// As it is written, with the space after it if the language has one.
    pub keyword: &'static str,
    /// None for "And" and "But", which continue the step before them.
    pub kind: Option<StepKind>,
    pub text: Text,
    pub table: Vec<Row>,
    pub doc_string: Option<DocString>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    Context,
    Action,
    Outcome,
    /// `*`, or a word that the language uses for several kinds.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub line: u32,
    pub cells: Vec<Text>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DocString {
    pub media_type: Option<String>,
    pub content: String,
    /// The bytes between the two fences.
    pub span: Range<usize>,
}

/// The first place at which a text is not Gherkin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Counted from 1.
    pub line: u32,
    /// In characters, counted from 1.
    pub column: u32,
    /// In bytes.
    pub offset: usize,
    pub message: String,
    pub help: &'static str,
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}: {}", self.line, self.column, self.message)
    }
}

impl std::error::Error for Error {}

impl Feature {
    /// Every scenario in the order of the file, with the rule that it belongs to.
    pub fn all_scenarios(&self) -> impl Iterator<Item = (Option<&Rule>, &Scenario)> {
        let ruled = self
            .rules
            .iter()
            .flat_map(|rule| rule.scenarios.iter().map(move |scenario| (Some(rule), scenario)));
        self.scenarios.iter().map(|scenario| (None, scenario)).chain(ruled)
    }
}
