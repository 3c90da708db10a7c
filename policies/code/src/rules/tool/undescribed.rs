//! `tool/undescribed`

use std::cell::LazyCell;

use a0_files::loaded::in_profile;
use a0kit_sdk::{Finding, Outcome, Repo, Rule, skip};
use python::FxHashSet;
use syntax::{mentions, paths};

use crate::plugin::{Execution, File, Plugin, Prompts, Role};
use crate::releases;

const TOOL: (&str, &str) =
    ("tools/greet.py", "from helpers.tool import Tool\n\nclass Greet(Tool): ...\n");

pub const RULE: Rule = Rule {
    id: "tool/undescribed",
    summary: "The target A0 never tells the model about a tool",
    explanation: "\
A0 builds the model's list of tools from prompt files, not from `tools/`. A tool that no prompt \
names is never called. Describe it in `prompts/agent.system.tool.<tool>.md`.

It is also enough that another prompt which A0 or the plugin reads names the tool, or a skill, or \
the text of an extension. A tool that replaces one of A0's has that one's description.

It is an error if a prompt for the tool has a name that A0 does not read, or if none of the plugin's \
tools is described.",
    bad: &[TOOL, ("prompts/greet.md", "### greet\nSays hello.\n")],
    good: &[TOOL, ("prompts/agent.system.tool.greet.md", "### greet\nSays hello.\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let (plugin, a0) = (Plugin::load(repo)?, repo.a0());
    let prompts = Prompts::new(repo);
    let tools: Vec<_> = plugin.files.iter().filter(|file| is_tool(repo, &plugin, file)).collect();
    let texts =
        repo.shipped()?.filter(|(inner, _)| !tools.is_empty() && may_be_shown_to_the_model(inner));
    let (read, unread): (Vec<_>, Vec<_>) =
        texts.partition(|(it, _)| is_read(&plugin, &prompts, it));
    let read_names: FxHashSet<_> = read.iter().map(|(inner, _)| paths::file_name(inner)).collect();
    let read_texts = LazyCell::new(|| -> Vec<_> {
        read.iter().filter_map(|(_, entry)| repo.text_lossy(&entry.path).ok()).collect()
    });
    let mut findings = Vec::new();
    for tool in &tools {
        let name = tool.stem();
        let Some(wanted) = prompts.name_for(name) else {
            return skip("it is not known how this A0 describes tools");
        };
        if read_names.contains(wanted.as_str())
            || a0.lookup("tool", name).iter().any(|fact| fact.on_target)
            || is_named_by_extension(&plugin, name)
            || read_texts.iter().any(|text| mentions(text, name))
        {
            continue;
        }
        let target = releases::target(a0);
        let finding =
            Finding::new(format!("{target} never tells the model about the tool `{name}`"));
        let is_only_pair = tools.len() == 1 && unread.len() == 1;
        let meant =
            unread.iter().find(|(it, _)| is_only_pair || mentions(paths::file_name(it), name));
        let finding = match meant {
            Some((_, prompt)) => finding
                .at(&prompt.path, 1, 1)
                .help(format!("nothing reads this file: move its text to `prompts/{wanted}`")),
            None => finding.at(&tool.path, 1, 1).help(format!("describe it in `prompts/{wanted}`")),
        };
        findings.push((finding, meant.is_some(), may_describe(&plugin, name)));
    }
    let describes_others = findings.len() < tools.len();
    for (finding, has_prompt, is_doubtful) in findings {
        repo.report(match () {
            _ if is_doubtful => finding.lower("the plugin's code may describe or call it"),
            _ if describes_others && !has_prompt => finding.lower("it may be hidden on purpose"),
            _ => releases::lower_if_facts_are_inexact(a0, finding),
        });
    }
    Ok(())
}

fn is_tool(repo: &Repo, plugin: &Plugin, file: &File) -> bool {
    Role::of(&file.inner) == Some(Role::Tool)
        && !file.is_shared_base()
        && !plugin.subclasses(repo.a0(), file, Role::Tool.base()).is_empty()
}

/// Whether the running code may find prompts or tools by a name that it computes.
fn may_describe(plugin: &Plugin, tool: &str) -> bool {
    strings(plugin, |file| {
        file.execution <= Execution::Started && Role::of(&file.inner) != Some(Role::Tool)
    })
    .any(|text| {
        text.split('/').any(|it| matches!(it, "prompts" | "tools" | ".md" | "*.md"))
            || mentions(text, tool)
    })
}

fn may_be_shown_to_the_model(inner: &str) -> bool {
    let mut folders = paths::parent(inner).split('/');
    inner.ends_with(".md") && folders.any(|folder| matches!(folder, "prompts" | "skills"))
}

fn is_read(plugin: &Plugin, prompts: &Prompts, inner: &str) -> bool {
    let name = paths::file_name(inner);
    inner.split('/').any(|folder| folder == "skills")
        || in_profile(inner).is_some()
        || prompts.is_read(inner)
        || strings(plugin, |file| file.execution == Execution::Loaded)
            .any(|text| text.ends_with(name))
}

/// An extension may write the description into the system prompt itself.
fn is_named_by_extension(plugin: &Plugin, tool: &str) -> bool {
    let writes_prompts =
        |file: &File| file.execution == Execution::Loaded && file.inner.contains("prompt");
    strings(plugin, writes_prompts).any(|text| text.contains(' ') && mentions(text, tool))
}

fn strings(plugin: &Plugin, of: impl Fn(&File) -> bool) -> impl Iterator<Item = &str> {
    let modules = plugin.parsed().filter(move |(file, _)| of(file));
    modules.flat_map(|(_, module)| &module.strings).map(|(text, _)| *text)
}
