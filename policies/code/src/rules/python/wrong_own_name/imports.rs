//! Imports of the plugin's own code under another name.

use a0kit_sdk::{Finding, Repo};
use python::{Import, Module, is_identifier, join};

use crate::plugin::{File, Importable, Plugin, Resolved, Spelling, Target};
use crate::releases::Support;
use crate::similar_names::{are_same_words, are_similar};

pub fn check(repo: &Repo, plugin: &Plugin, name: &str) {
    for (file, module) in plugin.parsed() {
        let imports: Vec<_> = file.imports().collect();
        for statement in imports.chunk_by(|(a, _), (b, _)| a.module_span == b.module_span) {
            let mut faults = statement.iter().filter_map(|&(import, resolved)| {
                Some((
                    check_import(plugin, name, file, module, import, resolved)?,
                    import,
                    resolved,
                ))
            });
            let Some((mut finding, import, resolved)) = faults.next() else { continue };
            let is_one_module = statement
                .iter()
                .all(|(_, it)| it.module == resolved.module && it.support.on_target);
            if is_one_module
                && finding.lowered.is_none()
                && is_identifier(name)
                && can_rename(import)
                && means_own_code(repo, plugin, name, file, import, resolved)
            {
                finding = finding.edit(&file.path, import.module_span.clone(), &resolved.module);
            }
            let finding = file.lower_if_never_loaded(finding);
            if !module.catches_failure_of(import) {
                file.exclude_all_releases(repo, &finding);
            }
            repo.report(finding);
        }
    }
}

fn check_import(
    plugin: &Plugin,
    name: &str,
    file: &File,
    module: &Module,
    import: &Import,
    resolved: &Resolved,
) -> Option<Finding> {
    let Target::Own(spelling) = &resolved.target else { return None };
    let cause = match spelling {
        Spelling::Right | Spelling::Relative => return None,
        Spelling::OtherName(other) => format!("the plugin installs as `{name}`, not `{other}`"),
        Spelling::AsBuiltIn => "`plugins` holds only A0's built-in plugins".to_owned(),
        Spelling::Bare | Spelling::Shadowed => {
            let written = join(import.module, import.member());
            format!("A0 does not look for `{written}` in the plugin's folder")
        }
    };
    let importable = plugin.importable(file, import, spelling);
    if importable == Importable::Yes || plugin.has_alternative(file, import) {
        return None;
    }
    let effect = if importable == Importable::No { "fails" } else { "may fail" };
    let mut help = format!("import from `{}`", resolved.module);
    if let Spelling::OtherName(other) = spelling {
        help += &format!(", or list `{other}` under `depends_on` if it is another plugin");
    }
    let finding = Finding::new(format!("{cause}, so this import {effect}"))
        .span(&file.path, import.module_span.clone())
        .help(help);
    Some(match (importable, spelling) {
        (Importable::Maybe(why), _) => finding.lower(why),
        _ if import.site.typing_only => finding.lower("only a type checker runs it"),
        (_, Spelling::OtherName(other)) if !resolved.support.on_target => {
            finding.lower(format!("the plugin lacks this code, so `{other}` may be another plugin"))
        }
        (_, Spelling::OtherName(other))
            if module.catches_failure_of(import)
                && !are_similar(name, other)
                && imports_rightly(plugin) =>
        {
            finding.lower(format!("`{other}` may be an optional plugin with the same files"))
        }
        (_, Spelling::OtherName(other)) if !are_similar(name, other) && names_rightly(file) => {
            finding.lower(format!("this file knows the right name, so `{other}` may be a plugin"))
        }
        _ => finding,
    })
}

fn imports_rightly(plugin: &Plugin) -> bool {
    plugin.files.iter().any(names_rightly)
}

fn names_rightly(file: &File) -> bool {
    file.imports().any(|(_, it)| it.target == Target::Own(Spelling::Right))
}

/// Whether nothing else can be meant: no other plugin, no library and no module of another A0.
fn means_own_code(
    repo: &Repo,
    plugin: &Plugin,
    name: &str,
    file: &File,
    import: &Import,
    resolved: &Resolved,
) -> bool {
    // A wrapper imports what it wraps, and not itself.
    if [&resolved.module, &resolved.full_name()].contains(&&file.name.dotted) {
        return false;
    }
    let is_optional = file.module().is_some_and(|module| module.catches_failure_of(import));
    let is_own_name = |written: &str| {
        written == name || are_same_words(name, written) && !is_optional && !imports_rightly(plugin)
    };
    let is_beside = |folder| join(folder, import.module) == resolved.module;
    let a0 = repo.a0();
    match &resolved.target {
        Target::Own(Spelling::OtherName(other)) => is_own_name(other),
        Target::Own(Spelling::AsBuiltIn) => {
            import.module.split('.').nth(1).is_some_and(is_own_name)
        }
        Target::Own(Spelling::Bare) => !is_optional && file.name.packages().any(is_beside),
        Target::Own(Spelling::Shadowed) => {
            let in_a0 = plugin.names.importable(a0, import.module, import.member());
            in_a0 == Support::NONE && a0.target().exact
        }
        _ => false,
    }
}

/// Whether the module can be replaced without changing the name that the import binds.
fn can_rename(import: &Import) -> bool {
    match import.name {
        Some(_) => import.level == 0 && !matches!(import.module, "plugins" | "usr.plugins"),
        None => import.alias.is_some_and(is_identifier),
    }
}
