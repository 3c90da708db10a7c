//! Names of stores, directives and APIs.

use super::names::{Impurity, in_name, is_among, is_file_ending, name_at};

/// None of these is an everyday word. The last few are A0's.
const APIS: &str = "querySelector querySelectorAll getElementById getElementsByClassName getByRole \
    getByTestId getByText getComputedStyle addEventListener dispatchEvent classList innerHTML \
    outerHTML textContent innerText localStorage sessionStorage globalThis addInitScript showModal \
    MutationObserver data-testid callJsonApi fetchApi createStore getContext setContext newContext \
    openModal chat_create";
const DIRECTIVES: &str = "x-data x-init x-show x-if x-for x-text x-html x-model x-bind x-on x-ref \
    x-effect x-cloak x-component x-extension";
const MAGICS: &str = "store refs dispatch el";
/// Everyday words, which are an API only with a member after them.
const OBJECTS: &str = "window document navigator console page Alpine";
const EXISTENCE_CHECKS: [&str; 2] = ["is a function", "typeof "];

/// The first such name in `text`, or one of `extra`.
pub(super) fn find(text: &str, extra: &[String]) -> Option<Impurity> {
    let starts =
        text.char_indices().filter(|&(at, c)| in_name(c) && !text[..at].ends_with(in_name));
    let named = starts.into_iter().find_map(|(at, _)| internal_at(text, at));
    let phrase = |phrase: &str, what| {
        let is_whole = |at: usize| {
            !text[..at].ends_with(in_name)
                && (phrase.ends_with(' ') || !text[at + phrase.len()..].starts_with(in_name))
        };
        let at = text.match_indices(phrase).map(|(at, _)| at).find(|&at| is_whole(at))?;
        Some((at..at + phrase.trim_end().len(), what))
    };
    named
        .or_else(|| {
            EXISTENCE_CHECKS.iter().find_map(|check| phrase(check, "a check of the code's shape"))
        })
        .or_else(|| {
            extra
                .iter()
                .filter(|word| !word.is_empty())
                .find_map(|word| phrase(word, "an internal name"))
        })
}

fn internal_at(text: &str, at: usize) -> Option<Impurity> {
    let word = name_at(&text[at..]);
    let end = at + word.len();
    let member = text[end..].strip_prefix('.').map_or("", name_at);
    if text[..at].ends_with('$') && is_among(word, MAGICS) {
        Some((at - 1..end, "part of the web UI's state"))
    } else if is_among(word, DIRECTIVES) {
        Some((at..end, "a directive of the web UI"))
    } else if is_among(word, APIS) {
        Some((at..end, "an internal API"))
    } else if is_among(word, OBJECTS) && is_member(member) {
        Some((at..end + 1 + member.len(), "an internal API"))
    } else {
        None
    }
}

/// `document.pdf` is a file, and `window.Then` lacks a space.
fn is_member(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase() || c == '_') && !is_file_ending(name)
}
