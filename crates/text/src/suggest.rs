//! "Did you mean …?"

/// The candidate that `word` most likely misspells. Letter case and `-` for `_` cost nothing.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let fold = |name: &str| name.to_lowercase().replace('-', "_");
    let word = fold(word);
    let length = word.chars().count();
    let tolerance = (length / 3).max(1);
    candidates
        .into_iter()
        // The distance is slow to work out, and never less than this.
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= tolerance)
        .map(|candidate| (strsim::osa_distance(&word, &fold(candidate)), candidate))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn suggests_only_what_is_close() {
        let names = ["install", "uninstall", "agent_init"];
        assert_eq!(nearest("instal", names), Some("install"));
        assert_eq!(nearest("Agent-Init", names), Some("agent_init"));
        assert_eq!(nearest("teardown", names), None);
    }
}
