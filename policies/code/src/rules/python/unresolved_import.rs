//! `python/unresolved-import`

use a0kit_sdk::{A0, Finding, Outcome, Repo, Rule};
use python::{Import, Module, join};
use syntax::Unbuilt;

use crate::plugin::{File, Importable, Plugin, Resolved, Spelling, Target};
use crate::releases;

pub const RULE: Rule = Rule {
    id: "python/unresolved-import",
    summary: "A module or name of A0 or of the plugin does not exist",
    explanation: "\
The import raises when it runs. In an extension that stops whatever called it, which at \
`agent_init` is every new chat; a tool becomes unknown; an API handler answers 500. Correct the \
name, or say which releases of A0 the plugin needs.

A0 loads tools, extensions, API handlers and `hooks.py` by their path, so a relative import fails \
there as well: write `usr.plugins.<name>.…`.

It is a warning when the failure is caught, when another release of A0 has the name, or when A0 \
never loads the file. An import with a working alternative in `try` or `except` is fine.",
    bad: &[("tools/greet.py", "from helpers.tools import Tool\n")],
    good: &[("tools/greet.py", "from helpers.tool import Tool\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let (plugin, a0) = (Plugin::load(repo)?, repo.a0());
    let (unbuilt, folder) = (Unbuilt::load(repo), repo.plugin_path("")?);
    for (file, module) in plugin.parsed() {
        let mut last_place = None;
        for (import, resolved) in file.imports() {
            if resolved.target == Target::A0 && file.is_plugin_code() && is_needed(module, import) {
                let reason = || format!("imports `{}`", resolved.full_name());
                resolved.support.bound(a0, reason, &file.path, import.name_span.start);
            }
            let Some(finding) = check_import(&plugin, a0, file, import, resolved) else { continue };
            // The names that one statement takes from a missing module are one fault.
            let is_new = last_place.replace(finding.place.clone()).as_ref() != Some(&finding.place);
            if is_new
                && !plugin.has_alternative(file, import)
                && !files_for(&plugin, resolved).any(|it| unbuilt.covers(&(folder.clone() + &it)))
            {
                let finding =
                    file.lower_if_never_loaded(lower_if_optional(module, import, finding));
                file.exclude_all_releases(repo, &finding);
                repo.report(finding);
            }
        }
    }
    Ok(())
}

/// The files that would make a missing module of the plugin exist.
fn files_for(plugin: &Plugin, resolved: &Resolved) -> impl Iterator<Item = String> {
    let path = |name: &str| Some(plugin.names.in_plugin(name)?.replace('.', "/"));
    let module = path(&resolved.module);
    let is_missing = !resolved.support.on_target
        && module.as_ref().is_some_and(|it| plugin.file(&format!("{it}.py")).is_none());
    let paths = [module, path(&resolved.full_name())].into_iter().flatten();
    paths
        .filter(move |_| is_missing)
        .flat_map(|it| [format!("{it}.py"), format!("{it}/__init__.py")])
}

fn is_needed(module: &Module, import: &Import) -> bool {
    !module.catches_failure_of(import)
        && import.site.fallback_of.is_none()
        && !import.site.conditional
}

fn check_import(
    plugin: &Plugin,
    a0: A0,
    file: &File,
    import: &Import,
    resolved: &Resolved,
) -> Option<Finding> {
    let module = &resolved.module;
    let finding = match &resolved.target {
        Target::Legacy => {
            let now = module.strip_prefix("python.").unwrap_or(&resolved.member);
            Finding::new(format!(
                "A0 has no `python` package any more, so importing `{module}` fails"
            ))
            .help(format!("drop the prefix: `{now}`"))
        }
        Target::Own(Spelling::Relative)
            if plugin.importable(file, import, &Spelling::Relative) == Importable::No =>
        {
            Finding::new("A0 runs this file outside any package, so a relative import fails")
                .help(format!("import from `{module}`"))
        }
        // A wrong spelling is `python/wrong-own-name`'s finding.
        Target::A0 | Target::Own(Spelling::Right | Spelling::Relative)
            if !resolved.support.on_target =>
        {
            return Some(missing(plugin, a0, file, import, resolved));
        }
        _ => return None,
    };
    Some(finding.span(&file.path, import.module_span.clone()))
}

fn missing(plugin: &Plugin, a0: A0, file: &File, import: &Import, resolved: &Resolved) -> Finding {
    let full_name = resolved.full_name();
    let is_own = resolved.target != Target::A0;
    let holder = if is_own { "the plugin".to_owned() } else { releases::target(a0) };
    let has_module = plugin.names.importable(a0, &resolved.module, "").on_target;
    let place = if has_module { &import.name_span } else { &import.module_span };
    let (message, near) = match plugin.names.first_missing(a0, &full_name) {
        Some((owner, part)) => {
            let near = plugin.names.suggest(a0, owner, part);
            (format!("{holder} has no `{}`, so this import fails", join(owner, part)), near)
        }
        None => (format!("`{}` is not a module, so this import fails", resolved.module), None),
    };
    let finding = Finding::new(message).span(&file.path, place.clone());
    if let Some(others) = resolved.support.in_words(a0) {
        return finding
            .help(format!("it is in A0 {others}: require that, or catch the `ImportError`"))
            .lower(format!("A0 {others} has it"));
    }
    let finding = finding.help(match near {
        Some(near) => format!("did you mean `{near}`?"),
        None if is_own => "add what is missing, or remove the import".to_owned(),
        None => "look up its name in A0's source; no known release has this one".to_owned(),
    });
    if is_own { finding } else { resolved.support.lower_if_maybe_new(a0, finding) }
}

fn lower_if_optional(module: &Module, import: &Import, finding: Finding) -> Finding {
    match () {
        _ if finding.lowered.is_some() => finding,
        _ if import.site.typing_only => finding.lower("only a type checker runs it"),
        _ if module.catches_failure_of(import) => {
            finding.lower("the error is caught, so only this feature is lost")
        }
        _ => finding,
    }
}
