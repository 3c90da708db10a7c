//! Reads a report that somebody kept, and so may have damaged or edited.

use std::path::{Path, PathBuf};

use super::{FORMAT, PluginReport, Report, masked};
use crate::error::{Context, Error, Help, Result};
use crate::place::Place;
use crate::util::{files, json};

const REPORT_BYTES: u64 = 1 << 30;
const NEXT_STEP: &str =
    "give what `a0kit check --format json` or `a0kit run --format json` wrote, unchanged";

impl Report {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let name = path.to_string_lossy();
        let bytes = files::read(path, REPORT_BYTES)
            .or_usage(|| format!("cannot read `{name}`"))
            .help(NEXT_STEP)?;
        let report: Self = json::parse_stored(&name, bytes, FORMAT, NEXT_STEP)?;
        match report.contradiction() {
            None => masked(&report),
            Some(what) => Err(Error::usage(format!("`{name}` contradicts itself: {what}"))
                .at(Place::file(name))
                .help(NEXT_STEP)),
        }
    }

    /// Every status and verdict is derived again from what lies below it.
    fn contradiction(&self) -> Option<String> {
        let gravest = self.plugins.iter().map(|plugin| plugin.verdict).max();
        let derived = gravest.unwrap_or_else(|| Self::new(self.request.clone()).verdict);
        self.plugins.iter().find_map(PluginReport::contradiction).or_else(|| {
            (derived != self.verdict).then(|| {
                format!("its verdict is `{}`, but its plugins give `{derived}`", self.verdict)
            })
        })
    }

    /// Points each artifact folder into `base`, where the report now lies. A stored report must
    /// not choose which of this machine's files a page shows.
    pub(crate) fn find_artifacts_under(&mut self, base: &Path) {
        let base = base.canonicalize().ok();
        for plugin in &mut self.plugins {
            plugin.artifacts =
                plugin.artifacts.as_ref().zip(base.as_ref()).and_then(|(recorded, base)| {
                    let parts: Vec<_> = Path::new(recorded).iter().collect();
                    let tails =
                        (0..=parts.len()).map(|skipped| PathBuf::from_iter(&parts[skipped..]));
                    let mut folders = tails.filter_map(|tail| base.join(tail).canonicalize().ok());
                    Some(
                        folders
                            .find(|it| it.starts_with(base) && it.is_dir())?
                            .to_string_lossy()
                            .into(),
                    )
                });
        }
    }
}

impl PluginReport {
    fn contradiction(&self) -> Option<String> {
        let mut derived = self.clone();
        for (result, stored) in derived.results.iter_mut().zip(&self.results) {
            result.derive_status();
            if result.status != stored.status {
                let (rule, stored, derived) = (&result.rule, stored.status, result.status);
                return Some(format!("`{rule}` is `{stored}`, but its findings give `{derived}`"));
            }
        }
        derived.derive_status();
        let (path, stored, derived) = (&self.path, self.verdict, derived.verdict);
        (stored != derived).then(|| {
            format!("the verdict on `{path}` is `{stored}`, but its results give `{derived}`")
        })
    }
}
