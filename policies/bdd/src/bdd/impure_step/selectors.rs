//! CSS and XPath selectors, told from the channels, colours and files that look like them.

use std::collections::BTreeSet;
use std::ops::Range;

use super::names::{Impurity, in_name, is_among, is_file_ending, name_at};

/// Elements that no prose puts a dot after.
const PLAIN_ELEMENTS: &str =
    "button div h1 h2 h3 iframe img input li nav ol span svg td textarea th tr ul";
/// Elements that are words too.
const WORDY_ELEMENTS: &str =
    "a aside body code dialog footer form header i label main p pre section select table";
const ATTRIBUTES: &str = "class href id name placeholder role src title type value";
const PSEUDO_CLASSES: &str = "first-child has-text last-child nth-child nth-of-type";

const CHANNEL_WORDS: &str = "channel channels discord hashtag hashtags join joined joins mention \
    mentions post posted posts room slack tag tagged tags topic tweet";
const POINTER_WORDS: &str = "click clicked clicks fill fills hover hovers tap taps";
const FILE_WORDS: &str =
    "archive directory document domain dotfile ending extension file files folder format suffix";

const QUOTES: [char; 3] = ['"', '\'', '`'];
/// How far from a sign its selector may extend. It keeps a long line from taking quadratic time.
const MAX_DISTANCE: usize = 128;

/// What the words of a step say about the signs in it, in its table and in its examples.
#[derive(Clone, Copy)]
pub(super) struct Topic {
    is_clicked: bool,
    is_about_channels: bool,
}

impl Topic {
    pub fn of(step: &str) -> Self {
        let step = step.to_lowercase();
        let words: BTreeSet<_> = step.split(|c: char| !c.is_alphabetic()).collect();
        let says = |known: &str| known.split(' ').any(|word| words.contains(word));
        let is_clicked = says(POINTER_WORDS);
        Self { is_clicked, is_about_channels: says(CHANNEL_WORDS) && !is_clicked }
    }
}

/// The first selector in `text`.
pub(super) fn find(text: &str, Topic { is_clicked, is_about_channels }: Topic) -> Option<Impurity> {
    text.match_indices(['#', '.', '[', '/', ':']).find_map(|(at, sign)| {
        let before = &text[text.floor_char_boundary(at.saturating_sub(MAX_DISTANCE))..at];
        let after = &text[at + 1..text.floor_char_boundary(at + MAX_DISTANCE)];
        let (element, name) = (&before[before.trim_end_matches(in_name).len()..], name_at(after));
        let place = Place {
            before: &before[..before.len() - element.len()],
            element,
            name,
            after: &after[name.len()..],
        };
        let is_selector = match sign {
            "/" => place.is_xpath(),
            _ if !place.has_name() => false,
            "#" => place.is_id() && !(element.is_empty() && is_about_channels),
            "." => place.is_class(is_clicked),
            "[" => place.is_attribute(),
            _ => is_among(name, PSEUDO_CLASSES),
        };
        let what = if sign == "/" { "an XPath selector" } else { "a CSS selector" };
        is_selector.then(|| (word_around(text, at), what))
    })
}

/// The text around one sign: `before`, `element`, the sign, `name`, `after`.
struct Place<'a> {
    before: &'a str,
    element: &'a str,
    name: &'a str,
    after: &'a str,
}

impl Place<'_> {
    fn has_element(&self) -> bool {
        is_among(self.element, PLAIN_ELEMENTS) || is_among(self.element, WORDY_ELEMENTS)
    }

    fn has_name(&self) -> bool {
        self.name.len() > 1 && self.name.starts_with(|c: char| c.is_ascii_alphabetic())
    }

    /// Whether a selector can start here, and not a part of a path, an address or an ellipsis.
    fn starts_word(&self) -> bool {
        !self.before.ends_with(['/', '\\', '.', '*', '@', '&', '~', '>'])
            || self.before.ends_with(" >")
    }

    fn is_id(&self) -> bool {
        let is_colour = matches!(self.name.len(), 3 | 4 | 6 | 8)
            && self.name.chars().all(|c| c.is_ascii_hexdigit())
            && (self.name.len() > 4 || !is_among(self.name, "add ace bad cab fab face fade feed"));
        let is_anchor = self.before.ends_with("](");
        (self.element.is_empty() || self.has_element())
            && self.starts_word()
            && !is_colour
            && !is_anchor
    }

    fn is_class(&self, is_clicked: bool) -> bool {
        // A short word after a dot is more often a kind of file that the list lacks.
        let is_likely = self.name.len() > 4 || self.name.contains(['-', '_']) || is_clicked;
        let is_placed = match self.element {
            "" => is_likely && !self.before.ends_with([')', ']']),
            element => is_among(element, PLAIN_ELEMENTS) || is_likely && self.has_element(),
        };
        let is_named = self.name.starts_with(char::is_lowercase);
        is_named && is_placed && self.starts_word() && !self.is_file()
    }

    /// Whether it has the form of a file's name, or a word beside it says that it is one.
    fn is_file(&self) -> bool {
        let ending = self.after.strip_prefix('.').map_or("", name_at);
        let previous = self.before.trim_end_matches(QUOTES).split_whitespace().next_back();
        let next = self.after.trim_start_matches(QUOTES).split_whitespace().next();
        is_file_ending(self.name)
            || is_file_ending(ending)
            || self.after.starts_with('/')
            || previous.into_iter().chain(next).any(|word| is_among(name_at(word), FILE_WORDS))
    }

    fn is_attribute(&self) -> bool {
        let Some((test, rest)) = self.after.split_once(']') else { return false };
        let has_value = test.trim_start_matches(['^', '$', '*', '~']).starts_with('=');
        let is_prefixed = self.name.starts_with("data-") || self.name.starts_with("aria-");
        let is_known =
            is_prefixed || has_value && is_among(self.name, ATTRIBUTES) || self.has_element();
        // `[text](target)` is a Markdown link.
        is_known && (has_value || test.is_empty()) && !rest.starts_with('(')
    }

    fn is_xpath(&self) -> bool {
        let Some(step) = self
            .after
            .strip_prefix('/')
            .filter(|_| self.element.is_empty() && self.name.is_empty())
        else {
            return false;
        };
        let element = name_at(step);
        step.starts_with("*[")
            || !element.is_empty() && step[element.len()..].starts_with('[')
            || is_among(element, PLAIN_ELEMENTS)
    }
}

/// The word at `at`, without the quotes around it.
fn word_around(text: &str, at: usize) -> Range<usize> {
    let start =
        text[..at].trim_end_matches(|c: char| !c.is_whitespace() && !QUOTES.contains(&c)).len();
    let word = text[start..].split_whitespace().next().unwrap_or_default();
    start..start + word.trim_end_matches(',').trim_end_matches(QUOTES).len()
}
