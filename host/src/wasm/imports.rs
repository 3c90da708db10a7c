//! The imports of the `policy` world.

use wasmtime::component::{HasSelf, Linker, Resource};

use self::bindings::a0kit::policy::{a0, findings, repo, settings};
use super::state::{State, clipped};
use super::{Needs, Reported, Spot, ignored_tests};
use crate::facts::Fact;
use crate::finding::Edit;
use crate::repo::{Entry, Kind, ReadError};
use crate::util::secrets;

pub(super) mod bindings {
    wasmtime::component::bindgen!({
        path: "wit/policy",
        inline: "
            package a0kit:host;

            world everything {
                include a0kit:policy/policy@0.1.1;
                export a0kit:policy/extraction@0.1.1;
            }
        ",
        exports: { default: async },
    });
}

/// The entries of `build_outputs` that `build` has yet to make.
const UNBUILT_SETTING: &str = "a0kit:unbuilt";

/// The files that ship and that a clone would lack, as `built` and `uncommitted`.
const NOT_IN_GIT_SETTING: &str = "a0kit:not-in-git";

/// Set when nobody named the A0 to judge against.
const ASSUMED_SETTING: &str = "a0kit:a0-assumed";

/// The known releases on which the plugin does not load, each with the reason.
const EXCLUDED_SETTING: &str = "a0kit:a0-excluded";

/// The files that were edited since the guest last asked, if any were. A guest that asks promises
/// to forget what it knew of them, and so may keep its instance between an editor's keystrokes.
const CHANGED_SETTING: &str = "a0kit:changed";

/// More edits than this are no safe fix.
const EDITS_PER_FINDING: usize = 100;

/// A finding's handle is its index. This one belongs to those past the limit.
const OMITTED: u32 = u32::MAX;

pub(super) fn add_to_linker(linker: &mut Linker<State>) -> wasmtime::Result<()> {
    bindings::Everything::add_to_linker::<_, HasSelf<_>>(linker, |state| state)
}

impl repo::Host for State {
    fn entries(&mut self) -> Vec<repo::Entry> {
        let entries = self.view.repo.entries().iter();
        entries.filter(|entry| !self.hidden.contains(&entry.path)).map(Into::into).collect()
    }

    fn read(&mut self, path: String) -> Result<Vec<u8>, repo::ReadError> {
        let read = self.view.read(&path);
        self.record_read(path, &read);
        Ok(read?)
    }

    fn read_text(&mut self, path: String) -> Result<String, repo::ReadError> {
        let decode = |bytes| a0kit_text::decode(bytes).map_err(ReadError::NotUtf8);
        let read = self.view.read(&path).and_then(decode);
        self.record_read(path, &read);
        Ok(read?)
    }

    fn plugin_dir(&mut self) -> Option<String> {
        self.view.repo.plugin_dir.clone()
    }

    fn log(&mut self, message: String) {
        tracing::debug!(guest = ?secrets::mask(&message));
        self.remember(message);
    }
}

impl State {
    fn record_read<T>(&mut self, path: String, read: &Result<T, ReadError>) {
        self.failed_reads.record(&path, read);
        if self.view.repo.entry(&path).is_some() {
            self.reads.insert(path);
        }
    }

    fn amend(&mut self, finding: &Resource<findings::Finding>, change: impl FnOnce(&mut Reported)) {
        if let Some(reported) = self.outcome.findings.get_mut(finding.rep() as usize) {
            change(reported);
        }
    }

    fn place(&mut self, finding: &Resource<findings::Finding>, path: String, spot: Spot) {
        self.amend(finding, |it| (it.path, it.spot) = (Some(clipped(path)), spot));
    }
}

impl findings::HostFinding for State {
    fn new(&mut self, message: String) -> Resource<findings::Finding> {
        let index = self.outcome.findings.len();
        if index >= self.view.repo.limits().findings {
            self.outcome.omitted += 1;
            return Resource::new_own(OMITTED);
        }
        self.outcome.findings.push(Reported { message: clipped(message), ..Reported::default() });
        Resource::new_own(index as u32)
    }

    fn help(&mut self, finding: Resource<findings::Finding>, text: String) {
        self.amend(&finding, |it| it.help = Some(clipped(text)));
    }

    fn in_file(&mut self, finding: Resource<findings::Finding>, path: String) {
        self.place(&finding, path, Spot::WholeFile);
    }

    fn at(&mut self, finding: Resource<findings::Finding>, path: String, line: u32, column: u32) {
        self.place(&finding, path, Spot::Position { line, column });
    }

    fn span(&mut self, finding: Resource<findings::Finding>, path: String, start: u32, end: u32) {
        self.place(&finding, path, Spot::Span(start as usize..end as usize));
    }

    fn lower(&mut self, finding: Resource<findings::Finding>, reason: String) {
        self.outcome.omitted_lowered += usize::from(finding.rep() == OMITTED);
        self.amend(&finding, |it| it.lowered = Some(clipped(reason)));
    }

    fn conceal(&mut self, finding: Resource<findings::Finding>) {
        self.amend(&finding, |it| it.concealed = true);
    }

    fn edit(
        &mut self,
        finding: Resource<findings::Finding>,
        path: String,
        start: u32,
        end: u32,
        replacement: String,
    ) {
        let edit =
            Edit { path: clipped(path), start, end, replacement: clipped(replacement.clone()) };
        self.amend(&finding, |it| {
            it.unsafe_edits |=
                edit.replacement != replacement || it.edits.len() == EDITS_PER_FINDING;
            match it.unsafe_edits {
                true => it.edits.clear(),
                false => it.edits.push(edit),
            }
        });
    }

