use a0kit_sdk::{Outcome, Repo, Rule};

use super::FEATURE;
use crate::features::{self, Block, FeatureFile, is_skip};

pub const RULE: Rule = Rule {
    id: "bdd/untracked-skip",
    summary: "`@skip` or `@fixme` has no comment beside it with a reason and a reference",
    explanation: "\
A skipped scenario is a behaviour that nobody checks, and without a record it stays so. Say why in \
a comment, and where it is tracked: a URL, `#12`, `issue 12`, `repo#topic` or a ticket such as \
`APP-12`. A behaviour's id is no such reference.

The comment may stand above the tag, after it on its line, or inside what is skipped. The rule \
holds for tags on a feature, a rule, a scenario and examples.",
    levels: super::RECOMMENDED,
    enforces: &["REQ-SBE-004", "DEC-066"],
    bad: &[(FEATURE, "Feature: Sharing\n  @skip  # later\n  Scenario: A link is copied\n")],
    good: &[(
        FEATURE,
        "Feature: Sharing\n  @skip  # CI has no clipboard, issue 12\n  Scenario: A link is copied\n",
    )],
    check,
    ..Rule::STATIC
};

/// Words that say a number after them is a reference.
const TRACKERS: [&str; 5] = ["issue", "ticket", "bug", "pr", "task"];
/// Words that give no reason.
const FILLERS: [&str; 12] = [
    "see", "ref", "refs", "todo", "later", "skip", "skipped", "fixme", "tracked", "for", "now",
    "reason",
];

fn check(repo: &Repo) -> Outcome {
    for file in &features::any(repo)?.files {
        for block in file.blocks() {
            let Some(tag) = block.tags.iter().find(|tag| is_skip(tag)) else { continue };
            if let Some(lack) = what_is_missing(&remarks(file, &block)) {
                let message =
                    format!("`{}` has no {lack} beside it, so the gap will be forgotten", tag.text);
                let help = "add a comment such as `# CI has no clipboard, issue 12`";
                repo.report(file.finding(tag, message).help(help));
            }
        }
    }
    Ok(())
}

/// The block's comments, those right under its header, and a remark at the end of its title.
fn remarks(file: &FeatureFile, block: &Block) -> String {
    let title = block.header.text.split_once(" #").map(|(_, remark)| format!("#{remark}"));
    let mut remarks = title.unwrap_or_default();
    let first = file.comments.partition_point(|comment| comment.span.start < block.span.start);
    let mut adjoining = block.header.line + 1;
    for comment in &file.comments[first..] {
        if comment.line == adjoining {
            adjoining += 1;
        } else if comment.span.start >= block.span.end {
            break;
        }
        remarks.extend([" ", &comment.text]);
    }
    remarks
}

fn what_is_missing(remarks: &str) -> Option<&'static str> {
    let words = remarks.split(|c: char| c.is_whitespace() || ",;()[]".contains(c));
    let words: Vec<_> = words
        .map(|word| word.trim_end_matches(['.', ':']))
        .filter(|word| !word.is_empty())
        .collect();
    let is_tracker = |word: &str| TRACKERS.contains(&&*word.to_lowercase());
    let is_numbered = words.windows(2).any(|pair| is_tracker(pair[0]) && is_number(pair[1]));
    let gives_reason = words.iter().filter(|word| !is_reference(word)).any(|word| {
        let word = word.trim_start_matches('#').to_lowercase();
        word.len() > 2
            && !word.contains(|c: char| c.is_ascii_digit())
            && !FILLERS.contains(&&*word)
            && !is_tracker(&word)
    });
    match (gives_reason, is_numbered || words.iter().any(|word| is_reference(word))) {
        (true, true) => None,
        (true, false) => Some("reference to an issue"),
        (false, true) => Some("reason"),
        (false, false) => Some("reason and no reference"),
    }
}

fn is_number(word: &str) -> bool {
    word.parse::<u64>().is_ok()
}

fn is_reference(word: &str) -> bool {
    let is_issue = word
        .split_once('#')
        .is_some_and(|(project, topic)| is_number(topic) || project.len() > 1 && !topic.is_empty());
    let is_ticket =
        word.trim_start_matches('#').rsplit_once('-').is_some_and(|(project, number)| {
            let is_key =
                project.starts_with(char::is_uppercase) && !project.contains(char::is_lowercase);
            (is_key || TRACKERS.contains(&project)) && project != "BEH" && is_number(number)
        });
    word.contains("://") || word.contains("/issues/") || is_issue || is_ticket
}
