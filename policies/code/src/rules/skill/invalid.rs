//! `skill/invalid`

use std::ops::Range;

use a0_files::loaded::in_profile;
use a0kit_sdk::{A0, Finding, Outcome, Repo, Rule};
use syntax::paths;
use syntax::yaml::{self, Limits, Node};

use crate::plugin::Plugin;
use crate::releases::lower_if_facts_are_inexact;

const FILE: &str = "SKILL.md";

pub const RULE: Rule = Rule {
    id: "skill/invalid",
    summary: "A0 drops a `SKILL.md`",
    explanation: "\
A0 leaves a skill out of its list, mostly without a word, unless the file is called `SKILL.md` and \
starts with YAML between two lines of `---`. Not even a byte order mark may come before that.

The YAML needs a `name` and a `description`. The name has at most 64 lower-case letters, digits \
and single hyphens. The description has at most 1,024 characters; quote it if it holds `: `.

`check --fix` corrects the name.",
    bad: &[("skills/tea/SKILL.md", "---\nname: Green_Tea\ndescription: How to steep tea.\n---\n")],
    good: &[("skills/tea/SKILL.md", "---\nname: green-tea\ndescription: How to steep tea.\n---\n")],
    check,
    ..Rule::STATIC
};

/// The one pattern for names that this rule can apply.
const NAME_PATTERN: &str = "^[a-z0-9-]+$";

fn check(repo: &Repo) -> Outcome {
    let (plugin, a0) = (Plugin::load(repo)?, repo.a0());
    let skills = repo.shipped()?.filter(|(inner, _)| {
        in_profile(inner).unwrap_or(inner).starts_with("skills/")
            && paths::file_name(inner).eq_ignore_ascii_case(FILE)
            && !inner.contains("/.")
    });
    for (_, entry) in skills {
        // Below another skill it is that one's template or example.
        let mut folders = entry.path.rmatch_indices('/').map(|(end, _)| &entry.path[..=end]);
        if folders.any(|it| {
            entry.path != format!("{it}{FILE}")
                && it.contains("skills/")
                && repo.exists(&format!("{it}{FILE}"))
        }) {
            continue;
        }
        let found = repo.memo_of_file(&entry.path, || fault(repo, &entry.path));
        let Some(finding) = Outcome::clone(&found)? else { continue };
        let mut strings = plugin.code().flat_map(|(_, module)| &module.strings);
        repo.report(match strings.any(|(text, _)| text.ends_with(FILE) && !text.contains(' ')) {
            true => finding.lower("the plugin may read its skills itself"),
            false => lower_if_facts_are_inexact(a0, finding),
        });
    }
    Ok(())
}

fn fault(repo: &Repo, path: &str) -> Outcome<Option<Finding>> {
    let (a0, text) = (repo.a0(), repo.text_lossy(path)?);
    let at_start = |cause: &str, help: &str| Ok(Some(dropped(cause).at(path, 1, 1).help(help)));
    if paths::file_name(path) != FILE {
        return at_start("the file's name is not in capitals", "rename it to `SKILL.md`");
    }
    let Some(header) = front_matter(&text) else {
        let help = "start it with `---`, `name: …`, `description: …` and `---`, each on a line";
        return at_start("the file does not start with YAML between two lines of `---`", help);
    };
    if !repo.bytes(path)?.first().is_some_and(u8::is_ascii) {
        return at_start("the file starts with a byte order mark", "save it as UTF-8 without one");
    }
    let skill = match yaml::parse(&text[header.clone()], Limits::of(repo)) {
        Ok(root) => Skill { path, root, offset: header.start },
        Err(_) if rules(a0, "valid-yaml").is_empty() => return Ok(None),
        Err(error) => {
            let at = header.start + error.offset;
            let finding = dropped(&format!("the YAML does not load ({})", error.message));
            return Ok(Some(finding.span(path, at..at).help(error.help)));
        }
    };
    Ok(skill.lacking(a0).or_else(|| skill.too_long(a0)).or_else(|| skill.bad_name(a0)))
}

/// What stands between the first two lines of `---`, if only blank lines come before.
fn front_matter(text: &str) -> Option<Range<usize>> {
    let first = text.trim_start().split_inclusive('\n').next().filter(|it| it.trim() == "---")?;
    let start = text.len() - text.trim_start().len() + first.len();
    let lines = text[start..].split_inclusive('\n').take_while(|line| line.trim() != "---");
    let end = start + lines.map(str::len).sum::<usize>();
    (end < text.len()).then_some(start..end)
}

struct Skill<'a> {
    path: &'a str,
    root: Node,
    /// Where its YAML starts in the file.
    offset: usize,
}

impl Skill<'_> {
    /// The first of these keys that has a value.
    fn field(&self, keys: &str) -> Option<&Node> {
        let mut values = keys.split(' ').filter_map(|key| self.root.get(key));
        values.find(|it| !it.is_null() && it.as_str().is_none_or(|text| !text.trim().is_empty()))
    }

    fn place(&self, node: &Node) -> Range<usize> {
        self.offset + node.span.start..self.offset + node.span.end
    }

    fn lacking(&self, a0: A0) -> Option<Finding> {
        let keys = rules(a0, "required").into_iter().find(|keys| self.field(keys).is_none())?;
        let key = keys.split(' ').next()?;
        let finding = dropped(&format!("the skill has no `{key}`")).at(self.path, 1, 1);
        Some(finding.help(format!("add a line `{key}: …` between the lines of `---`")))
    }

    fn too_long(&self, a0: A0) -> Option<Finding> {
        rules(a0, "length").iter().find_map(|rule| {
            let (most, keys) = rule.split_once(' ')?;
            let (node, key) = (self.field(keys)?, keys.split(' ').next()?);
            let length = node.as_str()?.trim().chars().count();
            let finding = dropped(&format!("`{key}` has {length} characters"));
            let finding = finding.span(self.path, self.place(node));
            (length > most.parse().ok()?).then(|| finding.help(format!("shorten it to {most}")))
        })
    }

    fn bad_name(&self, a0: A0) -> Option<Finding> {
        let node = self.field("name").filter(|_| rules(a0, "name-pattern") == [NAME_PATTERN])?;
        let name = node.as_str()?.trim();
        let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
        let good = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
        if good == name {
            return None;
        }
        let cause =
            format!("the name `{name}` is not lower-case letters, digits and single hyphens");
        let finding = dropped(&cause).span(self.path, self.place(node));
        Some(match name.is_ascii() && !good.is_empty() {
            true => finding.help(format!("write `{good}`")).edit(self.path, self.place(node), good),
            false => finding.help("write a name such as `green-tea`"),
        })
    }
}

fn rules(a0: A0, name: &str) -> Vec<String> {
    let facts = a0.lookup("skill-rule", name).into_iter();
    facts.filter(|fact| fact.on_target).map(|fact| fact.detail).collect()
}

fn dropped(cause: &str) -> Finding {
    Finding::new(format!("{cause}, so A0 drops this skill"))
}
