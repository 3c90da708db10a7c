//! Steps and headers that Gherkin takes for a description, and so never runs.

use a0kit_gherkin::{Description, Dialect, Header, StepKind, Text};
use a0kit_text::nearest;

/// Ordinary words that are one letter away from an English keyword.
const WORDS: [&str; 11] =
    ["the", "they", "them", "than", "thin", "ten", "give", "gives", "role", "rules", "sample"];

pub struct Ignored<'a> {
    pub line: &'a Text,
    pub message: &'static str,
    pub help: String,
}

/// The first line of a description that was meant to run.
pub fn find<'a>(dialect: &Dialect, description: &'a Description) -> Option<Ignored<'a>> {
    let Description { under, lines } = description;
    let steps: Vec<_> = lines.iter().map(|line| Step::of(dialect, &line.text)).collect();
    lines.iter().zip(&steps).enumerate().find_map(|(at, (line, step))| {
        let next = steps.get(at + 1).and_then(Option::as_ref);
        if let Some(keyword) = meant_header(dialect, &line.text, next) {
            let message = "this line is read as a description, so the steps below it never run";
            return Some(Ignored { line, message, help: format!("start it with `{keyword}:`") });
        }
        let step = step.as_ref().filter(|step| !step.is_sentence && step.keyword != "*")?;
        let help = match under {
            // Prose that is wrapped has lines that start with "when" or "and" too.
            Header::Scenario | Header::Background
                if step.kind.is_some() && (at == 0 || at + 1 == lines.len() && step.is_capital)
                    || lines.len() == 1 =>
            {
                format!("start it with `{}` and a space, or make it a `#` comment", step.keyword)
            }
            _ if step.is_exact && step.kind == Some(StepKind::Outcome)
                || step.opens_scenario(&steps[at + 1..]) =>
            {
                "put the steps under a line such as `Scenario: It works`".into()
            }
            _ => return None,
        };
        let message = "this step is read as a description, so it never runs";
        Some(Ignored { line, message, help })
    })
}

/// A line that starts like a step.
struct Step {
    /// As it should be written.
    keyword: &'static str,
    kind: Option<StepKind>,
    is_exact: bool,
    is_capital: bool,
    /// Whether it ends as prose does, and as a step does not.
    is_sentence: bool,
}

impl Step {
    fn of(dialect: &Dialect, line: &str) -> Option<Self> {
        let exact = dialect.step(line);
        let (keyword, kind) = exact.or_else(|| misspelt_step(dialect, line))?;
        Some(Self {
            keyword: keyword.trim_end(),
            kind,
            is_exact: exact.is_some(),
            is_capital: line.starts_with(char::is_uppercase),
            is_sentence: line.ends_with(['.', ',', ';', '?', '。']),
        })
    }

    /// Whether it sets a scene or acts, and further steps follow as they do in a scenario.
    fn opens_scenario(&self, following: &[Option<Self>]) -> bool {
        let following = following.iter().map_while(Option::as_ref);
        let mut following = following.take_while(|step| !step.is_sentence && step.keyword != "*");
        matches!(self.kind, Some(StepKind::Context | StepKind::Action))
            && following
                .any(|it| self.is_exact && it.is_exact || it.kind == Some(StepKind::Outcome))
    }
}

/// The keyword that the line has in other letter case, with a typo, or without its space.
fn misspelt_step(dialect: &Dialect, line: &str) -> Option<(&'static str, Option<StepKind>)> {
    let lower = line.to_lowercase();
    let word = lower.split(|it: char| !it.is_alphabetic()).next()?;
    let starts = |keyword: &str| {
        let rest = lower.strip_prefix(&keyword.trim_end().to_lowercase());
        rest.is_some_and(|rest| rest.starts_with(|it: char| it.is_whitespace() || it == ':'))
    };
    let is_typo = |keyword: &str| {
        keyword.len() > 4 && !WORDS.contains(&word) && nearest(word, [keyword.trim_end()]).is_some()
    };
    let spelt = dialect.step_keywords().find(|(keyword, _)| starts(keyword));
    spelt.or_else(|| dialect.step_keywords().find(|(keyword, _)| is_typo(keyword)))
}

/// The header that a line nearly is, if it has a step below it.
fn meant_header(dialect: &Dialect, line: &str, next: Option<&Step>) -> Option<&'static str> {
    let next = next.filter(|step| !step.is_sentence)?;
    let with_colon = line.split_once([':', '：']).map(|(name, _)| name.trim());
    let name = with_colon.or_else(|| line.split_whitespace().next().filter(|_| next.is_exact))?;
    let headers = [Header::Scenario, Header::Background].map(|it| dialect.header_keywords(it));
    let keyword = nearest(name, headers.concat())?;
    // Prose has lists under `Examples:` and `Scenarios:`.
    let is_list = next.keyword == "*" && !name.eq_ignore_ascii_case(keyword);
    let is_prose = WORDS.contains(&&*name.to_lowercase()) || next.kind.is_none();
    (!is_list && !is_prose).then_some(keyword)
}
