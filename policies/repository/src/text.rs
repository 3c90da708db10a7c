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
