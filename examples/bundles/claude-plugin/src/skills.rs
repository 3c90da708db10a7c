use std::collections::BTreeSet;

use a0kit_sdk::{Finding, Outcome, Repo, Rule};

use crate::front_matter::Document;
use crate::json::strings;
use crate::plugin::{self, MANIFEST, Plugin};

const AGENT: (&str, &str) = ("agents/reviewer.md", "---\nskills: [review]\n---\n");

pub const RULE: Rule = Rule {
    id: "claude/unresolved-skill",
    summary: "A skill that the manifest declares, or that an agent preloads, does not exist",
    explanation: "The agent then works without the knowledge that it was written for. A name with \
        another plugin's prefix, such as `other:review`, is not checked.",
    bad: &[(MANIFEST, "{}"), AGENT, ("skills/reviews/SKILL.md", "Read the diff.\n")],
    good: &[(MANIFEST, "{}"), AGENT, ("skills/review/SKILL.md", "Read the diff.\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    for plugin in plugin::all(repo)? {
        for declared in strings(&plugin.manifest.value["skills"]) {
            if !plugin::within(repo, &plugin.path(declared)).into_iter().any(is_skill) {
                let message = format!("there is no `SKILL.md` in `{declared}`");
                let finding = plugin.manifest.finding(&["skills", declared], message);
                repo.report(finding.help("add the skill, or take it off the list"));
            }
        }
        let known = names(repo, &plugin)?;
        let own_prefix = format!("{}:", plugin.manifest.value["name"].as_str().unwrap_or_default());
        for agent in plugin.documents(repo, "agents") {
            for (skill, span) in Document::read(repo, agent)?.list("skills").unwrap_or_default() {
                let name = skill.strip_prefix(&own_prefix).unwrap_or(&skill);
                if !name.contains(':') && !known.contains(name) {
                    let message = format!("the agent preloads `{skill}`, which the plugin lacks");
                    let finding = Finding::new(message).span(agent, span);
                    repo.report(finding.help("name a skill's folder, or take it off the list"));
                }
            }
        }
    }
    Ok(())
}

fn is_skill(path: &str) -> bool {
    path.rsplit('/').next() == Some("SKILL.md")
}

/// A skill answers to its folder and to its `name`. A command is a skill too.
fn names(repo: &Repo, plugin: &Plugin) -> Outcome<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    for path in plugin.documents(repo, "skills").into_iter().filter(|path| is_skill(path)) {
        names.extend(path.rsplit('/').nth(1).map(str::to_owned));
        let named = Document::read(repo, path)?.list("name").unwrap_or_default();
        names.extend(named.into_iter().map(|(name, _)| name));
    }
    let commands = plugin.documents(repo, "commands").into_iter();
    names
        .extend(commands.filter_map(|it| Some(it.rsplit('/').next()?.strip_suffix(".md")?.into())));
    Ok(names)
}
