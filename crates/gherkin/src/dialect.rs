//! The keywords of one spoken language.

use crate::ast::StepKind;

const LANGUAGES: &str = include_str!("languages.tsv");

/// The kinds of line that end in a colon, in the order of their columns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Header {
    Feature,
    Rule,
    Background,
    Scenario,
    Examples,
}

/// The columns before the headers. "And" and "But" have no kind of their own.
const STEP_KINDS: [Option<StepKind>; 4] =
    [Some(StepKind::Context), Some(StepKind::Action), Some(StepKind::Outcome), None];

pub(crate) struct Dialect {
    columns: Vec<Vec<&'static str>>,
}

impl Dialect {
    pub fn named(code: &str) -> Option<Self> {
        let row = LANGUAGES.lines().find_map(|row| row.strip_prefix(code)?.strip_prefix('\t'))?;
        Some(Self { columns: row.split('\t').map(|column| column.split('|').collect()).collect() })
    }

    /// What follows the colon, if `line` is such a header.
    pub fn header<'a>(&self, header: Header, line: &'a str) -> Option<&'a str> {
        let keywords = &self.columns[STEP_KINDS.len() + header as usize];
        keywords.iter().find_map(|keyword| line.strip_prefix(keyword)?.strip_prefix(':'))
    }

    /// The longest step keyword that `line` starts with, and its kind.
    pub fn step(&self, line: &str) -> Option<(&'static str, Option<StepKind>)> {
        let steps = || self.columns.iter().zip(STEP_KINDS);
        let keywords = steps().flat_map(|(keywords, _)| keywords.iter().copied());
        let keyword =
            keywords.filter(|keyword| line.starts_with(keyword)).max_by_key(|k| k.len())?;
        let mut kinds = steps().filter(|(keywords, _)| keywords.contains(&keyword));
        let (_, kind) = kinds.next()?;
        Some((keyword, if kinds.next().is_some() { Some(StepKind::Unknown) } else { kind }))
    }
}
