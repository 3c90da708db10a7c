//! The lines by which a text file differs.

use std::collections::BTreeMap;

use a0_files::written::DOTENV;
use a0kit_sdk::live::snapshots::FileChange;

use super::expected;

/// The lines that one text has and the other lacks, whatever their order.
pub struct Lines {
    /// Each starts with `+ ` or `- `. Values that may be secret are left out.
    pub shown: Vec<String>,
    /// The number of the first line that was added.
    pub first: Option<u32>,
}

impl Lines {
    /// None unless both texts are at hand.
    pub fn of(file: &FileChange) -> Option<Self> {
        let (before, after) = (file.before.as_deref()?, file.after.as_deref()?);
        let show = |sign, (number, line)| Some((number, format!("{sign} {}", shown(file, line)?)));
        let added: Vec<_> = extra_lines(after, before).filter_map(|it| show('+', it)).collect();
        let first = added.first().map(|&(number, _)| number);
        let lost = extra_lines(before, after).filter_map(|it| show('-', it));
        let shown = added.into_iter().chain(lost).map(|(_, line)| line.trim_end().into());
        Some(Self { shown: shown.collect(), first })
    }
}

/// Whether only A0's own variables changed in its `.env`.
pub fn has_only_a0s_changes(file: &FileChange) -> bool {
    file.path == DOTENV && Lines::of(file).is_some_and(|lines| lines.shown.is_empty())
}

/// The lines of `text` beyond those of `other`, with their numbers.
fn extra_lines<'a>(text: &'a str, other: &'a str) -> impl Iterator<Item = (u32, &'a str)> {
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

/// None for a line that A0 writes itself; saving its settings adds an empty one for each API key.
fn shown(file: &FileChange, line: &str) -> Option<String> {
    let holds_secrets = file.path.ends_with(".env") || file.path.starts_with("/etc/shadow");
    let (name, value) = line.split_once(['=', ':']).unwrap_or((line, ""));
    let is_a0s = line.is_empty()
        || expected::VARIABLES.contains(&name)
        || (name.starts_with("API_KEY_") && value.is_empty());
    if file.path == DOTENV && is_a0s {
        return None;
    }
    let hides = !value.is_empty() && (holds_secrets || is_secret_name(name));
    Some(if hides { format!("{}…", &line[..=name.len()]) } else { line.into() })
}

pub fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["key", "password", "secret", "token"].iter().any(|word| name.contains(word))
}