    fn drop(&mut self, _: Resource<findings::Finding>) -> wasmtime::Result<()> {
        Ok(())
    }
}

impl findings::Host for State {
    fn needs_releases(&mut self, named: Vec<String>, reason: String, path: String, offset: u32) {
        let (known, shown) = (self.view.facts.releases(), self.shown_releases());
        // A release that the component was not shown fares like the next one that it was.
        let judged = |index: usize| match self.saw_some_releases {
            true => shown.iter().copied().find(|&it| it >= index).unwrap_or(index),
            false => index,
        };
        let is_named =
            |&index: &usize| [index, judged(index)].iter().any(|&it| named.contains(&known[it]));
        let releases: Vec<_> =
            (0..known.len()).filter(is_named).map(|it| known[it].clone()).collect();
        // Only what narrows the range further can set a bound, which also limits their number.
        let needs = &mut self.outcome.needs;
        let fits = |release: &String| needs.iter().all(|need| need.releases.contains(release));
        if self.view.facts.releases().iter().any(|it| fits(it) && !releases.contains(it)) {
            let (reason, path) = (clipped(reason), clipped(path));
            needs.push(Needs { releases, reason, path, offset: offset as usize });
        }
    }
}

impl settings::Host for State {
    fn profile(&mut self) -> String {
        self.view.profile.to_string()
    }

    fn options(&mut self) -> String {
        self.options.clone()
    }

    fn get(&mut self, key: String) -> Option<String> {
        match key.as_str() {
            ignored_tests::SETTING => {
                serde_json::to_string(&ignored_tests::list(&self.view.repo)).ok()
            }
            super::SCRIPT_SETTING => self.script.as_deref().map(str::to_owned),
            UNBUILT_SETTING => Some(serde_json::json!(self.view.repo.unbuilt()).to_string()),
            CHANGED_SETTING => {
                let changed = self.changed.replace(Default::default());
                serde_json::to_string(&changed.filter(|paths| !paths.is_empty())?).ok()
            }
            NOT_IN_GIT_SETTING => Some(self.view.repo.not_in_git().to_string()),
            ASSUMED_SETTING => self.view.facts.assumed.then(|| "true".into()),
            EXCLUDED_SETTING => serde_json::to_string(self.view.excluded_releases.get()?).ok(),
            _ => self.view.settings.get(&key).map(ToString::to_string),
        }
    }
}

impl a0::Host for State {
    fn releases(&mut self) -> Vec<String> {
        self.saw_some_releases = true;
        let known = self.view.facts.releases();
        self.shown_releases().into_iter().map(|index| known[index].clone()).collect()
    }

    fn all_releases(&mut self) -> Vec<String> {
        self.view.facts.releases().to_vec()
    }

    fn target(&mut self) -> a0::TargetInfo {
        a0::TargetInfo { release: self.view.facts.release.clone(), exact: self.view.facts.exact }
    }

    fn lookup(&mut self, kind: String, name: String) -> Vec<a0::Fact> {
        self.shown_facts(self.view.facts.lookup(&kind, &name))
    }

    fn search(&mut self, kind: String, prefix: String) -> Vec<a0::Fact> {
        self.shown_facts(self.view.facts.search(&kind, &prefix))
    }

    fn lookup_full(&mut self, kind: String, name: String) -> Vec<a0::FullFact> {
        self.view.facts.lookup(&kind, &name).into_iter().map(Into::into).collect()
    }

    fn search_full(&mut self, kind: String, prefix: String) -> Vec<a0::FullFact> {
        self.view.facts.search(&kind, &prefix).into_iter().map(Into::into).collect()
    }
}

impl State {
    /// The indices of the releases that the mask of an `a0::Fact` has room for.
    fn shown_releases(&self) -> Vec<usize> {
        self.view.facts.newest_and_target(u64::BITS as usize)
    }

    /// The facts as a table of only those releases would have them.
    fn shown_facts(&self, facts: Vec<Fact>) -> Vec<a0::Fact> {
        let shown = self.shown_releases();
        let facts = facts.into_iter().map(|Fact { name, detail, on_target, releases }| a0::Fact {
            name,
            detail,
            on_target,
            releases: releases.select(&shown),
        });
        facts.filter(|fact| fact.on_target || fact.releases != 0).collect()
    }
}

impl From<&Entry> for repo::Entry {
    fn from(entry: &Entry) -> Self {
        let kind = match entry.kind {
            Kind::File => repo::Kind::File,
            Kind::Link => repo::Kind::Link,
            Kind::Submodule => repo::Kind::Submodule,
            Kind::Special => repo::Kind::Special,
        };
        let Entry { size, executable, ships, .. } = *entry;
        Self { path: entry.path.clone(), kind, size, executable, ships }
    }
}

impl From<ReadError> for repo::ReadError {
    fn from(error: ReadError) -> Self {
        match error {
            ReadError::NotFound => Self::NotFound,
            ReadError::Link(target) => Self::Link(target),
            ReadError::NotAFile => Self::NotAFile,
            ReadError::TooLarge(limit) => Self::TooLarge(limit),
            ReadError::NotUtf8(at) => Self::NotUtf8((at.line, at.column)),
            ReadError::Other(cause) => Self::Other(cause.to_string()),
        }
    }
}

impl From<Fact> for a0::FullFact {
    fn from(Fact { name, detail, on_target, releases }: Fact) -> Self {
        Self { name, detail, on_target, releases: releases.0 }
    }
}
