//! A repository in memory.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::facts::ASSUMED_SETTING;
use crate::host::Host;
use crate::{
    Entry, Fact, Finding, Kind, Outcome, Place, ReadError, Releases, Repo, Rule, TargetInfo,
};

/// A repository in memory. The plugin is where `plugin.yaml` is, else at the root; all of its
/// files ship but those under `tests/` and `.github/`. As in a0kit, [`Repo::text`] gives a file
/// without its byte order mark and with LF line ends.
#[derive(Clone, Default)]
pub struct Fixture {
    files: BTreeMap<String, (Kind, Vec<u8>)>,
    settings: BTreeMap<String, String>,
    options: Option<String>,
    profile: Option<String>,
    facts: &'static str,
    release: Option<String>,
    findings: RefCell<Vec<Finding>>,
    needs: RefCell<Vec<Needs>>,
}

/// One call of [`crate::A0::needs_releases`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Needs {
    pub releases: Vec<String>,
    pub reason: String,
}

/// What a rule made of a [`Fixture`].
#[derive(Debug)]
pub struct Checked {
    pub outcome: Outcome,
    pub findings: Vec<Finding>,
    /// The `path:line` of each finding.
    pub places: Vec<String>,
    pub needs: Vec<Needs>,
}

impl Checked {
    /// Whether the rule ran to its end and found nothing. A skip is no pass.
    pub fn passed(&self) -> bool {
        self.outcome.is_ok() && self.findings.is_empty()
    }
}

impl Fixture {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn file(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.entry(path, Kind::File, content)
    }

    pub fn files(self, files: &[(&str, &str)]) -> Self {
        files.iter().fold(self, |fixture, (path, text)| fixture.file(path, text))
    }

    /// Adds an entry of any kind. A link's content is its target.
    pub fn entry(mut self, path: &str, kind: Kind, content: impl AsRef<[u8]>) -> Self {
        self.files.insert(path.into(), (kind, content.as_ref().into()));
        self
    }

    /// Sets a top-level key of the configuration to this JSON.
    pub fn setting(mut self, key: &str, json: &str) -> Self {
        self.settings.insert(key.into(), json.into());
        self
    }

    /// Sets the rule's options to this JSON object.
    pub fn options(self, json: &str) -> Self {
        Self { options: Some(json.into()), ..self }
    }

    pub fn profile(self, profile: &str) -> Self {
        Self { profile: Some(profile.into()), ..self }
    }

    /// Sets the facts of A0, in the format of a bundle's `facts.tsv`.
    pub fn facts(self, table: &'static str) -> Self {
        Self { facts: table, ..self }
    }

    /// Names this release as the target. An unknown one borrows the newest's facts.
    pub fn release(self, release: &str) -> Self {
        Self { release: Some(release.into()), ..self }
    }

    /// The files as rules see them, for testing code that rules share.
    pub fn repo(&self) -> Repo {
        Repo::new(Rc::new(self.clone()))
    }

    pub fn check(&self, rule: &Rule) -> Checked {
        self.checker()(rule)
    }

    /// [`Self::check`] for rules that share what they have parsed, as those of a component do.
    pub fn checker(&self) -> impl Fn(&Rule) -> Checked {
        let host = Rc::new(self.clone());
        let repo = Repo::new(host.clone());
        move |rule| {
            let outcome = (rule.check)(&repo);
            let findings = host.findings.take();
            let places = findings.iter().map(|finding| host.place(finding)).collect();
            Checked { outcome, findings, places, needs: host.needs.take() }
        }
    }

    /// The text of `path` after the rule's edits.
    pub fn fixed(&self, rule: &Rule, path: &str) -> String {
        let findings = self.check(rule).findings.into_iter();
        let mut edits: Vec<_> = findings.flat_map(|finding| finding.edits).collect();
        edits.retain(|edit| edit.path == path);
        edits.sort_by_key(|edit| edit.range.start);
        let mut text = self.read_text(path).unwrap_or_default();
        for edit in edits.into_iter().rev() {
            text.replace_range(edit.range, &edit.replacement);
        }
        text
    }

    fn place(&self, finding: &Finding) -> String {
        let path = finding.path.clone().unwrap_or_default();
        match &finding.place {
            Place::WholeFile => path,
            Place::Position { line, .. } => format!("{path}:{line}"),
            Place::Span(range) => {
                let text = self.read_text(&path).unwrap_or_default();
                format!("{path}:{}", text[..range.start].matches('\n').count() + 1)
            }
        }
    }

    fn target_index(&self) -> Option<usize> {
        self.releases().iter().position(|known| Some(known) == self.release.as_ref())
    }
}

