//! What went wrong on a page, and how sure that is.

use a0kit_sdk::{Finding, Outcome, Repo, skip};

use crate::sources::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Error,
    /// Only a warning, for this reason.
    Doubt(&'static str),
    /// No fault of the plugin, but it kept a0kit from judging the page.
    Unjudged(&'static str),
}

#[derive(Clone)]
pub struct Fault<'a> {
    /// One line, which is the same for all faults with one cause.
    pub cause: String,
    /// Further lines.
    pub details: String,
    pub help: String,
    pub place: Option<Place<'a>>,
    pub verdict: Verdict,
}

impl<'a> Fault<'a> {
    pub fn new(verdict: Verdict, place: impl Into<Option<Place<'a>>>, cause: String) -> Self {
        Self { cause, details: String::new(), help: String::new(), place: place.into(), verdict }
    }

    pub fn unjudged(what: impl Into<String>, why: &'static str) -> Self {
        Self::new(Verdict::Unjudged(why), None, what.into())
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    pub fn details(self, details: impl Into<String>) -> Self {
        Self { details: details.into(), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.verdict == Verdict::Error
    }

    pub fn position(&self) -> Option<(&'a str, usize)> {
        self.place.map(|place| (place.file.path.as_str(), place.line()))
    }

    fn finding(&self, others: &[&Self]) -> Finding {
        let mut places: Vec<_> = others.iter().filter_map(|it| it.position()).collect();
        places.retain(|&it| Some(it) != self.position());
        places.sort_unstable();
        places.dedup();
        let also = places.iter().map(|(path, line)| format!("also at {path}:{line}"));
        let lines = [self.cause.clone(), self.details.clone()].into_iter().chain(also);
        let message = lines.filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n");
        let mut finding = Finding::new(message).help(&self.help);
        if let Some(place) = self.place {
            let column = place.line_start().chars().count() + 1;
            finding = finding.at(&place.file.path, place.line() as u32, column as u32);
        }
        match self.verdict {
            Verdict::Doubt(why) => finding.lower(why),
            _ => finding,
        }
    }
}

/// Makes one finding of each cause. If there is none, what could not be judged is no pass.
pub fn report(repo: &Repo, faults: &[Fault]) -> Outcome {
    let mut reasons = Vec::new();
    let mut left = Vec::new();
    for fault in faults {
        match fault.verdict {
            Verdict::Unjudged(why) => reasons.push(format!("{}, but {why}", fault.cause)),
            _ => left.push(fault),
        }
    }
    // Answers and errors come in any order, which must not show in the report.
    if let Some(reason) = reasons.iter().min().filter(|_| left.is_empty()) {
        return skip(format!("nothing is wrong as far as a0kit can tell; {reason}"));
    }
    left.sort_by_cached_key(|it| (!it.is_error(), it.place.is_none(), it.position(), &it.cause));
    while let Some(&first) = left.first() {
        let same: Vec<_> = left.extract_if(.., |it| it.cause == first.cause).collect();
        repo.report(first.finding(&same));
    }
    Ok(())
}
