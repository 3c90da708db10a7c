//! The plugin's tools, each with the calls that a0kit makes.

use a0_files::loaded::{in_profile, is_entry_point};
use a0kit_sdk::A0;
use a0kit_sdk::live::tracer::Frame;
use syntax::paths;

use crate::examples::{self, prose};
use crate::input::Example;
use crate::source::{Source, stem};

/// A call takes A0 up to a second, so the tools of a plugin share this many.
const MAX_CALLS: usize = 100;

pub struct Tool {
    pub name: String,
    /// The agent profile that has it, unless all do.
    pub profile: Option<String>,
    /// None if only a prompt names it.
    pub path: Option<String>,
    /// Its `execute`, or else the example that names it.
    pub at: Frame,
    pub calls: Vec<Example>,
}

struct Prompt<'s> {
    path: &'s str,
    text: &'s str,
    /// What stands for the `*` in `agent.system.tool.*.md`, up to its first dot.
    subject: Option<&'s str>,
    examples: Vec<(u32, Example)>,
}

pub fn of(source: &Source, a0: A0) -> Vec<Tool> {
    let files = source.python().map(|(path, _)| path);
    let files: Vec<_> = files.filter(|path| is_entry_point(path) && is_in("tools", path)).collect();
    let names: Vec<_> = files.iter().map(|path| stem(path)).collect();
    let prompts: Vec<_> = source.files().filter_map(|file| Prompt::new(file, &names)).collect();

    let written = files.iter().filter_map(|path| Tool::in_file(source, path, &prompts));
    let missing = prompts.iter().filter_map(|prompt| Tool::only_in(prompt, source, &names));
    let missing = missing.filter(|tool| a0.lookup("tool", &tool.name).is_empty());
    let mut tools: Vec<_> = written.chain(missing).collect();

    let count = |most: usize| tools.iter().map(|tool| tool.calls.len().min(most)).sum::<usize>();
    let share = (1..=MAX_CALLS).rev().find(|&most| count(most) <= MAX_CALLS).unwrap_or(1);
    tools.iter_mut().for_each(|tool| tool.calls.truncate(share));
    tools
}

impl Tool {
    /// None for a file that only helps the tools beside it, and for one that a0kit must not call.
    fn in_file(source: &Source, path: &str, prompts: &[Prompt]) -> Option<Self> {
        let (name, profile) = (stem(path), profile(path));
        let prompts =
            || prompts.iter().filter(|it| [None, profile].contains(&self::profile(it.path)));
        let own_prompts = || prompts().filter(|prompt| prompt.subject == Some(name));

        let shown = prompts().flat_map(|prompt| &prompt.examples).map(|(_, example)| example);
        let mut calls: Vec<Example> = Vec::new();
        for example in shown.filter(|example| example.tool() == name) {
            if !calls.iter().any(|it| it.name == example.name && it.arguments == example.arguments)
            {
                calls.push(example.clone());
            }
        }
        for method in prompts().flat_map(|prompt| prose::methods(prompt.text, name)) {
            if !calls.iter().any(|it| it.name == method.name) {
                calls.push(method);
            }
        }
        if calls.is_empty() {
            calls.extend(own_prompts().flat_map(|prompt| prose::actions(prompt.text, name)));
        }
        let looks_like_tool = source.text(path).contains("helpers.tool")
            && source.text(path).contains("class ")
            && !name.starts_with('_')
            && !source.is_imported(path);
        if calls.is_empty() && (looks_like_tool || own_prompts().next().is_some()) {
            calls.push(Example::without_arguments(name));
        }
        // Every turn ends with a call of `response`.
        (!calls.is_empty() && name != "response" && !source.may_end_a0(path)).then(|| Self {
            name: name.into(),
            profile: profile.map(Into::into),
            path: Some(path.into()),
            at: source.definition(path, "execute"),
            calls,
        })
    }

    /// The tool that a prompt is about, if no file has the name that its examples call. An example
    /// may also show how to go on with a tool of somebody else's.
    fn only_in(prompt: &Prompt, source: &Source, names: &[&str]) -> Option<Self> {
        let subject = prompt.subject?;
        let is_misnamed = names.contains(&subject)
            && !prompt.examples.iter().any(|(_, it)| it.is_whole && names.contains(&it.tool()));
        let has_heading = |name| {
            let mut headings = prompt.text.lines().filter(|line| line.starts_with('#'));
            headings.any(|line| prose::name(line.trim_start_matches(['#', ' ', '`'])) == name)
        };
        let (line, example) = prompt.examples.iter().find(|(_, example)| {
            let name = example.tool();
            // The tools of an MCP server are called `server.tool`.
            let is_plain = name.chars().all(|it| it.is_alphanumeric() || "_-".contains(it));
            (example.is_whole && is_plain && !names.contains(&name))
                && (is_misnamed || name == subject || has_heading(name))
        })?;
        Some(Self {
            name: example.tool().into(),
            profile: profile(prompt.path).map(Into::into),
            path: None,
            at: source.frame(prompt.path, *line),
            calls: vec![example.clone()],
        })
    }
}

impl<'s> Prompt<'s> {
    fn new((path, text): (&'s str, &'s str), tools: &[&str]) -> Option<Self> {
        if !path.ends_with(".md") || !path.split('/').any(|folder| folder == "prompts") {
            return None;
        }
        let name = paths::file_name(path).strip_prefix("agent.system.tool.");
        let subject = name.filter(|_| is_in("prompts", path)).and_then(|it| it.split('.').next());
        Some(Self { path, text, subject, examples: examples::in_prompt(text, tools, subject) })
    }
}

/// Whether the file lies in this folder of the plugin or of one of its profiles.
fn is_in(folder: &str, path: &str) -> bool {
    paths::parent(in_profile(path).unwrap_or(path)) == folder
}

fn profile(path: &str) -> Option<&str> {
    in_profile(path).and(path.split('/').nth(1))
}
