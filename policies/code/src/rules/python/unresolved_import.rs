//! `python/unresolved-import`

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use a0kit_text::is_typo;
use python::{Import, Module, ScopeKind, is_identifier, join};
use syntax::Unbuilt;

use crate::plugin::{File, Importable, Plugin, Resolved, Spelling, Target, is_needed};
use crate::releases::{self, Support};

pub const RULE: Rule = Rule {
    id: "python/unresolved-import",
    summary: "A module or name of A0 or of the plugin does not exist",
    explanation: "\
The import raises when it runs. In an extension that stops whatever called it, which at \
`agent_init` is every new chat; a tool becomes unknown; an API handler answers 500. Correct the \
name, or say which releases of A0 the plugin needs.

A0 loads tools, extensions, API handlers and `hooks.py` by their path, so a relative import fails \
there as well: write `usr.plugins.<name>.…`.

It is a warning when the failure is caught, or when A0 never loads the file. A name that no known \
release has may be new, so it is a warning too until you name your A0, unless it is an evident typo. \
An import with a working alternative in `try` or `except` is fine.

`check --fix` drops the old prefix `python.`, spells a relative import out and corrects a typo.",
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
            if resolved.target == Target::A0
                && file.is_plugin_code()
                && is_needed(module, import)
                && (resolved.support.on_target || !is_avoidable(&plugin, file, module, import))
            {
                let reason = || format!("imports `{}`", resolved.full_name());
                resolved.support.bound(a0, reason, &file.path, import.name_span.start);
            }
            let Some(finding) = check_import(repo, &plugin, file, import, resolved) else {
                continue;
            };
            // The names that one statement takes from a missing module are one fault.
            let is_new = last_place.replace(finding.place.clone()).as_ref() != Some(&finding.place);
            if is_new
                && !plugin.has_alternative(file, import)
                && !files_for(&plugin, resolved).any(|it| unbuilt.covers(&(folder.clone() + &it)))
            {
                let finding =
                    file.lower_if_never_loaded(lower_if_optional(module, import, finding));
                // Where another release has the name, the bound above holds.
                if resolved.target != Target::A0 || resolved.support == Support::NONE {
                    file.exclude_all_releases(repo, &finding);
                }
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

/// Whether the plugin may have another way on an A0 that lacks what it imports.
fn is_avoidable(plugin: &Plugin, file: &File, module: &Module, import: &Import) -> bool {
    let is_only_tried = |name: &str| {
        let calls = plugin.parsed().flat_map(|(_, module)| &module.calls);
        let mut sites = calls.filter(|call| call.name == name).map(|call| call.site).peekable();
        sites.peek().is_some() && sites.all(|it| it.guard.is_some() || it.fallback_of.is_some())
    };
    !is_needed(module, import)
        || !file.is_needed
        || matches!(module.scopes[import.site.scope].kind, ScopeKind::Function(it) if is_only_tried(&it.name))
}

/// Has `--fix` write `right` for the module, if that works and binds the same names.
fn with_module(
    repo: &Repo,
    plugin: &Plugin,
    file: &File,
    import: &Import,
    right: &str,
    finding: Finding,
) -> Finding {
    let mut statement = file.imports().filter(|(it, _)| it.module_span == import.module_span);
    let works =
        statement.all(|(it, _)| plugin.names.importable(repo.a0(), right, it.member()).on_target);
    let keeps_names = import.name.is_some() || import.alias.is_some_and(is_identifier);
    // The dots of a relative import stand before its span.
    let place = import.module_span.start.saturating_sub(import.level)..import.module_span.end;
    let written = ".".repeat(import.level) + import.module;
    let is_there =
        repo.text(&file.path).is_ok_and(|text| text.get(place.clone()) == Some(&written));
    match works && keeps_names && is_there && !right.contains('<') {
        true => finding.edit(&file.path, place, right),
        false => finding,
    }
}

fn check_import(
    repo: &Repo,
    plugin: &Plugin,
    file: &File,
    import: &Import,
    resolved: &Resolved,
) -> Option<Finding> {
    let module = &resolved.module;
    let finding = match &resolved.target {
        Target::Legacy => {
            let now = module.strip_prefix("python.").unwrap_or(&resolved.member);
            let message =
                format!("A0 has no `python` package any more, so importing `{module}` fails");
            let finding = Finding::new(message).help(format!("drop the prefix: `{now}`"));
            with_module(
                repo,
                plugin,
                file,
                import,
                module.strip_prefix("python.").unwrap_or(module),
                finding,
            )
        }
        Target::Own(Spelling::Relative)
            if plugin.importable(file, import, &Spelling::Relative) == Importable::No =>
        {
            let message = "A0 runs this file outside any package, so a relative import fails";
            let finding = Finding::new(message).help(format!("import from `{module}`"));
            with_module(repo, plugin, file, import, module, finding)
        }
        // A wrong spelling is `python/wrong-own-name`'s finding.
        Target::A0 | Target::Own(Spelling::Right | Spelling::Relative)
            if !resolved.support.on_target =>
        {
            return Some(missing(repo, plugin, file, import, resolved));
        }
        _ => return None,
    };
    Some(finding.span(&file.path, import.module_span.clone()))
}

fn missing(
    repo: &Repo,
    plugin: &Plugin,
    file: &File,
    import: &Import,
    resolved: &Resolved,
) -> Finding {
    let (a0, full_name) = (repo.a0(), resolved.full_name());
    let is_own = resolved.target != Target::A0;
    let holder = if is_own { "the plugin".to_owned() } else { releases::target(a0) };
    let has_module = plugin.names.importable(a0, &resolved.module, "").on_target;
    let place = if has_module { &import.name_span } else { &import.module_span };
    let missing = plugin.names.first_missing(a0, &full_name);
    let message = match missing {
        Some((owner, part)) => {
            format!("{holder} has no `{}`, so this import fails", join(owner, part))
        }
        None => format!("`{}` is not a module, so this import fails", resolved.module),
    };
    let finding = Finding::new(message).span(&file.path, place.clone());
    if let Some(others) = resolved.support.in_words(a0) {
        let finding =
            finding.help(format!("it is in A0 {others}: require that, or catch the `ImportError`"));
        return match file.module().is_some_and(|it| is_avoidable(plugin, file, it, import)) {
            true => finding.lower(format!("it may run only on A0 {others}")),
            false => resolved.support.lower_if_maybe_new(a0, finding),
        };
    }
    let near = missing.and_then(|(owner, part)| {
        Some((join(owner, part), plugin.names.suggest(a0, owner, part)?))
    });
    let finding = finding.help(match &near {
        Some((_, near)) => format!("did you mean `{near}`?"),
        None if is_own => "add what is missing, or remove the import".to_owned(),
        None => "look up its name in A0's source; no known release has this one".to_owned(),
    });
    match near.filter(|(wrong, near)| is_typo(last(wrong), last(near))) {
        Some((wrong, near)) if !has_module && import.level == 0 => with_module(
            repo,
            plugin,
            file,
            import,
            &resolved.module.replacen(&wrong, &near, 1),
            finding,
        ),
        // Where the file uses the misspelt name, it would have to change too.
        Some((_, near))
            if has_module
                && (import.alias.is_some()
                    || file.module().is_some_and(|it| !it.reads.contains(&import.bound())))
                && !file.is_imported =>
        {
            finding.edit(&file.path, import.name_span.clone(), last(&near))
        }
        Some(_) => finding,
        None if is_own || missing.is_none() => finding,
        None => resolved.support.lower_if_maybe_new(a0, finding),
    }
}

fn last(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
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
