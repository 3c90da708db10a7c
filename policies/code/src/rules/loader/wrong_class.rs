//! `loader/wrong-class`

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use a0kit_text::is_typo;
use python::ast::Expr;
use python::{ScopeKind, span};
use syntax::mentions;

use crate::plugin::{Entry, Plugin, Role};
use crate::releases::lower_if_facts_are_inexact;
use crate::rules::MANIFEST;

const BASE: (&str, &str) =
    ("helpers/base.py", "from helpers.tool import Tool\n\nclass NoteTool(Tool): ...\n");

pub const RULE: Rule = Rule {
    id: "loader/wrong-class",
    summary: "A0 takes another class from the file than the one that was meant",
    explanation: "\
A0 takes one class from the file of a tool, an API handler or an extension: of all subclasses in \
it, the one whose name comes last in the alphabet. Imported classes count too, so a base class \
called `NoteTool` wins over its own subclass `Greet`, and `Greet` never runs.

Import the module and not the class, as in `class Greet(base.NoteTool)`. Give each tool, handler \
and extension a file of its own.",
    bad: &[
        MANIFEST,
        BASE,
        (
            "tools/greet.py",
            "from usr.plugins.demo.helpers.base import NoteTool\n\nclass Greet(NoteTool):\n    async def execute(self, **kwargs): ...\n",
        ),
    ],
    good: &[
        MANIFEST,
        BASE,
        (
            "tools/greet.py",
            "from usr.plugins.demo.helpers import base\n\nclass Greet(base.NoteTool):\n    async def execute(self, **kwargs): ...\n",
        ),
    ],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let (plugin, a0) = (Plugin::load(repo)?, repo.a0());
    for Entry { file, role, .. } in plugin.entries(repo) {
        let mut all = plugin.subclasses(a0, file, role.base());
        if all.len() < 2 || file.is_shared_base() {
            continue;
        }
        let text = repo.text_lossy(&file.path)?;
        all.retain(|it| !is_deleted(&text, it.name));
        let Some(taken) = all.pop().filter(|it| it.lineage.derives_from(role.base())) else {
            continue;
        };
        let is_imported = taken.lineage.own().is_none_or(|it| it.file.path != file.path);
        let hidden = all.iter().filter(|it| it.lineage.derives_from(role.base()));
        let hidden = hidden.filter_map(|it| it.is_hidden_by(&taken, file)?.class());
        // A class that the plugin's own code uses runs that way.
        let mut hidden = hidden.filter(|class| !is_used(&plugin, &class.name));
        let Some(class) = hidden.next() else { continue };
        let others: String = hidden.map(|it| format!(", nor does `{}`", it.name)).collect();
        let message = format!(
            "A0 takes the subclass whose name sorts last, which is `{}`, so `{}` never runs{others}",
            taken.name, class.name
        );
        let finding = Finding::new(message).span(&file.path, span(&class.name));
        let finding = finding.help(match is_imported {
            true => format!("import the module that has `{}`, and not the class", taken.name),
            false => "keep one subclass in this file, and move the others out".to_owned(),
        });
        let is_namesake = !matches!(role, Role::Extension(_))
            && is_typo(
                taken.name.trim_end_matches("Tool").trim_end_matches("Handler"),
                file.stem(),
            );
        repo.report(match is_namesake && !is_imported {
            true => finding.lower("the file is named after the other, so this may be left over"),
            false => lower_if_facts_are_inexact(a0, finding),
        });
    }
    Ok(())
}

/// `del` takes a name out of A0's sight.
fn is_deleted(text: &str, name: &str) -> bool {
    text.lines().any(|line| line.starts_with("del ") && mentions(line, name))
}

/// Whether the plugin imports the class, makes an instance of it or derives from it.
fn is_used(plugin: &Plugin, class: &str) -> bool {
    let is_class = |expr: &Expr| expr.as_name_expr().is_some_and(|it| it.id == class);
    plugin.parsed().any(|(_, module)| {
        let mut scopes = module.scopes.iter();
        module.calls.iter().any(|call| call.name == class)
            || module.imports.iter().any(|import| import.member() == class)
            || module.attributes.iter().any(|(it, _)| it.attr.as_str() == class)
            || scopes.any(
                |it| matches!(it.kind, ScopeKind::Class(heir) if heir.bases().iter().any(is_class)),
            )
    })
}
