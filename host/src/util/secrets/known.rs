//! The values that this process has learnt to be secret.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use aho_corasick::AhoCorasick;

use super::encodings;
use super::names::is_among;
use crate::util::mutex::lock;

/// A shorter value counts only as a whole word. Of a longer one, this much is found even when a
/// rule has cut off the rest.
const HEAD_BYTES: usize = 8;

/// Masking these in every sentence would garble it, and thereby give them away.
const ORDINARY_WORDS: &str = "a0kit admin agent build case changeme check config default demo \
    dummy error example fail failed fake file hook install local localhost name pass password \
    placeholder plugin plugins postgres python root sample secret settings skipped test testing \
    tests text token user value warn warning";

static KNOWN: Mutex<Known> = Mutex::new(Known { values: BTreeSet::new(), finder: None });

struct Known {
    values: BTreeSet<String>,
    /// Built when it is first needed after a change.
    finder: Option<Arc<Finder>>,
}

/// Each line counts by itself, because an excerpt shows one line.
pub(crate) fn add(secret: &str) {
    for line in secret.lines().map(str::trim) {
        let is_small_number = line.len() < 6 && line.parse::<f64>().is_ok();
        if line.len() < 4 || is_small_number || is_among(line, ORDINARY_WORDS) {
            add_quoted(line);
        } else if !line.starts_with("-----") {
            insert(line.into());
        }
    }
}

/// For a word that is a secret only where it is shown as a value.
pub(crate) fn add_quoted(word: &str) {
    if word.contains(char::is_alphanumeric) {
        insert(format!("\"{word}\""));
        insert(format!("'{word}'"));
    }
}

fn insert(value: String) {
    let mut known = lock(&KNOWN);
    if known.values.insert(value) {
        known.finder = None;
    }
}

/// Those that are too long to be part of an ordinary word.
pub(crate) fn values() -> Vec<String> {
    lock(&KNOWN).values.iter().filter(|value| value.len() >= 6).cloned().collect()
}

/// Where they stand in `text`, in any encoding. The ranges may overlap.
pub(super) fn find(text: &[u8]) -> Vec<Range<usize>> {
    let finder = {
        let Known { values, finder } = &mut *lock(&KNOWN);
        finder.get_or_insert_with(|| Arc::new(Finder::new(values))).clone()
    };
    finder.find(text)
}

struct Finder {
    spellings: Vec<Vec<u8>>,
    /// None if they are too many to search for, and then everything counts as a secret.
    heads: Option<AhoCorasick>,
}

impl Finder {
    fn new(values: &BTreeSet<String>) -> Self {
        let spellings: BTreeSet<_> = values.iter().flat_map(|it| encodings::of(it)).collect();
        let spellings: Vec<_> = spellings.into_iter().map(String::into_bytes).collect();
        let heads = AhoCorasick::new(spellings.iter().map(|it| &it[..it.len().min(HEAD_BYTES)]));
        Self { heads: heads.ok(), spellings }
    }

    fn find(&self, text: &[u8]) -> Vec<Range<usize>> {
        let Some(heads) = &self.heads else { return std::iter::once(0..text.len()).collect() };
        let found = heads.find_overlapping_iter(text).filter_map(|head| {
            let (spelling, start) = (&self.spellings[head.pattern()], head.start());
            let length = text[start..].iter().zip(spelling).take_while(|(a, b)| a == b).count();
            let (before, after) = (&text[..start], &text[start + length..]);
            let counts = if length < spelling.len() {
                ["…", "..."].iter().any(|ellipsis| after.starts_with(ellipsis.as_bytes()))
            } else {
                let mut neighbours = before.last().into_iter().chain(after.first());
                length >= HEAD_BYTES || !neighbours.any(u8::is_ascii_alphanumeric)
            };
            counts.then_some(start..start + length)
        });
        found.collect()
    }
}
