//! `prompt/unknown-tool`

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use a0kit_text::{is_typo, nearest};
use python::{FxHashSet, is_identifier};
use syntax::mentions;

use crate::plugin::{Description, Plugin, Prompts, Role, Word};
use crate::releases::names_on_target;
use crate::rules::TOOL;

const PROMPT: &str = "prompts/agent.system.tool.greet.md";

pub const RULE: Rule = Rule {
    id: "prompt/unknown-tool",
    summary: "A tool's prompt tells the model another name than the tool has",
    explanation: "\
A tool is named after its file in `tools/`, and the model calls it by the name in its prompt. If \
the two differ, A0 answers that the tool does not exist, or runs another one. Correct `tool_name` \
in the examples, or rename the file. In a prompt without examples, the first heading counts.

`check --fix` corrects an evident typo.",
    bad: &[TOOL, (PROMPT, "{\"tool_name\": \"say_hello\", \"tool_args\": {}}\n")],
    good: &[TOOL, (PROMPT, "{\"tool_name\": \"greet\", \"tool_args\": {}}\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let (plugin, descriptions) = (Plugin::load(repo)?, Prompts::new(repo).descriptions()?);
    if descriptions.all.is_empty() || plugin.supplies_tools() {
        return Ok(());
    }
    let tools = plugin.files.iter().filter(|file| Role::of(&file.inner) == Some(Role::Tool));
    let own: Vec<_> = tools.filter(|it| !it.is_shared_base()).map(|file| file.stem()).collect();
    let in_a0 = names_on_target(repo.a0(), "tool", "");
    let all_names: Vec<_> = descriptions.all.iter().map(shown).collect();
    let all_shown: FxHashSet<_> = all_names.iter().flatten().map(|it| it.text.as_str()).collect();
    let unshown: Vec<_> = own.iter().copied().filter(|it| !all_shown.contains(it)).collect();
    let own_names: FxHashSet<_> = own.iter().copied().collect();
    for (prompt, names) in descriptions.all.iter().zip(&all_names) {
        let is_own = |name: &str| own_names.contains(name);
        let is_known = |name: &str| is_own(name) || in_a0.iter().any(|it| it == name);
        let finding = match names.iter().find(|it| !is_known(&it.text)) {
            Some(name) => {
                let typo = own.iter().copied().find(|it| is_typo(&name.text, it));
                let is_only_name =
                    !unshown.is_empty() && !names.iter().any(|it| is_known(&it.text));
                let meant = unshown.iter().copied().find(|it| *it == prompt.subject);
                let meant = typo.or(meant).or_else(|| nearest(&name.text, own.iter().copied()));
                let finding = unknown(prompt, name, meant);
                match typo {
                    Some(typo) => (names.iter().filter(|it| it.text == name.text))
                        .fold(finding, |all, it| all.edit(&prompt.path, it.span.clone(), typo)),
                    None if is_only_name && plugin.depends_on.is_empty() => finding,
                    None => finding.lower("an MCP server or another plugin may supply it"),
                }
            }
            None => match names.first() {
                Some(name) if is_own(&name.text) && unshown.contains(&prompt.subject.as_str()) => {
                    of_another(prompt, name)
                }
                _ => continue,
            },
        };
        repo.report(finding);
    }
    Ok(())
}

/// The names that a prompt gives for tools. MCP tools have a dot, and placeholders are no names.
fn shown(prompt: &Description) -> Vec<Word> {
    let names = prompt.examples.iter().map(|example| example.tool.clone());
    let names = names.chain(prompt.examples.is_empty().then(|| heading(prompt)).flatten());
    names.filter(|it| is_identifier(&it.text.replace('-', "_")) && it.text != "tool_name").collect()
}

/// A first line such as `### greet`, unless the text goes on to name the tool of its file.
fn heading(prompt: &Description) -> Option<Word> {
    let line = prompt.text.lines().next().filter(|line| line.starts_with('#'))?;
    let rest = line.trim_start_matches(['#', ' ', '`']);
    let (name, start) = (rest.trim_end_matches([' ', ':', '`']), line.len() - rest.len());
    let is_name = !name.contains(char::is_uppercase)
        && (name == prompt.subject || !mentions(&prompt.text, &prompt.subject));
    is_name.then(|| Word { text: name.to_owned(), span: start..start + name.len() })
}

fn unknown(prompt: &Description, name: &Word, meant: Option<&str>) -> Finding {
    let Word { text, span } = name;
    let help = match meant {
        Some(tool) => format!("did you mean `{tool}`?"),
        None => format!("add `tools/{text}.py`, or use the name of a file there"),
    };
    Finding::new(format!("the model is told to call `{text}`, but there is no such tool"))
        .span(&prompt.path, span.clone())
        .help(help)
}

fn of_another(prompt: &Description, name: &Word) -> Finding {
    let (subject, other) = (&prompt.subject, &name.text);
    let finding =
        Finding::new(format!("the prompt of `{subject}` tells the model to call `{other}`"))
            .span(&prompt.path, name.span.clone())
            .help(format!("write `{subject}`"));
    match prompt.examples.iter().all(|it| it.tool.text == *other) {
        true => finding,
        false => finding.lower("it may only show the tools that go with it"),
    }
}