impl Host for Fixture {
    fn entries(&self) -> Vec<Entry> {
        let dir = self.plugin_dir();
        let ships = |path: &str| match dir.as_deref() {
            None => false,
            Some("") => !path.starts_with("tests/") && !path.starts_with(".github/"),
            Some(dir) => path.strip_prefix(dir).is_some_and(|rest| rest.starts_with('/')),
        };
        let entry = |(path, (kind, bytes)): (&String, &(Kind, Vec<u8>))| Entry {
            path: path.clone(),
            kind: *kind,
            size: bytes.len() as u64,
            executable: bytes.starts_with(b"#!"),
            ships: ships(path),
        };
        self.files.iter().map(entry).collect()
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        match self.files.get(path).ok_or(ReadError::NotFound)? {
            (Kind::File, bytes) => Ok(bytes.clone()),
            (Kind::Link, target) => Err(ReadError::Link(String::from_utf8_lossy(target).into())),
            _ => Err(ReadError::NotAFile),
        }
    }

    fn read_text(&self, path: &str) -> Result<String, ReadError> {
        let saved = self.read(path)?;
        let bytes = saved.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&saved);
        match std::str::from_utf8(bytes) {
            Ok(text) => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
            Err(error) => {
                let valid = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
                let line = valid.split('\n').count();
                let column = valid.chars().rev().take_while(|&c| c != '\n').count() + 1;
                Err(ReadError::NotUtf8((line as u32, column as u32)))
            }
        }
    }

    fn plugin_dir(&self) -> Option<String> {
        let nested = self.files.keys().filter(|path| path.starts_with("usr/plugins/"));
        let dirs: Vec<_> = nested.filter_map(|path| path.strip_suffix("/plugin.yaml")).collect();
        match dirs[..] {
            _ if self.files.contains_key("plugin.yaml") => Some(String::new()),
            [] => Some(String::new()),
            [only] => Some(only.into()),
            _ => None,
        }
    }

    fn report(&self, finding: Finding) {
        self.findings.borrow_mut().push(finding);
    }

    fn needs_releases(&self, releases: &[String], reason: &str, _path: &str, _offset: usize) {
        self.needs.borrow_mut().push(Needs { releases: releases.into(), reason: reason.into() });
    }

    fn profile(&self) -> String {
        self.profile.clone().unwrap_or_else(|| "plugin".into())
    }

    fn options(&self) -> String {
        self.options.clone().unwrap_or_else(|| "{}".into())
    }

    fn setting(&self, key: &str) -> Option<String> {
        match key {
            ASSUMED_SETTING => self.release.is_none().then(|| "true".into()),
            _ => self.settings.get(key).cloned(),
        }
    }

    fn releases(&self) -> Vec<String> {
        let header = self.facts.lines().next().unwrap_or_default();
        header.split('\t').skip(1).map(str::to_owned).collect()
    }

    fn target(&self) -> TargetInfo {
        TargetInfo {
            release: self.release.clone().or_else(|| self.releases().pop()),
            exact: self.release.is_none() || self.target_index().is_some(),
        }
    }

    fn lookup(&self, kind: &str, name: &str) -> Vec<Fact> {
        self.search(kind, &format!("{name}\t"))
    }

    fn search(&self, kind: &str, prefix: &str) -> Vec<Fact> {
        let target = self.target_index().unwrap_or(self.releases().len().saturating_sub(1));
        let start = format!("{kind}\t{prefix}");
        let fact = |row: &str| {
            let mut fields = row.split('\t').skip(1);
            let (name, detail) = (fields.next()?.into(), fields.next()?.into());
            let word = |digits| u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
            let words: Option<Vec<_>> = fields.next()?.as_bytes().rchunks(16).map(word).collect();
            let releases = Releases::from_words(&words?);
            Some(Fact { name, detail, on_target: releases.contains(target), releases })
        };
        let rows = rows_from(self.facts, &start).lines();
        rows.take_while(|row| row.starts_with(&start)).filter_map(fact).collect()
    }
}

/// The rows of a sorted table, from the first that is not less than `key`.
fn rows_from<'a>(table: &'a str, key: &str) -> &'a str {
    let rows = table.split_once('\n').map_or("", |(_header, rows)| rows);
    let (mut low, mut high) = (0, rows.len());
    while low < high {
        let middle = rows.floor_char_boundary(low.midpoint(high));
        let start = rows[..middle].rfind('\n').map_or(0, |end| end + 1);
        let end = rows[middle..].find('\n').map_or(rows.len(), |end| middle + end + 1);
        (low, high) = if &rows[start..end] < key { (end, high) } else { (low, start) };
    }
    &rows[low..]
}
