//! Finds what a mistyped name was meant to be.

use a0kit_text::nearest;

/// A next step: the nearest known name, or else `otherwise`.
pub(crate) fn did_you_mean<'a>(
    typed: &str,
    known: impl IntoIterator<Item = &'a str>,
    otherwise: &str,
) -> String {
    nearest(typed, known).map_or_else(|| otherwise.into(), |name| format!("did you mean `{name}`?"))
}
