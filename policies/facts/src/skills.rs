//! What A0 demands of a `SKILL.md`.

use std::ops::Range;

use a0kit_sdk::Repo;
use python::{Binding, Module, ScopeId, ScopeKind, Source, Version, span};

use crate::table::Facts;

pub(crate) fn extract(repo: &Repo, facts: &mut Facts) {
    if let Ok(source) = Source::read(repo, "helpers/skills.py", Version::NEWEST) {
        read(source.module(), facts);
    }
}

/// A0's complaints spell its rules out, as in "description must be <= 1024 characters".
fn read(module: &Module, facts: &mut Facts) {
    for complaint in strings_of(module, "validate_skill") {
        if let Some(field) = complaint.strip_prefix("Missing required field: ") {
            facts.add("skill-rule", "required", keys(module, field).join(" "));
        } else if let Some((field, limit)) = complaint.split_once(" must be ")
            && let Some(limit) = limit.strip_suffix(" characters")
        {
            let most = limit.rsplit([' ', '-']).next().unwrap_or(limit);
            facts.add("skill-rule", "length", format!("{most} {}", keys(module, field).join(" ")));
        }
    }
    if let Some(pattern) = value_of(module, Module::TOP, "_NAME_RE") {
        strings_in(module, pattern).for_each(|it| facts.add("skill-rule", "name-pattern", it));
    }
    // Before it passed the parser's message on, A0 fell back on reading the lines itself.
    if strings_of(module, "parse_frontmatter").any(|text| text.ends_with("frontmatter: ")) {
        facts.add("skill-rule", "valid-yaml", "");
    }
}

/// The keys of the front matter that A0 takes a field from, in the order that it tries them.
fn keys<'a>(module: &Module<'a>, field: &'a str) -> Vec<&'a str> {
    let reader = module.definitions(Module::TOP, "skill_from_markdown").last();
    match reader.and_then(|scope| value_of(module, scope, field)) {
        Some(value) => strings_in(module, value).filter(|key| !key.is_empty()).collect(),
        None => vec![field],
    }
}

fn value_of(module: &Module, scope: ScopeId, name: &str) -> Option<Range<usize>> {
    match module.lookup(name, scope) {
        [Binding::Value(value, _)] => Some(span(*value)),
        _ => None,
    }
}

fn strings_of<'a>(module: &Module<'a>, function: &str) -> impl Iterator<Item = &'a str> {
    let scope = module.definitions(Module::TOP, function).last();
    let body = match scope.map(|scope| module.scopes[scope].kind) {
        Some(ScopeKind::Function(function)) => span(function),
        _ => 0..0,
    };
    strings_in(module, body)
}

fn strings_in<'a>(module: &Module<'a>, range: Range<usize>) -> impl Iterator<Item = &'a str> {
    let strings = module.strings.iter().filter(move |(_, place)| range.contains(&place.start));
    strings.map(|(text, _)| *text)
}

#[cfg(test)]
mod tests {
    use crate::tests::facts;

    #[test]
    fn the_rules_come_from_a0s_complaints() {
        let code = "_NAME_RE = re.compile('^[a-z]+$')\n\
            def skill_from_markdown(): name = str(fm.get('name') or fm.get('id') or '')\n\
            def validate_skill(): return ['Missing required field: name', \
            'name must be 1-9 characters', 'notes must be <= 80 characters']";
        let expected =
            ["length 80 notes", "length 9 name id", "name-pattern ^[a-z]+$", "required name id"];
        assert_eq!(facts("skill-rule", &[("helpers/skills.py", code)]), expected);
    }
}
