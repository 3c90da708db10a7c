//! Finds the definition that a step was meant to match.
//!
//! Steps share many words, so two that differ in a few letters may still mean opposite things. A
//! pattern is suggested only if the step has its words, but for slips that change no meaning.

use a0kit_text::nearest;

const MOST_SLIPS: usize = 2;

/// A step may have these where its pattern has not, and the other way round.
const FILLERS: [&str; 10] = ["a", "an", "the", "my", "should", "can", "on", "to", "in", "into"];

/// `step` has its values replaced by parameters.
pub fn closest<'a>(step: &str, patterns: &'a [String]) -> Option<&'a str> {
    let step = words(step);
    let slips = |pattern: &str| {
        [true, false].into_iter().filter_map(|all| slips(&step, &words(&spelt(pattern, all)))).min()
    };
    let close = patterns.iter().filter_map(|pattern| Some((slips(pattern)?, pattern.as_str())));
    close.min_by_key(|&(slips, _)| slips).map(|(_, pattern)| pattern)
}

/// The pattern with all of its optional text, or with none.
fn spelt(pattern: &str, with_optional: bool) -> String {
    let parts = pattern.trim_matches(['/', '^', '$']).split(['(', ')']).enumerate();
    parts.filter(|(index, _)| with_optional || index % 2 == 0).map(|(_, part)| part).collect()
}

fn words(text: &str) -> Vec<String> {
    let words = text.split_whitespace().map(|it| it.trim_end_matches(['.', '!']).to_lowercase());
    words.filter(|word| !word.split('/').all(|it| FILLERS.contains(&it))).collect()
}

/// None if they are too many, or if a word is another word.
fn slips(step: &[String], pattern: &[String]) -> Option<usize> {
    let slip = |(word, known): (&String, &String)| {
        let mut choices = known.split('/').filter(|it| it.chars().next() == word.chars().next());
        match word {
            _ if choices.clone().any(|it| it == word) => Some(0),
            // A value of another type, or one without its quotes.
            _ if known.starts_with('{') => Some(if word.starts_with('{') { 1 } else { 2 }),
            _ => nearest(word, &mut choices).map(|_| 1),
        }
    };
    let slips = step.iter().zip(pattern).map(slip).sum::<Option<usize>>()?;
    (step.len() == pattern.len() && slips <= MOST_SLIPS).then_some(slips)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_slip_gets_a_suggestion() {
        let patterns = [
            "I press the {string} button",
            "I see {string}",
            "I see a/an/the {string} button",
            "I open the plugin list",
            "I enable the plugin",
            "the plugin is listed( as installed)",
            "the reply contains {string}",
            "^I wait for the sidebar$",
        ];
        let patterns = patterns.map(String::from);
        for (step, meant) in [
            ("I presss the {string} button", Some(0)),
            ("I press {string} Button.", Some(0)),
            ("I should see {string}", Some(1)),
            ("I see Hello", Some(1)),
            ("I se the {string} buton", Some(2)),
            ("the plugin is listed as instaled", Some(5)),
            ("the reply contain {int}", Some(6)),
            ("I wait for the side-bar", Some(7)),
            ("I press the {string} key", None),
            ("I open the plugin store", None),
            ("I delete the plugin", None),
            ("I disable the plugin", None),
            ("the plugin is loaded", None),
            ("the file contains {string}", None),
            ("I feel welcome", None),
        ] {
            assert_eq!(super::closest(step, &patterns), meant.map(|at| &*patterns[at]), "{step}");
        }
    }
}
