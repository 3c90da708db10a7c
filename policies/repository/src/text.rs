//! Small helpers for reading prose and writing messages.

/// Names for a message: "`a`, `b` and `c`".
pub fn listed(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 16;
    let mut names: Vec<_> = names.iter().map(|name| format!("`{}`", name.as_ref())).collect();
    if names.len() > SHOWN {
        let more = names.drain(SHOWN..).count();
        names.push(format!("{more} more"));
    }
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// The words of `text` in lower case with single spaces, so that only wording is compared.
pub fn wording(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Whether `name` stands in `text`, and not as a part of a longer name.
pub fn mentions(text: &str, name: &str) -> bool {
    let in_name = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(name).any(|(at, _)| {
        !text[..at].ends_with(in_name) && !text[at + name.len()..].starts_with(in_name)
    })
}
