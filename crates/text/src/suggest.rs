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

/// Whether `name` is so close to `known` that nobody would give the two to different things.
///
/// It may have other punctuation, its words in another order, or a wrong letter or two. A word's
/// first letter and a digit are no typo, as `get` and `set` or `v1` and `v2` show.
pub fn is_typo(name: &str, known: &str) -> bool {
    let words = |name: &str| -> Vec<_> {
        let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.map(str::to_lowercase).collect()
    };
    let (mut name, mut known) = (words(name), words(known));
    let outline = |words: &[String]| -> String {
        let letters = words.iter().flat_map(|word| word.char_indices());
        letters.filter(|&(at, c)| at == 0 || c.is_numeric()).map(|(_, c)| c).collect()
    };
    let (left, right) = (name.concat(), known.concat());
    let tolerance = match right.len() {
        ..4 => 0,
        4..12 => 1,
        _ => 2,
    };
    let is_close = left == right
        || outline(&name) == outline(&known) && strsim::osa_distance(&left, &right) <= tolerance;
    name.sort();
    known.sort();
    is_close || name == known
}

#[cfg(test)]
mod tests {
    use super::{is_typo, nearest};

    #[test]
    fn a_typo_is_no_new_name() {
        for name in ["system_promt", "SystemPrompt", "system-prompts", "prompt_system"] {
            assert!(is_typo(name, "system_prompt"), "{name}");
        }
        let distinct = [("set_config", "get_config"), ("run_async", "run_sync"), ("ws2", "ws")];
        for (name, known) in distinct.into_iter().chain([("reinstall", "uninstall")]) {
            assert!(!is_typo(name, known), "{name}");
        }
    }

    #[test]
    fn suggests_only_what_is_close() {
        let names = ["install", "uninstall", "agent_init"];
        assert_eq!(nearest("instal", names), Some("install"));
        assert_eq!(nearest("Agent-Init", names), Some("agent_init"));
        assert_eq!(nearest("teardown", names), None);
    }
}
