//! The keywords of one spoken language.

use crate::ast::{Header, StepKind};

const LANGUAGES: &str = include_str!("languages.tsv");

/// The columns before the headers, which follow in their order. "And" and "But" have no kind of their own.
const STEP_KINDS: [Option<StepKind>; 4] =
    [Some(StepKind::Context), Some(StepKind::Action), Some(StepKind::Outcome), None];

pub struct Dialect {
    columns: Vec<Vec<&'static str>>,
}

impl Dialect {
    pub fn named(code: &str) -> Option<Self> {
        let row = LANGUAGES.lines().find_map(|row| row.strip_prefix(code)?.strip_prefix('\t'))?;
        Some(Self { columns: row.split('\t').map(|column| column.split('|').collect()).collect() })
    }

    /// The keywords of a header, without the colon.
    pub fn header_keywords(&self, header: Header) -> &[&'static str] {
        &self.columns[STEP_KINDS.len() + header as usize]
    }

    /// Each keyword of a step with its kind, which "And" and "But" lack.
    pub fn step_keywords(&self) -> impl Iterator<Item = (&'static str, Option<StepKind>)> {
        let columns = self.columns.iter().zip(STEP_KINDS);
        columns.flat_map(|(keywords, kind)| keywords.iter().map(move |&keyword| (keyword, kind)))
    }

    /// What follows the colon, if `line` is such a header.
    pub fn header<'a>(&self, header: Header, line: &'a str) -> Option<&'a str> {
        let mut keywords = self.header_keywords(header).iter();
        keywords.find_map(|keyword| line.strip_prefix(keyword)?.strip_prefix(':'))
    }

    /// The longest step keyword that `line` starts with, and its kind.
    pub fn step(&self, line: &str) -> Option<(&'static str, Option<StepKind>)> {
        let keywords = self.step_keywords().map(|(keyword, _)| keyword);
        let keyword =
            keywords.filter(|keyword| line.starts_with(keyword)).max_by_key(|k| k.len())?;
        let mut kinds = self.step_keywords().filter(|&(other, _)| other == keyword);
        let (_, kind) = kinds.next()?;
        Some((keyword, if kinds.next().is_some() { Some(StepKind::Unknown) } else { kind }))
    }
}
