//! Turns the evidence of a passing run into the README's pictures and the behaviour page.

mod docs_folder;
mod passing_run;

use std::path::PathBuf;

use self::docs_folder::{CLIP, DocsFolder, PAGE, PICTURE, SCREENSHOTS};
use self::passing_run::PassingRun;
use crate::artifacts::JSON_REPORT;
use crate::check::Checker;
use crate::error::Result;
use crate::repo::Repo;
use crate::report::Report;
use crate::util::{console, files};

const REPORT_BYTES: u64 = 256 << 20;

/// What to write.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    /// `docs/media/`, which the README embeds.
    Readme,
    /// `docs/BEHAVIOUR.md` and its screenshots.
    BehaviourPage,
}

pub(crate) struct Writer<'a> {
    kind: Kind,
    repo: &'a Repo,
    docs: DocsFolder<'a>,
    /// The folder that holds the report and the evidence.
    evidence: PathBuf,
}

impl<'a> Writer<'a> {
    /// Refuses now, and not after a run, if the author has a file where the main one would go.
    pub(crate) fn new(kind: Kind, repo: &'a Repo, evidence: PathBuf) -> Result<Self> {
        let mut writer = Self { kind, repo, docs: DocsFolder::open(repo)?, evidence };
        match kind {
            Kind::BehaviourPage => writer.docs.require_writable(PAGE)?,
            Kind::Readme => {
                writer.adopt_media();
                writer.docs.require_writable(PICTURE)?;
            }
        }
        Ok(writer)
    }

    /// a0kit 0.1.0 kept no list of its pictures, but the evidence that it took them from shows them.
    fn adopt_media(&mut self) {
        if [PICTURE, CLIP].iter().any(|path| self.docs.is_taken(path))
            && let Some(report) = self.read_report()
            && let Some(Ok(earlier)) = self.passing_run(self.repo, &report).map(|run| run.media())
        {
            self.docs.adopt(&earlier);
        }
    }

    /// The last run's report, if that run had all scenarios and was on the image that is wanted.
    pub(crate) fn last_report(&self, images: &[String]) -> Option<Report> {
        let report = self.read_report()?;
        let image = report.plugins.first()?.target.as_ref()?.image.as_ref();
        let drops_scenarios = |flag: &String| flag.starts_with("--scenario") || flag == "--watch";
        let is_whole = report.request.only.is_empty()
            && !report.request.narrowed_by.iter().any(drops_scenarios);
        (is_whole && images.iter().all(|wanted| Some(wanted) == image)).then_some(report)
    }

    /// Writes nothing, and says so, unless the run passed and saw the files as they are now. The
    /// checker's bundles say which files ship, and so bear on the pictures.
    pub(crate) async fn write_from(&mut self, report: &Report, checker: &Checker) -> Result<bool> {
        let subject = checker.open(&self.repo.path).await?;
        let run = self.passing_run(subject.repo(), report).filter(PassingRun::is_current);
        let Some(run) = run else { return Ok(false) };
        let done = match self.kind {
            Kind::Readme => self.docs.replace(&run.media()?, CLIP)?,
            Kind::BehaviourPage => self.docs.replace(&run.docs()?, SCREENSHOTS)?,
        };
        done.iter().for_each(|line| console::note(line));
        Ok(true)
    }

    /// A damaged report counts as none.
    fn read_report(&self) -> Option<Report> {
        let json = files::read(&self.evidence.join(JSON_REPORT), REPORT_BYTES).ok()?;
        serde_json::from_slice(&json).ok()
    }

    fn passing_run<'r>(&self, repo: &'r Repo, report: &'r Report) -> Option<PassingRun<'r>> {
        PassingRun::of(repo, report.plugins.first()?, &self.evidence)
    }
}
