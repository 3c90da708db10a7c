//! The lines by which a text file differs.

use std::collections::BTreeMap;

use a0kit_sdk::live::snapshots::FileChange;

/// The lines that one text has and the other lacks, whatever their order.
pub struct Lines {
    /// Each starts with `+ ` or `- `. Empty for a file that may hold the user's values.
    pub shown: Vec<String>,
    /// The number of the first line that was added.
    pub first: Option<u32>,
}

impl Lines {
    /// None unless both texts are at hand.
    pub fn of(file: &FileChange) -> Option<Self> {
        let (before, after) = (file.before.as_deref()?, file.after.as_deref()?);
        let added = extra_lines(after, before).map(|(_, line)| ('+', line));
        let lost = extra_lines(before, after).map(|(_, line)| ('-', line));
        let lines = added.chain(lost).filter(|_| is_source(&file.path));
        let shown = lines.map(|(sign, line)| format!("{sign} {}", masked(line)).trim_end().into());
        let first = extra_lines(after, before).next().map(|(number, _)| number);
        Some(Self { shown: shown.collect(), first })
    }
}

/// The lines of `text` beyond those of `other`, with their numbers.
pub fn extra_lines<'a>(text: &'a str, other: &'a str) -> impl Iterator<Item = (u32, &'a str)> {
    let mut spare = BTreeMap::<_, usize>::new();
    other.lines().for_each(|line| *spare.entry(line).or_default() += 1);
    (1..).zip(text.lines()).filter(move |(_, line)| match spare.get_mut(line) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => true,
    })
}

/// Whether it is a part of A0's program, and not of its data or configuration.
fn is_source(path: &str) -> bool {
    let is_data = ["/a0/usr/", "/a0/tmp/"].iter().any(|folder| path.starts_with(folder));
    let is_code = [".css", ".gitignore", ".html", ".js", ".md", ".py"];
    path.starts_with("/a0/") && !is_data && is_code.iter().any(|end| path.ends_with(end))
}

/// Leaves out a value whose name says that it is secret.
fn masked(line: &str) -> String {
    let Some((name, _)) = line.split_once(['=', ':']) else { return line.into() };
    let lower = name.to_ascii_lowercase();
    match ["key", "pass", "secret", "token"].iter().any(|word| lower.contains(word)) {
        true => format!("{}…", &line[..=name.len()]),
        false => line.into(),
    }
}
