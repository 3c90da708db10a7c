//! Which files come to be loaded. A file counts as loaded by any file that holds its name.

use super::{File, Site};
use crate::outline::Usage;

impl Site {
    /// For each file, whether A0 ever loads it.
    pub(super) fn loaded(&self) -> Vec<bool> {
        self.closure(File::is_entry, names)
    }

    /// Whether `other` has run by the time that `file` shows, however the user got there.
    pub fn comes_with(&self, file: &File, other: &File) -> bool {
        let before = self.closure(|it| it.inner == file.inner, |from, to| names(to, from));
        let is_there = |it: &File| it.is_extension() || self.holds(&before, it);
        self.holds(&self.closure(is_there, includes), other)
    }

    /// Whether the user can get from `file` to `other`.
    pub fn leads_to(&self, file: &File, other: &File) -> bool {
        self.holds(&self.closure(|it| it.inner == file.inner, names), other)
    }

    /// Whether A0 puts the file into its own page, where relative URLs start at the root.
    pub fn is_spliced(&self, file: &File) -> bool {
        let shows = |it: &File| shows(it, file, Usage::Component) || shows(it, file, Usage::Modal);
        file.is_entry() || self.files.iter().any(shows)
    }

    /// Whether the file is shown in a dialog of its own, and never as a part of another page.
    pub fn is_dialog(&self, file: &File) -> bool {
        self.is_spliced(file)
            && !file.is_extension()
            && !self.files.iter().any(|it| shows(it, file, Usage::Component))
    }

    fn holds(&self, set: &[bool], file: &File) -> bool {
        self.files.iter().zip(set).any(|(it, is_in)| *is_in && it.inner == file.inner)
    }

    fn closure(
        &self,
        is_start: impl Fn(&File) -> bool,
        leads: fn(&File, &File) -> bool,
    ) -> Vec<bool> {
        let mut set: Vec<_> = self.files.iter().map(is_start).collect();
        let mut pending: Vec<_> = (0..set.len()).filter(|&at| set[at]).collect();
        while let Some(from) = pending.pop() {
            for (to, file) in self.files.iter().enumerate() {
                if !set[to] && leads(&self.files[from], file) {
                    set[to] = true;
                    pending.push(to);
                }
            }
        }
        set
    }
}

fn names(from: &File, to: &File) -> bool {
    let (names, name) = (&from.outline.refers.file_names, to.name());
    names.contains(name)
        || name.rfind('.').is_some_and(|dot| names.contains(&name[dot..]))
        || !from.outline.is_complete() && from.document.text.contains(name)
}

/// A dialog is not there until the user opens it.
fn includes(from: &File, to: &File) -> bool {
    names(from, to) && (!shows(from, to, Usage::Modal) || shows(from, to, Usage::Component))
}

fn shows(from: &File, to: &File, usage: Usage) -> bool {
    let mut references = from.outline.refers.all.iter();
    references.any(|it| it.usage == usage && it.url.contains(&to.inner))
}
