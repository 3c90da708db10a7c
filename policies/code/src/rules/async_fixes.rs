//! The remedies for a method that is async and should not be, or the other way round.

use a0kit_sdk::{Finding, Repo};
use python::span;

use crate::plugin::{Body, Definition};

pub fn with_async(finding: Finding, method: Definition) -> Finding {
    let Some(function) = method.function() else { return finding };
    let finding = finding.help(format!("write `async def {}`", function.name));
    let start = span(function).start;
    match function.decorator_list.is_empty() && !is_called(method, &function.name) {
        true => finding.edit(&method.file.path, start..start, "async "),
        false => finding,
    }
}

pub fn without_async(repo: &Repo, finding: Finding, method: Definition) -> Finding {
    let Some(function) = method.function() else { return finding };
    let (path, name) = (&method.file.path, &function.name);
    let finding = finding.help(format!("drop `async` from `{name}`"));
    let text = repo.text_lossy(path).unwrap_or_default();
    let before = text.get(..span(name).start).and_then(|it| it.strip_suffix("async def "));
    match before.filter(|_| !Body::of(function).awaits && !is_called(method, name)) {
        Some(before) => finding.edit(path, before.len()..before.len() + "async ".len(), ""),
        None => finding,
    }
}

/// Whether the plugin may call it too, and would have to change with it.
fn is_called(method: Definition, name: &str) -> bool {
    let mut chains = method.module.attributes.iter();
    method.file.is_imported
        || chains.any(|(it, _)| {
            it.attr.as_str() == name && it.value.as_name_expr().is_some_and(|it| it.id == "self")
        })
}
