//! Finds what a mistyped name was meant to be.

/// Below this similarity a suggestion misleads more than it helps.
const CLOSE_ENOUGH: f64 = 0.6;

/// The known name nearest to `typed`, if any is near.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let similarity = |name: &str| strsim::normalized_damerau_levenshtein(&typed, name);
    let scored = known.into_iter().map(|name| (similarity(name), name));
    let best = scored.max_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|&(score, _)| score >= CLOSE_ENOUGH).map(|(_, name)| name)
}

/// A next step: the nearest known name, or else `otherwise`.
pub fn did_you_mean<'a>(
    typed: &str,
    known: impl IntoIterator<Item = &'a str>,
    otherwise: &str,
) -> String {
    nearest(typed, known).map_or_else(|| otherwise.into(), |name| format!("did you mean `{name}`?"))
}
