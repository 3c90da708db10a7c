//! Turns the evidence of a passing run into the README's pictures and the behaviour page.

mod passing_run;

use std::path::PathBuf;

use self::passing_run::PassingRun;
use crate::artifacts::JSON_REPORT;
use crate::error::Result;
use crate::repo::Repo;
use crate::report::Report;
use crate::util::{console, files};

const REPORT_BYTES: u64 = 256 << 20;

/// What to write.
#[derive(Clone, Copy)]
pub enum Kind {
    /// `docs/media/`, which the README embeds.
    Readme,
    /// `docs/BEHAVIOUR.md` and its screenshots.
    BehaviourPage,
}

pub struct Writer {
    pub kind: Kind,
    pub repo: PathBuf,
    /// The folder that holds the report and the evidence.
    pub evidence: PathBuf,
}

impl Writer {
    /// The last run's report, if that run had all scenarios and was on the image that is wanted.
    /// A damaged report counts as none.
    pub fn last_report(&self, images: &[String]) -> Option<Report> {
        let json = files::read(&self.evidence.join(JSON_REPORT), REPORT_BYTES).ok()?;
        let report: Report = serde_json::from_slice(&json).ok()?;
        let image = report.plugins.first()?.target.as_ref()?.image.as_ref();
        let is_whole = report.request.only.is_empty()
            && !report.request.narrowed_by.iter().any(|it| it.starts_with("--scenario"));
        (is_whole && images.iter().all(|wanted| Some(wanted) == image)).then_some(report)
    }

    /// Writes nothing, and says so, unless the run passed and saw the files as they are now.
    pub fn write_from(&self, report: &Report) -> Result<bool> {
        let repo = Repo::open(&self.repo)?;
        let plugin = report.plugins.first();
        let Some(run) = plugin.and_then(|it| PassingRun::of(&repo, it, &self.evidence)) else {
            return Ok(false);
        };
        let done = match self.kind {
            Kind::Readme => run.write_media()?,
            Kind::BehaviourPage => run.write_docs()?,
        };
        done.iter().for_each(|line| console::note(line));
        Ok(true)
    }
}
