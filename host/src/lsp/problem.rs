//! All that `check` would print, each in a file that an editor can show.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use a0kit_text::BOM;
use cap_std::ambient_authority;
use cap_std::fs::Dir;
use gen_lsp_types::{Code, Diagnostic, DiagnosticSeverity, Message, Range};

use super::documents::{Documents, without_links};
use super::text;
use crate::error::Error;
use crate::finding::Finding;
use crate::output::count;
use crate::place::Place;
use crate::repo::{Limits, MANIFEST};
use crate::report::{PluginReport, RuleResult, Status};
use crate::rule::Level;
use crate::util::escape::plain;
use crate::util::{files, secrets};

/// Where to show what has no file of its own, if the plugin has no manifest either.
const FALLBACKS: [&str; 4] = [MANIFEST, "plugin.yml", "a0kit.yml", ".devkit.yml"];

/// A finding that is not waived, a warning about the configuration, or an error.
pub(super) struct Fault {
    pub rule: Option<String>,
    pub finding: Finding,
    /// False where the rule only broke, or left findings out.
    pub is_finding: bool,
}

/// A fault where the editor shows it.
pub(super) struct Problem {
    pub fault: Fault,
    /// Without links.
    pub file: PathBuf,
    pub diagnostic: Diagnostic,
}

impl Fault {
    pub(super) fn without_rule(finding: Finding) -> Self {
        Self { rule: None, finding, is_finding: false }
    }

    pub(super) fn of_error(error: &Error) -> Self {
        let mut finding = Finding { level: Level::Error, ..Finding::warning_of(error.clone()) };
        finding.message.extend(error.detail.iter().map(|detail| format!("\n{detail}")));
        Self::without_rule(finding)
    }

    pub(super) fn of_report(report: PluginReport) -> Vec<Self> {
        let warnings = report.warnings.into_iter().map(Self::without_rule);
        let results = report.results.into_iter().flat_map(Self::of_result);
        warnings.chain(report.error.iter().map(Self::of_error)).chain(results).collect()
    }

    fn of_result(result: RuleResult) -> Vec<Self> {
        let omitted = result.omitted.map(|omitted| {
            let finding = Finding::warning(format!("and {}", count(omitted.count, "more finding")));
            Finding { level: omitted.level, ..finding.help("raise `limits.findings` to see them") }
        });
        let broke = result.reason.filter(|_| result.broke || result.status == Status::Error);
        let broke = broke.map(|why| Finding {
            level: Level::Error,
            ..Finding::warning(format!("the rule broke: {why}"))
        });
        let findings = result.findings.into_iter().map(|finding| (finding, true));
        let all = findings.chain(omitted.into_iter().chain(broke).map(|it| (it, false)));
        let open = all.filter(|(it, _)| it.waived.is_none() && it.level != Level::Off);
        let rule = Some(result.rule);
        open.map(|(finding, is_finding)| Self { rule: rule.clone(), finding, is_finding }).collect()
    }

    /// `elsewhere` is the path of a finding that is shown in another file.
    fn diagnostic(&self, range: Range, elsewhere: Option<&str>) -> Diagnostic {
        let Finding { message, help, lowered, level, .. } = &self.finding;
        let mut text = match elsewhere.filter(|path| !message.contains(path)) {
            Some(path) => format!("{path}: {message}"),
            None => message.clone(),
        };
        let (severity, doubt) = match level {
            Level::Error => (DiagnosticSeverity::Error, "the rule is unsure"),
            _ => (DiagnosticSeverity::Warning, "only a warning"),
        };
        text.extend(lowered.iter().map(|why| format!("\nnote: {doubt}: {why}")));
        text.extend(help.iter().map(|next_step| format!("\nhelp: {next_step}")));
        Diagnostic {
            range,
            severity: Some(severity),
            code: self.rule.clone().map(Code::String),
            source: Some("a0kit".into()),
            message: Message::String(plain(&secrets::mask(text))),
            ..Diagnostic::default()
        }
    }
}

impl Problem {
    pub(super) fn touches(&self, range: Range) -> bool {
        self.diagnostic.range.start <= range.end && range.start <= self.diagnostic.range.end
    }
}

/// What is about a folder, a missing file or the whole plugin is shown atop the `manifest`.
pub(super) fn place(
    faults: Vec<Fault>,
    root: &Path,
    manifest: Option<String>,
    documents: &Documents,
) -> Vec<Problem> {
    // A stranger's rule may name any path, and a link may lead anywhere.
    let find = |path: &str| {
        let is_plain = Path::new(path).components().all(|it| matches!(it, Component::Normal(_)));
        let file = is_plain.then(|| without_links(&root.join(path)))?;
        (file.starts_with(root) && (file.is_file() || documents.at(&file).is_some()))
            .then_some(file)
    };
    let fallback = manifest.as_deref().into_iter().chain(FALLBACKS).find_map(find);
    let open = || documents.iter().find(|it| it.path.starts_with(root)).map(|it| it.path.clone());
    let fallback = fallback.or_else(open).unwrap_or_else(|| root.join(MANIFEST));

    let mut by_path = BTreeMap::<_, Vec<_>>::new();
    for fault in faults {
        by_path.entry(fault.finding.place.path.clone()).or_default().push(fault);
    }
    let mut problems = Vec::new();
    for (path, faults) in by_path {
        let own = path.as_deref().and_then(find);
        let file = own.as_ref().unwrap_or(&fallback);
        let text = text_of(file, root, documents).unwrap_or_default();
        let lines = text::lines(&text);
        problems.extend(faults.into_iter().map(|fault| {
            let diagnostic = match own {
                Some(_) => fault.diagnostic(text::range(&lines, &fault.finding.place), None),
                None => fault.diagnostic(text::range(&lines, &Place::default()), path.as_deref()),
            };
            Problem { fault, file: file.clone(), diagnostic }
        }));
    }
    problems
}

/// As the editor has it, or would have it.
fn text_of(file: &Path, root: &Path, documents: &Documents) -> Option<String> {
    if let Some(document) = documents.at(file) {
        return Some(document.text.to_string());
    }
    let dir = Dir::open_ambient_dir(root, ambient_authority()).ok()?;
    let bytes = files::read_in(&dir, file.strip_prefix(root).ok()?, Limits::default().file_bytes);
    let text = String::from_utf8_lossy(&bytes.ok()?).into_owned();
    Some(text.trim_start_matches(BOM).into())
}
