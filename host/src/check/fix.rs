//! Applies the edits that findings carry. All other bytes of a file stay as they are.

use std::collections::BTreeMap;

use a0kit_text::BOM;
use similar::TextDiff;

use super::Subject;
use crate::error::{Context, Error, Result};
use crate::finding::{Edit, Finding};
use crate::repo::Repo;
use crate::report::PluginReport;
use crate::util::{files, text};

/// One file before and after its edits, as it is saved.
pub(crate) struct Fixed {
    pub path: String,
    pub before: String,
    pub after: String,
}

/// The edits of the findings that are not waived. A finding is left for another round when one of
/// its edits overlaps an earlier one, and for good when one does not fit its file.
pub(crate) fn plan(subject: &Subject, report: &PluginReport) -> Vec<Fixed> {
    plan_for(subject, report.results.iter().flat_map(|result| &result.findings))
}

/// [`plan`] for some of the findings.
pub(crate) fn plan_for<'a>(
    subject: &Subject,
    findings: impl Iterator<Item = &'a Finding>,
) -> Vec<Fixed> {
    let mut files = BTreeMap::<&str, Option<Draft<'_>>>::new();
    for Finding { edits, .. } in findings.filter(|finding| finding.waived.is_none()) {
        let before: Vec<_> = edits.iter().map(|edit| count(&files, edit)).collect();
        let accepted = edits.iter().all(|edit| {
            let draft = files.entry(&edit.path).or_insert_with(|| Draft::open(subject, &edit.path));
            draft.as_mut().is_some_and(|draft| draft.accept(edit))
        });
        for (edit, count) in edits.iter().zip(before).filter(|_| !accepted) {
            if let Some(Some(draft)) = files.get_mut(&*edit.path) {
                draft.edits.truncate(count);
            }
        }
    }
    let fixed = files.into_iter().filter_map(|(path, draft)| {
        let Draft { saved, edits, .. } = draft?;
        Some(Fixed { path: path.into(), after: apply(&saved, edits), before: saved })
    });
    fixed.filter(|file| file.before != file.after).collect()
}

fn count(files: &BTreeMap<&str, Option<Draft<'_>>>, edit: &Edit) -> usize {
    files.get(&*edit.path).and_then(Option::as_ref).map_or(0, |draft| draft.edits.len())
}

struct Draft<'a> {
    saved: String,
    /// What the edits' offsets count in.
    decoded: String,
    edits: Vec<&'a Edit>,
}

impl<'a> Draft<'a> {
    /// None unless the file is still what the rules read.
    fn open(subject: &Subject, path: &str) -> Option<Self> {
        let judged = *subject.view.reads().get(path)?;
        // A link may lead to a file that is none of the repository's, such as one of Git's.
        if let Ok(dir) = subject.repo().dir() {
            subject.repo().entry(dir.canonicalize(path).ok()?.to_str()?)?;
        }
        let bytes = subject
            .repo()
            .read(path)
            .ok()
            .filter(|it| crate::util::digest::Digest::of(it) == judged)?;
        let decoded = a0kit_text::decode(bytes.clone()).ok()?;
        Some(Self { saved: String::from_utf8(bytes).ok()?, decoded, edits: Vec::new() })
    }

    fn accept(&mut self, edit: &'a Edit) -> bool {
        if self.edits.contains(&edit) {
            return true;
        }
        let overlaps = |other: &&Edit| edit.start < other.end && other.start < edit.end;
        let fits = self.decoded.get(edit.start as usize..edit.end as usize).is_some()
            && !self.edits.iter().any(overlaps);
        self.edits.extend(fits.then_some(edit));
        fits
    }
}

/// New lines end as most lines of the file do.
fn apply(saved: &str, mut edits: Vec<&Edit>) -> String {
    let bom = if saved.starts_with(BOM) { BOM.len_utf8() } else { 0 };
    // Where each CRLF stands in the decoded text.
    let returns: Vec<_> = saved
        .match_indices("\r\n")
        .enumerate()
        .map(|(before, (at, _))| at - bom - before)
        .collect();
    let offset = |decoded: u32| {
        bom + decoded as usize + returns.partition_point(|&at| at < decoded as usize)
    };
    let line_end = text::line_end(saved);
    edits.sort_by_key(|edit| (edit.start, edit.end));
    let mut fixed = saved.to_owned();
    for edit in edits.into_iter().rev() {
        fixed.replace_range(
            offset(edit.start)..offset(edit.end),
            &edit.replacement.replace('\n', line_end),
        );
    }
    fixed
}

impl Fixed {
    pub(crate) fn write(&self, repo: &Repo) -> Result<()> {
        let now = repo.read(&self.path).or_no_verdict(|| format!("cannot read `{}`", self.path))?;
        // Another name of the same file may have had its turn.
        if now == self.after.as_bytes() {
            return Ok(());
        }
        if now != self.before.as_bytes() {
            return Err(Error::no_verdict(format!("`{}` changed while it was checked", self.path))
                .help("run `a0kit check --fix` again"));
        }
        files::rewrite_in(repo.dir()?, &self.path, &self.after)
    }

    /// A patch, in which the file is called `name`.
    pub(crate) fn diff(&self, name: &str) -> String {
        let diff = TextDiff::from_lines(&self.before, &self.after);
        diff.unified_diff().header(&format!("a/{name}"), &format!("b/{name}")).to_string()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn edit(start: usize, end: usize, replacement: &str) -> Edit {
        Edit {
            path: "f".into(),
            start: start as u32,
            end: end as u32,
            replacement: replacement.into(),
        }
    }

    #[test]
    fn mixed_line_ends_stay_as_they_are() {
        let fixed = apply("\u{feff}a\r\nb\nc\r\n", vec![&edit(5, 5, "!"), &edit(2, 3, "x\ny")]);
        assert_eq!(fixed, "\u{feff}a\r\nx\r\ny\nc!\r\n");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn an_edit_means_the_same_in_a_windows_file(
            head in "[aé\n]{0,9}\n", middle in "[aé\n]{0,9}", tail in "[aé\n]{0,9}", new in "[b\n]{0,9}",
        ) {
            let windows = |text: String| format!("{BOM}{}", text.replace('\n', "\r\n"));
            let edit = edit(head.len(), head.len() + middle.len(), &new);
            let fixed = apply(&windows(format!("{head}{middle}{tail}")), vec![&edit]);
            prop_assert_eq!(fixed, windows(format!("{head}{new}{tail}")));
        }
    }
}
