//! Makes the files, from the evidence of one run.

use std::fmt::Write;
use std::path::Path;

use cap_std::ambient_authority;
use cap_std::fs::Dir;

use super::docs_folder::{CLIP, Files, NOTICE, PAGE, PICTURE, SCREENSHOTS};
use crate::artifacts::intended_name;
use crate::browser::clip;
use crate::error::{Context, Error, Help, Result};
use crate::repo::Repo;
use crate::report::{PluginReport, Scenario, Status, Verdict};
use crate::scenario::{INSTALLED, SOURCES, has_extension, sources, split_name};
use crate::util::files;
use crate::util::text::saved_like;

const CLIP_BYTES: usize = 2_000_000;
const EVIDENCE_BYTES: u64 = 64 << 20;

/// A run that passed and opened the browser.
pub(super) struct PassingRun<'a> {
    repo: &'a Repo,
    report: &'a PluginReport,
    evidence: Dir,
    /// `installed.png` of the first case, in the evidence.
    installed: &'a str,
}

impl<'a> PassingRun<'a> {
    pub(super) fn of(repo: &'a Repo, report: &'a PluginReport, evidence: &Path) -> Option<Self> {
        let installed = report.evidence.iter().find(|path| intended_name(path) == INSTALLED)?;
        let evidence = Dir::open_ambient_dir(evidence, ambient_authority()).ok()?;
        // A waiver can let a run pass whose scenarios did not.
        let passed = report.verdict == Verdict::Pass
            && report.scenarios.iter().all(|it| it.status < Status::Error);
        passed.then_some(Self { repo, report, evidence, installed })
    }

    /// Whether it saw the files that the repository has now.
    pub(super) fn is_current(&self) -> bool {
        let taken_from =
            self.read(&Path::new(self.installed).with_file_name(SOURCES).to_string_lossy());
        taken_from.is_ok_and(|it| it == sources(self.repo).to_string().as_bytes())
    }

    fn read(&self, path: &str) -> Result<Vec<u8>> {
        files::read_in(&self.evidence, path, EVIDENCE_BYTES)
            .or_no_verdict(|| format!("cannot read the evidence `{path}`"))
            .help("run `a0kit run` again")
    }

    /// Each scenario once, from the first case in which it passed.
    fn scenarios(&self) -> Vec<&'a Scenario> {
        let mut scenarios: Vec<&Scenario> = Vec::new();
        for scenario in &self.report.scenarios {
            match scenarios.iter_mut().find(|it| it.place == scenario.place) {
                Some(known) if known.status != Status::Pass => *known = scenario,
                Some(_) => {}
                None => scenarios.push(scenario),
            }
        }
        scenarios
    }

    /// The README's picture and clip.
    pub(super) fn media(&self) -> Result<Files> {
        let clips = self.scenarios().into_iter().filter_map(|it| evidence_of(it, "gif"));
        let clips: Vec<_> = clips.map(|path| self.read(path)).collect::<Result<_>>()?;
        let mut files = vec![(PICTURE.to_owned(), self.read(self.installed)?)];
        if !clips.is_empty() {
            files.push((CLIP.into(), clip::join(&clips, CLIP_BYTES)?));
        }
        Ok(files)
    }

    /// The behaviour page and its screenshots.
    pub(super) fn docs(&self) -> Result<Files> {
        let scenarios = self.scenarios();
        if !scenarios.iter().any(|scenario| scenario.status == Status::Pass) {
            return Err(Error::usage("no scenario ran, so there is no behaviour to show")
                .help("write one in `tests/e2e/features/`; `a0kit steps` lists ready-made steps"));
        }
        let (mut files, mut sections) = (Files::new(), String::new());
        for feature in scenarios.chunk_by(|a, b| a.place.path == b.place.path) {
            let _ = write!(sections, "\n## {}\n", escape(&feature[0].feature));
            for scenario in feature {
                let (title, ids) = split_name(&scenario.name);
                let _ = writeln!(sections, "\n### {}", escape(title));
                sections.extend(ids.map(|ids| format!("<sub>{}</sub>\n", escape(ids))));
                let _ = match evidence_of(scenario, "png") {
                    Some(path) => {
                        let name = intended_name(path);
                        files.push((format!("{SCREENSHOTS}{name}"), self.read(path)?));
                        writeln!(sections, "\n![{}](screenshots/{name})", escape(title))
                    }
                    None => {
                        let reason = scenario
                            .reason
                            .as_ref()
                            .map(|why| format!(" Skipped: {}", escape(why)));
                        writeln!(
                            sections,
                            "\n_No screenshot was captured._{}",
                            reason.unwrap_or_default()
                        )
                    }
                };
            }
        }
        let title = escape(&self.repo.plugin_title().unwrap_or_default());
        let count = format!("{} of {} scenarios have one", files.len(), scenarios.len());
        let page = format!(
            "# {title} — behaviour\n\n{NOTICE}\n\nEvery scenario is listed, with a screenshot of how it ended. {count}.\n{sections}"
        );
        let old = files::read_in(self.repo.dir()?, PAGE, EVIDENCE_BYTES).unwrap_or_default();
        files.push((PAGE.into(), saved_like(&old, &page).into_bytes()));
        Ok(files)
    }
}

fn evidence_of<'a>(scenario: &'a Scenario, extension: &str) -> Option<&'a str> {
    let mut paths = scenario.evidence.iter().filter(|_| scenario.status == Status::Pass);
    paths.find(|path| has_extension(path, &[extension])).map(String::as_str)
}

/// Keeps a name plain text, on one line.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for (at, character) in text.char_indices() {
        // A `#` closes a heading only at its end.
        if r"\`*_[]<>&~$".contains(character) || (character == '#' && at + 1 == text.len()) {
            escaped.push('\\');
        }
        escaped.push(if character.is_control() { ' ' } else { character });
    }
    escaped
}
