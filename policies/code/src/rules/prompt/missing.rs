//! `prompt/missing`

use std::ops::Range;

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use a0kit_text::{is_typo, nearest};
use python::{Call, Module, span, split_root};
use syntax::{Unbuilt, paths};

use crate::plugin::{Plugin, is_prompt};
use crate::releases::{Support, names_on_target};

const READER: (&str, &str) = (
    "extensions/python/system_prompt/_50_hint.py",
    "def hint(agent):\n    return agent.read_prompt(\"demo.hint.md\")\n",
);

pub const RULE: Rule = Rule {
    id: "prompt/missing",
    summary: "A prompt file is read or included, and neither the plugin nor A0 has it",
    explanation: "\
`read_prompt` and `parse_prompt` raise `FileNotFoundError`, which in an extension often stops \
every message. An `{{ include \"…\" }}` goes to the model as it stands, without the text.

A0 looks for the name directly in `prompts/` of each plugin, of the agent's profile and of A0 \
itself. It does not look into folders below those. `check --fix` corrects an evident typo.",
    bad: &[READER, ("prompts/demo-hint.md", "Be brief.\n")],
    good: &[READER, ("prompts/demo.hint.md", "Be brief.\n")],
    check,
    ..Rule::STATIC
};

/// A place that names a prompt.
struct Reference<'a> {
    name: String,
    path: &'a str,
    span: Range<usize>,
    /// Whether it may be looked for in any folder.
    is_anywhere: bool,
    effect: &'static str,
    doubt: Option<&'static str>,
}

fn check(repo: &Repo) -> Outcome {
    let plugin = Plugin::load(repo)?;
    let mut references = Vec::new();
    for (file, module) in plugin.code() {
        references.extend(module.calls.iter().filter_map(|call| read_by(&file.path, module, call)));
    }
    for (_, entry) in repo.shipped()?.filter(|(it, _)| is_prompt(it) && it.ends_with(".md")) {
        references.extend(included_by(&entry.path, &repo.text_lossy(&entry.path)?));
    }
    let shipped: Vec<_> = repo.shipped()?.map(|(inner, _)| inner).collect();
    let (unbuilt, folder) = (Unbuilt::load(repo), repo.plugin_path("prompts/")?);
    for reference in references {
        let name = paths::file_name(&reference.name);
        let is_found =
            |it: &&str| paths::file_name(it) == name && (reference.is_anywhere || is_prompt(it));
        let support = Support::of(&repo.a0().lookup("prompt", name));
        if !support.on_target
            && !shipped.iter().any(is_found)
            && !unbuilt.covers(&format!("{folder}{name}"))
        {
            repo.report(missing(repo, &plugin, &reference, &shipped, support));
        }
    }
    Ok(())
}

fn read_by<'a>(path: &'a str, module: &Module<'a>, call: &Call<'a>) -> Option<Reference<'a>> {
    let is_agents = match call.name {
        "read_prompt" | "parse_prompt" => {
            let owner = &call.node.func.as_attribute_expr()?.value;
            module.original_name(owner, call.site.scope).contains("agent").then_some(true)?
        }
        "read_prompt_file" => module
            .qualify(&call.node.func, call.site.scope)?
            .starts_with("helpers.")
            .then_some(false)?,
        _ => return None,
    };
    let argument = call.argument("file", 0)?;
    let name = module.constant(argument, call.site.scope)?;
    let caught = ["FileNotFoundError", "OSError", "Exception", "BaseException"];
    Some(Reference {
        // A0 takes any other folder for a path from its own root.
        is_anywhere: !is_agents
            || name.contains("plugins/")
            || call.name == "parse_prompt" && name.contains('/'),
        name: Some(name).filter(|it| !it.starts_with('/') || it.contains("plugins/"))?,
        path,
        span: span(argument),
        effect: "this raises `FileNotFoundError`",
        doubt: module.handler(call.site, &caught).map(|_| "the error is caught"),
    })
}

fn included_by<'a>(path: &'a str, text: &str) -> Vec<Reference<'a>> {
    let include = |(at, _)| {
        let quoted = text[at + 2..].trim_start().strip_prefix("include")?.trim_start();
        let (name, rest) = quoted.strip_prefix(['"', '\''])?.split_once(['"', '\''])?;
        let start = text.len() - quoted.len();
        let is_file = rest.trim_start().starts_with("}}") && !name.contains("{{");
        is_file.then(|| Reference {
            name: name.to_owned(),
            path,
            span: start..start + name.len() + 2,
            is_anywhere: name.contains("plugins/"),
            effect: "the model never gets its text",
            doubt: text[..at].ends_with('`').then_some("it may only show the syntax"),
        })
    };
    text.match_indices("{{").filter_map(include).collect()
}

fn missing(
    repo: &Repo,
    plugin: &Plugin,
    it: &Reference,
    shipped: &[&str],
    support: Support,
) -> Finding {
    let (a0, name) = (repo.a0(), paths::file_name(&it.name));
    let in_a0 = names_on_target(a0, "prompt", "");
    let own = shipped.iter().filter(|it| is_prompt(it)).map(|it| paths::file_name(it));
    let near = nearest(name, own.chain(in_a0.iter().map(String::as_str)));
    let typo = near.filter(|near| is_typo(name, near));
    let elsewhere = shipped.iter().find(|it| paths::file_name(it) == name);
    let help = match (elsewhere, support.in_words(a0), near) {
        (Some(other), ..) => format!("move `{other}` to `prompts/{name}`"),
        (_, Some(releases), _) => format!("it is in A0 {releases}: require that, or ship your own"),
        (.., Some(near)) => format!("did you mean `{near}`?"),
        _ => format!("add `prompts/{name}`"),
    };
    let message = format!("neither the plugin nor A0 has `prompts/{name}`, so {}", it.effect);
    let mut finding = Finding::new(message).span(it.path, it.span.clone()).help(help);
    let text = repo.text_lossy(it.path).unwrap_or_default();
    let start = text.get(it.span.clone()).and_then(|written| written.find(name));
    if let (Some(typo), Some(start), None) = (typo, start.map(|at| it.span.start + at), elsewhere) {
        finding = finding.edit(it.path, start..start + name.len(), typo);
    }
    // A0's prompts come in families, such as `fw.*`.
    let is_like_a0s = in_a0.iter().any(|it| split_root(it).0 == split_root(name).0);
    match it.doubt {
        Some(doubt) => finding.lower(doubt),
        None if typo.is_some() || elsewhere.is_some() => finding,
        None if !plugin.depends_on.is_empty() => {
            finding.lower("a plugin that it depends on may have it")
        }
        None if writes(plugin, name) => finding.lower("the plugin may write the file itself"),
        None if is_like_a0s => support.lower_if_maybe_new(a0, finding),
        None => finding,
    }
}

/// Whether the name also stands where nothing reads it as a prompt.
fn writes(plugin: &Plugin, name: &str) -> bool {
    plugin.code().any(|(_, module)| {
        let saves =
            |it: &Call| matches!(it.name, "write" | "write_text" | "write_file" | "copy" | "copy2");
        let reads = module.calls.iter().filter(|it| it.name.contains("_prompt"));
        let reads = reads.filter(|it| {
            it.argument("file", 0)
                .is_some_and(|file| module.text(file, it.site.scope).ends_with(name))
        });
        let mentions = module.strings.iter().filter(|(text, _)| text.ends_with(name));
        mentions.count() > reads.count() && module.calls.iter().any(saves)
    })
}
