use std::collections::BTreeSet;
use std::sync::LazyLock;

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use regex_lite::Regex;

use crate::front_matter::Document;
use crate::plugin::{self, MANIFEST};

pub const RULE: Rule = Rule {
    id: "claude/tool-not-allowed",
    summary: "A command tells the model to call a tool that its `allowed-tools` lacks",
    explanation: "The call then stops at a permission prompt, or is denied where nobody can \
        answer. The rule knows orders such as \"use the Write tool\" and \"call `Grep`\", and shell \
        lines that start with `!`. A command without `allowed-tools` is left alone.",
    bad: &[
        (MANIFEST, "{}"),
        ("commands/a.md", "---\nallowed-tools: Read\n---\nUse the Write tool.\n"),
    ],
    good: &[
        (MANIFEST, "{}"),
        ("commands/a.md", "---\nallowed-tools: Read\n---\nNever use `Write`.\n"),
    ],
    check,
    ..Rule::STATIC
};

const TOOLS: &str = "Agent|AskUserQuestion|Bash|Edit|Glob|Grep|NotebookEdit|Read|Skill|Task|\
    TodoWrite|WebFetch|WebSearch|Write";

static ORDER: LazyLock<Regex> = LazyLock::new(|| {
    let verb = r"\b(?i:use|using|call|calling|invoke|run|with|via)(?: the)? \**";
    // A bare `Read` or `Task` is also an English word.
    let unmistakable = r"AskUserQuestion|NotebookEdit|TodoWrite|WebFetch|WebSearch|mcp__[\w-]+";
    let tool = format!(r"`({TOOLS})[`(]|({TOOLS})\** tool|`?({unmistakable})");
    Regex::new(&format!(r"{verb}(?:{tool})|(?m:^|\s)(!)`")).expect("the pattern is fixed")
});

static NEGATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\b(not|never|cannot|don.t|avoid|without|instead of|rather than)\b[^.;:\n]*$")
        .expect("the pattern is fixed")
});

fn check(repo: &Repo) -> Outcome {
    for plugin in plugin::all(repo)? {
        for path in plugin.documents(repo, "commands") {
            check_command(repo, path, &Document::read(repo, path)?);
        }
    }
    Ok(())
}

fn check_command(repo: &Repo, path: &str, command: &Document) {
    let Some(allowed) = command.list("allowed-tools") else { return };
    let allowed: Vec<_> = allowed.iter().flat_map(|(item, _)| item.split([' ', '('])).collect();
    let (start, mut reported) = (command.body(), BTreeSet::new());
    let body = &command.text[start..];
    for order in ORDER.captures_iter(body) {
        let Some(name) = order.iter().skip(1).flatten().next() else { continue };
        let tool = if name.as_str() == "!" { "Bash" } else { name.as_str() };
        let line = body[..name.start()].rsplit('\n').next().unwrap_or_default();
        let is_order = name.as_str() == "!" || !NEGATION.is_match(line);
        if is_order && !allowed.iter().any(|it| covers(it, tool)) && reported.insert(tool) {
            let finding =
                Finding::new(format!("the command needs `{tool}`, and does not allow it"));
            let span = start + name.start()..start + name.end();
            repo.report(finding.span(path, span).help(format!("add `{tool}` to `allowed-tools`")));
        }
    }
}

fn covers(allowed: &str, tool: &str) -> bool {
    allowed == tool
        || allowed.strip_suffix('*').is_some_and(|prefix| tool.starts_with(prefix))
        // An MCP server stands for all its tools, and `Task` is the old name of `Agent`.
        || tool.strip_prefix(allowed).is_some_and(|rest| rest.starts_with("__"))
        || [allowed, tool].iter().all(|name| ["Task", "Agent"].contains(name))
}
